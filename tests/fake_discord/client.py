"""What a Discord client makes of a user's input. Whatever it would not send is `Refused`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from . import wire
from .models import (
    ADMINISTRATOR,
    BOOLEAN,
    CHANNEL,
    FILE,
    GROUP,
    INT_LIMIT,
    INTEGER,
    MENTIONABLE,
    NUMBER,
    ROLE,
    STRING,
    USER,
    Channel,
    Json,
    Refused,
    Role,
    Upload,
    User,
)
from .world import World


def picked(select: Json, values: Sequence[str]) -> list[str]:
    if not values and select.get("required") is False:
        return []
    offered = {option["value"] for option in select.get("options", [])}
    if not (set(values) <= offered and select.get("min_values", 1) <= len(values) <= select.get("max_values", 1)):
        raise Refused(f"cannot pick {values} from {sorted(offered)}")
    return list(values)


def _ticked(c: Json) -> list[str]:
    return [option["value"] for option in c["options"] if option.get("default")]


def filled(c: Json, values: Mapping[str, Any]) -> Json:
    out = {key: c[key] for key in ("type", "id", "custom_id") if key in c}
    value = values.get(c.get("custom_id"))
    if c["type"] == 1:
        out["components"] = [filled(child, values) for child in c["components"]]
    elif c["type"] == 18:
        out["component"] = filled(c["component"], values)
    elif c["type"] == 4:
        text = out["value"] = c.get("value", "") if value is None else value
        fits = max(c.get("min_length") or 0, 1) <= len(text) <= (c.get("max_length") or 4000)
        if not fits and (text or c.get("required", True)):
            raise Refused(f"{c['custom_id']}: {len(text)} characters is not accepted")
    elif c["type"] in (3, 22):
        out["values"] = picked(c, _ticked(c) if value is None else value)
    elif c["type"] == 21:
        out["value"] = next(iter(picked(c, _ticked(c) if value is None else [value])), None)
    elif c["type"] == 23:
        out["value"] = c.get("default") if value is None else value
    elif c["type"] != 10:
        raise NotImplementedError(f"modal component type {c['type']}")
    return out


def command_data(
    world: World, path: str, given: Mapping[str, Any], focus: str | None, channel: Channel
) -> tuple[Json, Json]:
    """The interaction's data, and the synced command it is for. `focus` is the option being completed."""
    top, *rest = path.lstrip("/").split()
    pool = world.commands.get(channel.guild.id, []) if channel.guild else []
    pool = pool + world.commands.get(None, [])
    command = next((c for c in pool if c["name"] == top and c["type"] == 1), None)
    if not command:
        raise Refused(f"/{top} is not synced; these are: {sorted(c['name'] for c in pool)}")
    data = {key: command[key] for key in ("id", "name", "type", "guild_id") if key in command}
    node, leaf = command, data
    for name in rest:
        node = next((o for o in node.get("options", []) if o["name"] == name and o["type"] <= GROUP), None)
        if not node:
            raise Refused(f"/{path}: no subcommand {name!r}")
        leaf["options"] = [{"name": name, "type": node["type"]}]
        leaf = leaf["options"][0]
    declared = {o["name"]: o for o in node.get("options", [])}
    if any(o["type"] <= GROUP for o in declared.values()):
        raise Refused(f"/{path} needs a subcommand: {sorted(declared)}")
    if unknown := set(given) - set(declared):
        raise Refused(f"/{path} has no option {sorted(unknown)}; it has {sorted(declared)}")
    if focus and not declared[focus].get("autocomplete"):
        raise Refused(f"/{path}: {focus} has no autocomplete")
    if not focus and (missing := [n for n, o in declared.items() if o.get("required") and n not in given]):
        raise Refused(f"/{path} requires {missing}")
    resolved: Json = {}
    leaf["options"] = [
        {"name": name, "type": declared[name]["type"]}
        | (
            {"value": value, "focused": True}
            if name == focus
            else {"value": _typed(world, declared[name], value, resolved, channel)}
        )
        for name, value in given.items()
    ]
    return data | {"resolved": resolved} if resolved else data, command


def _typed(world: World, option: Json, value: Any, resolved: Json, channel: Channel) -> Any:
    kind, name = option["type"], option["name"]
    accepts = {
        STRING: (str,),
        INTEGER: (int,),
        BOOLEAN: (bool,),
        USER: (User,),
        CHANNEL: (Channel,),
        ROLE: (Role,),
        MENTIONABLE: (User, Role),
        NUMBER: (int, float),
        FILE: (Upload,),
    }[kind]
    if type(value) not in accepts:
        raise Refused(f"{name} takes {accepts[0].__name__}, not {type(value).__name__}")
    if option.get("choices") and value not in [choice["value"] for choice in option["choices"]]:
        raise Refused(f"{name}: {value!r} is not one of its choices")
    if kind == STRING and not option.get("min_length", 1) <= len(value) <= option.get("max_length", 6000):
        raise Refused(f"{name}: {len(value)} characters is out of range")
    low, high = option.get("min_value", -INT_LIMIT), option.get("max_value", INT_LIMIT)
    if kind in (INTEGER, NUMBER) and not low <= value <= high:
        raise Refused(f"{name}: {value} is out of range")
    if isinstance(value, User):
        entries = {"users": wire.user_json(value)}
        if channel.guild:
            entries["members"] = {k: v for k, v in wire.member_json(value).items() if k not in ("user", "deaf", "mute")}
    elif isinstance(value, Role):
        entries = {"roles": wire.role_json(value)}
    elif isinstance(value, Channel):
        entries = {"channels": wire.channel_json(value)}
    elif isinstance(value, Upload):
        entries = {"attachments": world.store_file(value.filename, value.data)}
    else:
        return value
    key = next(iter(entries.values()))["id"]
    for table, entry in entries.items():
        resolved.setdefault(table, {})[key] = entry
    return key


def check_offered(command: Json, user: User, channel: Channel, permissions: int, override: bool) -> None:
    needed = command.get("default_member_permissions")
    needed = 0 if needed is None else int(needed) or ADMINISTRATOR
    if channel.guild and not override and permissions & needed != needed:
        raise Refused(f"/{command['name']} is hidden from {user.name}")
    contexts = command.get("contexts") or ([0, 1] if command.get("dm_permission", True) else [0])
    installs = command.get("integration_types") or [0]
    if channel.context not in contexts or (channel.user_install_only and 1 not in installs):
        raise Refused(f"/{command['name']} is not offered in {channel.name}")
