"""Elite Dangerous RPG behind the shared verbs."""

from bot.engine.context import Context
from bot.engine.reply import Button, Reply
from bot.games.edrpg import actions, attacks, checks, divide, harm, taps, turns
from bot.kit.game import Check, CheckOdds, Game
from rules.combat import Combat, Fighter, Turn
from rules.edrpg.modifiers import accepted
from rules.edrpg.sheet import DROPPED, EdrpgRules
from rules.markup import code
from rules.modifiers import Mods, ModSet
from rules.rulebook import Rulebook
from rules.sheet import Item, Sheet


class Edrpg(Game):
    rules = EdrpgRules
    name = "Elite Dangerous RPG"
    sample_stats = "kinetic weapons 40, dodge 30"
    sample_check = Check("40", "10")
    guide = (
        f"{code('/check what:40 vs:10')} rolls d10 + a tenth of the score. With a sheet, name the skill. On a natural "
        "1, Karma is a button.",
        f"{code('/attack target:Guard mods:medium, cover')} plays the whole critical chain, or the critical fail, in "
        "one message. Wounds then run by themselves as each turn starts.",
        "A turn is one action and a move. The tracker has Attack and More, and a button for a jam or a dropped weapon.",
        f"A ship is a sheet with the stat {code('ship')}. Snipe with {code('mods:module thrusters, module size 3')}.",
    )

    def modifiers(self, book: Rulebook, roll: str) -> ModSet:
        return accepted(book, roll)

    def checks(self, ctx: Context, sheet: Sheet | None) -> list[str]:
        scores = sheet.stats if sheet else {}
        return sorted(ctx.book["skills"].by_id, key=lambda skill: -int(scores.get(skill, -1)))

    def difficulties(self, book: Rulebook) -> list[str]:
        return [str(difficulty) for difficulty in range(5, 19)]

    def check(self, ctx: Context, sheet: Sheet | None, check: Check) -> Reply:
        return checks.check(ctx, sheet, check)

    def odds(self, ctx: Context, sheet: Sheet | None, check: Check) -> CheckOdds:
        return checks.odds(ctx, sheet, check)

    def attack(self, ctx: Context, attacker: Sheet, target: Sheet, weapon: str | None, mods: str | None) -> Reply:
        return attacks.attack(ctx, attacker, target, weapon, mods)

    def attack_several(
        self, ctx: Context, attacker: Sheet, targets: list[Sheet], weapon: str | None, mods: str | None
    ) -> Reply:
        return divide.fire(ctx, attacker, targets, weapon, mods)

    def damage(self, ctx: Context, target: Sheet, amount: int, mods: Mods, reply: Reply, *, direct: bool) -> None:
        harm.damage(ctx, target, amount, mods, reply, direct=direct)

    def heal(self, ctx: Context, target: Sheet, amount: int, reply: Reply) -> None:
        harm.heal(ctx, target, amount, reply)

    def join(self, ctx: Context, sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
        return turns.join(ctx, sheet, fighter, mods)

    def leave(self, ctx: Context, sheet: Sheet) -> None:
        turns.leave(sheet)

    def turns(self, ctx: Context, combat: Combat) -> list[Turn]:
        return turns.turns(ctx, combat)

    def start_round(self, ctx: Context, combat: Combat, reply: Reply) -> None:
        turns.start_round(combat)

    def start_turn(self, ctx: Context, sheet: Sheet, reply: Reply) -> None:
        turns.start_turn(ctx, sheet, reply)

    def equipped(self, ctx: Context, sheet: Sheet, item: Item, reply: Reply) -> None:
        if DROPPED in item.state:
            actions.retrieve(ctx, sheet, item, reply)

    def tracker_note(self, ctx: Context, sheet: Sheet, fighter: Fighter) -> str:
        return taps.tracker_note(ctx, sheet, fighter)

    def tracker_buttons(self, ctx: Context, combat: Combat) -> list[Button]:
        return taps.tracker_buttons(ctx, combat)
