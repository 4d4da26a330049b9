"""/use and /rest, and picking an action and its targets by taps."""

from typing import Annotated

from bot.engine.characters import ref
from bot.engine.commands import MAX_LIST_LENGTH, Option, Options, command
from bot.engine.reply import MAX_CHOICES, MAX_INPUTS, Button, Choice, Form, Input, Reply, menus
from bot.engine.use_case import opens_form, reads, writes
from bot.features.combat.attack_form import MAX_VALUE_LENGTH, modifier_inputs
from bot.features.context import Context
from bot.kit import Aim, autocomplete, map_queries, map_view
from bot.kit.fighting import require_combat
from bot.kit.options import Several, Who
from bot.kit.turn_buttons import acting_fighters, choices, for_whom
from bot.store.kinds import CHARACTER
from rules.fields import split_items
from rules.markup import bold, code, shorten
from rules.refusal import Refusal
from rules.sheet import Sheet

MAX_LISTED, _TARGET_BUTTONS = 40, 5


def _actions(ctx: Context, typed: str, options: Options) -> list[str]:
    sheet = autocomplete.subject(ctx, options)
    if sheet is None:
        return []
    weapons = [each.name for each in sheet.items.values() if each.kind == "weapon"]
    return autocomplete.among([*(each.name for each in ctx.game.abilities(ctx, sheet, typed)), *weapons], typed)


def _action_mods(ctx: Context, typed: str, options: Options) -> list[str]:
    sheet, what = autocomplete.subject(ctx, options), options.get("what")
    return ctx.game.aim(ctx, sheet, what, None).accepted.complete(typed) if sheet and what else []


Doing = Annotated[str, Option("A spell, an attack, a move, a feature or an item", _actions)]
ActionMods = Annotated[str | None, Option("Modifiers with commas between, such as: level 5, +1d4", _action_mods)]
_Targets = Annotated[
    str | None,
    Option(
        "Names with commas between, a group, or on a map a square",
        autocomplete.with_groups(autocomplete.any_character),
        longest=MAX_LIST_LENGTH,
    ),
]


@command()
@writes("use", facts="action applied caught condition damage flags healed map names outcome result success taken")
def use(
    ctx: Context,
    what: Doing,
    target: _Targets = None,
    mods: ActionMods = None,
    who: Who = None,
    ask: bool | None = None,
) -> Reply:
    """Use an action: its cost, rolls, damage and conditions in one message

    /use what=Phaser target=Guard

    An action that needs a target asks for one.
    """
    sheet = ctx.characters.actor(who)
    if target:
        return ctx.game.use(ctx, sheet, what, target, mods)
    aim = ctx.game.aim(ctx, sheet, what, mods)
    if ask and aim.ways and not mods:
        buttons = [Button(each.capitalize(), use(what, None, each, ref(sheet), ask=True)) for each in aim.ways]
        return Reply(f"{aim.name}: which way?", subject=sheet.name, buttons=buttons, private=True)
    if ask and aim.stats:
        named = [Choice(each.capitalize(), f"{aim.name} {each}"[:MAX_VALUE_LENGTH]) for each in aim.stats]
        picker = menus("Roll with", use("", None, mods, ref(sheet), ask=True), "what", named)
        return Reply(f"{aim.name}: with what?", subject=sheet.name, menus=picker, private=True)
    if ask is False and aim.needed:
        raise Refusal(f"Say at whom, as in {code(f'use {aim.name} at Guard')}.")
    if aim.needed or (ask and aim.most):
        return _ask_at_whom(ctx, sheet, aim, what, mods)
    return ctx.game.use(ctx, sheet, what, target, mods)


def _candidates(ctx: Context, sheet: Sheet, aim: Aim) -> list[Sheet]:
    """The likeliest first: foes who stand, for what harms, and otherwise friends, those who are down first."""
    if ctx.fighter(sheet):
        around = list(ctx.characters.known_fighters().values())
    else:
        known = sorted(ctx.characters.known(), key=lambda each: ((each.owner is None) == sheet.npc) == aim.hostile)
        around = list(ctx.documents.many(CHARACTER, [each.key for each in known[:MAX_CHOICES]]).values())
    side, rules = ctx.characters.side, ctx.rules
    around = [each for each in around if each is not sheet or not aim.hostile]

    def unlikeliness(each: Sheet) -> tuple[bool, bool, bool]:
        out = rules.is_out(each)
        return out and each.npc, (side(each) == side(sheet)) == aim.hostile, out == aim.hostile

    return sorted(around, key=unlikeliness)


