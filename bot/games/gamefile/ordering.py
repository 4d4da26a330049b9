"""Who acts when, as a file's `combat` says: by rolls, by cards or by sides, with ties and passes."""

from functools import partial

from bot.games.gamefile.live import Live
from bot.kit import Aside, GameContext, Results
from rules.combat import FOES, PARTY, Combat, Fighter, Turn
from rules.dice import roll
from rules.gamefile import action_model as am
from rules.gamefile.playing_rolls import Typed
from rules.gamefile.sheets import FileRules
from rules.gamefile.stage import Frame
from rules.modifiers import Mods
from rules.sheet import Sheet

MAX_PASSES, _PACK = 10, 52
_RANKS, _SUITS = (*map(str, range(2, 11)), "J", "Q", "K", "A"), "♣♦♥♠"
_A_PASS = 10**8  # more than any two initiatives differ by, so a first pass ranks as a plain turn does
_DEALT = "dealt"  # in a combat's notes


def initiative_words(rules: FileRules, value: int) -> str:
    combat = rules.file.combat
    if combat.order != "cards" or combat.deck not in (_PACK, _PACK + 2) or not 0 < value <= combat.deck:
        return f"initiative {value}"
    return "Joker" if value > _PACK else _RANKS[(value - 1) // 4] + _SUITS[(value - 1) % 4]


def drawn(ctx: GameContext[FileRules], sheet: Sheet, mods: Mods | None = None) -> int:
    """A new initiative: a card that has not been dealt since the shuffle, or the file's roll."""
    rules, combat, purpose = ctx.rules.file.combat, ctx.combat, f"initiative of {sheet.id}"
    if rules.order != "cards" and rules.initiative_roll:
        play, frame = Live(ctx, [sheet], buttons=False).play, Frame(sheet, tags=frozenset([am.INITIATIVE]))
        return play.begin_for(rules.initiative_roll, frame, sheet, "aside", Typed(mods or Mods()))[0](None)("result")
    if rules.order != "cards" or combat is None:
        return roll(rules.initiative or "0", ctx.dice, stats=partial(ctx.rules.lookup, sheet), purpose=purpose).total
    dealt = _dealt(combat)
    left = [card for card in range(1, rules.deck + 1) if card not in dealt]
    if not left:
        left, dealt = list(range(1, rules.deck + 1)), []
    card = left[ctx.dice.draw(1, len(left), purpose)[0] - 1]
    combat.state[_DEALT] = " ".join(map(str, [*dealt, card]))
    return card


def _dealt(combat: Combat) -> list[int]:
    return [int(each) for each in str(combat.state.get(_DEALT, "")).split() if each.isdecimal() and len(each) < 4]


def taken(ctx: GameContext[FileRules], sheet: Sheet, fighter: Fighter) -> Results:
    """What a new initiative sets off."""
    live = Live(ctx, [sheet], buttons=False)
    live.play.fire(am.INITIATIVE, Frame(sheet, given={am.INITIATIVE: fighter.initiative[0]}))
    return [Aside(live.said)]


def new_round(ctx: GameContext[FileRules], combat: Combat) -> Results:
    rules, sheets = ctx.rules.file.combat, ctx.characters.fighters()
    live = Live(ctx, [], buttons=False)
    again = combat.round > 1 and rules.each_round
    if again and (dealt := _dealt(combat)) and (max(dealt) >= rules.reshuffle or len(dealt) + len(sheets) > rules.deck):
        del combat.state[_DEALT]
    for key, sheet in sheets.items():
        with live.forgiving(sheet):
            live.play.recover(sheet, am.ROUND)
            live.play.fire(am.ROUND, Frame(sheet))
        if again:
            ctx.keep_from_table([key])
            combat.fighters[key].initiative = [value := drawn(ctx, sheet)]
            with live.forgiving(sheet):
                live.play.fire(am.INITIATIVE, Frame(sheet, given={am.INITIATIVE: value}))
    return [Aside(live.said)]


def reordered(ctx: GameContext[FileRules], combat: Combat, turns: list[Turn]) -> list[Turn]:
    """The turns by initiative, in the file's own order."""
    rules, sheets = ctx.rules.file.combat, ctx.characters.fighters()
    turns = [turn for turn in turns if turn.actors[0] in sheets] if rules.order == "sides" or rules.ties else turns
    if rules.order == "sides":
        sides: dict[str, list[str]] = {PARTY: [], FOES: []}
        for turn in turns:
            sides.setdefault(ctx.characters.side(sheets[turn.actors[0]]), []).append(turn.actors[0])
        best = {
            side: max(
                (each for key in keys if ctx.characters.in_view(key) for each in combat.fighters[key].initiative),
                default=0,
            )
            for side, keys in sides.items()
        }
        return [Turn((best[side], -at), tuple(keys)) for at, (side, keys) in enumerate(sides.items()) if keys]
    if not (rules.ties or rules.lowest_first or rules.passes):
        return turns
    found = []
    for turn in turns:
        *values, joined = turn.rank
        value = values[0] if values else 0
        tie = rules.ties(ctx.rules.values(sheets[turn.actors[0]])) if rules.ties else 0
        if not rules.passes:
            found.append(turn._replace(rank=(-value if rules.lowest_first else value, tie, joined)))
        else:
            passes = range(min(max(1, -(-value // rules.passes)), MAX_PASSES))
            found += [turn._replace(rank=(value - at * _A_PASS, tie, joined)) for at in passes]
    return found
