"""A Form as a Discord modal, and what comes back from one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import discord
from discord import ui

from bot.engine.reply import Form
from bot.gateway.markdown import cut


def modal(form: Form) -> ui.Modal:
    shown = ui.Modal(title=cut(form.title, 45), custom_id=form.custom_id, timeout=None)
    for each in form.inputs:
        style = discord.TextStyle.paragraph if each.long else discord.TextStyle.short
        field: ui.TextInput[ui.Modal] = ui.TextInput(
            custom_id=each.option, style=style, default=each.value or None, required=False
        )
        shown.add_item(ui.Label(text=cut(each.label, 45), component=field))
    shown.stop()
    return shown


def answers(data: Mapping[str, Any]) -> dict[str, str]:
    return dict(_typed(data.get("components", ())))


def _typed(components: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    for component in components:
        if "custom_id" in component:
            yield component["custom_id"], component.get("value") or ""
        yield from _typed([*component.get("components", ()), *filter(None, [component.get("component")])])
