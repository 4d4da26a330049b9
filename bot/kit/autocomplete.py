"""The completers that commands share. Each offers only what the caller may see."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from bot.engine.characters import numbering
from bot.engine.commands import Completer, Options
from bot.engine.game_context import GameContext
from bot.engine.reply import MAX_CHOICES
from bot.kit.game import game_of
from rules.combat import FOES, PARTY
from rules.modifiers import Modifier, ModSet
from rules.names import Names, fold
from rules.sheet import Sheet


def among(names: Sequence[str], typed: str) -> list[str]:
    """Those of the names that match what is typed."""
    return Names.of("", names).complete(typed)


def or_new(typed: str, known: Sequence[str]) -> list[str]:
    """The known names, after what was typed.

    Where any name will do, what was typed stays on offer, so that a tap does not replace it.
    """
    return [typed.strip(), *known] if typed.strip() else list(known)


def subject(ctx: GameContext[Any], options: Options) -> Sheet | None:
    """The character that the command is for, as far as it has been typed."""
    return ctx.characters.controlled(options["who"])[0] if options.get("who") else ctx.characters.active()


def listing(completer: Completer) -> Completer:
    """Completes the last item of a list with commas."""

    def complete(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
        *before, last = (item.strip() for item in typed.split(","))
        return [", ".join([*before, ending]) for ending in completer(ctx, last, options) if ending not in before]

    return complete


def own_character(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
    """Offers characters. Those that the caller may change, fighters first."""
    fighters = among(
        [sheet.name for sheet in ctx.characters.fighters().values() if ctx.characters.may_change(sheet)], typed
    )
    return [*fighters, *ctx.characters.listing(typed, MAX_CHOICES, to_change=True)]


def any_character(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
    """Offers the characters that the caller may know of.

    Fighters first. Players hear of an NPC only once they have met it.
    """
    fighters = among([sheet.name for sheet in ctx.characters.known_fighters().values()], typed)
    return [*fighters, *(each.name for each in ctx.characters.known(typed, most=MAX_CHOICES))]


def readable_character(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
    """Offers the characters whose sheets the caller may see."""
    return ctx.characters.listing(typed, MAX_CHOICES)


def own_character_or(*words: str) -> Completer:
    """Offers the caller's characters, and some other words. The words are offered to a GM."""

    def complete(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
        return [*(among(words, typed) if ctx.is_gm else []), *own_character(ctx, typed, options)]

    return complete


def groups(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
    """Offers groups. For a GM: party, foes, the sides and those numbered alike."""
    fighters = ctx.characters.fighters().values() if ctx.is_gm else ()
    stems = Counter(numbering(sheet.name)[0] for sheet in fighters)
    words = [PARTY, FOES, *map(ctx.characters.side, fighters), *(stem for stem, count in stems.items() if count > 1)]
    return among(words, typed) if ctx.is_gm else []


def with_groups(completer: Completer) -> Completer:
    """Completes a list, which may hold groups too."""
    return listing(lambda ctx, typed, options: [*groups(ctx, typed, options), *completer(ctx, typed, options)])


own_characters = with_groups(own_character)


def mods(roll: str) -> Completer:
    """Offers the modifiers of that kind of roll. The list that the caller last used for such a roll comes first."""

    def complete(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
        accepted = game_of(ctx).modifiers(ctx.book, roll)
        if own := ctx.own_modifiers:
            accepted = ModSet([*map(Modifier, own), *accepted.by_id.values()])
        last = next(filter(accepted.accepts, ctx.lately_typed("mods")), "")
        return [*([last] if last and fold(last).startswith(fold(typed)) else []), *accepted.complete(typed)]

    return complete


def check(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
    """Offers what a character can roll."""
    sheet = subject(ctx, options)
    start, plus, last = typed.rpartition("+")
    stats = ctx.rules.numbers(sheet).complete(last)
    names = among([*([] if plus else game_of(ctx).checks(ctx, sheet)), *stats], last)
    return [start + plus + name for name in dict.fromkeys([*names, *stats])]


def difficulty(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
    """Offers the game's named difficulties."""
    return among(game_of(ctx).difficulties(ctx.book), typed)


def item(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
    """Offers a character's gear."""
    sheet = subject(ctx, options)
    return among([each.name for each in sheet.items.values()], typed) if sheet else []


def weapon(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
    """Offers a character's weapons."""
    sheet = subject(ctx, options)
    if sheet is None:
        return []
    attacks = [each.name for each in game_of(ctx).abilities(ctx, sheet, typed) if each.attacks]
    return among([*(each.name for each in sheet.items.values() if each.kind == "weapon"), *attacks], typed)


def rows_of(table_id: str) -> Completer:
    """The names in one of the game's tables."""

    def complete(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
        return ctx.book[table_id].by_name.complete(typed)

    return complete
