"""/suns stance, /suns fence and /suns accessory."""

from functools import lru_cache
from typing import Annotated, Literal

from bot.games.suns import rolls
from bot.kit import (
    GameContext,
    Option,
    Options,
    Reply,
    WeaponInHand,
    Who,
    autocomplete,
    calls,
    characters,
    command,
    modifiers,
    writes,
)
from rules.markup import code, counted
from rules.names import Names, listed
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.sheet import Item, Sheet
from rules.suns import attacks, effects, stances
from rules.suns.attacks import FAST, OFF_HAND_ATTACK, WALL_OF_STEEL
from rules.suns.sheet import SunsRules
from rules.suns.stances import HOLY_PARRY
from rules.suns.state import ItemState, SheetState
from rules.suns.weapons import Weapon, in_hand
from rules.tables import Row, Value

NEUTRAL, NONE = "neutral", "none"


@lru_cache(maxsize=128)
def stance_names(book: Rulebook) -> Names[str]:
    rows = (((row.id, *row.aliases), row.id) for row in (*book["fencing schools"], *book["stances"]))
    return Names("stance", [*rows, ((NEUTRAL, "normal"), NEUTRAL), ((NONE,), NONE)])


def known_moves(rules: SunsRules, sheet: Sheet) -> list[str]:
    """As they are written in an attack's mods."""
    moves = [row for row in rules.book["fencing moves"] if sheet.stats.get(row.words("school"))]
    moves += [row for row in rules.book["family thrusts"] if sheet.stats.get(row.id) and row.id != HOLY_PARRY]
    counts = [f" {count}" for count in range(2, rules.book.number("fencing moves", FAST, "attacks") + 1)]
    return [row.name + count for row in moves for count in (counts if row.id == FAST else [""])]


def _stances(ctx: GameContext[SunsRules], typed: str, options: Options) -> list[str]:
    sheet, book = autocomplete.subject(ctx, options), ctx.book
    unlearnt = [row.id for row in book["fencing schools"] if sheet and not sheet.stats.get(row.id)]
    return [name for name in stance_names(book).complete(typed) if name not in unlearnt]


def _moves(ctx: GameContext[SunsRules], typed: str, options: Options) -> list[str]:
    sheet = autocomplete.subject(ctx, options)
    return autocomplete.among(known_moves(ctx.rules, sheet), typed) if sheet else []


@command()
@writes("suns.stance", facts="defence stances")
def stance(
    ctx: GameContext[SunsRules],
    name: Annotated[
        str, Option("Your school, aggressive, defensive or full defence; neutral or none to drop it", _stances)
    ],
    who: Who = None,
) -> Reply:
    """Take a school's stance or a general one; you can hold one of each

    /suns stance name=aggressive
    """
    actor = rolls.actor_of(ctx, ctx.characters.actor(who))
    rules, sheet, chosen = actor.rules, actor.sheet, stance_names(ctx.book).find(name)
    state = SheetState(sheet.state)
    actor.require_able()
    if school := rules.book["fencing schools"].by_id.get(chosen):
        if obstacle := stances.stance_obstacle(school, in_hand(rules, sheet)):
            raise Refusal(obstacle)
        state.school = chosen
    else:
        attacks.require_free_to_shift(actor, None if chosen in (NEUTRAL, NONE) else chosen)
        effects.drop(sheet, stances.FOR_ONE_TURN)
        state.stance, state.school = "" if chosen in (NEUTRAL, NONE) else chosen, "" if chosen == NONE else state.school

    held, defence = stances.in_force(rules, sheet), stances.defence(rules, sheet)
    doing = "drops all stances" if chosen == NONE else f"takes the {school.name if school else chosen} stance"
    reply = Reply(f"{sheet.name} {doing}", [_meaning(row) for row in held], {"stances": [row.id for row in held]})
    taken = rules.book["fencing schools"].by_id.get(state.school)
    reply.parts += filter(None, [stances.suspension(rules, sheet, taken)] if taken else [])
    reply.about(sheet, f"Defence {defence}", defence=defence)
    return reply


def _meaning(row: Row) -> str:
    if "weapon" in row.values:
        return row.prose
    figures = ", ".join(f"{row.number(name):+} {name}" for name in row.values)
    return f"{row.name}: {figures}. {row.prose}".strip()


