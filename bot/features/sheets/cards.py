"""Showing sheets."""

from collections.abc import Iterator
from typing import Any

from bot.engine.blocks import Bullets, Meter, Part, Section, stat_words
from bot.engine.cast import ref
from bot.engine.commands import command
from bot.engine.reply import MOST_CHOICES, Button, Choice, Menu, Reply, menus
from bot.engine.use_case import Call, reads
from bot.features.checks import checking
from bot.features.combat.effects import described
from bot.features.context import Context
from bot.features.sheets import form
from bot.kit.options import Who
from bot.store.kinds import CHARACTER
from rules.markup import bold, code, mention
from rules.sheet import Item, Sheet
from rules.sheet_rules import SheetRules
from rules.tables import Value

PAGE = 30


def item_words(rules: SheetRules, item: Item) -> str:
    stats = stat_words(rules.item_stats(item))
    return f"{item.name}{' (equipped)' * item.equipped}" + (f": {stats}" if stats else "")


def card(ctx: Context, sheet: Sheet) -> Reply:
    """Its buttons and menu check who pressed them."""
    rules = ctx.rules
    reply = Reply(f"{sheet.name} · {rules.condition(sheet)}", card_parts(ctx, sheet), sheet_facts(rules, sheet))
    reply.footer = f"{ctx.campaign.name} · {ctx.game.name}"
    checks = [what for what in ctx.game.checks(ctx, sheet) if len(what) <= 50]
    if checks:
        choices = [Choice(what.capitalize(), what) for what in checks[:MOST_CHOICES]]
        reply.menus.append(Menu("Roll a check", checking.check("", who=ref(sheet)), "what", choices))
    short = [what for what in checks if what.isascii() and len(what) <= 24]  # a read's custom_id must hold it
    reply.buttons += [Button(what.capitalize(), checking.check(what, who=ref(sheet))) for what in short[:3]]
    reply.buttons.append(Button("Edit", form.edit(ref(sheet))))
    return reply


def card_parts(ctx: Context, sheet: Sheet) -> list[Part]:
    rules = ctx.rules
    parts: list[Part] = [Meter.of(gauge) for gauge in rules.gauges(sheet)]
    parts += [f"{bold(effect.name)}: {described(effect, rules.lasts(effect))}" for effect in sheet.effects.values()]
    parts += [Section(group, stats) for group, stats in _groups(rules, sheet)]
    items = sorted(sheet.items.values(), key=lambda item: (not item.equipped, -item.added))
    return [*parts, Bullets("Gear", [item_words(rules, item) for item in items])] if items else parts


def _groups(rules: SheetRules, sheet: Sheet) -> Iterator[tuple[str, dict[str, Value]]]:
    derived = rules.derived(sheet)
    groups: dict[str, dict[str, Value]] = {}
    for field in rules.fields.by_id.values():
        value = sheet.stats.get(field.id, field.default if field.always_shown else None)
        if value is not None and field.id not in derived:
            groups.setdefault(field.group or "Other", {})[field.id] = value
    groups["Custom"] = {key: value for key, value in sheet.stats.items() if key not in rules.fields.by_id}
    groups["In play"] = derived
    return ((group, stats) for group, stats in groups.items() if stats)


def sheet_facts(rules: SheetRules, sheet: Sheet) -> dict[str, Any]:
    defaults = {field.id: field.default for field in rules.fields.by_id.values() if field.default is not None}
    pools = {gauge.rule.id: gauge.value for gauge in rules.gauges(sheet)}
    figures = {
        "name": sheet.name,
        "condition": rules.condition(sheet),
        **defaults,
        **sheet.stats,
        **pools,
        **rules.derived(sheet),
    }
    lists = {
        "gear": [item.name for item in sheet.items.values()],
        "effects": [each.name for each in sheet.effects.values()],
    }
    return lists | {key.replace(" ", "_"): value for key, value in figures.items()}


@command()
@reads("sheet.show")
def show(ctx: Context, who: Who = None) -> Reply:
    """See a sheet, with buttons and a menu that roll"""
    return card(ctx, ctx.cast.visible(who))


@command()
@reads("sheet.list")
def list_sheets(ctx: Context, npcs: bool = False, page: int = 1) -> Reply:
    """List the players' characters in this campaign"""
    if npcs:
        ctx.require_gm("list the NPCs")
    listing = [each for each in ctx.documents.listing(CHARACTER) if (each.owner is None) == npcs]
    listing.sort(key=lambda each: each.owner != ctx.user.id)
    sheets = ctx.documents.many(CHARACTER, [each.key for each in listing[(page - 1) * PAGE : page * PAGE]]).values()
    active = ctx.cast.active()
    reply = Reply(
        f"{'NPCs' if npcs else 'Characters'} of {ctx.campaign.name}", facts={"names": [each.name for each in listing]}
    )
    for sheet in sheets:
        name = f"{bold(sheet.name)} (active)" if sheet is active else sheet.name
        reply.say(" · ".join([name, ctx.rules.condition(sheet), *([mention(sheet.owner)] if sheet.owner else [])]))
    if sheets:
        choices = [Choice(sheet.name, ref(sheet)) for sheet in sheets]
        reply.menus += menus("Show a sheet", show(), "who", choices)
    else:
        reply.say(f"None yet. Make one with {code('/npc add' if npcs else '/sheet new')}.")
    reply.paged(page, -(-len(listing) // PAGE), lambda number: list_sheets(npcs, number))
    reply.edit = ctx.request.origin_id is not None
    return reply


@command("npc list")
def list_npcs() -> Call:
    """List the NPCs (GM)"""
    return list_sheets(npcs=True)
