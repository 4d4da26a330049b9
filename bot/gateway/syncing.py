"""Sending the command tree to Discord, only when it differs from what Discord has."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import discord
from discord import app_commands

log = logging.getLogger(__name__)

_COMPARED = ("name", "description", "type", "required", "autocomplete", "value", "min_length", "max_length")


def _essence(node: Mapping[str, Any]) -> dict[str, Any]:
    """Discord adds ids and leaves out defaults."""
    plain = {key: node.get(key) or None for key in _COMPARED} | {
        key: node.get(key) for key in ("min_value", "max_value")
    }
    return plain | {key: [_essence(child) for child in node.get(key) or []] for key in ("options", "choices")}


def _tree(commands: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {command["name"]: _essence(command) for command in commands}


async def sync_if_changed(client: discord.Client, tree: app_commands.CommandTree[Any]) -> None:
    assert client.application_id is not None
    theirs = await client.http.get_global_commands(client.application_id)
    if _tree(theirs) != _tree(command.to_dict(tree) for command in tree.get_commands()):
        log.info("Registered %d commands with Discord", len(await tree.sync()))
