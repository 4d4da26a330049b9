"""/macro. A player's macros follow them to every server."""

import math
from typing import Annotated

from bot.engine.commands import Option, command
from bot.engine.reply import Button, Choice, Menu, Reply
from bot.engine.use_case import reads, writes
from bot.features.context import Context
from bot.features.rolling import completers
from bot.features.rolling.reading import macro_names
from bot.features.rolling.roll import roll
from bot.store.kinds import MACRO, Macro
from rules.dice import parse
from rules.markup import bold, code, counted, quoted, shorten
from rules.names import fold, new_name
from rules.refusal import Refusal

MOST_MACROS = 500
PAGE = 20
# Stands for each `@stat` while a macro is checked, since it may be meant for another campaign's sheet.
_ANY_STAT = 100


@command()
@writes("macro.save", private=True)
def save(
    ctx: Context,
    name: Annotated[str, Option("What you will type in /roll")],
    dice: Annotated[str, Option("The roll. An @stat is read from your active sheet each time", completers.dice)],
) -> Reply:
    """Save a roll under a name, or replace one

    /macro save name=sword dice="1d20+5; 1d8+3"
    """
    name = new_name(name, "macro name")
    if _is_notation(name):
        raise Refusal(f"{quoted(name)} would be rolled as dice. Start the name with a word, such as {code('sword')}.")
    stats: list[str] = []

    def stand_in(stat: str) -> int:
        stats.append(stat)
        return _ANY_STAT

    dice = parse(dice, stand_in).text
    old = ctx.documents.get(MACRO, fold(name))
    if old is None and ctx.documents.count(MACRO) >= MOST_MACROS:
        raise Refusal(f"A player keeps at most {MOST_MACROS} macros. Make room with {code('/macro delete')}.")
    ctx.documents.put(MACRO, fold(name), Macro(name, dice))
    lines = [code(dice), *([f"It was {code(old.dice)}."] if old and old.dice != dice else [])]
    lines += [*_missing(ctx, stats), f"Roll it with {code(f'/roll {name}')}."]
    facts = {"name": name, "dice": dice, "replaced": old is not None}
    return Reply(f"{'Replaced' if old else 'Saved'} {name}", lines, facts, buttons=[Button("Roll it", roll(name))])


def _is_notation(text: str) -> bool:
    try:
        parse(text, lambda stat: _ANY_STAT)
    except Refusal:
        return False
    return True


def _missing(ctx: Context, stats: list[str]) -> list[str]:
    """A warning of the first `@stat` that would fail here and now."""
    try:
        for stat in stats:
            ctx.rules.lookup(ctx.cast.actor(None), stat)
    except Refusal as refusal:
        return [f"It will not roll here yet. {refusal}"]
    return []


@command()
@reads("macro.list")
def show(ctx: Context, page: int = 0) -> Reply:
    """See your macros, and roll one from a menu

    /macro list
    """
    keys = [each.key for each in ctx.documents.listing(MACRO)]
    pages = max(1, math.ceil(len(keys) / PAGE))
    number = min(max(page, 1), pages)
    macros = list(ctx.documents.many(MACRO, keys[(number - 1) * PAGE : number * PAGE]).values())
    reply = Reply(
        f"You have {counted(len(keys), 'macro')}",
        [f"{bold(each.name)} {code(shorten(each.dice, 80))}" for each in macros]
        or [f"Save one with {code('/macro save name:sword dice:1d20+5')}."],
        {"count": len(keys), "macros": [each.name for each in macros]},
        edit=bool(page),
    )
    # Discord's 100 characters for a value are UTF-16 units, which a name of 64 emoji would pass.
    if choices := [Choice(each.name, each.name) for each in macros if len(each.name.encode("utf-16-le")) <= 200]:
        reply.menus.append(Menu("Roll a macro", roll(""), "dice", choices))
    reply.paged(number, pages, show)
    return reply


@command()
@writes("macro.delete", private=True)
def delete(ctx: Context, name: Annotated[str, Option("The macro", completers.macro)]) -> Reply:
    """Delete one of your macros

    /macro delete name=sword
    """
    key = macro_names(ctx).find(name)
    macro = ctx.documents.get(MACRO, key)
    assert macro is not None
    ctx.documents.put(MACRO, key, None)
    lines = [f"It was {code(macro.dice)}. {code('/undo')} brings it back."]
    return Reply(f"Deleted {macro.name}", lines, {"name": macro.name, "deleted": True})
