"""/map move, and the Move button: a direction, and then a square."""

from collections.abc import Iterable
from typing import Annotated

from bot.engine.amend import amend
from bot.engine.blocks import Roll, lines_of
from bot.engine.characters import ref
from bot.engine.commands import Option, Options, command
from bot.engine.reply import MAX_CHOICES, Button, FromMap, Reply, last_of
from bot.engine.use_case import reads, writes
from bot.features.combat import together
from bot.features.context import Context
from bot.features.maps.group_moves import move_together
from bot.features.maps.placing import ask_where_to_start
from bot.features.maps.private_maps import opened
from bot.kit import Moved, Rolled, autocomplete, map_queries, map_view
from bot.kit.turn_buttons import acting_fighters, for_whom, out_of_turn
from rules import geometry
from rules.battle_map import MAX_WAYPOINTS, WALL
from rules.geometry import POINTS, Square
from rules.markup import BOLD, bold, code, shorten
from rules.refusal import Refusal
from rules.sheet import Sheet

_MAX_SQUARES_OFFERED, _MAX_SQUARES, _MAX_FOES = 8, 24, 4
_ROSE = ((7, 0, 1), (6, 2), (5, 4, 3))  # the compass points as they lie on the map
_LABELS = ("North", "NE", "East", "SE", "South", "SW", "West", "NW")  # three fit across a phone


def _ways(ctx: Context, typed: str, options: Options) -> list[str]:
    return ctx.game.move_modifiers(ctx.book).complete(typed)


@command()
@writes("map.move", facts="at map names")
def move(
    ctx: Context,
    to: Annotated[str, Option("A square, or several with commas between to go by way of them")],
    who: Annotated[
        str | None, Option("By default your active character. A GM may name a group", autocomplete.own_characters)
    ] = None,
    mods: Annotated[str | None, Option("The kind of move and its modifiers, with commas between", _ways)] = None,
) -> Reply:
    """Move on the map, at the game's own cost and with its test

    /map move to=C4
    """
    board, (sheet, *others) = opened(ctx), together.acting(ctx, who)
    points = board.squares(to)
    if len(points) > MAX_WAYPOINTS:
        raise Refusal(f"A move goes by way of at most {MAX_WAYPOINTS} squares, as in {code('to:C3, F3')}.")
    if others:
        whole = move_together(ctx, [sheet, *others], points, lambda each, way: ctx.run(move(way, ref(each), mods)))
        whole.picture = map_view.picture(ctx)
        return whole
    path = map_queries.route(ctx, sheet, points)
    ctx.game.require_able(ctx, sheet)
    late = out_of_turn(ctx, sheet)
    reply = ctx.game.move(ctx, sheet, path, mods)
    reply.results.insert(0, FromMap([str(path)]))
    moved = last_of(Moved, reply.results)
    covered = path if moved is None or moved.squares is None else path.shortened(moved.squares)
    found = map_queries.arrive(ctx, sheet, covered) if covered else []
    at = map_queries.require_square(ctx, sheet)
    reply.facts["at"], reply.again = str(at), None
    reply.parts[:0] = [*found, f"{sheet.name} {'stays' if at == path.start else 'is now'} at {at}."]
    reply.picture = map_view.picture(ctx)
    if at == path.end and not found and _is_uneventful(ctx, reply):
        notes = [*(["check passed"] if ctx.dice.drawn else []), *(["out of turn"] if late else [])]
        reply.line = ", ".join([f"{bold(sheet.name)} moves {path} to {at}", *notes])
    return reply


def _is_uneventful(ctx: Context, reply: Reply) -> bool:
    """Whether it passed any check that it took, stresses nothing, and offers only to better that check."""
    rolls = [each for each in reply.results if isinstance(each, Rolled)]
    passed = all(each.success for each in rolls) if rolls else not ctx.dice.drawn
    offers = reply.menus or any(not rolls or button.call.use_case is not amend for button in reply.buttons)
    words = lines_of(part for part in reply.parts if not isinstance(part, Roll))
    return passed and not offers and not any(BOLD in line for line in words)


def move_button() -> Button:
    return Button("Move", directions())


