"""/edrpg board: closing on a tumbling ship, and the walk across."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from bot.games.edrpg import bleeding, checks, injury
from bot.games.edrpg.actions import actor_of, fix
from bot.games.edrpg.harm import blow_for
from bot.kit import (
    Aside,
    Button,
    Content,
    Delivered,
    Facts,
    GameContext,
    Headline,
    Option,
    RefusalWithButtons,
    Reply,
    Result,
    Results,
    Several,
    autocomplete,
    calls,
    command,
    consequences,
    last_of,
    modifiers,
    ref,
    subject,
    tone_of,
    writes,
)
from rules.dice import roll_amount
from rules.edrpg.checks import Attempt, Outcome
from rules.edrpg.conditions import Condition
from rules.edrpg.dice import happens
from rules.edrpg.sheet import EdrpgRules, ItemState, is_ship
from rules.fields import whole_number
from rules.markup import bold, code
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Item, Sheet
from rules.tables import Row

PILOTING = "spaceship piloting"
_NOTHING = {"approached": False, "boarded": False, "ship_damage": 0, "damage": 0, "ruptured": False, "applied": False}
MAX_BOARDERS = 8  # each may need a Karma button, and one to patch the suit


class _Walker(NamedTuple):
    sheet: Sheet | None
    attempt: Attempt
    suit: Item | None


@command()
@writes(
    "edrpg.board",
    facts="aboard applied approached boarded chance component_damage condition damage die difficulty drift "
    "hull_damage karma killed map margin ruptured shield_damage ship_damage success taken total",
)
def board(
    ctx: GameContext[EdrpgRules],
    drift: Annotated[
        str, Option("How it tumbles: slight, average, significant or out of control", autocomplete.rows_of("boarding"))
    ],
    pilot: Annotated[
        str | None,
        Option(
            "A Piloting score, or who flies; by default the ship's own, or the boarder's",
            autocomplete.readable_character,
        ),
    ] = None,
    athletics: Annotated[int | None, Option("The boarder's Athletics score; by default from the sheet")] = None,
    ship: Annotated[
        str | None, Option("Your own ship, which a bad approach damages", autocomplete.readable_character)
    ] = None,
    mods: Annotated[str | None, modifiers("check", "Numbers to add to both rolls, such as +1")] = None,
    who: Several = None,
) -> Reply:
    """Board a tumbling ship: one approach, then a space walk each

    /edrpg board drift=average pilot=40 athletics=30
    """
    book = ctx.book
    row, (boarders, vessel) = book["boarding"].by_name.find(drift), _boarders_and_ship(ctx, who, ship)
    if not (boarders or who) and vessel and athletics is None:
        boarders = _only_crew(ctx)
    leader = next(iter(boarders), None)
    flier, score = _pilot(ctx, pilot, boarders, vessel)
    approach = Attempt(book, checks.bonuses(ctx, flier, PILOTING, mods, score), row.number("piloting"))
    walkers = [_ready(ctx, each, row, mods, athletics) for each in [leader, *boarders[1:]]]

    reply = Reply(facts={**_NOTHING, "drift": row.id, "aboard": []})
    outcome, rolled = checks.perform(ctx, flier, approach, "approach", "Approach")
    reply.say(*rolled)
    if outcome.success:
        reply.facts["approached"] = True
        reply.say(*([_walk(ctx, walkers[0], row)] if len(walkers) == 1 else _walk_all(ctx, walkers, row)))
        if leader or vessel:
            reply.buttons.append(Button("Follow across", follow(row.id, [each.id for each in boarders], mods)))
    else:
        damage, harm = _harm(ctx, leader, vessel, row, "ship damage") if _badly_failed(outcome) else (0, [])
        reply.say(
            *harm,
            Facts(ship_damage=damage),
            Headline("Cannot get close" + f", {damage} ship damage" * bool(damage), "bad"),
        )
    reply.subject = subject(ctx, leader or vessel, f"Boarding, drift {row.id}")
    return reply


@writes("edrpg.follow")
def follow(ctx: GameContext[EdrpgRules], drift: str, gone: list[str], mods: str | None = None) -> Reply:
    """Another player's space walk, on an approach that has been made."""
    sheet, row = ctx.characters.actor(None), ctx.book["boarding"][drift]
    sheet = next(iter(_only_crew(ctx)), sheet) if is_ship(sheet) else sheet
    tried = f"{sheet.name} has tried the walk on this approach already."
    if is_ship(sheet) or sheet.id in gone:
        raise Refusal(f"{sheet.name} is a ship. Switch with {code('/sheet use')}." if is_ship(sheet) else tried)
    ctx.claim(f"follow {sheet.id}", tried)
    reply = Reply(facts={**_NOTHING, "approached": True, "drift": row.id, "aboard": []})
    reply.say(_walk(ctx, _ready(ctx, sheet, row, mods), row))
    reply.subject = subject(ctx, sheet, f"Boarding, drift {row.id}")
    return reply


