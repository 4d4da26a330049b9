"""Making a sheet roll the totals that a file prints, by asking the game what it would roll."""

from collections.abc import Mapping
from copy import deepcopy

from typing_extensions import override

from rules.fields import Field
from rules.gamefile import model, repertoire
from rules.gamefile.action_model import RollSpec
from rules.gamefile.playing_actions import Play
from rules.gamefile.playing_rolls import Typed
from rules.gamefile.requests import RollRequest
from rules.gamefile.sheets import FileRules
from rules.gamefile.stage import Frame, Stage, Thrown
from rules.gamefile.values import Reading
from rules.modifiers import Mods
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Item, Sheet

_MAX_TRIED = 40


class _Rehearsal(Stage):
    """Every attack just hits, and no die is thrown."""

    def __init__(self) -> None:
        self.bonus, self.amounts = 0, list[str]()

    @override
    def throw(self, asked: RollRequest, key: str, part: str, lead: str) -> Thrown:
        rating, own = asked.given.get(model.RATING, 0), part == "own"
        place = max((at for at, each in enumerate(asked.roll.outcomes) if each.success == own), default=0)
        self.bonus = rating + asked.given.get(model.BONUS, 0) if own else self.bonus
        return lambda vs: Reading(asked.roll, {"success": own, model.RATING: rating, model.FORCED: place})

    @override
    def amount(self, dice: str, key: str, times: int, roller: Sheet, recipient: Sheet, label: str) -> int:
        self.amounts.append(dice)
        return 0

    @override
    def circumstances(self, own: Sheet, other: Sheet | None) -> dict[str, int]:
        return {}

    @override
    def ground(self, sheet: Sheet) -> list[str]:
        return []


def attack_with(rules: FileRules, sheet: Sheet, item: Item) -> tuple[int, str]:
    """All that an attack with the item adds, and its damage."""
    if not (usable := repertoire.of_item(rules.library, item)):
        raise Refusal("This game has no attacks.")
    play = Play(rules, stage := _Rehearsal())
    play.strike(play.order(deepcopy(sheet), usable), [Sheet("target", "Target")])
    return stage.bonus, next(iter(stage.amounts), "0")


def _added_by_traits(rules: FileRules, sheet: Sheet, stat: str) -> int:
    play, frame = Play(rules, _Rehearsal()), Frame(sheet)
    spec = RollSpec("import", None, next(iter(rules.file.rolls)), (), None, None, None)
    asked, _ = play.ask(spec, frame, frame, Typed(Mods(), (), stat))
    play.influence(asked, frame)
    return asked.given[model.BONUS]


def set_totals(rules: FileRules, sheet: Sheet, totals: Mapping[str, int]) -> None:
    """By each stat's id. Those that others are linked to go first."""
    for key in sorted(totals, key=lambda key: bool(rules.file.stats[fold(key)].link)):
        set_total(rules, sheet, rules.fields.by_id[key], totals[key])


def set_total(rules: FileRules, sheet: Sheet, field: Field, total: int) -> None:
    """Gives a stat the value at which a check adds `total`, or where none does, puts the total itself on the sheet."""
    key, (low, high), held = fold(field.id), field.limits, sheet.stats.get(field.id)

    def fits() -> bool:
        return rules.values(sheet).rating(key) + _added_by_traits(rules, sheet, field.id) == total

    if fits():
        return
    values = range(low, high + 1) if high - low <= _MAX_TRIED else [total] if low <= total <= high else []
    for value in values if held is None else ():
        sheet.stats[field.id] = value
        if fits():
            return
        del sheet.stats[field.id]
    stat = rules.file.stats.get(key)
    if rules.library.plain or not (stat and (stat.rating or stat.link)):
        raise Refusal(f"No value of {field.id} gives {total:+} in this game.")
    if held is None and stat.link and low >= 0 and total > rules.values(sheet).rating(key) + 1:
        sheet.stats[field.id] = min(1, high)  # trained, so that the sheet lists it
    sheet.stats[f"{field.id} mod"] = total - _added_by_traits(rules, sheet, field.id)
