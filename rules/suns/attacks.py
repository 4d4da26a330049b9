"""Declaring an attack: whether its moves are allowed, and its goal and damage before any die is drawn."""

from dataclasses import dataclass

from rules.editing import equip
from rules.markup import code
from rules.modifiers import Bonus, Mods, total
from rules.refusal import Refusal
from rules.sheet import Effect, Sheet
from rules.suns import effects, goals, rounds, stances
from rules.suns.checks import Goal
from rules.suns.margins import OVERLOAD, PIERCE, Price, Prices
from rules.suns.modifiers import HURL, MOVING, OFF_HAND
from rules.suns.protection import Hit
from rules.suns.rounds import Actor
from rules.suns.weapons import OFF_HAND_WEAPON, Weapon, carried, column, in_hand, in_off_hand, listed_weapon
from rules.tables import Row, reached

OFF_HAND_ATTACK, DOUBLE, WALL_OF_STEEL = "off-hand attack", "double attack", "wall of steel"
POINT_BLOW, FAST = "point blow", "fast attack"
UNSHEATHING, COMPOUND, STOP_BLOW = "attack by unsheathing", "compound attack", "stop blow"
MASKED, CAPE, MESS = "masked blow", "cape", "mess"
SECOND_STRIKE, DIVERSION, ADVANCE, HAMMER = "al malik", "decados", "hawkwood", "hazat"


@dataclass(frozen=True)
class Swing:
    """One attack roll, and what it does before its margin is spent."""

    weapon: Weapon
    goal: Goal
    damage: tuple[Bonus, ...]
    defence: tuple[Bonus, ...]  # changes to the target's
    prices: Prices
    properties: tuple[str, ...]

    def hit(self, critical: bool) -> Hit:
        """Its hit, before any margin is spent."""
        lower, upper = (total(column(self.weapon.working, name)) for name in ("lower", "upper"))
        return Hit(total(self.damage), self.properties, activation=lower, overload=upper, critical=critical)


@dataclass(frozen=True)
class Attack:
    """An attack that has been declared."""

    actor: Actor
    target: Sheet
    weapon: Weapon  # the main hand's
    left: Weapon  # the off hand's, which is the same one where there is no other
    mods: Mods
    follows_up: bool  # it comes after a compound attack that hit this target

    @property
    def form(self) -> str:
        """The move that decides how it is rolled, if there is one."""
        chosen = self.mods.of_group("form")
        return chosen.modifier.id if chosen else ""

    def move(self, move_id: str) -> Row:
        """A fencing move's row, or a thrust's."""
        book = self.actor.rules.book
        return book["fencing moves"].by_id.get(move_id) or book["family thrusts"][move_id]

    def by_mind(self, weapon: Weapon) -> bool:
        """Whether it is hurled, or wielded by the hand of the duellist."""
        return HURL in self.mods or bool(effects.held(self.actor.sheet, effects.DUELLIST) and weapon.item.kind)

    def swing(self, *, off_hand: bool = False) -> Swing:
        """The roll of one hand."""
        rules, sheet, mods = self.actor.rules, self.actor.sheet, self.mods
        weapon = self.left if off_hand or OFF_HAND in mods else self.weapon
        held = stances.in_force(rules, sheet, self.weapon)
        by_mind = self.by_mind(weapon)
        rolled = ("perception" if by_mind else "dexterity", "throwing" if HURL in mods else weapon.skill)
        goal = goals.goal(rules, sheet, rolled, self._for_goal(held, off_hand))
        goal = goal.plus(Bonus(weapon.name, weapon.number("goal")), *column(held, "goal"))
        if FAST in mods:
            goal = goal.plus(Bonus(str(mods.chosen[FAST]), self.move(FAST).number("goal") * (mods.number(FAST) - 1)))

        moves = [self.move(name) for name in (POINT_BLOW, MASKED, OFF_HAND_ATTACK, UNSHEATHING) if name in mods]
        moves += [self.move(COMPOUND)] if self.follows_up and not off_hand else []
        damage = [
            Bonus(weapon.name, weapon.number("damage")),
            *([] if by_mind else _strength(weapon, rules.score(sheet, "strength"))),
            *column(weapon.fitted, "damage"),
            *column((row for row in held if stances.suits(row, weapon)), "damage"),
            *column(moves, "damage"),
            *effects.figures(sheet, "dealt"),
        ]
        defence = (Bonus(weapon.name, weapon.number("target defence")), *column(moves, "target defence"))
        properties = [*weapon.properties, *(row.id for row in rules.book["weapon properties"] if row.id in mods)]
        return Swing(weapon, goal, tuple(damage), defence, self._prices(weapon), tuple(dict.fromkeys(properties)))

    def grapple(self, rolled: tuple[str, str]) -> Goal:
        """A throw's goal: an attack's, less what belongs to the weapon or to the blow that follows."""
        rules, sheet = self.actor.rules, self.actor.sheet
        held = stances.in_force(rules, sheet, self.weapon)
        mods = self._for_goal(held, off_hand=False)
        kept = {key: each for key, each in mods.chosen.items() if key not in rules.book["fencing moves"].by_id}
        return goals.goal(rules, sheet, rolled, Mods(kept, mods.bonuses)).plus(*column(held, "goal"))

    def _for_goal(self, held: list[Row], off_hand: bool) -> Mods:
        """Without those that count in some other way, or not at all."""
        nimble = POINT_BLOW in self.mods or stances.is_nimble(held)
        left_out = {FAST, *self.actor.rules.book["stances"].by_id, *([MOVING] if nimble else [])}
        mods = Mods({key: each for key, each in self.mods.chosen.items() if key not in left_out}, self.mods.bonuses)
        if off_hand:
            self.actor.add(mods, OFF_HAND)
        return mods

    def _prices(self, weapon: Weapon) -> Prices:
        spends = (row for row in self.actor.rules.book["margin spends"] if row.values)
        prices = {row.id: Price(row.number("cost"), row.number("effect")) for row in spends}
        for _, effect in self.mods.column("pierce"):
            prices[PIERCE] = prices[PIERCE]._replace(effect=effect)
        for _, cost in column(weapon.working, "cost"):
            prices[OVERLOAD] = prices[OVERLOAD]._replace(cost=cost)
        return prices


