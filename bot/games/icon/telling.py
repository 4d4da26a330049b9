"""An ICON test, in words."""

from bot.engine.reply import Reply, Tone
from rules.icon.dice import PoolRoll
from rules.icon.difficulty import Difficulty, band_reached
from rules.icon.tests import Outcome
from rules.markup import bold, by_margin, percent
from rules.modifiers import itemised, total
from rules.sheet import Sheet


def verdict(outcome: Outcome) -> str:
    if outcome.rolled is None:
        return "Automatic success"
    if outcome.margin is None:
        band = band_reached(outcome.test.book, outcome.total - total(outcome.test.difficulty.changes))
        return (
            f"{outcome.total}, reaching {band.name}"
            if band.number("from")
            else f"{outcome.total}, short of any difficulty"
        )
    return by_margin(outcome.margin) + ", dramatic" * outcome.dramatic


def tone(outcome: Outcome) -> Tone:
    if outcome.success is None:
        return "plain"
    return "bad" if not outcome.success else "dramatic" if outcome.dramatic else "good"


def dice_line(rolled: PoolRoll) -> str:
    faces = [f"◆{rolled.drama_die}", *map(str, rolled.dice[1:])]
    line = "  ".join(bold(face) if place in rolled.counted else face for place, face in enumerate(faces))
    return line + "  (Drama Die adds the best other die)" * (len(rolled.counted) > 1)


def difficulty_words(difficulty: Difficulty) -> str:
    changes = [str(change) for change in difficulty.changes]
    if difficulty.base is None:
        return f" (difficulties: {', '.join(changes)})" if changes else ""
    base = f"{difficulty.base.name} {difficulty.base.amount}".strip()
    reasons = (
        f" ({', '.join([base, *changes])})" if changes else f" ({difficulty.base.name})" if difficulty.base.name else ""
    )
    return f" against {difficulty.value}{reasons}"


def tell(reply: Reply, sheet: Sheet | None, outcome: Outcome) -> None:
    """The dice, then the sum. An NPC's would give its sheet away, so players get the result alone."""
    test, rolled = outcome.test, outcome.rolled
    against, chance = difficulty_words(test.difficulty), test.chance()
    reply.facts |= {
        "total": outcome.total,
        "difficulty": test.difficulty.value,
        "success": outcome.success,
        "margin": outcome.margin,
        "dramatic": outcome.dramatic,
    }
    reply.about(sheet, dice=list(rolled.dice) if rolled else [], chance=chance, courage=test.courage)
    if rolled is None:
        reply.lines.append(f"No roll{against}")
        return
    extra = "".join(f"  ({each.amount:+} dice, {each.name})" for each in test.extra_dice)
    reply.about(sheet, dice_line(rolled) + extra)
    added = f"{rolled.value}{itemised(test.bonuses)} = " if itemised(test.bonuses) else ""
    odds = "" if chance is None else f" · chance was {percent(chance)}"
    reply.about(sheet, f"{added}{bold(outcome.total)}{against}{odds}")
    if sheet and sheet.npc:
        reply.lines.append(f"{bold(outcome.total)}{against}")


def merge(reply: Reply, part: Reply) -> None:
    """For a part that had to be done first, such as paying, but is told last."""
    reply.absorb(part)
    reply.facts |= part.facts
    reply.gm_facts |= part.gm_facts
