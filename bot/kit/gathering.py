"""The one step at which a roll gets its modifiers: what was typed, the roller, the target, the scene and the map."""

from collections.abc import Iterable
from typing import Any

from bot.engine.play import Play
from bot.kit.mapping import square_of
from rules.modifiers import Bonus, Mods, ModSet
from rules.sheet import Sheet


def gather(
    play: Play[Any],
    accepted: ModSet,
    typed: str | None,
    roller: Sheet | None = None,
    target: Sheet | None = None,
    *,
    of_roller: ModSet | None = None,
    of_target: ModSet | None = None,
    also: Iterable[str] = (),
    mapped: Iterable[str] = (),
) -> Mods:
    """What was typed wins over the rest.

    `of_roller` narrows which of its effects count. `of_target` says which of the target's reach an attack on it.
    `mapped` is what the game has read from the map, such as a range, which comes before any effect.
    """
    mods, mapped = accepted.parse(typed), list(mapped)
    named = set(mods.chosen)
    accepted.add_standing(mods, ", ".join(mapped))
    under_roller, under_target = [*play.supplied.entered, *_underfoot(play, roller)], _underfoot(play, target)
    own = _standing(play, of_roller or accepted, roller, under_roller)
    exposed = _standing(play, of_target, target, under_target) if target and of_target else Mods()
    accepted.add_standing(mods, ", ".join([*map(str, [*own, *exposed]), *also]))
    mods.bonuses += own.bonuses
    from_map = {*mapped, *{*map(str, own)} & {*under_roller}, *{*map(str, exposed)} & {*under_target}}
    play.supplied.notes += [str(each) for each in mods if str(each) in from_map and each.modifier.id not in named]
    return mods


def _underfoot(play: Play[Any], sheet: Sheet | None) -> list[str]:
    square = square_of(play, sheet)
    return play.map.modifiers_on([square]) if play.map and square else []


def _standing(play: Play[Any], accepted: ModSet, sheet: Sheet | None, ground: list[str]) -> Mods:
    mods = Mods()
    accepted.add_standing(mods, ", ".join(ground))
    for effect in (*(sheet.effects.values() if sheet else ()), *play.scene.effects.values()):
        accepted.add_standing(mods, effect.mods)
        if effect.modifier:
            mods.bonuses.append(Bonus(effect.name, effect.modifier))
    return mods
