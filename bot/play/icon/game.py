"""ICON behind the shared verbs."""

from bot.play.core.context import Context
from bot.play.core.game import Check, CheckOdds, Game
from bot.play.core.reply import Reply
from bot.play.icon import tests
from rules.icon.difficulty import named_difficulties, test_modifiers
from rules.icon.sheet import IconRules
from rules.icon.traits import joined_traits
from rules.markup import code
from rules.modifiers import ModSet
from rules.rulebook import Rulebook
from rules.sheet import Sheet


class Icon(Game):
    rules = IconRules
    name = "ICON"
    sample_stats = "fitness 3, vitality +1, athletics 2"
    sample_check = Check("3+2", "moderate")
    guide = (f"{code('/test attr=3 edge=1 skill=4 diff=moderate')} rolls a test from bare numbers.",)

    def modifiers(self, book: Rulebook, roll: str) -> ModSet:
        return test_modifiers(book) if roll == "check" else ModSet([])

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
