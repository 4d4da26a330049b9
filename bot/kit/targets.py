"""From an action to its targets, in every game: those named, a group, or whoever an area on the map catches."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeVar

from bot.engine.blocks import Subject
from bot.engine.game_context import GameContext
from bot.engine.reply import FromMap, Result, Results
from bot.kit import map_queries, ref
from bot.kit.results import OutOfView
from rules import geometry
from rules.battle_map import MAX_MAP_SIDE, WALL, Path, Unit, metres_of, packed
from rules.geometry import Square
from rules.markup import code
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.tables import Value

R = TypeVar("R", bound=Result)
RADIUS, LENGTH, CONE = "radius", "length", "cone"


class Shape(NamedTuple):
    """A blast or an aura of some radius, a cone or a line of some length, or a cube of some side, in metres."""

    kind: Literal["blast", "cone", "line", "cube", "aura"]
    size: Fraction
    width: Fraction = Fraction(0)  # of a line, which is at least one square wide

    @staticmethod
    def of(stats: Mapping[str, Value], unit: Unit) -> "Shape | None":
        """That of a weapon with these stats, if it has one."""
        length, radius = metres_of(stats.get(LENGTH), unit), metres_of(stats.get(RADIUS), unit)
        if length and stats.get(CONE):
            return Shape("cone", length)
        return None if radius is None else Shape("blast", radius)


class Target(NamedTuple):
    """Someone whom an action reaches. Off the map, there are no lines."""

    sheet: Sheet
    aim: Path | None = None  # from the actor to where it is aimed, which gives the range
    line: Path | None = None  # to the target from where it comes, which for a blast is its centre
    hidden: bool = False  # an area caught them, and the table must not hear of it
    unaware: bool = False  # the actor is a foe who strikes from hiding


class Targets(NamedTuple):
    """All that an action reaches: in the order named or, in an area, the nearest first and the hidden last."""

    everyone: list[Target]
    shape: Shape | None = None  # of the area that caught them
    aim: Path | None = None  # to where that area is aimed

    @property
    def in_view(self) -> list[Target]:
        """Those that the reply may tell of."""
        return [each for each in self.everyone if not each.hidden]

    @property
    def sheets(self) -> list[Sheet]:
        """The sheets of those in view."""
        return [each.sheet for each in self.in_view]

    @property
    def from_map(self) -> FromMap:
        """Whom an area caught, and how far away."""
        names = listed([sheet.name for sheet in self.sheets], "and") or "no one in view"
        return FromMap([f"catches {names}", str(self.aim)] if self.shape else [])


def find_targets(
    ctx: GameContext[Any], actor: Sheet, typed: str, shape: Shape | None, *, groups: bool = True
) -> Targets:
    """Whom `typed` means: names, a group or a square. A shape that is aimed at one place on the map is an area.

    Without `groups`, Thug is the start of one name, and only Thugs is the group.
    """
    if ctx.map and map_queries.names_square(ctx, typed):
        square = map_queries.find_square(ctx, typed)
        map_queries.require_square(ctx, actor)
        return aimed_at(ctx, actor, square, shape) if shape else named(ctx, actor, [_standing_at(ctx, actor, square)])
    sheets = ctx.characters.several(typed, "target", stems=groups)
    aim = map_queries.line(ctx, actor, sheets[0])
    if not (shape and aim and len(sheets) == 1 and sheets[0] is not actor and ctx.characters.in_view(sheets[0].id)):
        return named(ctx, actor, sheets)
    targets = aimed_at(ctx, actor, aim.end, shape)
    if sheets[0] not in targets.sheets:
        raise Refusal(f"{sheets[0].name} is {aim} away, beyond the length of that {shape.kind}.")
    return targets


def named(ctx: GameContext[Any], actor: Sheet | None, sheets: Iterable[Sheet]) -> Targets:
    """These characters, each aimed at by themselves."""
    lines = ((sheet, map_queries.line(ctx, actor, sheet)) for sheet in sheets)
    return Targets([Target(sheet, line, line, unaware=_unaware(ctx, actor, sheet)) for sheet, line in lines])


def _unaware(ctx: GameContext[Any], actor: Sheet | None, target: Sheet) -> bool:
    characters = ctx.characters
    return bool(actor and not characters.in_view(actor.id) and characters.side(actor) != characters.side(target))


def aimed_at(ctx: GameContext[Any], actor: Sheet, square: Square, shape: Shape) -> Targets:
    """Whoever an area catches that is aimed at this square. A wall on the way refuses it."""
    map_queries.require_square(ctx, actor)
    aim = map_queries.require_map(ctx).between(map_queries.squares_of(ctx, actor), [square])
    map_queries.require_open(ctx, aim.entered, "that attack")
    return in_area(ctx, actor, aim, shape)


def in_area(ctx: GameContext[Any], actor: Sheet | None, aim: Path, shape: Shape) -> Targets:
    """Whoever is in a cone along the line, or in a blast round its end, which may be off the map."""
    board = aim.board
    centre = aim.end if shape.kind in ("blast", "cube") else aim.start
    squares = _AREAS[shape.kind](aim, shape)
    if actor:
        own = board.tokens[actor.id].squares
        if shape.kind == "aura":  # it spreads from each edge of a large creature
            squares.update(*(_aura(Path(board, (each, each)), shape) for each in _rim(own) if each != aim.start))
        if shape.kind not in ("blast", "cube"):
            squares.difference_update(own)
        board.tokens[actor.id].blast = board.mark(packed(squares))
    inside = ((key, squares.intersection(token.squares)) for key, token in board.tokens.items())
    places = {
        key: min(some, key=lambda at: (geometry.squared_distance(centre, at), at)) for key, some in inside if some
    }
    caught = [
        Target(
            sheet,
            aim,
            Path(board, (centre, places[key])),
            sheet is not actor and not ctx.characters.in_view(key),
            _unaware(ctx, actor, sheet),
        )
        for key, sheet in ctx.characters.some(places).items()
    ]
    caught.sort(
        key=lambda each: (each.hidden, geometry.squared_distance(centre, places[each.sheet.id]), each.sheet.name)
    )
    return Targets(caught, shape, aim)


def _rim(space: list[Square]) -> list[Square]:
    first, last = space[0], space[-1]
    return [each for each in space if each.x in (first.x, last.x) or each.y in (first.y, last.y)]


def _blast(aim: Path, radius: Fraction) -> set[Square]:
    board = aim.board
    whole = geometry.block(Square(0, 0), Square(board.width - 1, board.height - 1))
    centre, reach = aim.end, radius / board.side
    return {each for each in whole if geometry.within(centre, each, reach)}


def _cone(aim: Path, length: Fraction) -> set[Square]:
    board, walls = aim.board, aim.board.area(WALL)
    if length > MAX_MAP_SIDE * board.side:
        raise Refusal(f"A cone on the map is at most {MAX_MAP_SIDE} squares long.")
    if not (squares := geometry.cone(aim.start, aim.end, length / board.side)):
        raise Refusal(f"A cone toward {aim.end} covers no square. Aim it elsewhere, or give it more length.")
    return {each for each in squares if board.holds(each) and geometry.unobstructed(aim.start, each, walls)}


def _aura(aim: Path, shape: Shape) -> set[Square]:
    board, (x, y), most = aim.board, aim.start, int(shape.size / aim.board.side)
    first, last = (
        Square(max(0, x - most), max(0, y - most)),
        Square(min(board.width - 1, x + most), min(board.height - 1, y + most)),
    )
    if board.diagonals == "equal":
        return set(geometry.block(first, last)) - {aim.start}
    return {
        each
        for each in geometry.block(first, last)
        if each != aim.start and Path(board, (aim.start, each)).reaches(shape.size)
    }


def _line(aim: Path, shape: Shape) -> set[Square]:
    """The squares whose centres are in a strip from the actor, through the square aimed at, as far as a wall."""
    board, start, walls = aim.board, aim.start, aim.board.area(WALL)
    east, south, width = aim.end.x - start.x, aim.end.y - start.y, max(Fraction(1), shape.width / board.side)
    if not (east or south):
        raise Refusal("Aim a line at another square.")

    def inside(square: Square) -> bool:
        x, y = square.x - start.x, square.y - start.y
        aside = 2 * (x * south - y * east)
        edge = aside**2 - width**2 * (east**2 + south**2)  # of two squares on its edges, one is in
        return x * east + y * south > 0 and (edge < 0 or (edge == 0 and aside > 0))

    return {each for each in _aura(aim, shape) if inside(each) and geometry.unobstructed(start, each, walls)}


def _cube(aim: Path, shape: Shape) -> set[Square]:
    """Round the square aimed at. One with an even side has its further row and column away from the actor."""
    side = max(1, min(round(shape.size / aim.board.side), 2 * MAX_MAP_SIDE))
    x, y = (end - (side - (end >= start)) // 2 for start, end in zip(aim.start, aim.end, strict=True))
    return set(filter(aim.board.holds, geometry.block(Square(x, y), Square(x + side - 1, y + side - 1))))


_AREAS: dict[str, Callable[[Path, Shape], set[Square]]] = {
    "blast": lambda aim, shape: _blast(aim, shape.size),
    "cone": lambda aim, shape: _cone(aim, shape.size),
    "line": _line,
    "cube": _cube,
    "aura": _aura,
}


def _standing_at(ctx: GameContext[Any], actor: Sheet, square: Square) -> Sheet:
    sheet = map_queries.occupant(ctx, square)
    if sheet is None or sheet is actor or not ctx.characters.caller_may_see(sheet.id):
        raise Refusal(
            f"There is no one to attack at {square}. Only a weapon with a {code('radius')}, or a {code('cone')} with a "
            f"{code('length')}, is aimed at a square."
        )
    return ctx.characters.find(ref(sheet))


def require_reach(ctx: GameContext[Any], actor: Sheet | None, target: Target, *, melee: bool) -> Path | None:
    """Refuses an attack that a wall stops, or a melee attack that does not reach. Returns the line of its aim."""
    aim = target.aim
    if aim is None or actor is None:
        return None
    map_queries.require_open(ctx, aim.entered[:-1], "that attack")
    if melee and not aim.adjacent and aim.start != aim.end:
        whom = (
            target.sheet.name if aim.end in map_queries.squares_of(ctx, target.sheet) and not target.hidden else aim.end
        )
        raise map_queries.not_adjacent("a melee attack", actor, whom, aim)
    return aim


def resolve_each(
    ctx: GameContext[Any], targets: Iterable[Target], resolve: Callable[[Target], R]
) -> tuple[list[R], Results]:
    """Resolves each target by itself. Returns the results of those in view, and those of the hidden for the GMs."""
    seen: list[R] = []
    unseen: Results = []
    for target in targets:
        if target.hidden:
            ctx.keep_from_table([target.sheet.id])
            unseen.append(OutOfView(Subject.of(target.sheet), resolve(target)))
        else:
            seen.append(resolve(target))
    return seen, unseen
