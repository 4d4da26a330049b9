"""The actions and moves that need no roll."""

from collections.abc import Callable
from typing import Annotated

from bot.games.edrpg import injury
from bot.kit import (
    Button,
    Call,
    Cost,
    GameContext,
    Moved,
    Option,
    RefusalWithButtons,
    Reply,
    Subject,
    Who,
    ask_where,
    autocomplete,
    command,
    out_of_turn,
    ref,
    writes,
)
from rules import editing
from rules.edrpg.actions import Actor
from rules.edrpg.conditions import Condition
from rules.edrpg.modifiers import AIMING
from rules.edrpg.sheet import (
    AMMO,
    DROPPED,
    JAMMED,
    MAX_AMMO,
    RUPTURED,
    SPARE,
    EdrpgRules,
    ItemState,
    is_ship,
    items_with,
)
from rules.edrpg.weapons import part_spent
from rules.markup import code, counted, shorten
from rules.refusal import Refusal
from rules.sheet import Item, Sheet

MAX_MOVE = 100_000  # metres
_MAX_BUTTON_TEXT_LENGTH = 24  # a refusal's or a read's custom_id must hold the item's name


def actor_of(ctx: GameContext[EdrpgRules], sheet: Sheet) -> Actor:
    under_way = ctx.combat and ctx.combat.round
    return Actor(ctx.rules, sheet, ctx.fighter(sheet) if under_way else None)


def pay(ctx: GameContext[EdrpgRules], sheet: Sheet | None) -> list[str]:
    """Spends an action. Returns the note on acting out of turn, if there is one."""
    if sheet:
        actor_of(ctx, sheet).act()
    return out_of_turn(ctx, sheet)


def remedy(label: str, use_case: Callable[[str | None, str], Call], sheet: Sheet, item: Item) -> Button:
    fits = item.name.isascii() and len(item.name) <= _MAX_BUTTON_TEXT_LENGTH and not set(item.name) & set('"\\')
    return Button(label, use_case(item.name if fits else None, ref(sheet)))


def remedies(ctx: GameContext[EdrpgRules], sheet: Sheet) -> list[Button]:
    """A button for each thing that the character may want to put right."""
    rules = ctx.rules
    empty = [item for item in part_spent(rules, sheet) if not rules.item_number(item, AMMO)]
    return [
        *([Button("Stand up", stand(ref(sheet)))] if Condition.DOWN.on(sheet) else []),
        *([Button("Patch the suit", fix(who=ref(sheet)))] if Condition.SUIT_LEAKING.on(sheet) else []),
        *(remedy("Clear the jam", fix, sheet, item) for item in items_with(sheet, JAMMED)[:1]),
        *(remedy("Pick it up", pick_up, sheet, item) for item in items_with(sheet, DROPPED)[:1]),
        *(remedy("Reload", reload, sheet, item) for item in empty[:1]),
    ]


def _one_of(ctx: GameContext[EdrpgRules], sheet: Sheet, name: str | None, items: list[Item], lack: str) -> Item:
    item = ctx.rules.item(sheet, name) if name else next(iter(items), None)
    if item is None or item not in items:
        raise Refusal(f"{item.name} is not {lack}." if item else f"{sheet.name} has nothing that is {lack}.")
    return item


@command()
@writes("edrpg.fix", facts="fixed")
def fix(
    ctx: GameContext[EdrpgRules],
    item: Annotated[str | None, Option("What to fix; by default whatever needs it", autocomplete.item)] = None,
    who: Who = None,
) -> Reply:
    """Spend an action to clear a jam or patch a ruptured suit

    /edrpg fix
    """
    sheet = ctx.characters.actor(who)
    if Condition.SUIT_LEAKING.on(sheet) and not item:
        if not (suits := items_with(sheet, RUPTURED)):  # it is one that the sheet doesn't list
            Condition.SUIT_LEAKING.end(sheet)
            return Reply(f"{sheet.name} patches the suit", pay(ctx, sheet), {"fixed": True}, "good")
        item = suits[0].name
    broken = _one_of(ctx, sheet, item, items_with(sheet, JAMMED, RUPTURED), "jammed or ruptured")
    state = ItemState(broken.state)
    note, left = pay(ctx, sheet), max(0, (state.jammed or 0) - 1)
    reply = Reply(f"{sheet.name} fixes {broken.name}", note, {"fixed": not left}, "good")
    if left:
        reply.headline, reply.tone = f"{sheet.name} works on {broken.name}: {counted(left, 'more action')}", "plain"
    if state.ruptured:
        Condition.SUIT_LEAKING.end(sheet)
    state.jammed, state.ruptured = left or None, False
    return reply


