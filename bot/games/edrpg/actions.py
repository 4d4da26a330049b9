"""The actions and moves that need no roll."""

from collections.abc import Callable

from bot.engine.cast import ref
from bot.engine.context import Context
from bot.engine.reply import Button, RefusalWithButtons, Reply
from bot.engine.use_case import Call, writes
from bot.features.combat.verbs import out_of_turn
from rules import editing
from rules.edrpg.actions import MOVED, Actor
from rules.edrpg.conditions import Condition
from rules.edrpg.modifiers import AIMING
from rules.edrpg.sheet import AMMO, DROPPED, JAMMED, MAX_AMMO, RUPTURED, EdrpgRules, is_ship, noted
from rules.edrpg.weapons import part_spent
from rules.markup import code, counted, shorten
from rules.refusal import Refusal
from rules.sheet import Item, Sheet

_LONGEST_IN_BUTTON = 24  # a refusal's or a read's custom_id must hold the item's name


def acting(ctx: Context, sheet: Sheet) -> Actor:
    under_way = ctx.combat and ctx.combat.round
    return Actor(ctx.rules_of(EdrpgRules), sheet, ctx.fighter(sheet) if under_way else None)


def pay(ctx: Context, sheet: Sheet | None) -> list[str]:
    """Spends an action. Returns the note on acting out of turn, if there is one."""
    if sheet:
        acting(ctx, sheet).act()
    return out_of_turn(ctx, sheet)


def remedy(label: str, use_case: Callable[[str | None, str], Call], sheet: Sheet, item: Item) -> Button:
    fits = item.name.isascii() and len(item.name) <= _LONGEST_IN_BUTTON and not set(item.name) & set('"\\')
    return Button(label, use_case(item.name if fits else None, ref(sheet)))


def remedies(ctx: Context, sheet: Sheet) -> list[Button]:
    """A button for each thing that the character may want to put right."""
    rules = ctx.rules_of(EdrpgRules)
    empty = [item for item in part_spent(rules, sheet) if not rules.item_number(item, AMMO)]
    return [
        *([Button("Stand up", stand(ref(sheet)))] if Condition.DOWN.on(sheet) else []),
        *(remedy("Clear the jam", fix, sheet, item) for item in noted(sheet, JAMMED)[:1]),
        *(remedy("Pick it up", pick_up, sheet, item) for item in noted(sheet, DROPPED)[:1]),
        *(remedy("Reload", reload, sheet, item) for item in empty[:1]),
    ]


def _one_of(ctx: Context, sheet: Sheet, name: str | None, items: list[Item], lack: str) -> Item:
    item = ctx.rules.item(sheet, name) if name else next(iter(items), None)
    if item is None or item not in items:
        raise Refusal(f"{item.name} is not {lack}." if item else f"{sheet.name} has nothing that is {lack}.")
    return item


@writes("edrpg.fix")
def fix(ctx: Context, item: str | None = None, who: str | None = None) -> Reply:
    sheet = ctx.cast.actor(who, EdrpgRules)
    broken = _one_of(ctx, sheet, item, noted(sheet, JAMMED, RUPTURED), "jammed or ruptured")
    note, left = pay(ctx, sheet), max(0, int(broken.state.pop(JAMMED, 0)) - 1)
    reply = Reply(f"{sheet.name} fixes {broken.name}", note, {"fixed": not left}, "good")
    if left:
        broken.state[JAMMED] = left
        reply.title, reply.tone = f"{sheet.name} works on {broken.name}: {counted(left, 'more action')}", "plain"
    broken.state.pop(RUPTURED, None)
    return reply


@writes("edrpg.pickup")
def pick_up(ctx: Context, item: str | None = None, who: str | None = None) -> Reply:
    sheet = ctx.cast.actor(who, EdrpgRules)
    dropped = _one_of(ctx, sheet, item, noted(sheet, DROPPED), "lying dropped")
    reply = Reply(f"{sheet.name} picks up {dropped.name}", facts={"item": dropped.name}, tone="good")
    editing.equip(ctx.rules, sheet, dropped)
    retrieve(ctx, sheet, dropped, reply)
    return reply


