"""Changing, handing over and deleting a sheet."""

from collections.abc import Sequence
from typing import Annotated

from bot.engine.characters import ref
from bot.engine.commands import MAX_LIST_LENGTH, Option, Options, command
from bot.engine.reply import Button, Reply
from bot.engine.request import Member
from bot.engine.use_case import Call, writes
from bot.features.combat.roster import names_of
from bot.features.context import Context
from bot.kit import autocomplete
from bot.kit.fighting import reveal_fighter
from bot.kit.group_commands import for_each
from bot.kit.options import Several, Who
from bot.store.kinds import CHARACTER, COMBAT, PORTRAIT
from rules.combat import PARTY
from rules.editing import apply_entries, custom_fields
from rules.fields import Entry, Fields
from rules.markup import code, mention
from rules.names import fold, listed, new_name
from rules.refusal import Refusal
from rules.relative_values import resolve_stats
from rules.sheet import Sheet


def field_names(fields: Fields, typed: str) -> list[str]:
    return autocomplete.or_new(typed, [name for name in fields.names.complete(typed) if not fields.by_id[name].refusal])


@autocomplete.listing
def _stat_names(ctx: Context, typed: str, options: Options) -> list[str]:
    sheet = None if "name" in options else autocomplete.subject(ctx, options)
    custom = [field.id for field in custom_fields(ctx.rules, sheet)] if sheet else []
    return [*field_names(ctx.rules.fields, typed), *autocomplete.among(custom, typed)]


STATS = Option("Stats with commas between, such as: fitness 3, athletics 2", _stat_names, longest=MAX_LIST_LENGTH)


@command()
@writes("sheet.set", facts="changed names")
def set_stats(ctx: Context, stats: Annotated[str, STATS], who: Several = None) -> Reply:
    """Change stats. A signed value such as +1 raises or lowers a score, and none removes one

    /sheet set stats="athletics 3, luck 2/5"
    """
    return for_each(ctx.characters.controlled(who), lambda sheet: _set(ctx, sheet, stats))


def _set(ctx: Context, sheet: Sheet, stats: str) -> Reply:
    custom = custom_fields(ctx.rules, sheet)
    entries = ctx.rules.fields.parse(resolve_stats(ctx.rules, sheet, stats, custom), custom)
    if not entries:
        raise Refusal(f"Name a stat and its value: {code(f'/sheet set {ctx.game.sample_stats}')}.")
    return changed(ctx, sheet, entries)


def changed(ctx: Context, sheet: Sheet, entries: Sequence[Entry]) -> Reply:
    before, usual = _figures(ctx, sheet), ctx.rules.derived(sheet)
    apply_entries(ctx.rules, sheet, entries)
    after = _figures(ctx, sheet)
    named = [entry.field.id for entry in entries]
    moved = [key for key in dict.fromkeys([*named, *after]) if before.get(key) != after.get(key)]
    lines = [
        f"{key.capitalize()}: {before.get(key, usual.get(key, 'none'))} → {after.get(key, 'none')}" for key in moved
    ]
    title = f"{sheet.name}: sheet changed" if moved else f"{sheet.name}: nothing to change"
    return Reply(
        title, lines + custom_note(ctx, entries), {"changed": moved}, footer=ctx.campaign.name, private=sheet.npc
    )


def _figures(ctx: Context, sheet: Sheet) -> dict[str, str]:
    defaults = {field.id: field.default for field in ctx.rules.fields.by_id.values() if field.default is not None}
    stats = {key: "yes" if value is True else str(value) for key, value in (defaults | sheet.stats).items()}
    return stats | {
        each.rule.id: str(each.value) + (f"/{each.max}" if each.max is not None else "")
        for each in ctx.rules.gauges(sheet)
    }


def custom_note(ctx: Context, entries: Sequence[Entry]) -> list[str]:
    custom = [entry.field.id for entry in entries if entry.new and entry.value is not None]
    custom = [name for name in custom if not ctx.rules.reads(name)]
    if not custom:
        return []
    return [f"Kept as a custom stat: {listed(custom, 'and')}. To remove one, set it to {code('none')}."]


