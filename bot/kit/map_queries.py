"""The questions that a game puts to the battle map. With no map, or for someone who is not on it, each gives None."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from bot.engine.game_context import GameContext
from bot.engine.reply import Button, RefusalWithButtons, Reply
from bot.kit import calls, map_queries, ref
from rules import geometry
from rules.battle_map import FOG, WALL, BattleMap, Path, metres_of
from rules.geometry import Square, read_square
from rules.markup import code, shorten
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.tables import Value

_MAX_MODS_LENGTH = 16  # the buttons of a read must hold them


def require_map(ctx: GameContext[Any]) -> BattleMap:
    """This channel's map, or a refusal."""
    if ctx.map is None:
        raise Refusal(f"There is no map in this channel. A GM makes one with {code('/map new size:20x12')}.")
    return ctx.map


def square_of(ctx: GameContext[Any], sheet: Sheet | None) -> Square | None:
    """Where a character stands, if they are on the map."""
    token = ctx.map.tokens.get(sheet.id) if ctx.map and sheet else None
    return token.square if token else None


def squares_of(ctx: GameContext[Any], sheet: Sheet | None) -> list[Square]:
    """All the squares that a character takes, which off the map is none."""
    token = ctx.map.tokens.get(sheet.id) if ctx.map and sheet else None
    return token.squares if token else []


def size_of(ctx: GameContext[Any], sheet: Sheet) -> int:
    """How many squares wide a character's token is."""
    return require_map(ctx).tokens[sheet.id].size or 1


def require_square(ctx: GameContext[Any], sheet: Sheet) -> Square:
    """Where a character stands, or a refusal."""
    require_map(ctx)
    if (square := square_of(ctx, sheet)) is None:
        raise Refusal(f"{sheet.name} is not on the map. Put them there with {code('/map place')}.")
    return square


def names_square(ctx: GameContext[Any], text: str) -> bool:
    """Whether the text means a square. A character called R2 comes before the square."""
    return bool(read_square(text)) and all(fold(each.name) != fold(text) for each in ctx.characters.known(text, most=1))


def find_square(ctx: GameContext[Any], text: str) -> Square:
    """A square, or a character's."""
    return find_space(ctx, text)[0]


def find_space(ctx: GameContext[Any], text: str) -> list[Square]:
    """A square, or all of a character's."""
    if names_square(ctx, text):
        return [require_map(ctx).square(text)]
    require_square(ctx, sheet := ctx.characters.find(text))
    return squares_of(ctx, sheet)


def line(ctx: GameContext[Any], one: Sheet | None, other: Sheet | None) -> Path | None:
    """The straight line between two characters' nearest squares, if both are on the map."""
    start, end = squares_of(ctx, one), squares_of(ctx, other)
    return ctx.map.between(start, end) if ctx.map and start and end else None


def fogged_squares(ctx: GameContext[Any]) -> frozenset[Square]:
    """The squares that the caller cannot see."""
    return frozenset(square for square in require_map(ctx).area(FOG) if not ctx.may_know(square))


def require_open(ctx: GameContext[Any], squares: Sequence[Square], doing: str) -> None:
    """Refuses a way through a wall or through fog.

    Fog stops a player whatever is in it, or the refusal would tell them what is.
    """
    board = require_map(ctx)
    for square in squares:
        if not ctx.may_know(square):
            raise Refusal(f"Fog at {square} stops {doing}, until a GM clears it.")
        if square in board.area(WALL):
            raise Refusal(f"The wall at {square} stops {doing}.")


def require_adjacent(ctx: GameContext[Any], one: Sheet, other: Sheet, doing: str) -> None:
    """Refuses what takes a touch, between two characters on the map who are not side by side."""
    between = line(ctx, one, other)
    if between and one is not other and not between.adjacent:
        require_open(ctx, between.entered[:-1], doing)
        raise not_adjacent(doing, one, other.name, between)


def not_adjacent(doing: str, actor: Sheet, whom: object, between: Path) -> Refusal:
    """The refusal of what takes a touch, with a button to get there."""
    return RefusalWithButtons(
        f"{doing.capitalize()} needs an adjacent target, and {whom} is {between} from {actor.name}.",
        Button("Move", calls.directions(ref(actor), None, None)),
    )


def band(ctx: GameContext[Any], shot: Path, stats: Mapping[str, Value], bands: Mapping[str, str], beyond: str) -> str:
    """The first range that reaches. `bands` gives for each the weapon's stat, or else the setting, that ends it."""
    for name, key in bands.items():
        own = metres_of(stats.get(key), "m")
        if shot.reaches(Fraction(ctx.book.setting(key)) if own is None else own):
            return name
    return beyond


