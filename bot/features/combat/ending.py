"""The end of a combat: how it left everyone, and clearing away the fallen."""

from bot.engine.blocks import Bullets
from bot.engine.characters import ref
from bot.engine.commands import command
from bot.engine.reply import Button, Reply
from bot.engine.use_case import USE_CASES, writes
from bot.features.combat.roster import names_of
from bot.features.context import Context
from bot.kit.fighting import require_combat
from bot.store.kinds import CHARACTER, COMBAT
from rules.markup import code, counted
from rules.refusal import Refusal
from rules.sheet import Sheet, visible

MAX_LISTED = 12


@command()
@writes("combat.end", facts="fallen round standing")
def end(ctx: Context, fight: str | None = None) -> Reply:
    """End the combat with a summary, and its timed effects with it (GM)"""
    combat = require_combat(ctx, fight)
    ctx.require_gm("end a combat")
    sheets, seen = ctx.characters.fighters().values(), ctx.characters.fighters_in_view().values()
    for sheet in sheets:
        ctx.game.leave(ctx, sheet)
    ctx.keep_from_table(sheet.id for sheet in sheets)
    for effects in (*(sheet.effects for sheet in sheets), ctx.scene.effects):
        for key in [key for key, effect in effects.items() if effect.duration is not None]:
            del effects[key]  # nothing would count it down any more
    fallen = [sheet for sheet in seen if ctx.rules.is_out(sheet)]
    standing = [sheet for sheet in seen if not ctx.rules.is_out(sheet)]
    lasted = f" after {counted(combat.round, 'round')}" if combat.round else ""
    reply = Reply(f"The combat ends{lasted}", tracker=True)
    reply.say(*_summary(ctx, "Still standing", standing), *_summary(ctx, "Fallen", fallen))
    reply.facts = {
        "round": combat.round,
        "standing": [sheet.name for sheet in standing],
        "fallen": [sheet.name for sheet in fallen],
    }
    if lasting := [sheet for sheet in seen if visible(sheet.effects)]:
        reply.say(f"Timed effects end with it. Lasting ones stay on {names_of(lasting)}.")
    if npcs := [sheet.id for sheet in fallen if sheet.npc]:
        reply.buttons.append(Button("Clear away the fallen", clear_away(npcs), "danger"))
    ctx.documents.put(COMBAT, str(ctx.place.channel_id), None)
    for sheet in seen:
        ctx.game.after_combat(ctx, sheet, reply)
    return reply


def _summary(ctx: Context, title: str, sheets: list[Sheet]) -> list[Bullets]:
    def entry(sheet: Sheet) -> str:
        health = None if sheet.npc else ctx.rules.health(sheet)
        return " · ".join(filter(None, [sheet.name, ctx.rules.condition(sheet), str(health or "")]))

    entries = [entry(sheet) for sheet in sorted(sheets, key=lambda sheet: sheet.npc)[:MAX_LISTED]]
    more = [f"… and {len(sheets) - MAX_LISTED} more"] if len(sheets) > MAX_LISTED else []
    return [Bullets(title, entries + more)] if sheets else []


@writes("combat.clear")
def clear_away(ctx: Context, npcs: list[str]) -> Reply:
    """Spares whoever has been healed, hidden or given to a player since."""
    ctx.require_gm("clear away the fallen")
    sheets = ctx.documents.many(CHARACTER, filter(ctx.characters.in_view, npcs)).values()
    fallen = [sheet for sheet in sheets if sheet.npc and ctx.rules.is_out(sheet)]
    if not fallen:
        raise Refusal("None of those is left to clear away.")
    ctx.run(USE_CASES["sheet.deleted"](", ".join(map(ref, fallen))))  # by name, since the sheets import this feature
    lines = [f"Their sheets are deleted. {code('/undo')} brings them back."]
    return Reply(f"Cleared away {names_of(fallen)}", lines, {"cleared": [sheet.name for sheet in fallen]})
