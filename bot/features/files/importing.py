"""/sheet import."""

from collections.abc import Container, Sequence
from typing import Annotated

import msgspec

from bot.engine.commands import Option, command
from bot.engine.reply import Form, Input, Reply
from bot.engine.request import Upload
from bot.engine.uploads import read_in_worker, read_upload
from bot.engine.use_case import job, opens_form
from bot.features.context import Context, Job
from bot.features.files.replacing import filled, left_out, replaced
from bot.features.sheets import cards
from bot.features.sheets.changing import custom_note
from bot.importers.faults import Faults
from bot.importers.sheets.drafts import NPC, Drafted
from bot.importers.sheets.formats import MAX_FILE_SIZE, CampaignRules, read_upload_for
from bot.store.kinds import CHARACTER, PORTRAIT, SEAT
from rules.fields import Entry, Field
from rules.markup import code, counted, quoted
from rules.names import fold, listed
from rules.refusal import Refusal
from rules.sheet import Sheet

_MAX_DOUBTS, _MAX_LISTED = 8, 8


@command("sheet import")
@opens_form("file")
@job("sheet.import", facts="added names replaced")
async def bring_in(
    work: Job,
    file: Annotated[Upload | None, Option("A sheet, a party or a monster. Leave it out to paste a stat block")] = None,
    name: Annotated[str | None, Option("Another name for a single character")] = None,
    replace: Annotated[bool, Option("Overwrite the characters that have the same names")] = False,
    npc: Annotated[bool, Option("Make them NPCs (GM)")] = False,
    part: Annotated[
        str | None, Option("Where the file has several sheets or tables: the name or number of one")
    ] = None,
) -> Reply:
    """Bring in a character, a party or a monster from a PDF, a spreadsheet, a stat block or JSON

    /sheet import file=party.csv

    It reads the official fifth edition sheets and D&D Beyond's PDF, and JSON from Foundry, Pathbuilder, Roll20, The
    Dhole's House, the SRD's API and Open5e. With no file, a form takes pasted text.
    """
    if file is None:
        return await work.read(lambda ctx: _form(ctx, name, replace, npc))
    game = await work.read(lambda ctx: _game(ctx, npc))
    read_in = await read_in_worker(read_upload_for, await read_upload(file, MAX_FILE_SIZE), game, name, part or "")
    return await work.write(lambda ctx: _brought(ctx, game, read_in, replace, npc))


def _form(ctx: Context, name: str | None, replace: bool, npc: bool) -> Reply:
    _game(ctx, npc)
    inputs = [
        Input("text", "A stat block, or rows from a spreadsheet", long=True, required=True),
        Input("more", "The rest, if it is over 4,000 characters", long=True),
        Input("name", "Another name for it", name or ""),
    ]
    return Reply("Paste a stat block", form=Form("Import a character", pasted(replace, npc), inputs))


@job("sheet.paste", facts="added names replaced")
async def pasted(work: Job, replace: bool, npc: bool, text: str = "", more: str = "", name: str = "") -> Reply:
    if not (text := f"{text}\n{more}".strip()):
        raise Refusal("Paste a stat block, from its name to its last action.")
    game = await work.read(lambda ctx: _game(ctx, npc))
    read_in = await read_in_worker(read_upload_for, text, game, name or None, "")
    return await work.write(lambda ctx: _brought(ctx, game, read_in, replace, npc))


def _game(ctx: Context, npc: bool) -> CampaignRules:
    if npc:
        ctx.require_gm("import NPCs")
    return CampaignRules(ctx.game.rules, ctx.settings.homebrew, tuple(ctx.campaign_ctx.packs))


def _brought(ctx: Context, game: CampaignRules, read_in: list[Drafted], replace: bool, npc: bool) -> Reply:
    if not ctx.campaign_ctx.plays(game.kind):
        raise Refusal("This channel plays another game now.")
    return _imported(ctx, [each._replace(player=NPC) for each in read_in] if npc else read_in, replace)


