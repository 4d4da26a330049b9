"""A Reply as a Discord message, always within Discord's sizes."""

import io
import re
from collections.abc import Sequence
from typing import Any

import discord
from discord import ui

from bot.engine.reply import File, Reply
from bot.gateway.markdown import cut, defused, escaped, markdown, units
from rules.markup import plain

TITLE, DESCRIPTION, FOOTER = 256, 4096, 1000
ROWS, ROW_BUTTONS, MOST_PINGS = 5, 5, 50
_OVERFLOW_NOTE = "\n… The whole of it is in the file."
_COLOURS = {"plain": 0x5865F2, "good": 0x2E9E5B, "bad": 0xD83C3E, "dramatic": 0xE8A317, "refused": 0x8A8F98}
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "primary": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}


def message(reply: Reply) -> dict[str, Any]:
    """Arguments for sending. Files are used up by one attempt, so make these afresh for each."""
    description, whole = _description(reply.lines)
    files = [
        *reply.files,
        *([] if whole else [File("reply.txt", plain("\n".join([reply.title, *reply.lines])).encode())]),
    ]
    attachments = [
        discord.File(io.BytesIO(file.data), re.sub(r"[^\w.-]", "_", file.name, flags=re.ASCII)) for file in files
    ]
    embed = discord.Embed(
        title=cut(escaped(" ".join(reply.title.splitlines())), TITLE),
        description=description,
        colour=_COLOURS[reply.tone],
    )
    if reply.footer:
        embed.set_footer(text=cut(defused(plain(reply.footer)), FOOTER))
    if picture := next((each for each in attachments if each.filename.endswith(".png")), None):
        embed.set_image(url=f"attachment://{picture.filename}")
    pings = reply.pings[:MOST_PINGS]
    mentions = discord.AllowedMentions(
        everyone=False, roles=False, replied_user=False, users=[*map(discord.Object, pings)]
    )
    arguments: dict[str, Any] = {"embed": embed, "files": attachments, "view": _view(reply)}
    return arguments | (
        {"content": " ".join(f"<@{user}>" for user in pings), "allowed_mentions": mentions} if pings else {}
    )


def edit(reply: Reply) -> dict[str, Any]:
    arguments = message(reply)
    return {"embed": arguments["embed"], "view": arguments["view"], "attachments": arguments["files"]}


def _description(lines: Sequence[str]) -> tuple[str, bool]:
    """As many whole lines as fit, and whether that is all of them."""
    rendered = [markdown(line) for line in lines]
    if units(text := "\n".join(rendered)) <= DESCRIPTION:
        return text, True
    room, kept = DESCRIPTION - units(_OVERFLOW_NOTE), []
    for line, shown in zip(lines, rendered, strict=True):
        if units(shown) >= room:
            kept += [cut(escaped(line), room - 1)] if room > DESCRIPTION // 4 else []
            break
        kept.append(shown)
        room -= units(shown) + 1
    return "\n".join(kept) + _OVERFLOW_NOTE, False


def _view(reply: Reply) -> ui.View:
    view = ui.View(timeout=None)
    menus = reply.menus[: ROWS - bool(reply.buttons)]
    for menu in menus:
        options = [discord.SelectOption(label=cut(plain(label), 100), value=value) for label, value in menu.choices]
        view.add_item(ui.Select(custom_id=menu.custom_id, placeholder=cut(plain(menu.label), 150), options=options))
    for button in reply.buttons[: (ROWS - len(menus)) * ROW_BUTTONS]:
        view.add_item(
            ui.Button(label=cut(plain(button.label), 80), custom_id=button.custom_id, style=_STYLES[button.style])
        )
    view.stop()  # presses are routed by custom_id, so discord.py need not keep it
    return view