@command()
@writes("edrpg.pickup", facts="item")
def pick_up(
    ctx: GameContext[EdrpgRules],
    item: Annotated[
        str | None, Option("The weapon; by default the newest that was dropped", autocomplete.weapon)
    ] = None,
    who: Who = None,
) -> Reply:
    """Spend an action to fetch a dropped weapon

    /edrpg pickup
    """
    sheet = ctx.characters.actor(who)
    dropped = _one_of(ctx, sheet, item, items_with(sheet, DROPPED), "lying dropped")
    reply = Reply(f"{sheet.name} picks up {dropped.name}", facts={"item": dropped.name}, tone="good")
    editing.equip(ctx.rules, sheet, dropped)
    retrieve(ctx, sheet, dropped, reply)
    return reply


def retrieve(ctx: GameContext[EdrpgRules], sheet: Sheet, item: Item, reply: Reply) -> None:
    """Takes an action, and the move to get there."""
    actor, state = actor_of(ctx, sheet), ItemState(item.state)
    metres, state.dropped = state.dropped or 0, None
    if metres > 0 and actor.fighter:
        _travel(actor, metres, f"{item.name} is {metres} m away. ")
        reply.say(f"That takes an action, and {metres} m of this turn's move.")
    reply.parts += pay(ctx, sheet)


@command()
@writes("edrpg.reload", facts="ammo spare")
def reload(
    ctx: GameContext[EdrpgRules],
    item: Annotated[
        str | None, Option("The weapon; by default an empty one, or the one in hand", autocomplete.weapon)
    ] = None,
    who: Who = None,
) -> Reply:
    """Spend an action to refill a weapon's ammunition

    /edrpg reload
    """
    sheet, rules = ctx.characters.actor(who), ctx.rules
    weapon = _one_of(ctx, sheet, item, part_spent(rules, sheet), "short of ammunition")
    spare = rules.item_number(weapon, SPARE) - 1 if SPARE in weapon.stats else None
    if spare is not None and spare < 0:
        raise Refusal(f"{sheet.name} has no spare ammunition for {weapon.name}. Buy some with {code('/edrpg ammo')}.")
    if is_ship(sheet):
        actor_of(ctx, sheet).use_shot(weapon.name)
    else:
        actor_of(ctx, sheet).act()
    reply = Reply(f"{sheet.name} reloads {weapon.name}", out_of_turn(ctx, sheet), tone="good")
    rounds = weapon.stats[AMMO] = rules.item_number(weapon, MAX_AMMO)
    words = f"Ammo {rounds}"
    if spare is not None:
        weapon.stats[SPARE] = spare
        words += f" · {counted(spare, 'reload')} left"
    reply.about(sheet, Cost(words), ammo=rounds, spare=spare)
    return reply


@command()
@writes("edrpg.aim", facts="aim")
def aim(ctx: GameContext[EdrpgRules], who: Who = None) -> Reply:
    """Take aim as your action, for a bonus on your next attack

    /edrpg aim
    """
    sheet = ctx.characters.actor(who)
    if Condition.AIMING.on(sheet):
        raise Refusal(f"{sheet.name} is aiming already, and it counts once.")
    actor_of(ctx, sheet).aim()
    note, bonus = out_of_turn(ctx, sheet), ctx.book.number("edrpg attack modifiers", AIMING, "result")
    injury.give_briefly(ctx, sheet, Condition.AIMING).mods = AIMING
    return Reply(f"{sheet.name} takes aim", [f"The next attack is at {bonus:+}.", *note], {"aim": bonus})


