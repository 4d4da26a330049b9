"""Elite Dangerous RPG behind the shared verbs."""

from bot.games.edrpg import actions, attacks, bleeding, buttons, checks, divide, harm, turns
from bot.kit import Check, Game, GameContext, Reply, Shape, Targets, group
from rules.battle_map import BattleMap, Path
from rules.combat import Combat, Fighter, Turn
from rules.edrpg.modifiers import accepted, without_sniping
from rules.edrpg.sheet import DROPPED, GRENADE, EdrpgRules, ItemState, is_ship
from rules.markup import code
from rules.modifiers import ModSet
from rules.names import fold
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.sheet import Item, Sheet

group(
    "edrpg",
    "Elite Dangerous RPG: grenades, EMP, boarding, wounds and gear",
    "divide grenade emp treat bleed board search break ammo fix pickup reload aim move stand act",
)


class Edrpg(Game[EdrpgRules]):
    rules = EdrpgRules
    place = 1
    name = "Elite Dangerous RPG"
    recovery = f"Treat wounds with {code('/edrpg treat')}, and end a mission with {code('/edrpg break')}."
    sample_stats = "kinetic weapons 40, dodge 30"
    sample_check = Check("40", "10")
    facts = {
        "odds.check": "difficulty with_karma",
        "attack": "ally ammo burst chance component component_damage condition critical damage damages die "
        "difficulties difficulty dropped fumble hit hits hull_damage jammed karma killed "
        "knocked_down margin self_damage shield_damage success taken targets total weapon zone",
        "check": "chance die difficulty karma margin total",
        "combat.next": "taken",
        "damage": "component_damage hull_damage killed shield_damage",
        "heal": "killed",
        "map.move": "metres metres_left",
    }
    guide = (
        f"{code('/check what:40 vs:10')} rolls d10 + a tenth of the score. With a sheet, name the skill. On a natural "
        "1, Karma is a button.",
        f"{code('/attack target:Guard mods:medium, cover')} plays the whole critical chain, or the critical fail, in "
        "one message. Wounds then run by themselves as each turn starts.",
        "A turn is one action and a move. The tracker has Attack and More, and a button for a jam or a dropped weapon.",
        f"A ship is a sheet with the stat {code('ship')}. Snipe with {code('mods:module thrusters, module size 3')}.",
    )

    modifiers = staticmethod(accepted)
    check = staticmethod(checks.check)
    odds = staticmethod(checks.odds)
    attack_odds = staticmethod(attacks.odds)
    damage = staticmethod(harm.damage)
    heal = staticmethod(harm.heal)
    heal_fully = staticmethod(harm.heal_fully)
    join = staticmethod(turns.join)
    start_turn = staticmethod(turns.start_turn)
    tracker_notes = staticmethod(buttons.tracker_notes)
    tracker_buttons = staticmethod(buttons.tracker_buttons)

    def turns(self, ctx: GameContext[EdrpgRules], combat: Combat) -> list[Turn]:
        return turns.turns(ctx, combat)

    def attack_options(self, ctx: GameContext[EdrpgRules], attacker: Sheet) -> ModSet:
        return accepted(ctx.book, "attack") if is_ship(attacker) else without_sniping(ctx.book)

    def checks(self, ctx: GameContext[EdrpgRules], sheet: Sheet | None) -> list[str]:
        scores, first = sheet.stats if sheet else {}, "spaceship" if sheet and is_ship(sheet) else ""
        return sorted(ctx.book["skills"].by_id, key=lambda skill: (-int(scores.get(skill, -1)), first not in skill))

    def difficulties(self, book: Rulebook) -> list[str]:
        return [str(difficulty) for difficulty in range(5, 19)]

    def attack(
        self, ctx: GameContext[EdrpgRules], attacker: Sheet, targets: Targets, weapon: str | None, mods: str | None
    ) -> Reply:
        if len(targets.everyone) > 1 and not targets.shape:
            return divide.fire(ctx, attacker, targets, weapon, mods)
        return attacks.attack(ctx, attacker, targets, weapon, mods)

    def shape(
        self, ctx: GameContext[EdrpgRules], attacker: Sheet, weapon: str | None, mods: str | None
    ) -> Shape | None:
        item = attacker.items.get(fold(weapon or ""))
        if item and not item.kind and ctx.rules.item_stats(item).get(GRENADE):
            raise Refusal(f"A grenade has its own throw and scatter: {code('/edrpg grenade at:K2')}.")
        return super().shape(ctx, attacker, weapon, mods)

    def move(self, ctx: GameContext[EdrpgRules], sheet: Sheet, path: Path, mods: str | None) -> Reply:
        if is_ship(sheet):  # the rules give a ship no speed
            return super().move(ctx, sheet, path, mods)
        self.refuse_mods(mods)
        return actions.walk(ctx, sheet, path.whole_metres)

    def stride(self, ctx: GameContext[EdrpgRules], sheet: Sheet, board: BattleMap) -> float:
        if is_ship(sheet):
            return super().stride(ctx, sheet, board)
        actor = actions.actor_of(ctx, sheet)
        return 0 if actor.held_back_by else float(actor.metres_left / board.side)

    def require_able(self, ctx: GameContext[EdrpgRules], sheet: Sheet) -> None:
        actions.actor_of(ctx, sheet).require_able()

    def leave(self, ctx: GameContext[EdrpgRules], sheet: Sheet) -> None:
        turns.leave(sheet)

    def after_combat(self, ctx: GameContext[EdrpgRules], sheet: Sheet, reply: Reply) -> None:
        if not sheet.npc:
            reply.say(*bleeding.round_button(ctx, sheet))

    def grant_action(self, ctx: GameContext[EdrpgRules], sheet: Sheet, fighter: Fighter) -> None:
        actions.actor_of(ctx, sheet).state.extra_actions += 1

    def actions_left(self, ctx: GameContext[EdrpgRules], sheet: Sheet, fighter: Fighter) -> str:
        return buttons.left_words(actions.actor_of(ctx, sheet))

    def start_round(self, ctx: GameContext[EdrpgRules], combat: Combat, reply: Reply) -> None:
        turns.start_round(combat)

    def equipped(self, ctx: GameContext[EdrpgRules], sheet: Sheet, item: Item, reply: Reply) -> None:
        if ItemState(item.state).has(DROPPED):
            actions.retrieve(ctx, sheet, item, reply)
