"""/edrpg board: closing on a tumbling ship, and the walk across."""

from typing import Annotated

from bot.games.edrpg import checks
from bot.games.edrpg.actions import acting
from bot.games.edrpg.harm import blow_for
from bot.kit import Option, Play, Reply, blows, command, modifiers, subject, suggest, writes
from rules.dice import roll_amount
from rules.edrpg.checks import Attempt, Outcome
from rules.edrpg.figures import happens
from rules.edrpg.sheet import RUPTURED, EdrpgRules, is_ship
from rules.fields import whole_number
from rules.markup import bold, code
from rules.refusal import Refusal
from rules.sheet import Item, Sheet
from rules.tables import Row

PILOTING = "spaceship piloting"
_NOTHING = {"approached": False, "boarded": False, "ship_damage": 0, "damage": 0, "ruptured": False, "applied": False}


@command()
@writes("edrpg.board")
def board(
    play: Play[EdrpgRules],
    drift: Annotated[
        str, Option("How it tumbles: slight, average, significant or out of control", suggest.rows_of("boarding"))
    ],
    pilot: Annotated[
        str | None,
        Option(
            "A Piloting score, or who flies; by default the ship's own score, or the boarder's",
            suggest.visible_character,
        ),
    ] = None,
    athletics: Annotated[int | None, Option("The boarder's Athletics score; by default from the sheet")] = None,
    ship: Annotated[
        str | None, Option("Your own ship, which a bad approach damages", suggest.visible_character)
    ] = None,
    mods: Annotated[str | None, modifiers("check", "Numbers to add to both rolls, such as +1")] = None,
    who: Annotated[str | None, Option("The boarder; by default your active character", suggest.own_character)] = None,
) -> Reply:
    """Board a tumbling ship: the approach, then the space walk

    /edrpg board drift=average pilot=40 athletics=30
    """
    book = play.book
    row, (boarder, vessel) = book["boarding"].by_name.find(drift), _boarder_and_ship(play, who, ship)
    flier, score = _pilot(play, pilot, boarder, vessel)
    approach = Attempt(book, checks.bonuses(play, flier, PILOTING, mods, score), row.number("piloting"))
    walk = Attempt(book, checks.bonuses(play, boarder, "athletics", mods, athletics), row.number("athletics"))
    suit = _suit(play, boarder) if boarder else None

    reply = Reply(facts={**_NOTHING, "drift": row.id})
    outcome = checks.perform(play, flier, approach, reply, "approach", "Approach")
    if outcome.success:
        outcome = checks.perform(play, boarder, walk, reply, "space walk", "Space walk")
        reply.facts |= {"approached": True, "boarded": outcome.success}
        words = "Aboard" if outcome.success else "Misses the jump"
        if _badly_failed(outcome):
            words += _harm(play, boarder, boarder, row, "damage", reply) + _rupture(play, suit, row, reply)
        if boarder and not suit:
            reply.about(boarder, f"The walk needs a spacesuit, and {boarder.name} lists none.")
    else:
        words = "Cannot get close"
        words += _harm(play, boarder, vessel, row, "ship damage", reply) if _badly_failed(outcome) else ""
    reply.subject, reply.headline = subject(play, boarder or vessel, f"Boarding, drift {row.id}"), words
    return reply


def _boarder_and_ship(play: Play[EdrpgRules], who: str | None, ship: str | None) -> tuple[Sheet | None, Sheet | None]:
    boarder, vessel = play.cast.optional_actor(who), None
    if ship:
        play.require_game()
        vessel = play.cast.visible(ship)
        if not is_ship(vessel):
            raise Refusal(f"{vessel.name} is not a ship. A ship's sheet has the stat {code('ship')}.")
    return (None, vessel or boarder) if boarder and is_ship(boarder) else (boarder, vessel)


def _pilot(
    play: Play[EdrpgRules], typed: str | None, boarder: Sheet | None, ship: Sheet | None
) -> tuple[Sheet | None, int | None]:
    """Who flies, and the score if one was given. A ship that lists the skill has its own pilot."""
    score = whole_number(typed) if typed else None
    if typed and score is None:
        play.require_game()
        flier: Sheet | None = play.cast.visible(typed)
    else:
        flier = ship if ship and (PILOTING in ship.stats or not boarder) else boarder
    if flier:
        acting(play, flier).require_awake()
    return flier, score


def _suit(play: Play[EdrpgRules], boarder: Sheet) -> Item | None:
    """Refuses a boarder who cannot go outside."""
    acting(play, boarder).require_awake()
    suits = [item for item in boarder.items.values() if play.rules.item_stats(item).get("spacesuit")]
    whole = sorted((item for item in suits if RUPTURED not in item.state), key=lambda item: not item.equipped)
    if suits and not whole:
        raise Refusal(f"{suits[0].name} is ruptured. Patch it first with {code('/edrpg fix')}.")
    if not suits and play.book.setting("spacesuit required"):
        raise Refusal(f"{boarder.name} needs a spacesuit: {code('/gear add name:Suit stats:spacesuit')}.")
    return next(iter(whole), None)


def _badly_failed(outcome: Outcome) -> bool:
    return not outcome.success and -outcome.margin >= outcome.attempt.book.number(
        "boarding failures", "damaging failure"
    )


def _harm(
    play: Play[EdrpgRules], boarder: Sheet | None, victim: Sheet | None, row: Row, column: str, reply: Reply
) -> str:
    """Returns the words for the title."""
    rolled = roll_amount(row.words(column), play.dice, column)
    if not rolled.total:
        return ""
    reply.facts[column.replace(" ", "_")] = rolled.total
    reply.say(f"{column.capitalize()}: {rolled.shown}")
    if victim:
        blows.deliver(play, boarder, victim, blow_for(victim, rolled.total), reply)
    return f", {rolled.total} {column}"


def _rupture(play: Play[EdrpgRules], suit: Item | None, row: Row, reply: Reply) -> str:
    if not row.number("rupture"):
        return ""
    ruptured, working = happens(row.number("rupture"), play.dice, "rupture")
    reply.facts["ruptured"] = ruptured
    reply.say(f"The suit {bold('ruptures') if ruptured else 'holds'} ({working}).")
    if ruptured and suit:
        suit.state[RUPTURED] = True
    return ", suit ruptured" * ruptured
