"""Fading Suns behind the shared verbs."""

from bot.games.suns import attacks, buttons, checks, fencing, harm, initiative, moving, psi, resting, rolls
from bot.kit import (
    Ability,
    Aim,
    Button,
    Check,
    CheckOdds,
    EffectEnded,
    Game,
    GameContext,
    Moved,
    Reply,
    Target,
    group,
    last_of,
    ref,
    turns_by_initiative,
)
from rules.battle_map import BattleMap, Path
from rules.combat import Combat, Fighter, Turn
from rules.fields import whole_number
from rules.geometry import nearest
from rules.markup import code, counted
from rules.modifiers import ModSet
from rules.names import Names
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.sheet import Item, Sheet
from rules.suns import effects, powers, rounds
from rules.suns.modifiers import accepted
from rules.suns.power_effects import AIMED, HARMFUL
from rules.suns.sheet import SunsRules
from rules.suns.state import ItemState

group(
    "suns",
    "Fading Suns: fencing, powers, survival, healing and experience",
    "stance fence move accessory power escape urge survive treat rest scene find xp armour",
)


class Suns(Game[SunsRules]):
    rules = SunsRules
    place = 3
    name = "Fading Suns"
    sample_stats = "dexterity 7, melee 6, vitality 10"
    sample_check = Check("8+4", "moderate")
    facts = {
        "odds.check": "critical fumble goal",
        "attack": "condition critical damage damages defence dice disarmed fell field_down fumble goal "
        "goals hit loser margin margins metres net parry rolled_margin shock split stunned "
        "success taken thrown vitality weapon wound_penalty",
        "check": "critical dice fumble goal habit margin net vs_margin",
        "damage": "field_down shock stunned vitality wound_penalty",
        "heal": "vitality wound_penalty",
        "map.move": "critical dice distance fumble goal margin penalty success tiles",
        "combat.join": "die",
    }
    guide = (
        f"{code('/check what:12')} rolls a d20 at or under 12, and a third of the die is the margin. With a sheet, "
        f"name a skill: {code('/check what:melee')}.",
        f"{code('/attack target:Guard')} spends the margin where it hurts most, through field and armour. To choose, "
        f"tap Change split, or add {code('mods:pierce 4, activation +1')}.",
        "In a combat, the tracker's More has your stances, fencing moves, powers and movement.",
    )

    modifiers = staticmethod(accepted)
    check = staticmethod(checks.check)
    odds = staticmethod(checks.odds)
    attack = staticmethod(attacks.attack)
    damage = staticmethod(harm.damage)
    heal = staticmethod(harm.heal)
    join = staticmethod(initiative.join)
    set_initiative = staticmethod(initiative.set_initiative)
    start_round = staticmethod(initiative.start_round)
    item_changed = staticmethod(fencing.charge_if_new)
    tracker_notes = staticmethod(buttons.tracker_notes)

    def abilities(self, ctx: GameContext[SunsRules], sheet: Sheet, typed: str = "") -> list[Ability]:
        return [Ability(row.name) for row in powers.known(ctx.rules, sheet)]

    def aim(self, ctx: GameContext[SunsRules], sheet: Sheet, what: str, mods: str | None) -> Aim:
        if not (name := _power_named(ctx, sheet, what)):
            return super().aim(ctx, sheet, what, mods)
        row = powers.powers(ctx.book).find(name).row
        return Aim(name, most=0 if powers.is_personal(row) else 1, needed=row.id in HARMFUL, hostile=row.id in AIMED)

    def use(self, ctx: GameContext[SunsRules], sheet: Sheet, what: str, target: str | None, mods: str | None) -> Reply:
        if name := _power_named(ctx, sheet, what):
            return ctx.become(psi.power(name, target, mods=mods, who=ref(sheet)))
        return super().use(ctx, sheet, what, target, mods)

    def attack_odds(
        self,
        ctx: GameContext[SunsRules],
        attacker: Sheet,
        target: Target,
        weapon: str,
        mods: str | None,
        vs: int | None,
    ) -> tuple[str, CheckOdds]:
        if name := _power_named(ctx, attacker, weapon):
            raise Refusal(
                f"{name} is a power. Give its roll to {code('/odds check')}, as in {code('what:will+vigor')}."
            )
        return attacks.odds(ctx, attacker, target, weapon, mods, vs)

    def rest(self, ctx: GameContext[SunsRules], sheets: list[Sheet], kind: str | None) -> Reply:
        days = whole_number((kind or "0").removesuffix("s").removesuffix("day"))
        if days is None:
            raise Refusal(f"Give the number of days, as in {code('/rest kind:3 days')}, or nothing for a night.")
        return ctx.become(resting.rest(days, ", ".join(map(ref, sheets))))

    def checks(self, ctx: GameContext[SunsRules], sheet: Sheet | None) -> list[str]:
        levels = {row.id: ctx.rules.number(sheet, row.id) if sheet else 0 for row in ctx.book["skills"]}
        return sorted(levels, key=lambda skill: -levels[skill])

    def difficulties(self, book: Rulebook) -> list[str]:
        return list(book["habit checks"].by_id)

    def move(self, ctx: GameContext[SunsRules], sheet: Sheet, path: Path, mods: str | None) -> Reply:
        """A square is a tile."""
        accepted(ctx.book, "check").parse(mods)  # a move with no roll would pass over a slip
        tiles = nearest(path.squares)
        reply = moving.travel(ctx, sheet, tiles * rounds.tile(ctx.rules), mods, route=path)
        if (moved := last_of(Moved, reply.results)) and moved.squares is not None:
            reply.headline = f"Cannot reach {path.end}: {counted(int(moved.squares), 'tile')} of {tiles}"
        return reply

    def move_modifiers(self, book: Rulebook) -> ModSet:
        return accepted(book, "check")

    def stride(self, ctx: GameContext[SunsRules], sheet: Sheet, board: BattleMap) -> float:
        spent = rounds.moved(sheet).distance if ctx.fighter(sheet) else 0
        tiles = (rounds.movement_score(ctx.rules, sheet) - spent) // rounds.tile(ctx.rules)
        return tiles + 0.499  # all that rounds to so many

    def require_able(self, ctx: GameContext[SunsRules], sheet: Sheet) -> None:
        rolls.actor_of(ctx, sheet).require_able()

    def turns(self, ctx: GameContext[SunsRules], combat: Combat) -> list[Turn]:
        return turns_by_initiative(ctx, combat, lambda sheet: False) or combat.by_initiative()

    def grant_action(self, ctx: GameContext[SunsRules], sheet: Sheet, fighter: Fighter) -> None:
        rolls.actor_of(ctx, sheet).state.extra_actions += 1

    def actions_left(self, ctx: GameContext[SunsRules], sheet: Sheet, fighter: Fighter) -> str:
        return f"{counted(rolls.actor_of(ctx, sheet).actions_left, 'action')} left"

    def start_turn(self, ctx: GameContext[SunsRules], sheet: Sheet, reply: Reply) -> None:
        reply.say(EffectEnded(sheet.name, effects.start_turn(sheet)))

    def equipped(self, ctx: GameContext[SunsRules], sheet: Sheet, item: Item, reply: Reply) -> None:
        if (state := ItemState(item.state)).dropped:
            state.dropped = False
            rolls.actor_of(ctx, sheet).require_able()

    def tracker_buttons(self, ctx: GameContext[SunsRules], combat: Combat) -> list[Button]:
        return buttons.tracker_buttons(ctx, combat)


def _power_named(ctx: GameContext[SunsRules], sheet: Sheet, what: str) -> str | None:
    """A weapon of that name comes first."""
    if Names.of("item", (item.name for item in sheet.items.values())).get(what):
        return None
    power = powers.powers(ctx.book).get(what)
    return power.row.name if power else None
