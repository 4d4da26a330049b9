"""Fixed initiative, and the GM's ordering of ties."""

from collections import Counter
from typing import Annotated

from bot.kit import (
    Button,
    Choice,
    GameContext,
    Reply,
    TextBlock,
    characters,
    command,
    menus,
    reads,
    ref,
    require_combat,
    writes,
)
from rules.combat import Combat, Fighter
from rules.markup import bold
from rules.modern.modifiers import accepted
from rules.modern.sheet import ModernRules
from rules.modern.turns import TurnState
from rules.modifiers import Bonus, itemised, total
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Sheet


def join(ctx: GameContext[ModernRules], sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
    bonuses = accepted(ctx.book, "initiative").parse(mods).bonuses
    if bonuses:
        TurnState(fighter.state).initiative = total(bonuses)
    held = fighter.initiative
    first, *rest = _place(ctx, sheet, fighter)
    if returning := bool(held and require_combat(ctx).round):  # a new place in mid-round could be a second turn
        fighter.initiative = held
    value, rivals = fighter.initiative[0], [each.name for each in _tied_with(ctx, fighter) if each is not sheet]
    reply = Reply(f"{sheet.name} joins the combat", facts={"tied": rivals})
    reply.about(sheet, initiative=value)
    if returning:
        reply.headline += " again"
        reply.say("Their place in the order stays for this round.")
        return reply
    reply.headline += "" if sheet.npc else f" at initiative {value}"
    working = f"{first.amount} {first.name}{itemised(rest)} = {bold(value)}"
    reply.about(sheet, TextBlock(working, for_gm=f"{sheet.name}: {working}"))
    if rivals:
        reply.say(f"Tied with {listed(rivals, 'and', most=3)}: the GM may order them.")
        reply.buttons.append(Button("Order ties", choose_first()))
    return reply


def set_initiative(ctx: GameContext[ModernRules], sheet: Sheet, fighter: Fighter, value: int) -> None:
    """As a bonus, so that it outlasts the round."""
    TurnState(fighter.state).initiative = value - total(ctx.rules.initiative(sheet))
    _place(ctx, sheet, fighter)


def _place(ctx: GameContext[ModernRules], sheet: Sheet, fighter: Fighter) -> list[Bonus]:
    parts = [*ctx.rules.initiative(sheet), Bonus("", TurnState(fighter.state).initiative)]
    fighter.initiative = [total(parts), TurnState(fighter.state).precedence]
    return parts


def start_round(ctx: GameContext[ModernRules], combat: Combat) -> None:
    """The order changes only between rounds, so that no one gains or loses a turn."""
    for fighter in combat.everyone():
        TurnState(fighter.state).extra_actions = 0
    for fighter in (combat.absent or {}).values():
        fighter.initiative = []
    for key, sheet in ctx.characters.fighters().items():
        _place(ctx, sheet, combat.fighters[key])


def _tied_with(ctx: GameContext[ModernRules], fighter: Fighter) -> list[Sheet]:
    fighters = require_combat(ctx).fighters
    seen = {
        key: sheet
        for key, sheet in ctx.characters.fighters().items()
        if key == fighter.id or ctx.characters.in_view(key)
    }
    return [sheet for key, sheet in seen.items() if fighters[key].initiative[:1] == fighter.initiative[:1]]


def tied(ctx: GameContext[ModernRules]) -> list[str]:
    places = {
        key: tuple(each.initiative[:1])
        for key, each in require_combat(ctx).fighters.items()
        if ctx.characters.in_view(key)
    }
    counts = Counter(places.values())
    return [key for key, place in places.items() if counts[place] > 1]


@reads("modern.ties")
def choose_first(ctx: GameContext[ModernRules]) -> Reply:
    ctx.require_gm("order ties")
    keys = tied(ctx)
    choices = [Choice(sheet.name, ref(sheet)) for key, sheet in ctx.characters.fighters().items() if key in keys]
    if not choices:
        raise Refusal("No one is tied in this combat.")
    return Reply("Who goes first among those tied with them?", menus=menus("Goes first", tie(""), "first", choices))


@command()
@writes("modern.tie", facts="order")
def tie(
    ctx: GameContext[ModernRules],
    first: Annotated[str, characters("Who goes first, or several in order with commas between")],
) -> Reply:
    """Say who goes first among fighters with the same initiative (GM)

    /modern tie first=Guard
    """
    ctx.require_game()
    ctx.require_gm("order ties")
    combat, sheets = require_combat(ctx), ctx.characters.several(first)
    for sheet in sheets:
        if sheet.id not in tied(ctx):
            raise Refusal(f"{sheet.name} is tied with no one in this combat.")
    fighters = [combat.fighters[sheet.id] for sheet in sheets]
    highest = max(TurnState(each.state).precedence for each in combat.fighters.values())
    for place, fighter in enumerate(reversed(fighters), highest + 1):
        TurnState(fighter.state).precedence = place
    under_way = any(tuple(fighter.initiative[:1]) == combat.rank[:1] for fighter in fighters)
    for fighter in [] if under_way else fighters:
        fighter.initiative = [*fighter.initiative[:1], TurnState(fighter.state).precedence]
    order = sorted(_tied_with(ctx, fighters[0]), key=lambda each: -TurnState(combat.fighters[each.id].state).precedence)
    names = [sheet.name for sheet in order]
    lines = [listed(names, "then"), *(["Their turns are under way, so this starts next round."] if under_way else [])]
    return Reply(f"{sheets[0].name} wins the tie", lines, {"order": names})