def _strength(weapon: Weapon, strength: int) -> list[Bonus]:
    row = reached(weapon.rules.book["strength damage"], strength)
    counts = not weapon.ranged and strength >= weapon.number("strength from")
    return [Bonus("strength", row.number("damage"))] if row and counts else []


def declare(actor: Actor, foe: Actor, weapon_name: str | None, mods: Mods) -> Attack:
    """Refuses what cannot be done, and otherwise pays its actions and takes on what it costs."""
    rules, sheet = actor.rules, actor.sheet
    actor.require_able()
    mods = Mods(dict(mods.chosen), mods.bonuses)
    off_hand_named = OFF_HAND in mods
    weapon, left = _weapons(actor, weapon_name, mods)
    if lost := next((each for each in (weapon, left) if each.dropped), None):
        raise Refusal(stances.out_of_reach(lost))
    if off_hand_named and _fences_off_hand(weapon, mods):
        actor.add(mods, OFF_HAND_ATTACK)
    if passing := mods.of_group("stance"):
        require_free_to_shift(actor, passing.modifier.id)
        effects.put(sheet, effects.until_next_turn(stances.FOR_ONE_TURN, stance=passing.modifier.id))
    compound = effects.held(sheet, COMPOUND)
    attack = Attack(actor, foe.sheet, weapon, left, mods, bool(compound and compound.data.get("on") == foe.sheet.id))
    _require_moves(attack, foe)
    _pay(attack)
    used = left if OFF_HAND in mods else weapon
    if used.item.kind and used.item in sheet.items.values() and not used.item.equipped:
        equip(rules, sheet, used.item)  # so that initiative and stance follow it
    if attack.form in (DIVERSION, ADVANCE):
        actor.keep_pace(Mods(dict(mods.chosen)))  # not attacks, so a pace named here tells only on later ones
        return attack

    actor.keep_pace(mods)
    if OFF_HAND_ATTACK in mods:
        actor.add(mods, OFF_HAND)
    if WALL_OF_STEEL in mods:
        raise_wall_of_steel(actor)
    if DOUBLE in mods:
        effects.put(sheet, effects.for_the_round(stances.EXPOSED, falls=attack.move(DOUBLE).number("defence")))
    if actor.combat:
        rounds.FighterState(actor.combat.fighters[sheet.id].state).drawn = True
    return attack


def raise_wall_of_steel(actor: Actor) -> None:
    """Gives the wall of steel's effect until the next turn."""
    row = actor.rules.book["fencing moves"][WALL_OF_STEEL]
    wall = effects.until_next_turn(row.name, defence=row.number("defence"), dealt=row.number("damage"))
    effects.put(actor.sheet, wall)


def press_on(attack: Attack, hit: bool) -> None:
    """Keeps track of a compound attack.

    A compound attack's opening is used up by the next attack on that target, and made by one that hits.
    """
    if attack.follows_up:
        effects.drop(attack.actor.sheet, COMPOUND)
    if hit and COMPOUND in attack.mods:
        opening = Effect(attack.move(COMPOUND).name, data={"on": attack.target.id, effects.DAYS: 0})
        effects.put(attack.actor.sheet, opening)


def require_free_to_shift(actor: Actor, stance_id: str | None) -> None:
    """Refuses a change of general stance after acting.

    Or one could attack in the aggressive stance, and be attacked in full defence.
    """
    current = stances.general(actor.rules, actor.sheet)
    if actor.state.actions and stance_id != (current.id if current else None):
        raise Refusal(f"{actor.sheet.name} has acted this round, so a change of general stance waits for the next.")


