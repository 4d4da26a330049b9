"""What every game asks about the fight in hand."""

from collections.abc import Callable
from typing import Any

from msgspec import UNSET

from bot.engine.game_context import GameContext
from bot.engine.reply import Reply
from rules.combat import Combat, Turn
from rules.markup import code
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.state import State


class _Granted(State):
    granted: int = 0
    granted_in: int | None = None  # the round


def require_combat(ctx: GameContext[Any], combat_id: str | None = None) -> Combat:
    """This channel's combat. A button names its own, so that it does nothing in a later one."""
    combat = ctx.combat
    if combat_id and (combat is None or combat.id != combat_id):
        raise Refusal("That combat has ended.")
    if combat is None:
        raise Refusal(f"There is no combat in this channel. A GM starts one with {code('/combat start')}.")
    return combat


def reveal_fighter(ctx: GameContext[Any], sheet: Sheet | None) -> list[str]:
    """Brings a hidden fighter into view. Returns the line that says so, if it was hidden."""
    fighter = ctx.fighter(sheet)
    if not (sheet and fighter and fighter.hidden):
        return []
    fighter.hidden = UNSET
    return [f"{sheet.name} comes out of hiding."]


def granted_actions(ctx: GameContext[Any], sheet: Sheet) -> int:
    """The extra actions that a GM has given a fighter.

    Those of this round, in a game that counts no actions of its own.
    """
    fighter = ctx.fighter(sheet)
    state = _Granted(fighter.state if fighter else {})
    return state.granted if fighter and state.granted_in == require_combat(ctx).round else 0


def change_granted_actions(ctx: GameContext[Any], sheet: Sheet, change: int) -> None:
    """Changes how many extra actions a fighter has this round."""
    combat = require_combat(ctx)
    state = _Granted(combat.fighters[sheet.id].state)
    state.granted, state.granted_in = granted_actions(ctx, sheet) + change, combat.round


def has_ticking_effect(ctx: GameContext[Any], sheet: Sheet) -> bool:
    """Whether an effect on a character counts down or does damage.

    Whether an effect needs its turn to come, even if it cannot act.
    """
    timed = any(effect.damage or effect.duration for effect in sheet.effects.values())
    return timed or any(effect.damage for effect in ctx.scene.effects.values())


def turns_by_initiative(ctx: GameContext[Any], combat: Combat, needs_turn: Callable[[Sheet], bool]) -> list[Turn]:
    """A round's turns. By initiative. Whoever is out of the fight has a turn only where `needs_turn` says."""
    sheets = ctx.characters.fighters()
    able = {key for key, sheet in sheets.items() if not ctx.rules.is_out(sheet) or needs_turn(sheet)}
    return [turn for turn in combat.by_initiative() if turn.actors[0] in able]


def up_in_view(ctx: GameContext[Any], combat: Combat) -> list[Sheet]:
    """Whose turn it is, as far as the table can see."""
    return [sheet for key, sheet in ctx.characters.fighters_in_view().items() if key in combat.up]


def joined_at(sheet: Sheet, initiative: int, *, again: bool = False) -> Reply:
    """The reply to joining a combat."""
    joins = "joins again" if again else "joins"
    return Reply(f"{sheet.name} {joins} at initiative {initiative}", facts={"initiative": initiative})
