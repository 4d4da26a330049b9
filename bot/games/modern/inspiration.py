"""Spending inspiration, before a roll or after it."""

from bot.engine import amend
from bot.engine.play import Play
from bot.engine.reply import Reply
from rules.modern.checks import inspired
from rules.modern.sheet import INSPIRATION, ModernRules
from rules.modifiers import Bonus, Mods
from rules.refusal import Refusal
from rules.sheet import Sheet


class Inspiration:
    """The points on one roll: those typed, and a point for each press of its button. Making one pays them."""

    def __init__(self, play: Play[ModernRules], sheet: Sheet | None, typed: int, choice: str = INSPIRATION) -> None:
        self.rules, self.sheet, self.choice = play.rules, sheet, choice
        self.points = typed + play.amended(choice)
        self.bonus = inspired(self.rules, sheet, self.points)
        if sheet:
            self.rules.pool(sheet, INSPIRATION).spend(self.points)

    def tell(self, reply: Reply, roll: str = "") -> None:
        """`roll` tells its button from another roll's in the same reply."""
        if self.sheet is None:
            if self.points:
                reply.lines.append(f"There is no sheet here to pay from: mark off {self.points} inspiration yourself.")
            return
        left = self.rules.pool(self.sheet, INSPIRATION).value
        if self.points:
            reply.about(self.sheet, f"Spent {self.points} inspiration, {left} left")
        if self.points or left:
            label = f"Inspiration +{self.rules.book.number('inspiration', 'inspiration bonus')}"
            amend.offer(reply, f"{label} ({roll})" if roll else label, self.choice, self.sheet)


def on_plain_roll(play: Play[ModernRules], sheet: Sheet | None, mods: Mods, totals: int, reply: Reply) -> list[Bonus]:
    """A bonus goes on every total of a /roll, so points are taken only where there is one."""
    if totals > 1:
        if INSPIRATION in mods:
            raise Refusal("Inspiration raises one roll, and those dice make several. Roll that one by itself.")
        reply.facts[INSPIRATION] = 0
        return mods.bonuses
    spent = Inspiration(play, sheet, mods.number(INSPIRATION))
    spent.tell(reply)
    reply.facts[INSPIRATION] = spent.points
    return [*mods.bonuses, spent.bonus]