def retrieve(ctx: Context, sheet: Sheet, item: Item, reply: Reply) -> None:
    """Takes an action, and the move to get there."""
    actor, metres = acting(ctx, sheet), int(item.state.pop(DROPPED))
    if metres > 0 and actor.fighter:
        _travel(actor, metres, f"{item.name} is {metres} m away. ")
        reply.lines.append(f"That takes an action, and {metres} m of this turn's move.")
    reply.lines += pay(ctx, sheet)


@writes("edrpg.reload")
def reload(ctx: Context, item: str | None = None, who: str | None = None) -> Reply:
    sheet, rules = ctx.cast.actor(who, EdrpgRules), ctx.rules_of(EdrpgRules)
    weapon = _one_of(ctx, sheet, item, part_spent(rules, sheet), "short of ammunition")
    reply = Reply(f"{sheet.name} reloads {weapon.name}", pay(ctx, sheet), tone="good")
    rounds = weapon.stats[AMMO] = rules.item_number(weapon, MAX_AMMO)
    reply.about(sheet, f"Ammo {rounds}", ammo=rounds)
    return reply


@writes("edrpg.aim")
def aim(ctx: Context, who: str | None = None) -> Reply:
    sheet = ctx.cast.actor(who, EdrpgRules)
    if Condition.AIMING.on(sheet):
        raise Refusal(f"{sheet.name} is aiming already, and it counts once.")
    note, bonus = pay(ctx, sheet), ctx.book.number("edrpg attack modifiers", AIMING, "result")
    Condition.AIMING.give(sheet).mods = AIMING
    return Reply(f"{sheet.name} takes aim", [f"The next attack is at {bonus:+}.", *note], {"aim": bonus})


@writes("edrpg.act")
def act(ctx: Context, what: str | None = None, who: str | None = None) -> Reply:
    sheet = ctx.cast.actor(who, EdrpgRules)
    if not acting(ctx, sheet).fighter:
        raise Refusal(f"{sheet.name} is not in a round of combat, so there are no actions to count.")
    return Reply(f"{sheet.name} spends an action" + (f": {shorten(what, 100)}" if what else ""), pay(ctx, sheet))


@writes("edrpg.stand")
def stand(ctx: Context, who: str | None = None) -> Reply:
    sheet = ctx.cast.actor(who, EdrpgRules)
    actor = acting(ctx, sheet)
    if not Condition.DOWN.on(sheet):
        raise Refusal(f"{sheet.name} is not knocked down.")
    if actor.count(MOVED):
        raise Refusal(f"Standing up takes a whole move, and {sheet.name} has moved this turn.")
    Condition.DOWN.end(sheet)
    _require_free(actor)
    actor.add(MOVED, actor.metres_left)
    lines = ["That is this turn's move."] if actor.fighter else []
    return Reply(f"{sheet.name} stands up", [*lines, *out_of_turn(ctx, sheet)], tone="good")


@writes("edrpg.move")
def move(ctx: Context, metres: int | None = None, who: str | None = None) -> Reply:
    sheet = ctx.cast.actor(who, EdrpgRules)
    actor = acting(ctx, sheet)
    if is_ship(sheet):
        raise Refusal(f"Ships don't move in metres. Try {code('/check what:spaceship piloting')}.")
    if metres is not None and metres < 1:
        raise Refusal(f"A move is at least 1 m: {code('/edrpg move metres:5')}.")
    metres = metres or max(1, actor.metres_left)
    _travel(actor, metres)
    reply = Reply(f"{sheet.name} moves {metres} m", facts={"metres": metres})
    reply.about(sheet, f"{actor.metres_left} m left this turn" if actor.fighter else "", metres_left=actor.metres_left)
    for item in noted(sheet, DROPPED)[:1]:
        nearer = item.state[DROPPED] = max(0, int(item.state[DROPPED]) - metres)
        reply.lines.append(
            f"If that was towards {item.name}, it is now {f'{nearer} m away' if nearer else 'in reach'}."
        )
    reply.lines += out_of_turn(ctx, sheet)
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


def _travel(actor: Actor, metres: int, context: str = "") -> None:
    _require_free(actor)
    if metres > actor.metres_left:
        short = f"{context}{actor.sheet.name} has {actor.metres_left} m of movement left this turn."
        raise Refusal(short + (f" Get nearer with {code('/edrpg move')}." if context else ""))
    actor.add(MOVED, metres)
    Condition.VIEW_BLOCKED.end(actor.sheet)
