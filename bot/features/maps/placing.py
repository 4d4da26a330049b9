"""/map place, and taking a first place by taps."""

from itertools import islice
from typing import Annotated

from bot.engine.characters import ref
from bot.engine.commands import MAX_LIST_LENGTH, Option, Options, command
from bot.engine.reply import Button, Form, Reply
from bot.engine.use_case import opens_form, reads, writes
from bot.features.combat.roster import names_of
from bot.features.context import Context
from bot.features.maps.private_maps import opened
from bot.kit import autocomplete, calls, map_queries, map_view
from rules import geometry
from rules.battle_map import FOG, MAX_TOKENS, WALL, BattleMap, Token
from rules.fields import split_items, whole_number
from rules.geometry import POINTS, Square
from rules.markup import code, counted, quoted, shorten
from rules.names import Names, fold, listed
from rules.refusal import Refusal
from rules.sheet import Sheet

OFF, _MAX_FRIENDS = "off", 4
_GATHERED_WITHIN = 5  # squares each way, which is room for all the tokens that a map holds
_SHORT_POINTS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
_COMPASS = Names("direction", ((names, 45 * n) for n, names in enumerate(zip(POINTS, _SHORT_POINTS, strict=True))))


def _directions(ctx: Context, typed: str, options: Options) -> list[str]:
    return autocomplete.among(POINTS, typed)


@command()
@writes("map.place", facts="at tokens")
def place(
    ctx: Context,
    who: Annotated[
        str,
        Option(
            "Names with commas between, party, foes or a group", autocomplete.own_characters, longest=MAX_LIST_LENGTH
        ),
    ],
    at: Annotated[str, Option("A square for each name or group, or a block such as B2:D3; off takes them off the map")],
    facing: Annotated[str | None, Option("A compass point or degrees, for all or for each", _directions)] = None,
) -> Reply:
    """Put characters on the map, at no cost. A player places their own once

    /map place who="Kira, Guard" at="A2, F5"
    """
    board, sheets = opened(ctx), ctx.characters.controlled(who)
    if fold(at) == OFF:
        return _taken_off(ctx, board, sheets)
    if not ctx.is_gm and (there := next((sheet for sheet in sheets if sheet.id in board.tokens), None)):
        raise Refusal(f"{there.name} is on the map already. Use {code('/map move')}, or ask a GM.")
    bearings = _bearings(facing, len(sheets))
    staying = ctx.characters.some(board.tokens.keys() - {sheet.id for sheet in sheets})
    if len(staying) + len(sheets) > MAX_TOKENS:
        raise Refusal(f"A map holds at most {MAX_TOKENS} characters.")
    before, board.tokens = board.tokens, {key: board.tokens[key] for key in staying}
    sizes = [ctx.rules.space(sheet) for sheet in sheets]
    squares = _places(ctx, board, who, at, sizes)
    for place, (sheet, asked, size, bearing) in enumerate(zip(sheets, squares, sizes, bearings, strict=True)):
        map_queries.require_open(ctx, [asked], f"{sheet.name} from standing there")
        map_queries.require_free(ctx, asked)
        square = asked if size == 1 else _fitted(ctx, sheet, asked, size, squares[place + 1 :])
        if any(map_queries.occupant(ctx, each) for each in geometry.space(square, size)):  # someone hidden
            [square] = _require_room(_filled(_open_near(ctx, board, asked, size), [size]), 1)
        earlier = before.get(sheet.id, Token(at))
        board.tokens[sheet.id] = Token(at, earlier.facing, blast=earlier.blast)
        board.tokens[sheet.id].settle(square, size)
        if bearing is not None:
            ctx.game.face(ctx, sheet, bearing)
    places = {sheet.name: board.tokens[sheet.id].at for sheet in sheets}
    placed = [f"{name} at {square}" for name, square in places.items()]
    reply = Reply(f"Placed {listed(placed, 'and', most=4)}", facts={"at": places[sheets[0].name], "tokens": places})
    reply.picture, reply.buttons = (
        map_view.picture(ctx),
        [] if ctx.combat else [Button("Move", calls.directions(None, None, None))],
    )
    return reply


def _taken_off(ctx: Context, board: BattleMap, sheets: list[Sheet]) -> Reply:
    ctx.require_gm("take someone off the map")
    present = [sheet for sheet in sheets if sheet.id in board.tokens]
    if not present:
        raise Refusal("No one of those is on the map.")
    unseen = not all(ctx.characters.in_view(sheet.id) for sheet in present)
    for sheet in present:
        del board.tokens[sheet.id]
    reply = Reply(f"Off the map: {names_of(present, most=4)}", private=unseen)
    reply.picture = map_view.picture(ctx)
    return reply


