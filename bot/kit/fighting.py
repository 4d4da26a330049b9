"""What every game asks about the fight in hand."""

from typing import Any

from bot.engine.play import Play
from bot.kit.game import game_of
from rules.combat import Combat
from rules.markup import code
from rules.refusal import Refusal
from rules.sheet import Sheet


def running(play: Play[Any], combat_id: str | None = None) -> Combat:
    """This channel's combat. A button names its own, so that it does nothing in a later one."""
    combat = play.combat
    if combat_id and (combat is None or combat.id != combat_id):
        raise Refusal("That combat has ended.")
    if combat is None:
        raise Refusal(f"There is no combat in this channel. A GM starts one with {code('/combat start')}.")
    return combat


def ticks_for(play: Play[Any], sheet: Sheet) -> bool:
    """Whether an effect needs its turn to come, even if it cannot act."""
    timed = any(effect.damage or effect.duration for effect in sheet.effects.values())
    return timed or any(effect.damage for effect in play.scene.effects.values())


def out_of_turn(play: Play[Any], sheet: Sheet | None) -> list[str]:
    """The line that notes it, if there is anything to note."""
    combat = play.combat
    late = sheet and combat and combat.round and play.fighter(sheet) and not game_of(play).may_act(play, combat, sheet)
    return [f"{sheet.name} acts out of turn."] if sheet and late else []
