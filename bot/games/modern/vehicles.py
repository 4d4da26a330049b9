"""/modern vehicle."""

from functools import partial
from typing import Annotated

from msgspec.structs import asdict

from bot.games.modern import completers, moving
from bot.games.modern.acting import actor_of
from bot.games.modern.cone_picture import cone_picture
from bot.kit import (
    Content,
    Facts,
    Form,
    FromMap,
    GameContext,
    Input,
    Option,
    Options,
    Reply,
    Result,
    autocomplete,
    command,
    map_queries,
    map_view,
    opens_form,
    reads,
    writes,
)
from rules.editing import add_item, set_item_stats
from rules.fields import MAX_VALUE, typed_number
from rules.geometry import Square, bearing
from rules.markup import bold, code, shorten
from rules.modern import gear
from rules.modern.bearings import CIRCLE, compass
from rules.modern.sheet import ModernRules
from rules.modern.turns import Actor
from rules.modern.vehicles import Move, read_cone
from rules.names import Names
from rules.refusal import Refusal
from rules.sheet import Item, Sheet
from rules.tables import Value

_EXAMPLE = code("/modern vehicle cone:3/5 max:100 min:20 forward:50 sideways:30")


class Driven(Result, frozen=True):
    """A vehicle's move. With none, it has only a heading."""

    legal: bool | None
    broken: list[str]
    distance: int
    turn: int
    heading: int

    def describe(self) -> list[Content]:
        return [Facts(asdict(self))]


def vehicles_of(rules: ModernRules, sheet: Sheet) -> list[Item]:
    """Newest first."""
    found = (item for item in sheet.items.values() if gear.is_vehicle(rules.item_stats(item)))
    return sorted(found, key=lambda item: -item.added)


def _vehicle_names(ctx: GameContext[ModernRules], typed: str, options: Options) -> list[str]:
    """A new name stays on offer, since it saves a vehicle."""
    rules, sheet = ctx.rules, autocomplete.subject(ctx, options)
    own = [item.name for item in vehicles_of(rules, sheet)] if sheet else []
    return [
        *autocomplete.among([*own, *(row.name for row in rules.book["modern vehicles"])], typed),
        *filter(None, [typed.strip()]),
    ]


@command()
@writes("modern.vehicle", facts="at broken distance heading legal map turn")
def vehicle(
    ctx: GameContext[ModernRules],
    forward: Annotated[int | None, Option("The distance ahead")] = None,
    sideways: Annotated[int | None, Option("The distance to the right; negative is to the left")] = None,
    cone: Annotated[str | None, Option("Steps sideways over steps forward, such as 3/5")] = None,
    most: Annotated[int | None, Option("The most that it moves in a turn, sideways included", name="max")] = None,
    least: Annotated[int | None, Option("The least that it moves in a turn; by default 0", name="min")] = None,
    heading: Annotated[
        str | None, Option("Where it points before the move: a compass point or degrees", completers.direction)
    ] = None,
    name: Annotated[
        str | None, Option("A vehicle of yours. A new name saves one, with its figures and heading", _vehicle_names)
    ] = None,
    who: Annotated[
        str | None, Option("Whose vehicle; by default your active character's", autocomplete.own_character)
    ] = None,
    to: Annotated[str | None, Option("A square of the map, instead of forward and sideways")] = None,
) -> Reply:
    """Check a vehicle's move against its cone, and get its new heading, with a picture

    /modern vehicle forward=50 sideways=30 cone=3/5 max=100 min=20
    """
    rules = ctx.rules
    given = _typed(rules, cone, most, least, heading)
    if max(abs(forward or 0), abs(sideways or 0)) > MAX_VALUE:
        raise Refusal(f"A move is at most {MAX_VALUE:,} either way.")
    move = None if forward is None and sideways is None else Move(forward or 0, sideways or 0)
    if to and move:
        raise Refusal(f"Give {code('to')}, or {code('forward')} and {code('sideways')}, not both.")
    goal = map_queries.require_map(ctx).square(to) if to else None
    if name or who or not given.keys() - {"heading"}:
        return _saved(ctx, name, who, given, move, goal)
    _require_figures(given)
    if goal:
        return _on_map(ctx, ctx.characters.actor(None), "Vehicle", given, goal)[0]
    return _moved(rules, "Vehicle", given, move)[0]


@opens_form()
@reads("modern.steer")
def steer(ctx: GameContext[ModernRules], who: str) -> Reply:
    """The Drive button, for the newest vehicle."""
    sheet = ctx.characters.actor(who)
    if not (owned := vehicles_of(ctx.rules, sheet)):
        raise Refusal(f"{sheet.name} has no vehicle.")
    stats = ctx.rules.item_stats(owned[0])
    pointing = compass(ctx.book).words(_heading(ctx.rules, stats))
    inputs = [
        Input("forward", "Forward", hint=_limits(stats)),
        Input("sideways", "Sideways", hint="To the right. Negative is to the left"),
        *([Input("to", "Or a square", hint="Such as J6")] if map_queries.square_of(ctx, sheet) else []),
    ]
    title = shorten(f"Heading {pointing}: {owned[0].name}", 45)
    return Reply(title, form=Form(title, steered(who), inputs))


@writes("modern.steered")
def steered(ctx: GameContext[ModernRules], who: str, forward: str = "", sideways: str = "", to: str = "") -> Reply:
    return ctx.become(vehicle(typed_number(forward), typed_number(sideways), who=who, to=to or None))


def _limits(stats: gear.Stats) -> str:
    handling = gear.handling(stats)
    return f"Cone {stats['cone']}, {handling.least:,} to {handling.most:,} a turn"