def _places(ctx: Context, board: BattleMap, who: str, at: str, sizes: list[int]) -> list[Square]:
    """Squares pair up with names. A block is filled in order, and each group gathers round its square."""
    squares, count, names = board.squares(at), len(sizes), split_items(who)
    if len(names) == len(squares) < count:
        groups = [len(ctx.characters.several(name)) for name in names]
        squares = _gathered(ctx, board, squares, groups, sizes) if sum(groups) == count else squares
    elif len(squares) > count and any(sign in at for sign in ":–-"):
        squares = _filled(_open(ctx, board, squares), sizes)
    return _require_room(squares, count)


def _gathered(
    ctx: Context, board: BattleMap, centres: list[Square], groups: list[int], sizes: list[int]
) -> list[Square]:
    """`groups` has how many stand round each centre."""
    map_queries.require_open(ctx, centres, "anyone from standing there")
    found, promised, waiting = [], set(centres), iter(sizes)
    for centre, count in zip(centres, groups, strict=True):
        own = list(islice(waiting, count))
        near = [each for each in _open_near(ctx, board, centre, max(own)) if each == centre or each not in promised]
        corners = _filled(near, own) if count > 1 else [centre]
        promised.update(*map(geometry.space, corners, own))
        found += corners
    return found


def _filled(squares: list[Square], sizes: list[int]) -> list[Square]:
    """For each size in turn, the first of the squares from which it takes only others of them."""
    free, found = set(squares), []
    for size in sizes:
        if corner := next((each for each in squares if free.issuperset(geometry.space(each, size))), None):
            found.append(corner)
            free.difference_update(geometry.space(corner, size))
    return found


def _fitted(ctx: Context, sheet: Sheet, asked: Square, size: int, promised: list[Square]) -> Square:
    """A large token has the square as its top left one or, where it does not fit so, as another."""
    board, closed = map_queries.require_map(ctx), map_queries.closed_to(ctx, sheet) | {*promised} - {asked}
    if corner := next((each for each in geometry.corners(asked, size) if board.fits(each, size, closed)), None):
        return corner
    raise map_queries.no_room(sheet, size, asked)


def _open(ctx: Context, board: BattleMap, squares: list[Square]) -> list[Square]:
    closed = board.area(WALL) | map_queries.fogged_squares(ctx) | board.taken(board.tokens)
    return [square for square in dict.fromkeys(squares) if board.holds(square) and square not in closed]


def _open_near(ctx: Context, board: BattleMap, centre: Square, size: int) -> list[Square]:
    """The nearest first, on its side of any wall and of the fog's edge."""
    fog, walls, (x, y), most = board.area(FOG), board.area(WALL), centre, _GATHERED_WITHIN * size
    near = [
        square
        for square in _open(ctx, board, geometry.block(Square(x - most, y - most), Square(x + most, y + most)))
        if (square in fog) == (centre in fog) and walls.isdisjoint(geometry.crossed(centre, square))
    ]
    return sorted(near, key=lambda square: geometry.squared_distance(centre, square))


def _require_room(squares: list[Square], count: int) -> list[Square]:
    if len(squares) != count:
        raise Refusal(
            f"That is {counted(len(squares), 'open square')} for {counted(count, 'character')}. "
            f"Give one each, or a block with room, such as {code('B2:D3')}."
        )
    return squares


def _bearings(facing: str | None, count: int) -> list[int | None]:
    found: list[int | None] = []
    for item in split_items(facing or ""):
        degrees = whole_number(item.removesuffix("°"))
        if degrees is not None and not 0 <= degrees <= 360:
            raise Refusal(f"{quoted(item)} is no direction. Give a compass point, or 0 to 360 degrees.")
        found.append(_COMPASS.find(item) if degrees is None else degrees % 360)
    if len(found) > 1 and len(found) != count:
        raise Refusal(f"Give one facing for all, or one for each of the {count}.")
    return found if len(found) > 1 else (found or [None]) * count


def ask_where_to_start(ctx: Context, sheet: Sheet) -> Reply:
    """For someone who is not on the map: a square beside a friend, or any other."""
    board, side, size = opened(ctx), ctx.characters.side, ctx.rules.space(sheet)
    reply = Reply(f"Where does {sheet.name} start?", picture=map_view.picture(ctx, secrets=ctx.is_gm))
    friends = [each for each in map_view.tokens_in_view(ctx).values() if side(each) == side(sheet)]
    for friend in sorted(friends, key=lambda each: each.name)[:_MAX_FRIENDS]:
        for square in _filled(_open_near(ctx, board, board.tokens[friend.id].square, size), [size]):
            reply.buttons.append(Button(f"Beside {shorten(friend.name, 24)}", place(ref(sheet), str(square))))
    reply.buttons.append(Button("Pick a square", square_form(ref(sheet)), row=1))
    return reply


@opens_form()
@reads("map.square")
def square_form(ctx: Context, who: str) -> Reply:
    title = f"Where does {shorten(ctx.characters.actor(who).name, 26)} start?"
    return Reply(title, form=Form(title, as_filled(who), map_view.square_inputs(opened(ctx), Square(0, 0))))


@writes("map.filled")
def as_filled(ctx: Context, who: str, column: str = "", row: str = "") -> Reply:
    return ctx.become(place(who, column + row))
