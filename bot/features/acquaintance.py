"""Finding a character where even a full name must not confirm an NPC that players have not met."""

from bot.features.context import Context
from bot.store.kinds import MET
from rules.names import Names, fold
from rules.sheet import Sheet


def known_character(ctx: Context, name: str) -> Sheet:
    what = f"character in {ctx.campaign.name}"
    starting = ctx.cast.known(name, most=9) if fold(name) else []
    if not starting:
        raise Names.of(what, (each.name for each in ctx.cast.known())).unknown(name)
    return ctx.cast.by_id(Names(what, (([each.name], each.key) for each in starting)).find(name))


def known_to_players(ctx: Context, sheet: Sheet) -> bool:
    return not sheet.npc or sheet.id in ctx.documents.implied(MET).ids