def _weapons(actor: Actor, name: str | None, mods: Mods) -> tuple[Weapon, Weapon]:
    rules, sheet = actor.rules, actor.sheet
    weapon = in_hand(rules, sheet, name)
    if HURL in mods and not name:
        weapon = listed_weapon(rules, sheet, "hurled object")
    if UNSHEATHING in mods and not name and not weapon.item.kind:
        kind = rules.book["fencing schools"][rules.book["fencing moves"][UNSHEATHING].words("school")].words("weapon")
        weapon = next((each for each in carried(rules, sheet) if each.is_a(kind)), weapon)
    if weapon.item.kind == OFF_HAND_WEAPON:
        if DOUBLE not in mods:
            actor.add(mods, OFF_HAND)
        return in_hand(rules, sheet), weapon
    return weapon, (None if name and DOUBLE not in mods else in_off_hand(rules, sheet)) or weapon


def _fences_off_hand(weapon: Weapon, mods: Mods) -> bool:
    """The house rules call the Florentine's move just that, so it is what they mean where no other move is named."""
    book = weapon.rules.book
    school = book["fencing schools"][book["fencing moves"][OFF_HAND_ATTACK].words("school")]
    others = (row for row in book["fencing moves"] if row.id in mods and row.words("school") != school.id)
    return bool(weapon.sheet.stats.get(school.id)) and weapon.is_a(school.words("weapon")) and not list(others)


def _require_moves(attack: Attack, foe: Actor) -> None:
    actor, mods, weapon = attack.actor, attack.mods, attack.weapon
    rules, name = actor.rules, actor.sheet.name
    guard = stances.general(rules, actor.sheet)
    if guard and guard.id == stances.FULL_DEFENCE and attack.form != DIVERSION:
        raise Refusal(
            f"{name} is in full defence, which allows no attack. Leave it with {code('/suns stance neutral')}."
        )
    moves = [row for row in rules.book["fencing moves"] if row.id in mods]
    for move in moves:
        stances.require_move(rules, move, weapon)
    if len({move.words("school") for move in moves}) > 1:
        raise Refusal("An attack takes its moves from one school.")
    for thrust in (row for row in rules.book["family thrusts"] if row.id in mods):
        _require_thrust(attack, thrust, guard)
    if FAST in mods and mods.number(FAST) > (most := attack.move(FAST).number("attacks")):
        raise Refusal(f"A fast attack is at most {most} attacks.")
    if DOUBLE in mods and OFF_HAND in mods:
        raise Refusal(f"A double attack counts the off hand by itself. Leave out {code(OFF_HAND)}.")
    for move in (move for move in moves if move.id in (UNSHEATHING, STOP_BLOW) and not actor.ahead_of(foe)):
        raise Refusal(f"{move.name} needs the higher initiative, and this round {foe.sheet.name} has it.")
    drawn = actor.fighter and rounds.FighterState(actor.fighter.state).drawn
    if UNSHEATHING in mods and drawn and weapon.item.equipped:
        raise Refusal(f"{name} has drawn {weapon.name} already. Sheathe it with {code('/gear equip off:true')}.")
    if HURL in mods and not effects.held(actor.sheet, effects.THROWER):
        raise Refusal(f"That needs the power first: {code('/suns power name:hand of the thrower')}.")


def _require_thrust(attack: Attack, thrust: Row, guard: Row | None) -> None:
    weapon = attack.weapon
    if obstacle := stances.thrust_obstacle(attack.actor.rules, thrust, weapon):
        raise Refusal(obstacle)
    if thrust.id != HAMMER:
        if not weapon.is_a("rapier"):
            raise Refusal(stances.wrong_weapon(thrust.name, "rapier", weapon))
    elif weapon.ranged or not (weapon.is_a("axe") or weapon.has("two-handed")):
        raise Refusal(stances.wrong_weapon(thrust.name, "axe or a two-handed weapon", weapon))
    elif not guard or guard.id not in stances.AGGRESSIVE:
        raise Refusal(f"{thrust.name} needs the aggressive stance: {code('/suns stance aggressive')}.")


def _pay(attack: Attack) -> None:
    actor, name = attack.actor, attack.actor.sheet.name
    thrower = effects.held(actor.sheet, effects.THROWER)
    if attack.form == ADVANCE:
        if actor.state.advances:
            raise Refusal(f"{name} has advanced already this round.")
        actor.state.advances = 1
    elif attack.form == SECOND_STRIKE:
        if actor.state.actions or attack.mods.of_group("action"):
            raise Refusal(f"{attack.move(SECOND_STRIKE).name} has to be {name}'s only action in the round.")
        actor.state.actions = rounds.MAX_ACTIONS
    elif not (HURL in attack.mods and thrower and thrower.data.pop("poised", False)):
        actor.act(attack.mods, 2 if attack.form == DOUBLE else 1)
