"""Modern d20 behind the shared verbs."""

from bot.engine.context import Context
from bot.engine.reply import Button, Reply
from bot.games.modern import attacks, checks, handling, harm, initiative, inspiration, taps
from bot.games.modern.acting import actor_of
from bot.kit.game import Check, CheckOdds, Game
from rules.combat import Combat, Fighter, Turn
from rules.markup import code
from rules.modern.modifiers import accepted
from rules.modern.sheet import ModernRules
from rules.modern.turns import READY
from rules.modifiers import Bonus, Mods, ModSet
from rules.rulebook import Rulebook
from rules.sheet import Item, Sheet


class Modern(Game):
    rules = ModernRules
    name = "Modern d20"
    sample_stats = "dexterity 16, stealth, hp 24"
    sample_check = Check("3", "12")
    guide = (
        f"{code('/check what:stealth vs:15')} rolls d20 + the skill. Inspiration is a button on the result.",
        f"{code('/gear add name:patrol rifle')} arms you, and {code('/gear add name:long rounds')} feeds it.",
        f"{code('/attack target:Guard mods:shots 3, from east')} fires a burst. Each shot is lower by the recoil, and "
        "lands on cover, shield, armour or health.",
        "Initiative is fixed. A turn has an action and a bonus action, and the tracker has Attack, Reload and More.",
    )

    def modifiers(self, book: Rulebook, roll: str) -> ModSet:
        return accepted(book, roll)

    def checks(self, ctx: Context, sheet: Sheet | None) -> list[str]:
        skills = list(ctx.book["skills"].by_id)
        if sheet:
            skills.sort(key=lambda skill: (skill not in sheet.stats, -ctx.rules.number(sheet, skill)))
        return [*skills, *ctx.book["abilities"].by_id]

    def difficulties(self, book: Rulebook) -> list[str]:
        return list(book["modern difficulties"].by_id)

    def check(self, ctx: Context, sheet: Sheet | None, check: Check) -> Reply:
        return checks.check(ctx, sheet, check)

    def odds(self, ctx: Context, sheet: Sheet | None, check: Check) -> CheckOdds:
        return checks.odds(ctx, sheet, check)

    def roll_bonuses(self, ctx: Context, sheet: Sheet | None, mods: Mods, totals: int, reply: Reply) -> list[Bonus]:
        return inspiration.on_plain_roll(ctx, sheet, mods, totals, reply)

    def attack(self, ctx: Context, attacker: Sheet, target: Sheet, weapon: str | None, mods: str | None) -> Reply:
        return attacks.attack(ctx, attacker, [target], weapon, mods)

    def attack_several(
        self, ctx: Context, attacker: Sheet, targets: list[Sheet], weapon: str | None, mods: str | None
    ) -> Reply:
        return attacks.attack(ctx, attacker, targets, weapon, mods)

    def damage(self, ctx: Context, target: Sheet, amount: int, mods: Mods, reply: Reply, *, direct: bool) -> None:
        harm.damage(ctx, target, amount, mods, reply, direct=direct)

    def heal(self, ctx: Context, target: Sheet, amount: int, reply: Reply) -> None:
        harm.heal(ctx, target, amount, reply)

    def join(self, ctx: Context, sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
        return initiative.join(ctx, sheet, fighter, mods)

    def turns(self, ctx: Context, combat: Combat) -> list[Turn]:
        return initiative.turns(ctx, combat)

    def may_act(self, ctx: Context, combat: Combat, sheet: Sheet) -> bool:
        return sheet.id in combat.up or READY in actor_of(ctx, sheet).notes

    def start_round(self, ctx: Context, combat: Combat, reply: Reply) -> None:
        initiative.start_round(ctx, combat)

    def start_turn(self, ctx: Context, sheet: Sheet, reply: Reply) -> None:
        actor_of(ctx, sheet).start_turn()

    def end_turn(self, ctx: Context, sheet: Sheet, reply: Reply) -> None:
        if actor_of(ctx, sheet).end_turn():
            reply.lines.append(f"{sheet.name} held fire for a turn, and may roll afresh.")

    def equipped(self, ctx: Context, sheet: Sheet, item: Item, reply: Reply) -> None:
        handling.switched(ctx, sheet, item, reply)

    def tracker_note(self, ctx: Context, sheet: Sheet, fighter: Fighter) -> str:
        return taps.tracker_note(actor_of(ctx, sheet), fighter)

    def tracker_buttons(self, ctx: Context, combat: Combat) -> list[Button]:
        return taps.tracker_buttons(ctx, combat)
