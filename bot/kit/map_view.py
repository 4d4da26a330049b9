"""What may be shown of the battle map. Whatever fog or hiding keeps from its readers stops here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from bot.engine.blocks import Note
from bot.engine.characters import numbering
from bot.engine.game_context import GameContext
from bot.engine.pictures import BAD, GOOD
from bot.engine.reply import MAX_CHOICES, Choice, Input
from bot.kit.game import game_of
from bot.kit.map_picture import Piece, View, map_picture
from bot.kit.map_queries import require_map
from rules.battle_map import FOG, WALL, BattleMap, Mark, unpacked
from rules.combat import FOES, PARTY
from rules.geometry import Square, column_name, space
from rules.markup import code
from rules.sheet import Sheet

_OTHER_SIDES = ("#8da2ff", "#e59bff", "#ffb066", "#6fdcea")
_SHOWN_WHOLE, _MIN_SHOWN, _AROUND = 20, 12, 3  # squares


@dataclass(frozen=True)
class PlainMap:
    """A drawing of the map that adds nothing to the tracker's."""

    draw: Callable[[], bytes]

    def __call__(self) -> bytes:
        """Draws it."""
        return self.draw()


def tokens_in_view(ctx: GameContext[Any], *, secrets: bool = False) -> dict[str, Sheet]:
    """The characters whose tokens are drawn, by id."""
    return ctx.characters.some(key for key in require_map(ctx).tokens if secrets or ctx.characters.in_view(key))


def placing_hint(ctx: GameContext[Any]) -> list[Note]:
    """How players get on the map, while none of them is on it."""
    waiting = ctx.map and all(sheet.npc for sheet in tokens_in_view(ctx).values())
    return [Note(f"To take your place, tap Join or Move, or use {code('/map place')}.")] if waiting else []


def picture(
    ctx: GameContext[Any], shaded: Iterable[Square] = (), *, secrets: bool = False, whole: bool = False
) -> Callable[[], bytes]:
    """A function that draws this channel's map.

    For `Reply.picture`. Only with `secrets` is it other than what the whole table may see.

    `shaded` is read off the event loop, so a generator over fixed values may be slow.
    """
    board, sheets = require_map(ctx), tokens_in_view(ctx, secrets=secrets)
    fog = board.area(FOG)
    veiled = frozenset() if secrets else fog
    backdrop, portraits = ctx.backdrop(), ctx.portraits(sheets)
    sides = {key: ctx.characters.side(sheet) for key, sheet in sheets.items()}
    others = sorted(set(sides.values()) - {PARTY, FOES})
    colours = {PARTY: GOOD, FOES: BAD} | {side: _OTHER_SIDES[n % len(_OTHER_SIDES)] for n, side in enumerate(others)}
    up, game, rules = ctx.combat.up if ctx.combat else (), game_of(ctx), ctx.rules
    pieces = tuple(
        Piece(
            board.tokens[key].square,
            *_initials(sheet.name),
            colours[sides[key]],
            game.facing(ctx, sheet),
            key in up,
            rules.is_out(sheet),
            portraits.get(key),
            board.tokens[key].size or 1,
        )
        for key, sheet in sorted(sheets.items())
    )
    moves = _latest(board.tokens[key].trail for key in sheets)
    trail = tuple(board.squares(moves)) if moves else ()
    trail = trail if veiled.isdisjoint(trail) else ()
    blast = unpacked(_latest(board.tokens[key].blast for key in sheets)) - veiled
    grounds = ((name, board.area(name) - veiled) for name in sorted(board.areas) if name not in (WALL, FOG))
    view = View(
        (board.width, board.height),
        (range(board.width), range(board.height)),
        f"1 square = {board.scale:g} {board.unit}",
        board.area(WALL) - veiled,
        fog,
        secrets,
        tuple((name, squares) for name, squares in grounds if squares),
        pieces,
        trail,
        blast,
        frozenset(),
        backdrop,
    )

    def draw() -> bytes:
        shade = frozenset(shaded) - veiled
        wanted = [*(square for piece in pieces for square in space(piece.at, piece.size)), *shade, *trail]
        cropped = wanted and not whole and max(view.size) > _SHOWN_WHOLE
        return map_picture(view._replace(shaded=shade, window=_window(view.size, wanted) if cropped else view.window))

    return draw if shaded or secrets else PlainMap(draw)


def _latest(marks: Iterable[Mark | None]) -> str:
    return max(filter(None, marks), key=lambda mark: mark.order, default=Mark(0, "")).squares


def _initials(name: str) -> tuple[str, str]:
    """With the number that tells one of a group from another."""
    stem, number = numbering(name)
    words = ["".join(filter(str.isalnum, word)) for word in stem.split()]
    first, *rest = list(filter(None, words)) or ["?"]
    if number:
        return first[0].upper(), str(number)[-2:]
    return first[0].upper() + (rest[-1][0].upper() if rest else first[1:2]), ""


def _window(size: tuple[int, int], wanted: list[Square]) -> tuple[range, range]:
    return _span(size[0], [each.x for each in wanted]), _span(size[1], [each.y for each in wanted])


def _span(size: int, wanted: list[int]) -> range:
    count = min(size, max(_MIN_SHOWN, max(wanted) - min(wanted) + 1 + 2 * _AROUND))
    start = max(0, min((min(wanted) + max(wanted) + 1 - count) // 2, size - count))
    return range(start, start + count)


def square_inputs(board: BattleMap, near: Square) -> list[Input]:
    """A form's `column` and `row`. On a map too large for a list, they are those nearest to a square."""

    def nearest(at: int, size: int) -> range:
        start = max(0, min(at - MAX_CHOICES // 2, size - MAX_CHOICES))
        return range(start, min(size, start + MAX_CHOICES))

    columns, rows = map(column_name, nearest(near.x, board.width)), (str(y + 1) for y in nearest(near.y, board.height))
    return [
        Input(name, name.capitalize(), choices=[Choice(each, each) for each in listed], required=True)
        for name, listed in (("column", columns), ("row", rows))
    ]