@command()
@writes("sheet.use", facts="name")
def use(ctx: Context, name: Annotated[str, Option("The character", autocomplete.own_character)]) -> Reply:
    """Switch your active character in this campaign

    /sheet use name=Kira
    """
    sheet = ctx.characters.actor(name)
    ctx.characters.activate(sheet, ctx.user.id)
    return Reply(
        f"{ctx.user.name} now plays {sheet.name} in {ctx.campaign.name}", facts={"name": sheet.name}, private=sheet.npc
    )


@command()
@writes("sheet.rename", facts="name")
def rename(ctx: Context, name: Annotated[str, Option("The new name")], who: Who = None) -> Reply:
    """Rename a character

    /sheet rename name=Kyra
    """
    sheet = ctx.characters.actor(who)
    old, sheet.name = sheet.name, new_name(name) if fold(name) == fold(sheet.name) else ctx.characters.free_name(name)
    ctx.campaign_ctx.visibility.forget([sheet.id])  # an NPC's new name is a secret until it is shown
    return Reply(
        f"{old} is now called {sheet.name}", facts={"name": sheet.name}, footer=ctx.campaign.name, private=sheet.npc
    )


@command()
@writes("sheet.give", facts="name")
def give(ctx: Context, to: Annotated[Member, Option("The new player")], who: Who = None) -> Reply:
    """Hand a character to another player

    /sheet give to=ana
    """
    sheet = ctx.characters.actor(who)
    if sheet.owner == to.id:
        raise Refusal(f"{sheet.name} is {to.name}'s already.")
    sheet.owner = to.id
    reveal_fighter(ctx, sheet)
    ctx.characters.note_given(sheet)
    playing = ctx.characters.activate(sheet, to.id, unless_playing=True)
    line = f"{mention(to.id)} " + (
        "plays this character now." if playing else f"can switch with {code(f'/sheet use {sheet.name}')}."
    )
    return Reply(f"{sheet.name} now belongs to {to.name}", [line], {"name": sheet.name}, footer=ctx.campaign.name)


@command()
@writes("sheet.delete", private=True, facts="deleted")
def ask_to_delete(ctx: Context, who: Who = None, npc: bool = False) -> Reply:
    """Delete a character, after asking"""
    if npc:
        ctx.require_gm("remove an NPC")
    sheets = ctx.characters.controlled(who) if npc else [ctx.characters.actor(who)]
    if npc and (played := [sheet.name for sheet in sheets if not sheet.npc]):
        raise Refusal(f"{played[0]} is a player's character. Use {code('/sheet delete')}.")
    label = f"Delete {sheets[0].name}" if len(sheets) == 1 else f"Delete all {len(sheets)}"
    return Reply(
        f"Delete {names_of(sheets)} from {ctx.campaign.name}?",
        [f"Gear and points go too. {code('/undo')} brings it all back."],
        {"deleted": False},
        buttons=[Button(label, delete(", ".join(map(ref, sheets))), "danger")],
        journalled=Reply(private=True),  # the row holds the button's names. With no title it stays out of the history
    )


def _npcs(ctx: Context, typed: str, options: Options) -> list[str]:
    players = {PARTY, *(each.name for each in ctx.documents.listing(CHARACTER, owned=True))}
    names = [*autocomplete.groups(ctx, typed, options), *autocomplete.own_character(ctx, typed, options)]
    return [name for name in names if name not in players]


@command("npc remove")
def ask_to_remove_npc(
    name: Annotated[
        str, Option("Names with commas between, foes or a group", autocomplete.listing(_npcs), longest=MAX_LIST_LENGTH)
    ],
) -> Call:
    """Delete NPCs, after asking (GM)

    /npc remove name=Guard
    """
    return ask_to_delete(name, npc=True)


@writes("sheet.deleted")
def delete(ctx: Context, who: str) -> Reply:
    sheets = ctx.characters.controlled(who)
    for sheet in sheets:
        for combat in ctx.documents.many(COMBAT, ctx.documents.mentioning(COMBAT, sheet.id)).values():
            combat.forget(sheet.id)
        ctx.documents.put(CHARACTER, sheet.id, None)
        ctx.documents.put(PORTRAIT, sheet.id, None)
    private = any(sheet.npc for sheet in sheets)
    return Reply(f"Deleted {names_of(sheets)} from {ctx.campaign.name}", facts={"deleted": True}, private=private)
