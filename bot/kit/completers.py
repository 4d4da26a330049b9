"""Autocomplete: (context, what is typed, the other options) -> values. It offers only what the caller may see."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bot.engine.cast import CAMPAIGN, PARTY, SCENE
from bot.engine.context import Context
from bot.engine.reply import MOST_CHOICES
from bot.features import helping
from bot.features.campaigns.starting import known_campaigns
from bot.features.combat import effects
from bot.features.sheets import making, pools
from bot.features.tables import shelf
from bot.store.kinds import CHARACTER
from rules.editing import custom_fields
from rules.fields import Fields
from rules.names import Names, fold
from rules.sheet import Sheet
from rules.sheet_rules import SheetRules

Options = Mapping[str, Any]
Completer = Callable[[Context, str, Options], Sequence[str]]

LOOKED_BACK = 20


def among(names: Sequence[str], typed: str) -> list[str]:
    return Names.of("", names).complete(typed)


def subject(ctx: Context, options: Options, game: type[SheetRules] | None = None) -> Sheet | None:
    """The character that the command is for, as far as it has been typed."""
    return ctx.cast.optional_actor(options.get("who"), game)


def listing(completer: Completer) -> Completer:
    """Completes the last item of a list with commas."""

    def complete(ctx: Context, typed: str, options: Options) -> list[str]:
        *before, last = (item.strip() for item in typed.split(","))
        return [", ".join([*before, ending]) for ending in completer(ctx, last, options) if ending not in before]

    return complete


def own_character(ctx: Context, typed: str, options: Options) -> list[str]:
    """Those that the caller may change, fighters first."""
    fighters = among([sheet.name for sheet in ctx.cast.fighters().values() if ctx.cast.may_change(sheet)], typed)
    owner = None if ctx.is_gm else ctx.user.id
    return [*fighters, *(each.name for each in ctx.documents.listing(CHARACTER, typed, owner=owner, most=MOST_CHOICES))]


def any_character(ctx: Context, typed: str, options: Options) -> list[str]:
    """Fighters first. Players hear of an NPC only once they have met it."""
    fighters = among([sheet.name for sheet in ctx.cast.fighters().values()], typed)
    return [*fighters, *(each.name for each in ctx.cast.known(typed, most=MOST_CHOICES))]


def visible_character(ctx: Context, typed: str, options: Options) -> list[str]:
    return [each.name for each in ctx.documents.listing(CHARACTER, typed, owned=not ctx.is_gm, most=MOST_CHOICES)]


def _own_character_or(*words: str) -> Completer:
    def complete(ctx: Context, typed: str, options: Options) -> list[str]:
        return [*(among(words, typed) if ctx.is_gm else []), *own_character(ctx, typed, options)]

    return complete


pool_holder = _own_character_or(PARTY, CAMPAIGN)
effect_bearer = _own_character_or(SCENE, PARTY)
own_characters = listing(_own_character_or(PARTY))


def mods(roll: str, game: type[SheetRules] | None = None) -> Completer:
    """The list that the caller last used for such a roll comes first. `game` is for a game's own commands."""

    def complete(ctx: Context, typed: str, options: Options) -> list[str]:
        kind = game or ctx.game.rules
        accepted = ctx.installed.games[kind.game].modifiers(ctx.rules_of(kind).book, roll)
        recent = (entry.detail.options.get("mods") for entry in ctx.journal.recent(ctx.user.id, LOOKED_BACK))
        last = next((used for used in recent if used and accepted.accepts(used)), "")
        return [*([last] if last and fold(last).startswith(fold(typed)) else []), *accepted.complete(typed)]

    return complete


def check(ctx: Context, typed: str, options: Options) -> list[str]:
    sheet = subject(ctx, options)
    start, plus, last = typed.rpartition("+")
    names = [*([] if plus else ctx.game.checks(ctx, sheet)), *ctx.rules.numbers(sheet).complete(last)]
    return [
        start + plus + name for name in dict.fromkeys([*among(names, last), *ctx.rules.numbers(sheet).complete(last)])
    ]


def difficulty(ctx: Context, typed: str, options: Options) -> list[str]:
    return among(ctx.game.difficulties(ctx.book), typed)


def item(ctx: Context, typed: str, options: Options) -> list[str]:
    sheet = subject(ctx, options)
    return among([each.name for each in sheet.items.values()], typed) if sheet else []


def weapon(ctx: Context, typed: str, options: Options) -> list[str]:
    sheet = subject(ctx, options)
    return among([each.name for each in sheet.items.values() if each.kind == "weapon"], typed) if sheet else []


def _or_new(typed: str, known: Sequence[str]) -> list[str]:
    """Where any name will do, what was typed stays on offer, so that a tap does not replace it."""
    return [typed.strip(), *known] if typed.strip() else list(known)


def listed_gear(ctx: Context, typed: str, options: Options) -> list[str]:
    return _or_new(typed, ctx.rules.listed_gear.complete(typed))


def _field_names(fields: Fields, typed: str) -> list[str]:
    return _or_new(typed, [name for name in fields.names.complete(typed) if not fields.by_id[name].refusal])


@listing
def stats(ctx: Context, typed: str, options: Options) -> list[str]:
    sheet = None if "name" in options else subject(ctx, options)
    custom = [field.id for field in custom_fields(ctx.rules, sheet)] if sheet else []
    return [*_field_names(ctx.rules.fields, typed), *among(custom, typed)]


@listing
def item_stats(ctx: Context, typed: str, options: Options) -> list[str]:
    return _field_names(ctx.rules.item_fields, typed)


def pool(ctx: Context, typed: str, options: Options) -> list[str]:
    shared = fold(options.get("who") or "") in (PARTY, CAMPAIGN)
    sheet = None if shared else subject(ctx, options)
    return [*pools.pool_names(ctx, sheet).complete(typed), *([] if sheet else among(list(ctx.rules.pools), typed))]


def new_effect(ctx: Context, typed: str, options: Options) -> list[str]:
    return _or_new(typed, effects.standing_modifiers(ctx).complete(typed))


def effect(ctx: Context, typed: str, options: Options) -> list[str]:
    bearers = effects.bearers(ctx, options.get("who")) if options.get("who") or ctx.cast.active() else []
    return among(
        [each.name for held in (*(held for _, held in bearers), ctx.scene.effects) for each in held.values()], typed
    )


def hero(ctx: Context, typed: str, options: Options) -> list[str]:
    return making.ready_made(ctx.book, making.HEROES).complete(typed)


def foe(ctx: Context, typed: str, options: Options) -> list[str]:
    return making.ready_made(ctx.book, making.FOES, making.HEROES).complete(typed)


def campaign(ctx: Context, typed: str, options: Options) -> list[str]:
    return among([each.name for each in known_campaigns(ctx)], typed)


def table(ctx: Context, typed: str, options: Options) -> list[str]:
    return [
        *shelf.complete(ctx, typed),
        *_or_new(typed, []),
    ]


def row(ctx: Context, typed: str, options: Options) -> list[str]:
    found = shelf.named(ctx, options.get("name") or "")
    return found.table.by_name.complete(typed) if found else []


def rows_of(game: type[SheetRules], *table_ids: str) -> Completer:
    """The names in some of a game's tables."""

    def complete(ctx: Context, typed: str, options: Options) -> list[str]:
        book = ctx.rules_of(game).book
        return [name for table_id in table_ids for name in book[table_id].by_name.complete(typed)]

    return complete


def topic(ctx: Context, typed: str, options: Options) -> list[str]:
    return helping.topics(ctx).complete(typed)