def _ready(
    ctx: GameContext[EdrpgRules], sheet: Sheet | None, row: Row, mods: str | None, score: int | None = None
) -> _Walker:
    attempt = Attempt(ctx.book, checks.bonuses(ctx, sheet, "athletics", mods, score), row.number("athletics"))
    if sheet:
        actor_of(ctx, sheet).act()
    return _Walker(sheet, attempt, _suit(ctx, sheet, required=score is None) if sheet else None)


class Walked(Result, frozen=True):
    """One space walk."""

    name: str
    aboard: bool
    damage: int
    ruptured: bool
    results: Results

    def describe(self) -> Iterator[Content]:
        yield from self.results
        names = [self.name] if self.name and self.aboard else []
        yield Facts(boarded=self.aboard, aboard=names, damage=self.damage, ruptured=self.ruptured)
        harm = f", {self.damage} damage" * bool(self.damage) + ", suit ruptured" * self.ruptured
        yield Headline(("Aboard" if self.aboard else "Misses the jump") + harm, tone_of(self.aboard))


def _walk(ctx: GameContext[EdrpgRules], walker: _Walker, row: Row, whose: str = "") -> Walked:
    """In a party, `whose` keeps each one's dice apart."""
    sheet, attempt, suit = walker
    lead = f"{sheet.name}'s space walk" if sheet and whose else "Space walk"
    outcome, results = checks.perform(ctx, sheet, attempt, f"space walk{whose}", lead)
    damage, harm = _harm(ctx, sheet, sheet, row, "damage", whose) if _badly_failed(outcome) else (0, [])
    results, ruptured = results + harm, False
    if _badly_failed(outcome) and row.number("rupture"):
        ruptured, working = happens(row.number("rupture"), ctx.dice, f"rupture{whose}")
        results.append(f"The suit {bold('ruptures') if ruptured else 'holds'} ({working}).")
    if suit:
        ItemState(suit.state).ruptured = ruptured
    if sheet and ruptured:
        injury.give_briefly(ctx, sheet, Condition.SUIT_LEAKING)
        results += [Button("Patch the suit", fix(who=ref(sheet))), *bleeding.round_button(ctx, sheet)]
    return Walked(sheet.name if sheet else "", bool(outcome.success), damage, ruptured, results)


def _walk_all(ctx: GameContext[EdrpgRules], walkers: list[_Walker], row: Row) -> Iterator[Content]:
    walks = [_walk(ctx, each, row, f" of {each.sheet.id}") for each in walkers if each.sheet]
    for walk in walks:
        yield Aside(walk.results)
        for each in Reply(said=walk.results).buttons:
            yield each if each.call.use_case is bleeding.bleed else Button(f"{each.label}: {walk.name}", each.call)
    aboard, applied = [each.name for each in walks if each.aboard], [last_of(Delivered, each.results) for each in walks]
    everyone = len(aboard) == len(walks)
    yield Facts(boarded=everyone, aboard=aboard, damage=sum(each.damage for each in walks))
    yield Facts(ruptured=any(each.ruptured for each in walks), applied=any(each and each.applied for each in applied))
    some = f"Aboard: {listed(aboard, 'and', most=3) or 'no one'}"
    yield Headline(f"All {len(walks)} aboard" if everyone else some, tone_of(everyone))


