"""Autocomplete for EDRPG's own options."""

from bot.engine.context import Context
from bot.kit.completers import Options, among, subject
from rules.edrpg import treatment
from rules.edrpg.sheet import EdrpgRules


def wound(ctx: Context, typed: str, options: Options) -> list[str]:
    """An NPC's wounds are on the tracker for all to see, once it is in the fight."""
    book = ctx.require_game(EdrpgRules).book
    patient = ctx.cast.find(options["target"]) if options.get("target") else subject(ctx, options)
    seen = patient and (not patient.npc or ctx.is_gm or ctx.fighter(patient))
    return treatment.by_name(book, patient).complete(typed) if patient and seen else []


def radius(ctx: Context, typed: str, options: Options) -> list[str]:
    return among(["fatal", "injury"], typed)
