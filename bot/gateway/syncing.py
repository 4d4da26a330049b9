"""Sending the command tree to Discord, only when it differs from what Discord has."""

import logging
from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any

import discord
from discord import app_commands
from discord.http import Route

log = logging.getLogger(__name__)

_BLANK_WHEN_FALSE = (
    *("name", "description", "type", "required", "autocomplete", "min_length", "max_length", "nsfw"),
    *("name_localizations", "description_localizations"),
)
_NUMBERS = ("value", "min_value", "max_value", "default_member_permissions")  # the last comes back as a string
_SETS = ("contexts", "integration_types", "channel_types")


def _essence(node: Mapping[str, Any]) -> dict[str, Any]:
    """Discord adds ids, leaves out defaults, and works out `dm_permission` from `contexts`."""
    return (
        {key: node.get(key) or None for key in _BLANK_WHEN_FALSE}
        | {key: str(node.get(key)) for key in _NUMBERS}
        | {key: sorted(node.get(key) or ()) for key in _SETS}
        | {key: [_essence(child) for child in node.get(key) or ()] for key in ("options", "choices")}
    )


def _tree(commands: Iterable[Mapping[str, Any]]) -> dict[tuple[int, str], Any]:
    return {(command["type"], command["name"]): _essence(command) for command in commands}


async def register(client: discord.Client, tree: app_commands.CommandTree[Any]) -> None:
    """For user installs too, where the portal allows them. If Discord refuses, the bot runs on with what it has."""
    app = client.application
    unticked = app is not None and app.guild_integration_config is not None and app.user_integration_config is None
    for to_users in (False,) if unticked else (True, False):
        tree.allowed_installs = app_commands.AppInstallationType(guild=True, user=to_users)
        tree.allowed_contexts = app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=to_users)
        try:
            await _sync_if_changed(client, tree)
        except discord.DiscordServerError:
            raise
        except discord.HTTPException as refusal:
            if to_users and refusal.status == HTTPStatus.BAD_REQUEST:
                log.warning("Discord refused the commands with user installs, so trying without: %s", refusal)
                continue
            log.error("Discord refused the new commands, so the old ones stay until the next start: %s", refusal)
        else:
            if not to_users:
                log.info("User installs are off. Tick User Install on the portal's Installation page, and restart")
        return


async def _sync_if_changed(client: discord.Client, tree: app_commands.CommandTree[Any]) -> None:
    """Discord allows 200 new commands a day."""
    route = Route("GET", "/applications/{application_id}/commands", application_id=client.application_id)
    theirs = await client.http.request(route, params={"with_localizations": "true"})
    if _tree(theirs) != _tree(command.to_dict(tree) for command in tree.get_commands()):
        log.info("Registered %d commands with Discord", len(await tree.sync()))
