"""A control's custom_id: `use case|interaction|index|option picked|options`.

It holds all that a press needs, so controls outlive restarts. Options too long for it go in the journal row.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from bot.engine.reply import Button, Choice, Menu, Reply
from bot.engine.use_case import USE_CASES, Call, UseCase
from bot.store.journal import PostedControl
from rules.refusal import Refusal

MAX_LENGTH = 100
_LARGEST_ID = 2**68 - 1  # a digit more than any has, for an index of two
GONE = "That button no longer works here. Run the command again."


class Pressed(NamedTuple):
    """What a pressed control's custom_id says."""

    use_case: UseCase[...]
    origin_id: int
    place: int
    picked_option: str
    options: dict[str, Any] | None  # None: they are in the journal


def assign_custom_ids(reply: Reply, interaction_id: int) -> dict[int, dict[str, Any]]:
    """Gives a custom_id to each control that has none, and returns the options that did not fit."""
    overflow = {}
    for place, control in enumerate([*reply.controls(), *(reply.for_table.controls() if reply.for_table else ())]):
        if control.custom_id:
            continue
        picked = control.option if isinstance(control, Menu) else ""
        options = {name: value for name, value in control.call.options.items() if name != picked}
        start = f"{control.call.use_case.name}|{interaction_id:x}|{place}|{picked}|"
        control.custom_id = start + msgspec.json.encode(options).decode()
        if len(control.custom_id.encode("utf-16-le")) > 2 * MAX_LENGTH:
            control.custom_id, overflow[place] = start, options
    return overflow


def parse_custom_id(custom_id: str) -> Pressed:
    """Reads a custom_id, or refuses one that is not the bot's."""
    try:
        name, origin, place, picked, options = custom_id.split("|", 4)
        return Pressed(
            USE_CASES[name], int(origin, 16), int(place), picked, msgspec.json.decode(options) if options else None
        )
    except (KeyError, ValueError):
        raise Refusal(GONE) from None


def fits(control: Button | Menu) -> bool:
    """Whether its custom_id can hold its options, as it must where the reply has no journal row."""
    trial = Reply(said=[replace(control)])
    return not assign_custom_ids(trial, _LARGEST_ID)


def posted_controls(reply: Reply) -> list[PostedControl]:
    """A reply's own buttons and menus, to be kept. Those of the turn would soon be out of date."""
    buttons = [PostedControl(each.label, each.custom_id) for each in reply.buttons if not each.of_turn]
    return [*buttons, *(PostedControl(each.label, each.custom_id, each.choices) for each in reply.menus)]


def offered_again(posted: PostedControl) -> Button | Menu:
    """A control of an earlier card, for a new one. Pressing it does what it did there."""
    pressed = parse_custom_id(posted.custom_id)
    call = Call(pressed.use_case, pressed.options or {})
    if not posted.choices:
        return Button(posted.label, call, custom_id=posted.custom_id)
    return Menu(posted.label, call, pressed.picked_option, [Choice(*each) for each in posted.choices], posted.custom_id)
