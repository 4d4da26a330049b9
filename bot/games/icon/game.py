"""ICON behind the shared verbs."""

from bot.engine.context import Context
from bot.engine.reply import Button, Reply
from bot.games.icon import attacks, harm, initiative, taps, tests
from bot.games.icon.paying import standing
from bot.kit.game import Check, CheckOdds, Game
from bot.store.journal import Entry
from rules.combat import Combat, Fighter, Turn
from rules.icon.damage import cover_rating
from rules.icon.difficulty import named_difficulties
from rules.icon.modifiers import STUN, accepted
from rules.icon.sheet import IconRules
from rules.icon.traits import joined_traits
from rules.markup import code
from rules.modifiers import Mods, ModSet
from rules.rulebook import Rulebook
from rules.sheet import Sheet


class Icon(Game):
    rules = IconRules
    name = "ICON"
    sample_stats = "fitness 3, vitality +1, athletics 2"
    sample_check = Check("3+2", "moderate")
    guide = (
        f"{code('/test attr=3 edge=1 skill=4 diff=moderate')} rolls attribute + edge dice, and adds the skill to the "
        "highest. The first die is the Drama Die.",
        f"With a sheet, {code('/check what:athletics vs:moderate')} does the same. Courage is a button on the result.",
        "In a combat, each initiative die that you keep is one action, and each action costs action points (AP). "
        "The tracker has Attack, Dodge and More.",
        f"{code('/attack target:Guard mods:medium range, all-out attack')} pays, rolls and wounds in one go.",
    )

    def modifiers(self, book: Rulebook, roll: str) -> ModSet:
        return accepted(book, roll)

    def checks(self, ctx: Context, sheet: Sheet | None) -> list[str]:
        stats = sheet.stats if sheet else {}
        skills = sorted((row.id for row in ctx.book["skills"] if row.id in stats), key=lambda key: -int(stats[key]))
        return [*skills, *(row.id for table in ("attributes", "edges") for row in ctx.book[table])]

    def difficulties(self, book: Rulebook) -> list[str]:
        return named_difficulties(book).complete("")

    def check(self, ctx: Context, sheet: Sheet | None, check: Check) -> Reply:
        rolled = joined_traits(ctx.rules_of(IconRules), sheet, check.what)
        return tests.simple_test(ctx, sheet, rolled, check.vs, check.mods, check.label)

    def odds(self, ctx: Context, sheet: Sheet | None, check: Check) -> CheckOdds:
        rolled = joined_traits(ctx.rules_of(IconRules), sheet, check.what)
        return tests.odds(tests.planned(ctx, sheet, rolled, check.vs, check.mods))

    def attack(self, ctx: Context, attacker: Sheet, target: Sheet, weapon: str | None, mods: str | None) -> Reply:
        return attacks.attack(ctx, attacker, target, weapon, mods)

    def damage(self, ctx: Context, target: Sheet, amount: int, mods: Mods, reply: Reply, *, direct: bool) -> None:
        if STUN in mods:
            harm.stun(ctx, target, amount, reply)
        elif direct:
            harm.wound(ctx, target, amount, reply)
        else:
            harm.Hit(amount, cover_rating(mods)).land(ctx, target, reply)

    def choose_late(self, ctx: Context, roll: Entry, choice: str, chooser: Sheet) -> Reply | None:
        return harm.brace_late(ctx, roll, chooser) if choice == harm.PUNCH else None

    def heal(self, ctx: Context, target: Sheet, amount: int, reply: Reply) -> None:
        harm.heal(ctx, target, amount, reply)

    def join(self, ctx: Context, sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
        return initiative.join(ctx, sheet, mods)

    def leave(self, ctx: Context, sheet: Sheet) -> None:
        initiative.leave(ctx, sheet)

    def turns(self, ctx: Context, combat: Combat) -> list[Turn]:
        return initiative.turns(ctx, combat)

    def may_act(self, ctx: Context, combat: Combat, sheet: Sheet) -> bool:
        return standing(ctx, sheet).ready

    def start_round(self, ctx: Context, combat: Combat, reply: Reply) -> None:
        initiative.start_round(ctx, combat, reply)

    def end_turn(self, ctx: Context, sheet: Sheet, reply: Reply) -> None:
        initiative.end_turn(ctx, sheet, reply)

    def tracker_note(self, ctx: Context, sheet: Sheet, fighter: Fighter) -> str:
        return taps.tracker_note(standing(ctx, sheet))

    def tracker_buttons(self, ctx: Context, combat: Combat) -> list[Button]:
        return taps.tracker_buttons(ctx, combat)
