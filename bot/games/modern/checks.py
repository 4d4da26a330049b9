"""/check and its odds, and a d20 in words."""

from bot.games.modern.inspiration import Inspiration
from bot.kit import (
    Check,
    Checked,
    CheckOdds,
    Face,
    FromMap,
    GameContext,
    Reply,
    Roll,
    collect_modifiers,
    subject,
    tone_of,
)
from rules.markup import bold, strike
from rules.modern.checks import D20, Rolled, inspired, read_difficulty, read_what
from rules.modern.modifiers import accepted
from rules.modern.sheet import INSPIRATION, ModernRules
from rules.modifiers import Bonus, Mods, Sum, itemised
from rules.outcome import CheckOutcome
from rules.sheet import Sheet


def d20_block(
    d20: D20, rolled: Rolled, lead: str = "", tail: str = "", chance: float | None = None, instead: str = ""
) -> Roll:
    kept = rolled.dice.index(rolled.natural)
    faces = [Face(20, die, "counted" if place == kept else "dropped") for place, die in enumerate(rolled.dice)]
    dice = ", ".join(bold(face.value) if face.kind == "counted" else strike(face.value) for face in faces)
    added = Sum(rolled.total, d20.bonuses) if itemised(d20.bonuses) else None
    edge = f" with {d20.edge}" if d20.edge else ""
    return Roll(faces, f"d20{edge} ({dice})", tail, chance, lead, aside=edge, sum=added, instead=instead)


def d20_words(d20: D20) -> str:
    return f"d20{f' with {d20.edge}' if d20.edge else ''}{itemised(d20.bonuses)}"


def _read(
    ctx: GameContext[ModernRules], sheet: Sheet | None, check: Check
) -> tuple[str, list[Bonus], Mods, int | None]:
    rules = ctx.rules
    name, bonuses = read_what(rules, sheet, check.what)
    mods = collect_modifiers(ctx, accepted(rules.book, "check"), check.mods, sheet)
    return name, bonuses, mods, read_difficulty(rules.book, check.vs)


def check(ctx: GameContext[ModernRules], sheet: Sheet | None, check: Check) -> Reply:
    name, bonuses, mods, difficulty = _read(ctx, sheet, check)
    spent = Inspiration(ctx, sheet, mods.number(INSPIRATION))
    d20 = D20.of([*bonuses, spent.bonus], mods)
    rolled = d20.roll(ctx.dice, "check")
    judged, against = (
        CheckOutcome.meeting(rolled.total, difficulty),
        "" if difficulty is None else f" against {difficulty}",
    )

    reply = Reply(judged.words, tone=tone_of(judged.success), subject=subject(ctx, sheet, check.label or name))
    reply.again = {"mods": accepted(ctx.book, "check").without_spends(check.mods)}
    roll = d20_block(d20, rolled, tail=against, chance=d20.chance(difficulty), instead=f"{bold(rolled.total)}{against}")
    checked = Checked.of(sheet, judged, roll, dice=rolled.dice, natural=rolled.natural, inspiration=spent.points)
    reply.say(checked, *spent.results(), FromMap(d20.from_map))
    if difficulty is not None:
        spent.offer_enough(reply, difficulty - rolled.total)
    return reply


def odds(ctx: GameContext[ModernRules], sheet: Sheet | None, check: Check) -> CheckOdds:
    _, bonuses, mods, difficulty = _read(ctx, sheet, check)
    d20 = D20.of([*bonuses, inspired(ctx.rules, sheet, mods.number(INSPIRATION))], mods)
    results, title = d20.results(), d20_words(d20)
    if difficulty is None:
        return CheckOdds(title, results, None, axis="Total", facts={"difficulty": None})
    succeeding = frozenset(result for result in results if result >= difficulty)
    title += f" against {difficulty}"
    return CheckOdds(title, results, d20.chance(difficulty), succeeding, "Total", facts={"difficulty": difficulty})
