"""/map new, draw and end."""

from typing import Annotated

from msgspec import UNSET

from bot.engine.commands import Option, command
from bot.engine.images import uploaded_picture
from bot.engine.reply import Reply
from bot.engine.request import Upload
from bot.engine.use_case import job, writes
from bot.features.combat.effects import lasting_modifiers, rivals
from bot.features.context import Context, Job
from bot.features.maps.private_maps import opened
from bot.kit import map_queries, map_view
from bot.store.kinds import BACKDROP, BACKDROP_SIDE, MAP
from rules.battle_map import FOG, WALL, BattleMap, read_scale, read_size
from rules.markup import code, quoted, shorten
from rules.modifiers import Modifier, ModSet
from rules.refusal import Refusal

CLEAR, REVEAL = "clear", "reveal"


@command()
@job("map.new", facts="height square unit width")
async def new(
    work: Job,
    size: Annotated[str, Option("Columns and rows, such as 20x12; up to 52 each")],
    square: Annotated[str | None, Option("How wide a square is, such as 2 m or 5 ft; by default the game's")] = None,
    picture: Annotated[Upload | None, Option("A background, which is stretched under the grid")] = None,
) -> Reply:
    """Lay out a battle map, in place of any that is here (GM)

    /map new size=20x12
    """

    def blank(ctx: Context) -> BattleMap:
        ctx.require_gm("lay out a map")
        scale, unit = ctx.game.square
        board = BattleMap(*read_size(size), *(read_scale(square, unit) if square else (scale, unit)))
        if ctx.game.diagonals in ("equal", "alternating"):
            board.diagonals = "equal" if ctx.game.diagonals == "equal" else "alternating"
        return board

    await work.read(blank)
    image = await uploaded_picture(picture, BACKDROP_SIDE) if picture else None
    return await work.write(lambda ctx: _laid(ctx, blank(ctx), image))


def _laid(ctx: Context, board: BattleMap, image: bytes | None) -> Reply:
    replacing = ctx.documents.get(MAP, str(ctx.place.channel_id))
    replaced = [f"It replaces the last one, which {code('/undo')} brings back."] if replacing else []
    board.private = bool(image) or UNSET  # the table would otherwise see what the GM is about to cover
    _store(ctx, board, image)
    ctx.campaign_ctx.open_private_map()
    reply = Reply(f"New map, {board.width} by {board.height}", replaced)
    reply.say(f"Next: {code('/map place who:party at:B2')}, the same for foes, and {code('/map draw')} for walls.")
    reply.facts = {"width": board.width, "height": board.height, "square": board.scale, "unit": board.unit}
    reply.picture = map_view.picture(ctx)
    return reply


def _store(ctx: Context, board: BattleMap | None, image: bytes | None) -> None:
    ctx.documents.put(MAP, str(ctx.place.channel_id), board)
    ctx.documents.put(BACKDROP, str(ctx.place.channel_id), ctx.documents.pictures.add(image) if image else None)


@command()
@writes("map.end")
def end(ctx: Context) -> Reply:
    """Put the map away (GM)"""
    ctx.require_gm("put the map away")
    opened(ctx)
    _store(ctx, None, None)
    return Reply("The map is put away", [f"{code('/undo')} brings it back."])


def _drawable(ctx: Context) -> ModSet:
    own = [Modifier(WALL, ("walls",)), Modifier(FOG), Modifier(CLEAR, ("erase",)), Modifier(REVEAL)]
    return ModSet([*own, *(each for each in lasting_modifiers(ctx).by_id.values() if each.id not in (WALL, FOG))])


@command()
@writes("map.draw", facts="squares what")
def draw(
    ctx: Context,
    what: Annotated[
        str,
        Option(
            "wall, fog, clear, reveal, or a modifier such as cover or terrain",
            lambda ctx, typed, options: _drawable(ctx).complete(typed),
        ),
    ],
    where: Annotated[str, Option("Squares and blocks with commas between, such as D5:D7, F2")],
) -> Reply:
    """Draw walls, fog, cover or terrain on the map, or clear them (GM)

    /map draw what=wall where=D5:D7

    Where there is fog, clear lifts it and leaves what is beneath. Reveal never erases anything else.
    """
    ctx.require_gm("draw on the map")
    board, known = opened(ctx), _drawable(ctx)
    if "cover" in what.casefold().split() and not (known.accepts(what) or known.names.complete("cover")):
        raise Refusal(f"There is no {quoted(what)} to draw in {ctx.game.name}. {ctx.game.cover_hint}")
    name = str(known.choose(" ".join(what.split())))
    squares, fog = frozenset(board.squares(where)), board.area(FOG)
    if name in (CLEAR, REVEAL):
        erased = [] if name == REVEAL else [other for other in board.areas if other != FOG]
        for other in erased:
            board.set_area(other, board.area(other) - (squares - fog))
        board.set_area(FOG, fog - squares)
    else:
        for key in [key for key, token in board.tokens.items() if name == WALL and squares.intersection(token.squares)]:
            map_queries.require_free(ctx, min(squares.intersection(board.tokens[key].squares)))
            del board.tokens[key]  # a deleted character's, who must not come back inside the wall
        for other in board.modifiers_on(squares):  # half cover takes the place of quarter cover
            if rivals(known, name, other):
                board.set_area(other, board.area(other) - squares)
        board.set_area(name, board.area(name) | squares)
    secret = name != FOG and not squares.isdisjoint(board.area(FOG))
    reply = Reply(f"{name.capitalize()}: {shorten(where.upper(), 100)}", private=secret)
    reply.facts = {"what": name, "squares": len(squares)}
    reply.picture = map_view.picture(ctx, secrets=secret, whole=True)
    return reply
