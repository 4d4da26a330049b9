"""Showing sheets."""

from typing import Any

from bot.engine.blocks import Bullets, Meter, Part, Section, stat_words
from bot.engine.characters import ref
from bot.engine.commands import command
from bot.engine.reply import MAX_CHOICES, Button, Menu, Reply, menus
from bot.engine.use_case import Call, reads
from bot.features.actions.using import offer_actions
from bot.features.checks import checking
from bot.features.combat.attack_form import attack_form
from bot.features.combat.effects import described
from bot.features.context import Context
from bot.features.sheets import form, stash
from bot.features.sheets.check_menus import check_buttons, check_choices
from bot.features.sheets.portraits import portrait_of
from bot.kit import turn_buttons
from bot.store.kinds import CHARACTER
from rules.markup import bold, code, mention
from rules.sheet import Item, Sheet
from rules.sheet_rules import SheetRules
from rules.tables import Value

PAGE = 30
OVERVIEW, SKILLS, GEAR, NOTES = "Overview", "Skills", "Gear", "Notes"
_CUSTOM, _IN_PLAY = "Custom", "In play"
_ROLL_BUTTONS, _WEAPON_BUTTONS, _TAB_BUTTONS = 3, 2, 10
_FEW_SKILLS = 6  # so few are on the overview too
_HOW_TO_FILL = {SKILLS: "/sheet set", GEAR: "/gear add", NOTES: "/sheet set stats:motto: Never split the party"}


def _item_words(rules: SheetRules, item: Item) -> str:
    name, stats = f"{item.name} (equipped)" if item.equipped else item.name, stat_words(rules.item_stats(item))
    return f"{name}: {stats}" if stats else name


def card(ctx: Context, sheet: Sheet, tab: str = OVERVIEW, *, own: bool = False) -> Reply:
    """Its controls check who pressed them. Tabs turn the reader's `own` copy, and elsewhere open one."""
    rules, who, tabs = ctx.rules, ref(sheet), _tabs(ctx, sheet)
    tab = tab if tab in tabs else OVERVIEW
    reply = Reply(f"{sheet.name} · {rules.condition(sheet)}", tabs[tab], sheet_facts(rules, sheet))
    reply.footer, reply.portrait = f"{ctx.campaign.name} · {ctx.game.name}", portrait_of(ctx, sheet)
    reply.facts = {"portrait": reply.portrait is not None} | reply.facts
    if tab == OVERVIEW:
        reply.other_tabs = [part for part in card_parts(ctx, sheet) if part not in reply.parts]
    if tab in (OVERVIEW, SKILLS):
        _offer_checks(ctx, sheet, reply, _ROLL_BUTTONS if tab == OVERVIEW else _TAB_BUTTONS)
    if tab in (OVERVIEW, GEAR) and ctx.game.attacks:
        armed = sheet.carried("weapon")[: _WEAPON_BUTTONS if tab == OVERVIEW else _TAB_BUTTONS]
        reply.buttons += [Button(f"Attack with {item.name}", attack_form(who, item.added)) for item in armed]
    if tab in (OVERVIEW, SKILLS) and (count := len(ctx.game.checks(ctx, sheet))):
        reply.buttons += check_buttons(ctx, sheet, count)
    if tab == OVERVIEW:
        offer_actions(ctx, sheet, reply)
    turn = turn_to if own else show
    reply.buttons += [Button(other, turn(who, other), row=1) for other in tabs if other != tab]
    reply.buttons.append(Button("Edit", form.edit(who), row=1))
    return reply


def _offer_checks(ctx: Context, sheet: Sheet, reply: Reply, buttons: int) -> None:
    checks = check_choices(ctx, sheet)
    short = [each for each in checks if each.value.isascii() and len(each.value) <= 24]  # for a read's custom_id
    reply.buttons += [Button(label, checking.check(what, who=ref(sheet))) for label, what in short[:buttons]]
    if checks:
        reply.menus.append(Menu("Roll a check", checking.check("", who=ref(sheet)), "what", checks[:MAX_CHOICES]))


def card_parts(ctx: Context, sheet: Sheet) -> list[Part]:
    """The whole sheet, without tabs."""
    return [*_state(ctx.rules, sheet), *_sections(ctx.rules, sheet), *_gear(ctx.rules, sheet)]


