"""Joining a combat, and what happens by itself as its rounds go by."""

from bot.games.suns import rolls
from bot.games.suns.harm import Hits
from bot.kit import Aside, GameContext, Note, Reply, joined_at, require_combat
from rules.combat import Combat, Fighter
from rules.dice import roll_amount
from rules.markup import bold
from rules.modifiers import Bonus, ModSet, itemised, total
from rules.sheet import Sheet
from rules.suns import effects, wounds
from rules.suns.protection import Hit
from rules.suns.rounds import Actor, RoundState
from rules.suns.sheet import SunsRules
from rules.suns.weapons import carried

MAX_SHOWN = 12


def join(ctx: GameContext[SunsRules], sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
    actor = rolls.actor_of(ctx, sheet)
    bonus = total(ModSet([]).parse(mods).bonuses)
    if fighter.initiative and actor.state.rolled and require_combat(ctx).round:  # a new place could be a second turn
        reply = joined_at(sheet, fighter.initiative[0], again=True)
        reply.about(sheet, die=actor.state.die)
        return reply
    actor.state.bonus = bonus
    for weapon in [] if fighter.initiative else carried(actor.rules, sheet):
        if not weapon.state.charged:
            weapon.start_charging(weapon.switched_on)
        weapon.state.charged = False
    initiative, working = _take(ctx, actor)
    reply = joined_at(sheet, initiative)
    reply.about(sheet, working, die=actor.state.die)
    return reply


def set_initiative(ctx: GameContext[SunsRules], sheet: Sheet, fighter: Fighter, value: int) -> None:
    """As a bonus to this round's die."""
    actor = rolls.actor_of(ctx, sheet)
    actor.state.bonus = (actor.state.bonus or 0) + value - _take(ctx, actor)[0]
    _take(ctx, actor)


def _take(ctx: GameContext[SunsRules], actor: Actor) -> tuple[int, str]:
    """One die a round, whoever leaves and comes back."""
    if not actor.state.rolled:
        dice = ctx.book["suns checks"]["initiative"].words("dice")
        actor.state.die = roll_amount(dice, ctx.dice, f"initiative {actor.sheet.id}").total
        actor.state.rolled = 1
    parts = [*actor.initiative(), Bonus("", actor.state.bonus or 0)]
    initiative = actor.state.die + total(parts)
    if fighter := ctx.fighter(actor.sheet):
        fighter.initiative = [initiative]
    return initiative, f"rolled {bold(actor.state.die)}{itemised(parts)} = {initiative}"


def start_round(ctx: GameContext[SunsRules], combat: Combat, reply: Reply) -> None:
    """Round 1 keeps the dice rolled on joining, but counts the stances taken and weapons drawn since."""
    earlier, combat.state = combat.state, {}
    for fighter in combat.everyone() if combat.round == 1 else ():
        was, now = (RoundState(stored, f"{fighter.id} {{}}") for stored in (earlier, combat.state))
        now.rolled, now.die, now.bonus = was.rolled, was.die, was.bonus
    sheets = ctx.characters.fighters()
    able = [sheet for sheet in sheets.values() if not wounds.is_out(ctx.rules, sheet)]
    for sheet in able:
        _, working = _take(ctx, rolls.actor_of(ctx, sheet))
        if combat.round > 1 and len(able) <= MAX_SHOWN and ctx.characters.in_view(sheet.id):
            reply.about(sheet, Note(f"{sheet.name}'s initiative: {working}"))
    for sheet in sheets.values():
        _crush(ctx, sheet, sheets, reply)


def _crush(ctx: GameContext[SunsRules], sheet: Sheet, fighters: dict[str, Sheet], reply: Reply) -> None:
    """The hand of the pugilist, which lets go once its psychic is out or has ended it."""
    grip = effects.held(sheet, effects.GRIPPED)
    if grip is None or "crush" not in grip.data:
        return
    holder = fighters.get(str(grip.data.get("by")))
    if holder and (wounds.is_out(ctx.rules, holder) or not effects.held(holder, effects.PUGILIST)):
        effects.drop(sheet, effects.GRIPPED)
        reply.say(f"{holder.name}'s grip on {sheet.name} ends.")
        return
    grip.data["rounds"] = effects.figure(grip, "rounds") + 1
    if effects.figure(grip, "rounds") >= ctx.book.number("invisible hand", "hand of the pugilist", "from round"):
        damage = effects.figure(grip, "crush")
        reply.say(f"The grip crushes {sheet.name} for {damage}.", Aside(Hits([Hit(damage)]).apply_to(ctx, sheet)))