def _ask_at_whom(ctx: Context, sheet: Sheet, aim: Aim, what: str, mods: str | None) -> Reply:
    around, who = _candidates(ctx, sheet, aim), ref(sheet)
    mapped = aim.area and map_queries.square_of(ctx, sheet)
    if not (around or mapped):
        raise Refusal(f"There is no one for {sheet.name} to use that on. A GM adds foes with {code('/npc add')}.")
    reply = Reply(f"{aim.name}: at whom?", subject=sheet.name, private=True)
    if len(around) <= _TARGET_BUTTONS:
        reply.buttons = [Button(shorten(each.name, 80), use(what, ref(each), mods, who)) for each in around]
    else:
        reply.menus = menus("Target", use(what, None, mods, who), "target", choices(around))
    label = "Square and options" if mapped else "Several, or options" if aim.most > 1 else "Options"
    reply.buttons.append(Button(label, options_form(who, what, mods), row=1))
    reply.picture = map_view.picture(ctx, secrets=ctx.is_gm) if mapped else None
    return reply


@opens_form()
@reads("use.options")
def options_form(ctx: Context, who: str, what: str, mods: str | None = None) -> Reply:
    sheet = ctx.characters.actor(who)
    aim = ctx.game.aim(ctx, sheet, what, mods)
    if aim.area and ctx.map and (square := map_queries.square_of(ctx, sheet)):
        inputs = map_view.square_inputs(ctx.map, square)
    else:
        around = choices(_candidates(ctx, sheet, aim)[:MAX_CHOICES])
        inputs = [Input("target", "Target", choices=around, several=aim.most > 1, required=True)] if around else []
    inputs += modifier_inputs(aim.accepted, mods or "", MAX_INPUTS - len(inputs), list(ctx.own_modifiers))
    title = shorten(aim.name, 45)
    return Reply(title, form=Form(title, as_filled(who, what), inputs))


@writes("use.filled")
def as_filled(
    ctx: Context, /, who: str, what: str, target: str = "", column: str = "", row: str = "", **mods: str
) -> Reply:
    targets, typed = ", ".join(target.splitlines()) or column + row, ", ".join(split_items("\n".join(mods.values())))
    return ctx.become(use(what, targets or None, typed or None, who))


@reads("use.menu")
def action_menu(ctx: Context, who: str | None = None) -> Reply:
    """The tracker's Use button."""
    sheets = [ctx.characters.actor(who)] if who else acting_fighters(ctx, require_combat(ctx))
    if len(sheets) > 1:
        return for_whom(sheets, action_menu())
    reply = Reply(f"What does {sheets[0].name} use?")
    offer_actions(ctx, sheets[0], reply, most=4)
    if not reply.menus:
        raise Refusal(f"{sheets[0].name} has nothing to use now. Actions come from {code('/sheet learn')} and gear.")
    return reply


def offer_actions(ctx: Context, sheet: Sheet, reply: Reply, most: int = 1) -> None:
    """Lists a character's actions and traits, with menus of those that can be used now."""
    known, traits = ctx.game.abilities(ctx, sheet), ctx.game.traits(ctx, sheet)
    names = [f"{each.name} {each.note}".strip() for each in known]
    for title, listed in (("Actions", names), ("Traits", traits)):
        more = f", and {len(listed) - MAX_LISTED} more" if len(listed) > MAX_LISTED else ""
        reply.say(*([f"{bold(title)} {', '.join(listed[:MAX_LISTED])}{more}"] if listed else []))
    ready = [Choice(name, each.name[:MAX_VALUE_LENGTH]) for name, each in zip(names, known, strict=True) if each.ready]
    reply.menus += menus("Use", use("", who=ref(sheet), ask=True), "what", ready, most)
    if len(ready) > most * MAX_CHOICES and most == 1:
        reply.buttons.append(Button("All actions", action_menu(ref(sheet))))


def _rests(ctx: Context, typed: str, options: Options) -> list[str]:
    return autocomplete.among(ctx.game.rests(), typed)


@command()
@writes("rest", facts="names rest")
def rest(
    ctx: Context, kind: Annotated[str | None, Option("Which of the game's rests", _rests)] = None, who: Several = None
) -> Reply:
    """Rest, and recover what the game gives back"""
    sheets, kinds = ctx.characters.controlled(who), ctx.game.rests()
    if not kind and len(kinds) > 1:
        buttons = [Button(each.capitalize(), rest(each, ", ".join(map(ref, sheets)))) for each in kinds]
        return Reply("Which rest?", buttons=buttons, private=True)
    return ctx.game.rest(ctx, sheets, kind)
