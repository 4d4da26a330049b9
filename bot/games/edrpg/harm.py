"""Damage and healing, for characters and ships, and the ten zones of a critical hit."""

from bot.games.edrpg import bleeding, injury
from bot.kit import Blow, Play, Reply, blows, harm_to
from rules.dice import roll_amount
from rules.dice.source import Source
from rules.edrpg.attacks import Damage, after_armour, struck_zone
from rules.edrpg.conditions import Condition
from rules.edrpg.modifiers import MODULE, ZONE
from rules.edrpg.sheet import HULL, SHIELDS, STABLE, EdrpgRules, is_ship
from rules.edrpg.ships import exposed, split
from rules.edrpg.weapons import drop, held
from rules.markup import bold, code
from rules.modifiers import Mods
from rules.sheet import Sheet
from rules.tables import Row

UNHARMED = {
    "taken": 0,
    "condition": None,
    "killed": False,
    "shield_damage": 0,
    "component_damage": 0,
    "hull_damage": 0,
}
_LASTING = {
    "legs": Condition.LEGS,
    "feet": Condition.FEET,
    "arms": Condition.ARMS,
    "hands": Condition.HANDS,
    "lower body": Condition.BLEEDING,
    "lung": Condition.LUNG,
}


class Hit(Blow, tag="edrpg.hit"):
    damage: int
    zone: str | None = None
    direct: bool = False

    def land(self, play: Play[EdrpgRules], target: Sheet, reply: Reply) -> None:
        rules = play.rules
        before = rules.condition(target)
        taken = self.damage if self.direct or self.zone == "armour" else after_armour(rules, target, self.damage)
        working = ""
        if taken != self.damage:
            least = f", at least {taken}" if taken > self.damage - rules.armour(target) else ""
            working = f" ({self.damage} - {rules.armour(target)} armour{least})"
        injury.lose(rules, target, taken, reply, working)
        if self.zone:
            zone = rules.book["critical hits"][self.zone]
            reply.say(f"{bold(zone.name)}: {_wounded(play, target, zone, taken)}")
        injury.tell_state(rules, target, before, reply)
        bleeding.offer_round(play, target, reply)


class ShipHit(Blow, tag="edrpg.ship"):
    damage: int
    kind: str = "other"
    component: str | None = None

    def land(self, play: Play[EdrpgRules], target: Sheet, reply: Reply) -> None:
        rules = play.rules
        before, kind = rules.condition(target), rules.book["ship weapons"][self.kind]
        parts = split(rules, target, self.damage, kind, self.component)
        lost = [(SHIELDS, parts.shields), (self.component or "", parts.component), (HULL, parts.hull)]
        if parts.bonus:
            against = SHIELDS if parts.shields else HULL
            reply.say(f"{kind.name}: {kind.number(against):+} against {against}")
        if rules.armour(target) and (parts.hull or parts.component):
            reply.about(target, f"Armour takes off up to {rules.armour(target)}")
        for gauge, amount in ((rules.pool(target, pool), amount) for pool, amount in lost if amount):
            gauge.lose(amount)
            reply.about(target, harm_to(gauge, f"{bold(amount)} damage · {gauge}"))
        if self.component and not parts.shields:
            _tell_component(rules, target, self.component, reply)
        taken = sum(amount for _, amount in lost)
        reply.about(
            target, taken=taken, shield_damage=parts.shields, component_damage=parts.component, hull_damage=parts.hull
        )
        injury.tell_state(rules, target, before, reply)


def _tell_component(rules: EdrpgRules, ship: Sheet, component: str, reply: Reply) -> None:
    gauge = rules.pool(ship, component)
    if not gauge.max:
        hint = code(f"/sheet set {component} 20")
        reply.about(
            ship, f"{gauge.rule.name} has no strength on the sheet, so the hull takes it all. Give it one: {hint}"
        )
    elif not gauge.value:
        reply.say(f"{bold(gauge.rule.name)} knocked out.")


def blow_for(target: Sheet, damage: int, kind: str = "other", component: str | None = None) -> Blow:
    return ShipHit(damage, kind, component) if is_ship(target) else Hit(damage)


