"""What the GM's screen shows."""

from contextlib import suppress

from bot.engine.blocks import Meter, Note, Roster, RosterRow
from bot.engine.commands import command
from bot.engine.reply import Button, Reply
from bot.engine.use_case import reads
from bot.features.combat.effects import brief
from bot.features.combat.tracker import end_button, is_done, side_note
from bot.features.context import Context
from bot.features.gm.controls import PAGE, GmAction, ask, on_screen
from bot.features.sheets.counters import meter
from bot.features.sheets.pools import pool_names
from bot.store.kinds import CHARACTER
from rules.markup import code, shorten
from rules.refusal import Refusal
from rules.sheet import Sheet

MAX_POOLS, MAX_COUNTERS, MAX_NEWS = 6, 12, 8


@command("gm")
@reads("gm.screen", facts="counters health hidden names")
def screen(ctx: Context, page: int = 0, tracker: bool = False) -> Reply:
    """Your private screen: every fighter's figures, the counters, and buttons to run the fight (GM)"""
    ctx.require_gm("open the GM's screen")
    combat, everyone = ctx.combat, on_screen(ctx)
    pages = max(1, -(-len(everyone) // PAGE))
    up = next((place for place, key in enumerate(everyone) if combat and key in combat.up), 0)
    at = min(page, pages) if page else up // PAGE + 1
    sheets = list(ctx.documents.many(CHARACTER, everyone[(at - 1) * PAGE : at * PAGE]).values())
    when = ctx.campaign.name if not combat else f"Round {combat.round}" if combat.round else "Taking initiative"
    reply = Reply(
        " · ".join(filter(None, [when, combat.label if combat else ""])), subject="GM's screen", edit=page > 0
    )
    reply.say(*(_news(ctx) if tracker else ()))
    reply.say(Roster([_row(ctx, sheet) for sheet in sheets]) if sheets else f"No one is here yet: {code('/npc add')}.")
    counters = [pool_names(ctx, None).find(key) for key in list(ctx.settings.counters)[:MAX_COUNTERS]]
    if counters or ctx.scene.effects:
        reply.say("", *(meter(ctx, each) for each in counters))
    if ctx.scene.effects:
        reply.say(f"Scene: {brief(ctx.scene.effects)}")
    if len(ctx.settings.counters) > MAX_COUNTERS:
        reply.say(Note(f"{code('/pool show who:campaign')} has the other counters."))
    reply.facts = {
        "names": [sheet.name for sheet in sheets],
        "health": [health.value if (health := ctx.rules.health(sheet)) else None for sheet in sheets],
        "hidden": [sheet.name for sheet in sheets if not ctx.characters.in_view(sheet.id)],
        "counters": {key: pool.value for key, pool in ctx.settings.counters.items()},
    }
    reply.buttons = [Button(each.value, ask(each.name, at)) for each in GmAction if sheets and each.fits(ctx)]
    reply.buttons.append(Button("Refresh", screen(at)))
    reply.buttons += [end_button(combat)] if combat else []
    reply.paged(at, pages, screen)
    return reply


def _news(ctx: Context) -> list[Note]:
    """What the tracker that was tapped kept back, such as what befell the hidden."""
    with suppress(Refusal):
        return [Note(shorten(line, 120)) for line in ctx.origin().detail.gm_lines[:MAX_NEWS]]
    return []


def _row(ctx: Context, sheet: Sheet) -> RosterRow:
    combat, fighter, health = ctx.combat, ctx.fighter(sheet), ctx.rules.health(sheet)
    own = ctx.game.tracker_notes(ctx, sheet, fighter) if fighter else []
    able = combat and combat.round and not ctx.rules.is_out(sheet)
    pools = [gauge for gauge in ctx.rules.gauges(sheet) if gauge.value or (gauge.max and not gauge.rule.harm)]
    notes = [
        "" if ctx.characters.in_view(sheet.id) else "hidden",
        ctx.rules.condition(sheet),
        *(note if isinstance(note, str) else note.text for note in own),
        ctx.game.actions_left(ctx, sheet, fighter) if fighter and able else "",
        *(shorten(str(gauge), 40) for gauge in pools[:MAX_POOLS]),
        side_note(ctx, sheet),
        "done" if combat and is_done(combat, sheet) else "",
    ]
    up = bool(combat and sheet.id in combat.up and not is_done(combat, sheet))
    bar = Meter.of(health) if health else None
    words = list(dict.fromkeys(filter(None, notes)))
    return RosterRow(shorten(sheet.name, 32), sheet.npc, up, words, brief(sheet.effects, secrets=True), bar)
