"""/gear."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated

from bot.engine.blocks import stat_words
from bot.engine.commands import MAX_LIST_LENGTH, Option, Options, command
from bot.engine.reply import MAX_CHOICES, Reply
from bot.engine.use_case import writes
from bot.features.context import Context
from bot.features.sheets import gear_counts, stash
from bot.features.sheets.changing import custom_note, field_names
from bot.features.sheets.gear_counts import Carried, Some
from bot.features.tables import own_rows
from bot.kit import autocomplete
from bot.kit.group_commands import for_each
from bot.kit.options import Several
from rules import editing
from rules.fields import Entry
from rules.names import fold, listed
from rules.refusal import Refusal
from rules.relative_values import QUANTITY, resolve_item_stats
from rules.sheet import Item, Sheet
from rules.tables import Row


def _listed_gear(ctx: Context, typed: str, options: Options) -> list[str]:
    rows = islice(own_rows.starting(ctx, typed), 4 * MAX_CHOICES)
    own = [row.name for row in rows if ctx.rules.item_fields.knows_most(own_rows.stats_of(row))]
    return autocomplete.or_new(typed, [*own, *ctx.rules.listed_gear.complete(typed)])


@autocomplete.listing
def _item_stats(ctx: Context, typed: str, options: Options) -> list[str]:
    return field_names(ctx.rules.item_fields, typed)


_Holders = Annotated[
    str | None,
    Option(
        "By default your active character. Names, party, foes or a group; campaign is the party's stash",
        stash.or_stash(autocomplete.own_characters),
        longest=MAX_LIST_LENGTH,
    ),
]
_STATS = Option("Stats with commas between, such as: damage 2d6", _item_stats, longest=MAX_LIST_LENGTH)


@command()
@writes("gear.add", facts="equipped name names")
def add(
    ctx: Context,
    name: Annotated[str, Option("Any name. One from the game's or the campaign's tables needs no stats", _listed_gear)],
    stats: Annotated[str | None, _STATS] = None,
    who: _Holders = None,
    count: Annotated[int | None, Option("How many; they join any that are carried")] = None,
) -> Reply:
    """Add an item, and equip it if it can be

    /gear add name=Blaster stats="damage 2d6"
    """
    row = own_rows.named(ctx, name)
    return for_each(stash.holders(ctx, who), lambda sheet: _add(ctx, sheet, name, stats, count, row))


def _add(ctx: Context, sheet: Sheet, name: str, stats: str | None, count: int | None, row: Row | None) -> Reply:
    gear_counts.require_count(count)
    if count and not stats and (held := sheet.items.get(fold(name))):
        gear_counts.set_quantity(held, gear_counts.quantity(held) + count)
        return _item_reply(ctx, sheet, held, f"{sheet.name} gains {gear_counts.so_many(held, count)}", [], [])
    item, entries, notes = gear_counts.issue(ctx, sheet, name, stats or "", row)
    gear_counts.set_quantity(item, count or gear_counts.quantity(item))
    notes += _equipped_if_possible(ctx, sheet, item)
    reply = _item_reply(ctx, sheet, item, f"{sheet.name} gains {gear_counts.so_many(item, count or 1)}", entries, notes)
    if sheet.id:
        ctx.game.item_changed(ctx, sheet, item, {}, reply)
    return reply


@command()
@writes("gear.set", facts="equipped name names")
def set_stats(ctx: Context, name: Carried, stats: Annotated[str, _STATS], who: _Holders = None) -> Reply:
    """Change an item's stats. The value none removes one

    /gear set name=Phaser stats="damage 3d6"
    """
    return for_each(stash.holders(ctx, who), lambda sheet: _set(ctx, sheet, name, stats))


def _set(ctx: Context, sheet: Sheet, name: str, stats: str) -> Reply:
    item = ctx.rules.item(sheet, name)
    kind, before = item.kind, ctx.rules.item_stats(item)
    entries = editing.set_item_stats(ctx.rules, sheet, item, resolve_item_stats(ctx.rules, item, stats))
    notes = _equipped_if_possible(ctx, sheet, item) if item.equipped or item.kind != kind else []
    after = ctx.rules.item_stats(item)
    moved = (key for key in before if key in after and before[key] != after[key] and type(after[key]) is not bool)
    notes[:0] = [f"{key.capitalize()}: {before[key]} → {after[key]}" for key in moved]
    outcome = "is as it was" if ctx.rules.item_stats(item) == before else "changed"
    reply = _item_reply(ctx, sheet, item, f"{sheet.name}: {item.name} {outcome}", entries, notes)
    if sheet.id:
        ctx.game.item_changed(ctx, sheet, item, before, reply)
    return reply


@command()
@writes("gear.remove", facts="equipped name names quantity")
def remove(ctx: Context, name: Carried, who: _Holders = None, count: Some = None) -> Reply:
    """Remove an item, or use up some

    /gear remove name=Phaser
    """
    return for_each(stash.holders(ctx, who), lambda sheet: _remove(ctx, sheet, name, count))


def _remove(ctx: Context, sheet: Sheet, name: str, count: int | None) -> Reply:
    item = ctx.rules.item(sheet, name)
    if left := gear_counts.take(sheet, item, count):
        return _item_reply(ctx, sheet, item, f"{sheet.name} has {left:,} of {item.name} left", [], [])
    title = f"{sheet.name} no longer has {item.name}"
    return Reply(title, facts={"name": item.name}, footer=ctx.campaign.name, private=sheet.npc)


@command()
@writes("gear.equip", facts="equipped name names")
def equip(
    ctx: Context, name: Carried, who: Several = None, off: Annotated[bool, Option("Put it away instead")] = False
) -> Reply:
    """Equip an item, or put it away

    /gear equip name=Phaser off=true
    """
    named = ctx.characters.controlled(who)
    sheets = [sheet for sheet in named if ctx.rules.item(sheet, name).equipped == off]
    if not sheets:
        holder, item = named[0].name if len(named) == 1 else "Each", ctx.rules.item(named[0], name)
        raise Refusal(f"{holder} has {item.name} {'put away' if off else 'equipped'} already.")
    return for_each(sheets, lambda sheet: _equip(ctx, sheet, ctx.rules.item(sheet, name), off=off))


def _equip(ctx: Context, sheet: Sheet, item: Item, *, off: bool) -> Reply:
    if off:
        item.equipped = False
        return _item_reply(ctx, sheet, item, f"{sheet.name} puts away {item.name}", [], [])
    notes = _take_up(ctx, sheet, item)
    reply = _item_reply(ctx, sheet, item, f"{sheet.name} equips {item.name}", [], notes)
    ctx.game.equipped(ctx, sheet, item, reply)
    return reply


def _equipped_if_possible(ctx: Context, sheet: Sheet, item: Item) -> list[str]:
    if not (item.kind and sheet.id):
        return []
    if obstacle := ctx.rules.obstacle(sheet, item):
        item.equipped = False
        return [f"Not equipped. {obstacle}"]
    return [f"Equipped as {item.kind}.", *_take_up(ctx, sheet, item)]


def _take_up(ctx: Context, sheet: Sheet, item: Item) -> list[str]:
    """Equips it, and says what made room."""
    names = [each.name for each in editing.equip(ctx.rules, sheet, item)]
    still_ready = item.kind == "weapon" and ctx.rules.uses_all_weapons(sheet)
    return [f"Put away: {listed(names, 'and')}."] if names and not still_ready else []


def _item_reply(
    ctx: Context, sheet: Sheet, item: Item, title: str, entries: Sequence[Entry], notes: list[str]
) -> Reply:
    stats = ctx.rules.item_stats(item)
    facts = {key.replace(" ", "_"): value for key, value in stats.items()}
    facts |= {"name": item.name, "equipped": item.equipped}
    custom = custom_note(ctx, [each for each in entries if each.field.id != QUANTITY])
    lines = filter(None, [stat_words(stats), *notes, *custom])
    return Reply(title, lines, facts, footer=ctx.campaign.name, private=sheet.npc)