def _wounded(play: Play[EdrpgRules], target: Sheet, zone: Row, taken: int) -> str:
    """Plays the zone, and says what it did."""
    if zone.id in _LASTING:
        _LASTING[zone.id].give(target)
    elif zone.id == "upper body":
        injury.give_briefly(play, target, Condition.STAGGERED, zone.number("turns"))
    elif zone.id == "armour":
        return "The hit finds a gap, so armour doesn't count."
    elif zone.id == "weapon":
        weapon, flies = held(target), roll_amount(zone.words("distance"), play.dice, "zone distance").total
        return f"{drop(weapon, flies)}." if weapon else "It has been dropped already."
    elif 100 * taken >= play.rules.life(target).ceiling * zone.number("lethal"):
        Condition.KILLED.give(target)
        return "Killed outright."
    else:
        Condition.EYE.give(target)
        return f"An eye is lost. Perception and attack bonuses fall to {zone.number('percent')}%."
    return zone.prose


def with_zone_dice(source: Source, damage: Damage, zone: Row | None) -> Damage:
    if zone is None or zone.id != "upper body":
        return damage
    extra = roll_amount(zone.words("damage"), source, "zone damage")
    return damage.plus(extra.total, f"upper body {extra.shown}")


def deliver_each(
    play: Play[EdrpgRules], attacker: Sheet | None, struck: list[tuple[Sheet, Blow]], reply: Reply
) -> None:
    """What each blow reports becomes a list, in the order of those hit."""
    taken, killed, applied = [], [], []
    for victim, blow in struck:
        blows.deliver(play, attacker, victim, blow, reply)
        taken.append((reply.gm_facts if victim.npc else reply.facts).pop("taken"))
        killed += [victim.name] if reply.facts["killed"] else []
        applied.append(reply.facts["applied"])
    reply.facts.pop("condition", None)
    reply.gm_facts.pop("taken", None)
    reply.facts |= {"killed": killed, "applied": all(applied)} if struck else {"killed": []}
    reply.about(next((each for each, _ in struck if each.npc), None), taken=taken)
    reply.ping(*(each for each, _ in struck), but=play.user.id)


def damage(play: Play[EdrpgRules], target: Sheet, amount: int, mods: Mods, reply: Reply, *, direct: bool) -> None:
    """`direct` passes armour and shields. The amount has been rolled, so what cannot apply is noted, not refused."""
    rules, zone = play.rules, None
    if MODULE in mods and (direct or not exposed(rules, target)):
        reply.say("No module is hit: that takes a ship with its shields down, and damage that is not direct.")
    if ZONE in mods and is_ship(target):
        reply.say("A ship has no body zones.")
    reply.facts |= UNHARMED
    if is_ship(target) and not direct:
        ShipHit(amount, component=mods.words(MODULE) or None).land(play, target, reply)
        return
    if ZONE in mods and not is_ship(target):
        zone = struck_zone(rules, target, rules.book["critical hits"][mods.words(ZONE)])
    dealt = with_zone_dice(play.dice, Damage(amount, ()), zone)
    reply.parts += [f"Plus {step}" for step in dealt.steps]
    Hit(dealt.total, zone.id if zone else None, direct).land(play, target, reply)
    if is_ship(target):
        reply.about(target, hull_damage=amount)


def heal(play: Play[EdrpgRules], target: Sheet, amount: int, reply: Reply) -> None:
    """Endurance, or a ship's hull. Any healing stops the loss below 0."""
    rules = play.rules
    before, life = rules.condition(target), rules.life(target)
    dead = rules.is_dead(target) and not is_ship(target)
    healed = 0 if dead else life.gain(amount)
    if dead:
        reply.headline, reply.tone = f"{target.name} is dead, and past healing", "bad"
    elif healed and life.value < 0:
        target.state[STABLE] = True
    reply.about(target, harm_to(life, f"{healed:+} · {life}"), healed=healed)
    injury.tell_state(rules, target, before, reply)