def _imported(ctx: Context, read_in: Sequence[Drafted], replace: bool) -> Reply:
    known = {fold(each.name): each.key for each in ctx.documents.listing(CHARACTER)}
    keys = [known.get(fold(each.sheet.name)) for each in read_in]
    old = ctx.documents.many(CHARACTER, filter(None, keys))
    ctx.characters.require_room(len(read_in) - len(old))
    before, sheets, faults = _snapshot(old), [], Faults()
    kept = [name for each, key in zip(read_in, keys, strict=True) if key for name in left_out(old[key], each)]
    for each, key in zip(read_in, keys, strict=True):
        with faults.at(each.place):
            sheets.append(_replaced(ctx, old[key], each, replace) if key else _added(ctx, each, known))
    faults.refuse()
    keep = ctx.documents.pictures.add
    pictured = {sheet.id: keep(each.portrait) for sheet, each in zip(sheets, read_in, strict=True) if each.portrait}
    same_portraits = ctx.documents.many(PORTRAIT, pictured) == pictured
    for key, portrait in pictured.items():
        ctx.documents.put(PORTRAIT, key, portrait)
    firsts = {sheet.owner: sheet for sheet in reversed(sheets) if sheet.owner and sheet.id not in old}
    ctx.documents.many(SEAT, map(str, firsts))
    for owner, sheet in firsts.items():
        ctx.characters.activate(sheet, owner, unless_playing=len(sheets) > 1 or owner != ctx.user.id)
    reply = _told(ctx, sheets, read_in)
    reply.facts |= {"added": len(sheets) - len(old), "replaced": len(old)}
    if old:
        same = same_portraits and _snapshot(old) == before
        reply.say(
            f"{counted(len(old), 'sheet')} matched the file already."
            if same
            else f"Replaced {counted(len(old), 'sheet')}. {code('/undo')} goes back."
        )
    if kept and len(sheets) == 1:
        reply.say(f"Kept, though the file does not have them: {listed(kept, 'and')}.")
    players = {each.player for each, key in zip(read_in, keys, strict=True) if not key} - {"", NPC}
    if any(isinstance(player, str) for player in players):
        reply.say(f"A player's name cannot be looked up. Hand those sheets on with {code('/sheet give')}.")
    return reply


def _snapshot(sheets: dict[str, Sheet]) -> bytes:
    return msgspec.json.encode(sheets, order="deterministic")


def _told(ctx: Context, sheets: Sequence[Sheet], read_in: Sequence[Drafted]) -> Reply:
    """Where a file has both, everyone hears of the players' characters, and only GMs of the NPCs."""
    private = all(sheet.npc for sheet in sheets)
    shown = [(sheet, each) for sheet, each in zip(sheets, read_in, strict=True) if private or not sheet.npc]
    names = [sheet.name for sheet, _ in shown]
    if len(shown) == 1:
        reply, what = cards.card(ctx, shown[0][0]), names[0]
    else:
        reply = Reply(said=[listed(names, "and", most=30)])
        what = counted(len(names), "NPC" if private else "character")
    reply.headline, reply.tone, reply.private = f"Imported {what} into {ctx.campaign.name}", "good", private
    reply.facts["names"] = names
    reply.parts += _figures([each for _, each in shown])
    custom = dict.fromkeys(key for _, each in shown for key in each.custom)
    reply.parts += custom_note(ctx, [Entry(Field(key), True, new=True) for key in custom])
    reply.parts += list(dict.fromkeys(doubt for _, each in shown for doubt in each.doubts))[:_MAX_DOUBTS]
    if passed := [*dict.fromkeys(quoted(heading) for _, each in shown for heading in each.passed_over)]:
        cause = "the game does not play" if shown[0][1].source else "a sheet cannot hold"
        reply.say(f"Passed over, as {cause} it: {listed(passed, 'and', most=20)}.")
    if len(shown) < len(sheets):
        reply.for_gms(f"NPCs: {listed([sheet.name for sheet in sheets if sheet.npc], 'and', most=30)}")
    return reply


def _figures(read_in: Sequence[Drafted]) -> list[str]:
    """What was read, so that a wrong figure is seen at once."""
    if len(read_in) == 1:
        [each] = read_in
        lines = [f"Read{f' from {each.source}' if each.source else ''}: {', '.join(each.figures)}."] * bool(
            each.figures
        )
        return lines + [f"Not in the file, so left to the game: {', '.join(each.defaults)}."] * bool(each.defaults)
    lines = [f"{each.sheet.name}: {', '.join(each.figures[:_MAX_LISTED])}" for each in read_in if each.figures]
    missing = [*dict.fromkeys(figure.rpartition(" ")[0] for each in read_in for figure in each.defaults)]
    return lines[:_MAX_LISTED] + [f"Left to the game, for some or all: {listed(missing, 'and', most=12)}."] * bool(
        missing
    )


def _added(ctx: Context, each: Drafted, taken: Container[str]) -> Sheet:
    """Only a GM hands characters to others by a file."""
    if each.player == NPC:
        ctx.require_gm("import NPCs")
    owner = None if each.player == NPC else each.player if ctx.is_gm and isinstance(each.player, int) else ctx.user.id
    sheet = ctx.characters.create(ctx.characters.free_name(each.sheet.name, taken), owner)
    return filled(sheet, each)


def _replaced(ctx: Context, sheet: Sheet, each: Drafted, allowed: bool) -> Sheet:
    """It keeps its player and its place in any combat."""
    if not allowed:
        way = (
            f"Add {code('replace:True')} to overwrite it, or"
            if ctx.characters.may_change(sheet)
            else "To import this one,"
        )
        raise Refusal(f"{ctx.campaign.name} already has a character called {sheet.name}. {way} give another name.")
    ctx.characters.require_control(sheet)
    if each.player == NPC and not sheet.npc:
        raise Refusal(f"{sheet.name} is a player's character here, and an NPC in the file. Give another name.")
    return replaced(ctx.rules, sheet, each)