@command()
@writes("edrpg.act")
def act(
    ctx: GameContext[EdrpgRules], what: Annotated[str | None, Option("What it is used for")] = None, who: Who = None
) -> Reply:
    """Use this round's action for anything else

    /edrpg act what="seal the hatch"
    """
    sheet = ctx.characters.actor(who)
    if not actor_of(ctx, sheet).fighter:
        raise Refusal(f"{sheet.name} is not in a round of combat, so there are no actions to count.")
    return Reply(f"{sheet.name} spends an action" + (f": {shorten(what, 100)}" if what else ""), pay(ctx, sheet))


@command()
@writes("edrpg.stand")
def stand(ctx: GameContext[EdrpgRules], who: Who = None) -> Reply:
    """Get up after a knockdown, which takes this turn's move

    /edrpg stand
    """
    sheet = ctx.characters.actor(who)
    actor = actor_of(ctx, sheet)
    if not Condition.DOWN.on(sheet):
        raise Refusal(f"{sheet.name} is not knocked down.")
    if actor.state.moved:
        raise Refusal(f"Standing up takes a whole move, and {sheet.name} has moved this turn.")
    Condition.DOWN.end(sheet)
    _require_free(actor)
    actor.state.moved += actor.metres_left
    lines = ["That is this turn's move."] if actor.fighter else []
    return Reply(f"{sheet.name} stands up", [*lines, *out_of_turn(ctx, sheet)], tone="good")


@command()
@writes("edrpg.move", facts="metres metres_left")
def move(
    ctx: GameContext[EdrpgRules],
    metres: Annotated[int | None, Option("How far; by default all that is left")] = None,
    who: Who = None,
) -> Reply:
    """Move, as far as your wounds allow this turn

    /edrpg move metres=5
    """
    sheet = ctx.characters.actor(who)
    actor = actor_of(ctx, sheet)
    if is_ship(sheet):
        if asking := ask_where(ctx, sheet):
            return asking
        raise Refusal(f"Ships don't move in metres. Try {code('/check what:spaceship piloting')}.")
    if metres is not None and not 1 <= metres <= MAX_MOVE:
        raise Refusal(f"A move is 1 to {MAX_MOVE:,} m: {code('/edrpg move metres:5')}.")
    metres = metres or max(1, actor.metres_left)
    _require_reach(actor, metres)
    return ask_where(ctx, sheet, metres) or walk(ctx, sheet, metres)


def walk(ctx: GameContext[EdrpgRules], sheet: Sheet, metres: int) -> Reply:
    actor = actor_of(ctx, sheet)
    _travel(actor, metres)
    reply = Reply(f"{sheet.name} moves {metres} m", [Moved(Subject.of(sheet))], {"metres": metres})
    reply.about(sheet, f"{actor.metres_left} m left this turn" if actor.fighter else "", metres_left=actor.metres_left)
    for item in items_with(sheet, DROPPED)[:1]:
        state = ItemState(item.state)
        nearer = state.dropped = max(0, (state.dropped or 0) - metres)
        reply.say(f"If that was towards {item.name}, it is now {f'{nearer} m away' if nearer else 'in reach'}.")
    reply.parts += out_of_turn(ctx, sheet)
    return reply


def _require_free(actor: Actor) -> None:
    actor.require_awake()
    name, obstacle = actor.sheet.name, actor.held_back_by
    if obstacle is Condition.DOWN:
        raise RefusalWithButtons(
            f"{name} is knocked down, and must stand first.", Button("Stand up", stand(ref(actor.sheet)))
        )
    if obstacle:
        raise Refusal(f"{name} cannot move this turn: {obstacle.value.lower()}.")


def _require_reach(actor: Actor, metres: int, context: str = "") -> None:
    _require_free(actor)
    if actor.fighter and metres > actor.metres_left:
        short = f"{context}{actor.sheet.name} has {actor.metres_left} m of movement left this turn."
        raise Refusal(short + (f" Get nearer with {code('/edrpg move')}." if context else f" That takes {metres} m."))


def _travel(actor: Actor, metres: int, context: str = "") -> None:
    _require_reach(actor, metres, context)
    actor.state.moved += metres
    Condition.VIEW_BLOCKED.end(actor.sheet)