@command()
@writes(
    "suns.fence",
    facts="applied caught condition critical damage damages defence dice disarmed fell field_down fumble goal "
    "goals hit loser map margin margins metres names net parry rolled_margin shock split stunned success taken "
    "thrown vitality weapon wound_penalty",
)
def fence(
    ctx: GameContext[SunsRules],
    move: Annotated[str, Option("One of your school's moves, or a thrust that you know", _moves)],
    target: Annotated[str | None, characters("The opponent; for a fast attack, several with commas between")] = None,
    mods: Annotated[str | None, modifiers("attack")] = None,
    weapon: WeaponInHand = None,
    who: Who = None,
) -> Reply:
    """Make a fencing move or a family thrust

    /suns fence move="masked blow" target=Guard

    An attack with the move among its modifiers.
    """
    sheet = ctx.characters.actor(who)
    if ctx.book["family thrusts"].by_name.exact(move) is ctx.book["family thrusts"][HOLY_PARRY]:
        raise Refusal(f"The holy parry works by itself, with a school's stance and {code('/suns stance defensive')}.")
    moves = ctx.book["fencing moves"]
    if moves.by_name.get(move) is moves[OFF_HAND_ATTACK]:  # or `off hand` would pass for anyone's plain penalty
        move = OFF_HAND_ATTACK
    if not target:
        if moves.by_name.get(move) is not moves[WALL_OF_STEEL]:
            raise Refusal(f"That needs a {code('target')}. Only the wall of steel does without.")
        return _wall_of_steel(ctx, sheet)
    return ctx.run(calls.attack(target, weapon, ", ".join(filter(None, [move, mods])), who))


def _wall_of_steel(ctx: GameContext[SunsRules], sheet: Sheet) -> Reply:
    actor, row = rolls.actor_of(ctx, sheet), ctx.book["fencing moves"][WALL_OF_STEEL]
    actor.require_able()
    stances.require_move(actor.rules, row, in_hand(actor.rules, sheet))
    if actor.state.actions:
        raise Refusal(f"{sheet.name} has acted this round, so the wall of steel has to come with an attack.")
    attacks.raise_wall_of_steel(actor)
    reply, defence = Reply(f"{sheet.name} raises a wall of steel", [row.prose]), stances.defence(actor.rules, sheet)
    reply.about(sheet, f"Defence {defence}", defence=defence)
    return reply


def dropped_weapon(sheet: Sheet) -> Item | None:
    """What someone was disarmed of, while they hold nothing else."""
    dropped = (item for item in sheet.items.values() if ItemState(item.state).dropped)
    return None if sheet.equipped("weapon") else max(dropped, key=lambda item: item.added, default=None)


@writes("suns.pickup")
def pick_up(ctx: GameContext[SunsRules], who: str) -> Reply:
    sheet = ctx.characters.actor(who)
    if (item := dropped_weapon(sheet)) is None:
        raise Refusal(f"{sheet.name} is not disarmed.")
    ctx.run(calls.equip(item.name, who))
    return Reply(f"{sheet.name} picks up their weapon")


@command()
@writes("suns.accessory", facts="on rounds")
def accessory(
    ctx: GameContext[SunsRules],
    switch: Annotated[
        Literal["on", "off"], Option("On by default. Before a combat, on has them charged when it starts")
    ] = "on",
    weapon: WeaponInHand = None,
    who: Who = None,
) -> Reply:
    """Switch a weapon's accessories on, to charge them, or off

    /suns accessory switch=on
    """
    sheet = ctx.characters.actor(who)
    rolls.actor_of(ctx, sheet).require_able()
    held = in_hand(ctx.rules, sheet, weapon)
    if held.dropped:
        raise Refusal(stances.out_of_reach(held))
    if not held.fitted:
        raise Refusal(f"{held.name} has no accessory. Fit one with {code('/gear set stats:vibrating blade')}.")
    rounds_needed = 0
    if switch == "off":
        held.switch_off()
        meaning = "Nothing fitted to it works until it is switched on and has charged."
    elif not ctx.fighter(sheet):
        held.state.off, held.state.charged = False, True
        meaning = "It has time to charge, and will work from the start of the next combat."
    else:
        if held.state.off:
            held.state.off = False
            held.start_charging(held.fitted)
        rounds_needed = held.rounds_to_charge
        meaning = _charging(held) if rounds_needed else "It was on already, and has charged."
    title = f"{sheet.name} switches {switch} {held.name}: {listed([row.id for row in held.fitted], 'and')}"
    return Reply(title, [meaning], {"on": switch == "on", "rounds": rounds_needed}, private=sheet.npc)


def charge_if_new(
    ctx: GameContext[SunsRules], sheet: Sheet, item: Item, before: dict[str, Value], reply: Reply
) -> None:
    """An accessory fitted during a combat has to charge like the rest."""
    weapon = Weapon(ctx.rules, sheet, item)
    new = [row for row in weapon.switched_on if not before.get(row.id)]
    if new and ctx.fighter(sheet):
        weapon.start_charging(new)
        reply.parts += [_charging(weapon)] if weapon.rounds_to_charge else []


def _charging(weapon: Weapon) -> str:
    return f"It charges for {counted(weapon.rounds_to_charge, 'round')}, counting this one. Its penalties apply now."
