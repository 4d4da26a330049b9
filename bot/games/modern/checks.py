"""/check and its odds, and a d20 in words."""

from bot.engine.play import Play
from bot.engine.reply import Reply
from bot.games.modern.inspiration import Inspiration
from bot.kit.game import Check, CheckOdds
from bot.kit.gathering import gather
from rules.markup import bold, by_margin, percent, shorten, strike
from rules.modern.checks import D20, Rolled, inspired, read_difficulty, read_what
from rules.modern.modifiers import accepted
from rules.modern.sheet import INSPIRATION, ModernRules
from rules.modifiers import Bonus, Mods, itemised
from rules.sheet import Sheet


def sum_words(d20: D20, rolled: Rolled) -> str:
    kept = rolled.dice.index(rolled.natural)
    faces = ", ".join(bold(face) if place == kept else strike(face) for place, face in enumerate(rolled.dice))
    added = itemised(d20.bonuses)
    return f"d20{f' with {d20.edge}' if d20.edge else ''} ({faces})" + (added and f"{added} = {bold(rolled.total)}")


def _read(play: Play[ModernRules], sheet: Sheet | None, asked: Check) -> tuple[str, list[Bonus], Mods, int | None]:
    rules = play.rules
    name, bonuses = read_what(rules, sheet, asked.what)
    mods = gather(play, accepted(rules.book, "check"), asked.mods, sheet)
    return name, bonuses, mods, read_difficulty(rules.book, asked.vs)


def check(play: Play[ModernRules], sheet: Sheet | None, asked: Check) -> Reply:
    name, bonuses, mods, difficulty = _read(play, sheet, asked)
    spent = Inspiration(play, sheet, mods.number(INSPIRATION))
    d20 = D20.of([*bonuses, spent.bonus], mods)
    rolled, chance = d20.roll(play.dice, "check"), d20.chance(difficulty)
    margin = None if difficulty is None else rolled.total - difficulty
    success = None if margin is None else margin >= 0

    doing, verdict = shorten(asked.label or name, 100), rolled.total if margin is None else by_margin(margin)
    reply = Reply(f"{sheet.name if sheet else play.user.name} · {doing}: {verdict}")
    reply.tone = "plain" if success is None else "good" if success else "bad"
    reply.again = {"mods": accepted(spent.rules.book, "check").without_spends(asked.mods)}
    reply.facts = {"total": rolled.total, "difficulty": difficulty, "success": success, "margin": margin}
    against = "" if difficulty is None else f" against {difficulty}"
    if sheet and sheet.npc:
        reply.lines.append(f"{bold(rolled.total)}{against}")
    line = sum_words(d20, rolled) + against + ("" if chance is None else f" · chance was {percent(chance)}")
    reply.about(sheet, line, dice=rolled.dice, natural=rolled.natural, chance=chance, inspiration=spent.points)
    spent.tell(reply)
    return reply


def odds(play: Play[ModernRules], sheet: Sheet | None, asked: Check) -> CheckOdds:
    _, bonuses, mods, difficulty = _read(play, sheet, asked)
    d20 = D20.of([*bonuses, inspired(play.rules, sheet, mods.number(INSPIRATION))], mods)
    results = d20.results()
    title = f"d20{f' with {d20.edge}' if d20.edge else ''}{itemised(d20.bonuses)}"
    if difficulty is None:
        return CheckOdds(title, results, None, axis="Total", facts={"difficulty": None})
    succeeding = frozenset(result for result in results if result >= difficulty)
    title += f" against {difficulty}"
    return CheckOdds(title, results, d20.chance(difficulty), succeeding, "Total", facts={"difficulty": difficulty})
