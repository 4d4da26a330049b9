"""The one step at which a roll gets its modifiers: from what was typed, the roller, the target and the scene."""

from collections.abc import Iterable
from typing import Any

from bot.engine.play import Play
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
) -> Mods:
    """What was typed wins over the rest.

    `of_roller` narrows which of its effects count. `of_target` says which of the target's reach an attack on it.
    """
    mods, own = accepted.parse(typed), _standing(play, of_roller or accepted, roller)
    exposed = _standing(play, of_target, target) if target and of_target else ()
    accepted.add_standing(mods, ", ".join([*map(str, [*own, *exposed]), *also]))
    mods.bonuses += own.bonuses
    return mods


def _standing(play: Play[Any], accepted: ModSet, sheet: Sheet | None) -> Mods:
    mods = Mods()
    for effect in (*(sheet.effects.values() if sheet else ()), *play.scene.effects.values()):
        accepted.add_standing(mods, effect.mods)
        if effect.modifier:
            mods.bonuses.append(Bonus(effect.name, effect.modifier))
    return mods