def _typed(
    rules: ModernRules, cone: str | None, most: int | None, least: int | None, heading: str | None
) -> dict[str, Value]:
    if cone:
        read_cone(cone)
    if not 1 <= (1 if most is None else most) <= MAX_VALUE or not 0 <= (least or 0) <= MAX_VALUE:
        raise Refusal(f"{code('max')} is 1 to {MAX_VALUE:,}, and {code('min')} is 0 or more.")
    pointing = compass(rules.book).find(heading) if heading else None
    figures = {"cone": cone or None, "max": most, "min": least, "heading": pointing}
    return {key: value for key, value in figures.items() if value is not None}


def _require_figures(stats: gear.Stats) -> None:
    if not {"cone", "max"} <= stats.keys():
        raise Refusal(
            f"A vehicle needs its {code('cone')} and {code('max')}, as in {_EXAMPLE}. Add {code('name')} to save it."
        )


def _saved(
    ctx: GameContext[ModernRules],
    name: str | None,
    who: str | None,
    given: dict[str, Value],
    move: Move | None,
    goal: Square | None,
) -> Reply:
    """A vehicle is kept as gear. Figures that are typed change it, and a legal move turns it."""
    rules = ctx.rules
    if not name and not who and not ctx.characters.active():
        _require_figures(given)
    sheet = ctx.characters.actor(who)
    owned = vehicles_of(rules, sheet)
    names = Names(f"vehicle of {sheet.name}'s", (([each.name], each) for each in owned))
    line = ", ".join(f"{key}: {value}" for key, value in given.items())
    new = {"cone", "max"} <= given.keys()
    item = (names.exact(name) if new else names.get(name)) if name else next(iter(owned), None)
    if item:
        set_item_stats(rules, sheet, item, line)
    elif name and (new or rules.book["modern vehicles"].by_name.exact(name)):
        item, _ = add_item(rules, sheet, name, line)
    elif name and owned and not given:
        raise names.unknown(name)
    else:
        raise Refusal(
            f"{sheet.name} has no such vehicle. Save one with {code('/modern vehicle name:Van cone:3/5 max:100')}."
        )
    if not gear.is_vehicle(rules.item_stats(item)):
        raise Refusal(f"{item.name} is a weapon in the game's tables. Pick another name for the vehicle.")
    title, stats = f"{sheet.name} · {item.name}", rules.item_stats(item)
    mapped = goal or (move is None and map_queries.square_of(ctx, sheet))
    reply, driven = _on_map(ctx, sheet, title, stats, goal) if mapped else _moved(rules, title, stats, move)
    if driven.legal:
        _spend_move(actor_of(ctx, sheet), item)
        if move and map_queries.square_of(ctx, sheet):
            reply.say(*moving.follow(ctx, sheet, move, _heading(rules, stats)))
        item.stats["heading"] = str(driven.heading)
    reply.private = sheet.npc
    return reply


def _on_map(
    ctx: GameContext[ModernRules], sheet: Sheet, title: str, stats: gear.Stats, goal: Square | None
) -> tuple[Reply, Driven]:
    """The driver's token is the vehicle. The picture shades where it may go next."""
    board, start, handling = map_queries.require_map(ctx), map_queries.require_square(ctx, sheet), gear.handling(stats)
    move = moving.driven(board, handling, _heading(ctx.rules, stats), start, goal) if goal else None
    reply, driven = _moved(ctx.rules, title, stats, move, bearing(start, goal) if goal and goal != start else None)
    if goal and driven.legal and goal != start:
        reply.say(*moving.drive(ctx, sheet, goal))
    at = map_queries.require_square(ctx, sheet)
    reply.facts["at"] = str(at)
    reply.say(FromMap([f"{start} to {goal}"] if goal else []))
    reply.picture = map_view.picture(ctx, moving.legal_squares(ctx, handling, driven.heading, at))
    return reply, driven


def _heading(rules: ModernRules, stats: gear.Stats) -> int:
    return compass(rules.book).degrees(str(stats.get("heading", 0)))


def _spend_move(actor: Actor, item: Item) -> None:
    moving.require_mobile(actor)
    if actor.use_of(item).moved == actor.turn:
        raise Refusal(f"{item.name} has made its move for this turn. It moves again on {actor.sheet.name}'s next.")
    actor.use_of(item).moved = actor.turn


def _moved(
    rules: ModernRules, name: str, stats: gear.Stats, move: Move | None, course: int | None = None
) -> tuple[Reply, Driven]:
    """The map's `course` is truer than one from a move in whole feet."""
    handling, points = gear.handling(stats), compass(rules.book)
    before = _heading(rules, stats)
    faults = handling.faults(move) if move else {}
    legal = move is not None and not faults
    after = (move.heading_from(before) if course is None else course) if move and legal else before
    turn = move.turn if move and course is None else (after - before + CIRCLE // 2) % CIRCLE - CIRCLE // 2
    limits = _limits(stats)
    reply = Reply(f"Heading {points.words(before)}", [limits], subject=name)
    reply.picture = partial(cone_picture, handling, move)
    driven = Driven(legal if move else None, list(faults), move.distance if move else 0, turn if legal else 0, after)
    reply.say(driven)
    if move is None:
        return reply, driven
    side = "left" if move.sideways < 0 else "right"
    aside = f" + {abs(move.sideways):,} {side} = {bold(f'{move.distance:,}')}" if move.sideways else ""
    outcome = f"Turns {abs(turn)}° {side}, from {points.words(before)}." if turn else "Holds its heading."
    reply.headline = f"Legal move, heading {points.words(after)}" if legal else "Illegal move"
    reply.parts = [*faults.values(), f"{move.forward:,} forward{aside}", *([outcome] if legal else []), limits]
    reply.tone = "good" if legal else "bad"
    return reply, driven