def _tabs(ctx: Context, sheet: Sheet) -> dict[str, list[Part]]:
    """The overview has what a scene calls for: pools, effects, and the stats that every character has."""
    rules = ctx.rules
    main = {_IN_PLAY, *(field.group for field in rules.fields.by_id.values() if field.always_shown)}
    tabs: dict[str, list[Part]] = {OVERVIEW: _state(rules, sheet), SKILLS: [], GEAR: _gear(rules, sheet), NOTES: []}
    sections = _sections(rules, sheet)
    for section in sections:
        written = section.title == _CUSTOM or any(isinstance(sheet.stats.get(key), str) for key in section.stats)
        tabs[OVERVIEW if section.title in main else NOTES if written else SKILLS].append(section)
    if sum(len(section.stats) for section in sections if section in tabs[SKILLS]) <= _FEW_SKILLS:
        tabs[OVERVIEW] = [*_state(rules, sheet), *(section for section in sections if section not in tabs[NOTES])]
    elif best := [what for what in ctx.game.checks(ctx, sheet)[:_ROLL_BUTTONS] if what in sheet.stats]:
        shown = sheet.stats | rules.card_bonuses(sheet)
        tabs[OVERVIEW].append(Section("Best", {what: shown[what] for what in best}))
    for tab, how in _HOW_TO_FILL.items():
        tabs[tab] = tabs[tab] or [f"Nothing yet. Add some with {code(how)}."]
    return tabs


def _state(rules: SheetRules, sheet: Sheet) -> list[Part]:
    effects = [f"{bold(each.name)}: {described(each, rules.lasts(each))}" for each in sheet.effects.values()]
    return [*(Meter.of(gauge) for gauge in rules.gauges(sheet)), *effects]


def _gear(rules: SheetRules, sheet: Sheet) -> list[Part]:
    items = sheet.carried()
    return [Bullets("Gear", [_item_words(rules, item) for item in items])] if items else []


def _sections(rules: SheetRules, sheet: Sheet) -> list[Section]:
    bonuses = rules.card_bonuses(sheet)
    derived = {key: value for key, value in rules.derived(sheet).items() if key not in bonuses}
    groups: dict[str, dict[str, Value]] = {}
    for field in rules.fields.by_id.values():
        value = bonuses.get(field.id, sheet.stats.get(field.id, field.default if field.always_shown else None))
        if value is not None and field.id not in derived:
            groups.setdefault(field.group or "Other", {})[field.id] = value
    skills = {key: sheet.stats[key] for key in rules.own_skills(sheet)}
    groups[SKILLS] = groups.get(SKILLS, {}) | skills
    told = {*rules.fields.by_id, *skills, *(f"{key} mod" for key in bonuses)}
    groups[_CUSTOM] = {key: each for key, each in sheet.stats.items() if key not in told}
    groups[_IN_PLAY] = derived
    return [Section(group, stats) for group, stats in groups.items() if stats]


def sheet_facts(rules: SheetRules, sheet: Sheet) -> dict[str, Any]:
    pools = {gauge.rule.id: gauge.value for gauge in rules.gauges(sheet)}
    figures: dict[str, Any] = {"name": sheet.name, "condition": rules.condition(sheet)}
    figures |= rules.defaults(sheet) | sheet.stats | pools | rules.derived(sheet)
    lists = {
        "gear": [item.name for item in sheet.items.values()],
        "effects": [each.name for each in sheet.effects.values()],
    }
    return lists | {key.replace(" ", "_"): value for key, value in figures.items()}


@command()
@reads("sheet.show", facts="condition effects gear name portrait")
def show(ctx: Context, who: stash.WhoOrStash = None, tab: str = OVERVIEW) -> Reply:
    """See a sheet, with buttons that roll and attack"""
    return stash.card(ctx) if stash.is_meant(who) else card(ctx, ctx.characters.readable(who), tab, own=True)


@reads("sheet.tab")
def turn_to(ctx: Context, who: str, tab: str) -> Reply:
    reply = card(ctx, ctx.characters.readable(who), tab, own=True)
    reply.edit = True
    return reply


@command()
@reads("sheet.list", facts="names")
def list_sheets(ctx: Context, npcs: bool = False, page: int = 1) -> Reply:
    """List the players' characters in this campaign"""
    if npcs:
        ctx.require_gm("list the NPCs")
    listing = [each for each in ctx.documents.listing(CHARACTER) if (each.owner is None) == npcs]
    listing.sort(key=lambda each: each.owner != ctx.user.id)
    sheets = ctx.documents.many(CHARACTER, [each.key for each in listing[(page - 1) * PAGE : page * PAGE]]).values()
    active = ctx.characters.active(or_up=False)
    reply = Reply(
        f"{'NPCs' if npcs else 'Characters'} of {ctx.campaign.name}", facts={"names": [each.name for each in listing]}
    )
    for sheet in sheets:
        name = f"{bold(sheet.name)} (active)" if sheet is active else sheet.name
        reply.say(" · ".join([name, ctx.rules.condition(sheet), *([mention(sheet.owner)] if sheet.owner else [])]))
    if sheets:
        reply.menus += menus("Show a sheet", show(), "who", turn_buttons.choices(sheets))
    else:
        reply.say(f"None yet. Make one with {code('/npc add' if npcs else '/sheet new')}.")
    reply.paged(page, -(-len(listing) // PAGE), lambda number: list_sheets(npcs, number))
    reply.edit = ctx.request.origin_id is not None
    return reply


@command("npc list")
def list_npcs() -> Call:
    """List the NPCs (GM)"""
    return list_sheets(npcs=True)