def occupant(ctx: GameContext[Any], square: Square, but: Sheet | None = None) -> Sheet | None:
    """Whoever stands on a square, hidden or not."""
    name, tokens = str(square), require_map(ctx).tokens.items()
    here = [key for key, token in tokens if (square in token.squares if token.size else token.at == name)]
    return next((each for each in ctx.characters.some(here).values() if not (but and each.id == but.id)), None)


def require_free(ctx: GameContext[Any], square: Square, but: Sheet | None = None) -> None:
    """Refuses a square that someone stands on.

    As far as the caller knows, since a refusal would find a hidden fighter at no cost.
    """
    if (other := occupant(ctx, square, but)) and ctx.characters.caller_may_see(other.id):
        raise Refusal(f"{square} is occupied by {other.name}.")


def closed_to(ctx: GameContext[Any], sheet: Sheet) -> set[Square]:
    """The squares that a character cannot stand on, as far as the caller knows."""
    board = require_map(ctx)
    others = ctx.characters.some(key for key in board.tokens if key != sheet.id and ctx.characters.caller_may_see(key))
    return board.taken(others) | board.area(WALL) | fogged_squares(ctx)


def no_room(sheet: Sheet, size: int, square: Square) -> Refusal:
    """The refusal of a large token that does not fit."""
    return Refusal(f"{sheet.name} takes {size} squares by {size}, and there is no room for that at {square}.")


def route(ctx: GameContext[Any], sheet: Sheet, points: Sequence[Square]) -> Path:
    """The way from a character's square through these, or a refusal where it cannot be walked."""
    board = require_map(ctx)
    path = Path(board, (require_square(ctx, sheet), *points))
    if path.start == path.end:
        raise Refusal(f"{sheet.name} is at {path.end} already.")
    if (size := size_of(ctx, sheet)) == 1:
        require_open(ctx, path.entered, "that move")
        require_free(ctx, path.end)
        return path
    require_open(ctx, [path.end], "that move")
    require_free(ctx, path.end, sheet)
    closed, stopping = closed_to(ctx, sheet), board.area(WALL) | fogged_squares(ctx)
    ends = [each for each in geometry.corners(path.end, size) if each != path.start and board.fits(each, size, closed)]
    if not ends:
        raise no_room(sheet, size, path.end)
    for way in ((*path.points[:-1], end) for end in ends):
        if board.passable(way, size, stopping):
            return Path(board, way)
    require_open(ctx, path.entered, "that move")
    raise Refusal(f"The way to {path.end} is too narrow for {sheet.name}.")


def arrive(ctx: GameContext[Any], sheet: Sheet, path: Path) -> list[str]:
    """Moves a token along a path.

    A move onto a hidden fighter ends on the last free square before it. Returns the line that says so.
    """
    board, token = path.board, path.board.tokens[sheet.id]
    size = token.size or 1

    def blocked(corner: Square) -> bool:
        if size == 1:
            return bool(occupant(ctx, corner))
        others = ctx.characters.some(board.tokens.keys() - {sheet.id})
        return not board.fits(corner, size, board.taken(others) | board.area(WALL))

    if blocked(path.end):
        *earlier, last, _ = path.points
        leg = [last, *Path(board, (last, path.end)).entered]
        if (stop := next((square for square in reversed(leg) if not blocked(square)), None)) and (
            size == 1 or stop != path.start
        ):
            arrive(ctx, sheet, Path(board, (*earlier, last) if stop == last else (*earlier, last, stop)))
        return [f"Something stops {sheet.name} short of {path.end}."]
    there = set(geometry.space(path.end, size))
    for key in [key for key, other in board.tokens.items() if other is not token and there.intersection(other.squares)]:
        del board.tokens[key]  # a deleted character's, who must not come back on top of this one
    token.at, token.facing = str(path.end), path.bearing
    token.trail = board.mark(", ".join(map(str, path.points)))
    return []


def ask_where(
    ctx: GameContext[Any], sheet: Sheet | None, metres: int | None = None, mods: str | None = None
) -> Reply | None:
    """Asks which square a character moves to.

    For a game's own move command. A token goes to a square, so this asks which, and /map move then does the paying.

    `metres` is how far to offer, if not the usual pace. It gives None off the map, and for less than a square.
    """
    if not (sheet and ctx.map and map_queries.square_of(ctx, sheet)) or (metres is not None and metres < ctx.map.side):
        return None
    if mods and not (mods.isascii() and len(mods) <= _MAX_MODS_LENGTH):
        typed = code(f"/map move to:C4 mods:{shorten(mods, 200)}")
        raise Refusal(f"{sheet.name} is on the map, so name the square to go to, as in {typed}.")
    reply = ctx.run(calls.directions(ref(sheet), mods, metres))
    reply.private, reply.edit = True, False
    return reply