def _boarders_and_ship(
    ctx: GameContext[EdrpgRules], who: str | None, ship: str | None
) -> tuple[list[Sheet], Sheet | None]:
    """A ship among those named is the one that they fly."""
    named = ctx.characters.controlled(who) if who else list(filter(None, [ctx.characters.active()]))
    boarders, vessel = [each for each in named if not is_ship(each)], next(filter(is_ship, named), None)
    if len(boarders) > 1:
        boarders = [each for each in boarders if not ctx.rules.is_out(each)] or boarders
    if len(boarders) > MAX_BOARDERS:
        raise Refusal(f"Name at most {MAX_BOARDERS} boarders. The rest can tap Follow across.")
    if ship:
        ctx.require_game()
        vessel = ctx.characters.readable(ship)
        if not is_ship(vessel):
            raise Refusal(f"{vessel.name} is not a ship. A ship's sheet has the stat {code('ship')}.")
    return boarders, vessel


def _only_crew(ctx: GameContext[EdrpgRules]) -> list[Sheet]:
    """For a player who is flying their ship: their one other character. With several, they have to say."""
    own = ctx.characters.some(each.key for each in ctx.characters.known() if each.owner == ctx.user.id).values()
    crew = [each for each in own if not is_ship(each) and not ctx.rules.is_dead(each)]
    return [ctx.characters.actor(ref(crew[0]))] if len(crew) == 1 else []


def _pilot(
    ctx: GameContext[EdrpgRules], typed: str | None, boarders: list[Sheet], ship: Sheet | None
) -> tuple[Sheet | None, int | None]:
    """Who flies, and the score if one was given. A ship that lists the skill has its own pilot."""
    score = whole_number(typed) if typed else None
    boarder = max(boarders, key=lambda each: ctx.rules.bonus(each, PILOTING), default=None)
    if typed and score is None:
        ctx.require_game()
        flier: Sheet | None = ctx.characters.readable(typed)
    else:
        flier = ship if ship and (PILOTING in ship.stats or not boarder) else boarder
    if flier:
        actor_of(ctx, flier).require_able()
    return flier, score


def _suit(ctx: GameContext[EdrpgRules], boarder: Sheet, *, required: bool) -> Item | None:
    """Refuses a boarder who cannot go outside. One is not `required` of a walk that is rolled on a bare score."""
    suits = [item for item in boarder.items.values() if ctx.rules.is_spacesuit(item)]
    whole = sorted((item for item in suits if not ItemState(item.state).ruptured), key=lambda item: not item.equipped)
    if (suits and not whole) or (not suits and Condition.SUIT_LEAKING.on(boarder)):
        name = suits[0].name if suits else "The suit"
        patch = Button("Patch the suit", fix(who=ref(boarder)))
        raise RefusalWithButtons(f"{name} is ruptured. Patch it first with {code('/edrpg fix')}.", patch)
    if not suits and required and ctx.book.setting("spacesuit required"):
        add = Button("Add a spacesuit", calls.add_gear("Spacesuit", "spacesuit", ref(boarder)))
        raise RefusalWithButtons(f"{boarder.name} needs a spacesuit, and has none in their gear.", add)
    return next(iter(whole), None)


def _badly_failed(outcome: Outcome) -> bool:
    damaging = outcome.attempt.book.number("boarding failures", "damaging failure")
    return not outcome.success and -outcome.margin >= damaging


def _harm(
    ctx: GameContext[EdrpgRules], boarder: Sheet | None, victim: Sheet | None, row: Row, column: str, whose: str = ""
) -> tuple[int, Results]:
    rolled = roll_amount(row.words(column), ctx.dice, column + whose)
    if not rolled.total:
        return 0, []
    blow = [consequences.deliver(ctx, boarder, victim, blow_for(victim, rolled.total))] if victim else []
    return rolled.total, [f"{column.capitalize()}: {rolled.shown}", *blow]