@reads("map.directions")
def directions(ctx: Context, who: str | None = None, by: str | None = None, far: int | None = None) -> Reply:
    """`by` is the move's mods, and `far` its metres."""
    opened(ctx)
    movers = together.acting(ctx, who)[:1] if who else _movers(ctx)
    if len(movers) > 1:
        asking = for_whom(movers, directions())
        asking.menus[0].choices[:0] = together.all_up(ctx, movers) if len(movers) < MAX_CHOICES else []
        return asking
    if not map_queries.square_of(ctx, sheet := movers[0]):
        return ask_where_to_start(ctx, sheet)
    whose = who if who == together.THOSE_UP else ref(sheet)
    start, reached = map_queries.require_square(ctx, sheet), _in_reach(ctx, sheet, far)
    reply = Reply(f"Where does {sheet.name} go?", [f"From {start}. For a longer way, use {code('/map move')}."])
    reply.subject, reply.edit = (by or "").capitalize(), bool(who)  # Back and For whom? turn their own message
    for foe, square in _approaches(ctx, sheet, reached)[:_MAX_FOES]:
        reply.buttons.append(Button(f"Up to {shorten(foe.name, 24)}", move(str(square), whose, by)))
    open_ways = {_point(start, square) for square in reached}
    for row, points in enumerate(_ROSE, 1):
        reply.buttons += [
            Button(_LABELS[point], squares(whose, point, by, far), row=row) for point in points if point in open_ways
        ]
    reply.picture = map_view.picture(ctx, reached, secrets=ctx.is_gm)
    return reply


@reads("map.squares")
def squares(ctx: Context, who: str, point: int, by: str | None = None, far: int | None = None) -> Reply:
    opened(ctx)
    sheet = together.acting(ctx, who)[0]
    start = map_queries.require_square(ctx, sheet)
    offered = [square for square in _in_reach(ctx, sheet, far) if _point(start, square) == point][:_MAX_SQUARES]
    reply = Reply(f"{sheet.name} goes {POINTS[point]} to…", edit=True)
    reply.buttons = [Button(str(square), move(str(square), who, by)) for square in sorted(offered)]
    reply.buttons.append(Button("Back", directions(who, by, far)))
    reply.picture = map_view.picture(ctx, offered, secrets=ctx.is_gm)
    return reply


def _movers(ctx: Context) -> list[Sheet]:
    if ctx.combat and any(map(ctx.characters.may_change, ctx.characters.fighters().values())):
        found = acting_fighters(ctx, ctx.combat)
        return [sheet for sheet in found if map_queries.square_of(ctx, sheet)] or found[:1]
    active = ctx.characters.active()
    if active and map_queries.square_of(ctx, active):
        return [active]
    own = [
        sheet for sheet in map_view.tokens_in_view(ctx, secrets=ctx.is_gm).values() if ctx.characters.may_change(sheet)
    ]
    return own or [ctx.characters.actor(None)]


def _point(start: Square, end: Square) -> int:
    return round(geometry.bearing(start, end) / 45) % len(POINTS)


def _in_reach(ctx: Context, sheet: Sheet, metres: int | None) -> list[Square]:
    """In a straight line, by default at the usual pace, the nearest first, by what the caller knows of the map."""
    ctx.game.require_able(ctx, sheet)
    board, start = map_queries.require_map(ctx), map_queries.require_square(ctx, sheet)
    stride = min(float(metres / board.side) if metres else ctx.game.stride(ctx, sheet, board), _MAX_SQUARES_OFFERED)
    closed = board.area(WALL) | map_queries.fogged_squares(ctx)
    taken = closed | board.taken(map_view.tokens_in_view(ctx, secrets=ctx.is_gm).keys() - {sheet.id})
    most, size = _MAX_SQUARES_OFFERED, map_queries.size_of(ctx, sheet)
    around = geometry.block(Square(start.x - most, start.y - most), Square(start.x + most, start.y + most))
    reached = [
        square
        for square in around
        if square != start
        and geometry.distance(start, square) <= stride + 1e-9
        and board.fits(square, size, taken)
        and board.passable((start, square), size, closed)
    ]
    if not reached:
        raise Refusal(f"{sheet.name} has no movement left this turn, or no open square to go to.")
    return sorted(reached, key=lambda square: geometry.squared_distance(start, square))


def _approaches(ctx: Context, sheet: Sheet, reached: Iterable[Square]) -> list[tuple[Sheet, Square]]:
    """Each foe that a move can end beside, with the nearest square that does."""
    start, size, found = map_queries.require_square(ctx, sheet), map_queries.size_of(ctx, sheet), []
    for other in map_view.tokens_in_view(ctx, secrets=ctx.is_gm).values():
        there = map_queries.squares_of(ctx, other)
        if (
            ctx.characters.side(other) == ctx.characters.side(sheet)
            or ctx.rules.is_out(other)
            or geometry.gap(geometry.space(start, size), there) == 1
        ):
            continue
        if beside := next((at for at in reached if geometry.gap(geometry.space(at, size), there) == 1), None):
            found.append((other, beside))
    return sorted(found, key=lambda each: (geometry.squared_distance(start, each[1]), each[0].name))
