"""Making characters and NPCs, from a line of stats or ready-made."""

from itertools import count as counting
from typing import Annotated

import msgspec

from bot.engine.characters import numbering, ref
from bot.engine.commands import Option, Options, command
from bot.engine.reply import Button, Reply
from bot.engine.use_case import writes
from bot.features.combat import roster
from bot.features.context import Context
from bot.features.sheets import cards, templates
from bot.features.sheets.changing import STATS, custom_note
from bot.store.kinds import CHARACTER
from rules.combat import MAX_FIGHTERS
from rules.fields import Entry
from rules.markup import code
from rules.names import fold, listed, new_name
from rules.refusal import Refusal
from rules.sheet import Sheet

# Each game has both tables. A row's `stats` is a line for /sheet new, and its `gear` names from the game's tables.
HEROES, FOES = "ready-made characters", "ready-made foes"


def _heroes(ctx: Context, typed: str, options: Options) -> list[str]:
    return templates.suggested(ctx, ctx.rules.ready_made([HEROES]), typed)


def foe_models(ctx: Context, typed: str, options: Options) -> list[str]:
    return templates.suggested(ctx, ctx.rules.ready_made([FOES, HEROES]), typed)


@command()
@writes("sheet.new", facts="condition effects gear name portrait")
def new(
    ctx: Context,
    name: Annotated[str, Option("The character's name")],
    stats: Annotated[str | None, STATS] = None,
    like: Annotated[str | None, Option("Start from a ready-made or existing character, gear and all", _heroes)] = None,
) -> Reply:
    """Make a character in one line, and play it

    /sheet new name=Ash stats="fitness 3, vitality +1, athletics 2"
    """
    ctx.characters.require_room(1)
    sheet = ctx.characters.create(ctx.characters.free_name(name), ctx.user.id)
    entries = _fill(ctx, sheet, stats, like)
    ctx.characters.activate(sheet, ctx.user.id)
    reply = cards.card(ctx, sheet)
    reply.headline, reply.tone = f"{sheet.name} joins {ctx.campaign.name}", "good"
    reply.parts += custom_note(ctx, entries)
    if ctx.combat:
        reply.buttons.insert(0, Button("Join the combat", roster.join(ref(sheet)), "primary"))
    return reply


@command()
@writes("npc.add", private=True, facts="names")
def add_npc(
    ctx: Context,
    name: Annotated[str | None, Option("The name, by default that of like; several are numbered")] = None,
    stats: Annotated[str | None, STATS] = None,
    count: Annotated[int, Option("How many")] = 1,
    like: Annotated[
        str | None, Option("Start from a ready-made foe, a row of your tables or a character, gear and all", foe_models)
    ] = None,
) -> Reply:
    """Add one or more NPCs, whose sheets only GMs see (GM)

    /npc add name=Thug stats="fitness 3" count=3
    """
    ctx.require_gm("add an NPC")
    if not (name or like):
        raise Refusal(f"Give a {code('name')}, or something that it is {code('like')}.")
    model = None if name else ctx.rules.ready_made([FOES, HEROES]).get(like or "")
    sheets, entries = make_npcs(ctx, name or (model.name if model else like or ""), stats, count, like)
    names = [sheet.name for sheet in sheets]
    reply = cards.card(ctx, sheets[0]) if count == 1 else Reply(said=cards.card_parts(ctx, sheets[0]))
    reply.headline, reply.facts["names"] = f"Added {listed(names, 'and', most=3)} to {ctx.campaign.name}", names
    reply.parts += custom_note(ctx, entries)
    if ctx.combat:
        reply.buttons.insert(0, Button("Join the combat", roster.join(", ".join(map(ref, sheets))), "primary"))
    return reply


def make_npcs(
    ctx: Context, name: str, stats: str | None, count: int, like: str | None
) -> tuple[list[Sheet], list[Entry]]:
    if not 1 <= count <= MAX_FIGHTERS:
        raise Refusal(f"Add 1 to {MAX_FIGHTERS} NPCs at a time.")
    ctx.characters.require_room(count)
    name = new_name(name)
    alike = (each for each in ctx.documents.listing(CHARACTER, name) if each.owner is None)
    if count > 1:
        names = numbered(ctx, name, count)
    elif any(fold(numbering(each.name)[0]) == fold(name) for each in alike):
        names = numbered(ctx, name, 1, first=2)
    else:
        names = [ctx.characters.free_name(name)]
    sheets = [ctx.characters.create(each, None) for each in names]
    entries, model = _fill(ctx, sheets[0], stats, like), msgspec.json.encode(sheets[0])
    for sheet in sheets[1:]:
        copy = msgspec.json.decode(model, type=Sheet)
        sheet.stats, sheet.pools, sheet.items, sheet.state = copy.stats, copy.pools, copy.items, copy.state
    return sheets, entries


def numbered(ctx: Context, stem: str, count: int, first: int = 1) -> list[str]:
    """Reinforcements carry on from the numbers in use."""
    names = [each.name for each in ctx.documents.listing(CHARACTER, stem)]
    used = (number for start, number in map(numbering, names) if fold(start) == fold(stem))
    taken, numbers = set(map(fold, names)), counting(max(first, max(used, default=0) + 1))
    free = (f"{stem} {number}" for number in numbers if fold(f"{stem} {number}") not in taken)
    return [ctx.characters.free_name(next(free), taken) for _ in range(count)]


def _fill(ctx: Context, sheet: Sheet, stats: str | None, like: str | None) -> list[Entry]:
    ready = ctx.rules.ready_made([HEROES, *([FOES] if sheet.npc else [])])
    return templates.fill(ctx, sheet, ready, stats or "", like)
