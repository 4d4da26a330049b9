"""/attack in ICON, and aiming."""

from dataclasses import replace

from bot.games.icon import attack_rolls, tests
from bot.games.icon.costs import actor_of, pay
from bot.games.icon.harm import Hit
from bot.kit import CheckOdds, GameContext, Reply, Target, Targets, Who, command, map_queries, require_reach, writes
from rules.editing import equip
from rules.icon.attacks import Attack, plan_attack, require_no_range
from rules.icon.modifiers import AIMING, COURAGE, accepted
from rules.icon.rounds import Cost
from rules.icon.sheet import IconRules
from rules.markup import code, counted
from rules.refusal import Refusal
from rules.sheet import Item, Sheet

_CHANGING = Cost(used=1)  # weapon or armour
_BANDS = {"point blank": "point blank to", "short range": "short to", "medium range": "medium to"}


def attack(
    ctx: GameContext[IconRules], attacker: Sheet, targets: Targets, weapon: str | None, mods: str | None
) -> Reply:
    if len(targets.everyone) > 1 and not targets.shape:
        raise Refusal("An attack in ICON has one target.")
    rules, striker = ctx.rules, actor_of(ctx, attacker)
    used = rules.weapon_or_fists(attacker, weapon)
    mapped = _range(ctx, attacker, next(iter(targets.in_view), Target(attacker, targets.aim)), used, mods)
    changing = striker.fighter is not None and used in attacker.items.values() and not used.equipped
    if changing:
        equip(rules, attacker, used)
        striker.state.aim = 0

    def plan(target: Target | None) -> Attack:
        chosen, victim = (
            tests.modifiers_for(ctx, "attack", mods, attacker, target, *mapped),
            target and actor_of(ctx, target.sheet),
        )
        intended = plan_attack(striker, victim, used, chosen, ctx.amended(COURAGE), area=bool(targets.shape))
        cost = replace(intended.cost, used=intended.cost.used + _CHANGING.used)
        if changing and cost.actions > striker.actions_left > 0:
            raise Refusal(
                f"Changing to {used.name} is an action, so that takes {counted(cost.actions, 'action')}, "
                f"and {attacker.name} has {striker.actions_left} left."
            )
        return replace(intended, cost=cost) if changing else intended

    def blow(intended: Attack, damage: int, among_others: bool) -> Hit:
        return Hit(damage, intended.cover, among_others)

    attacked = attack_rolls.strike(ctx, attacker, targets, plan, blow, ("to hit", "damage"))
    reply = attack_rolls.reply_to(ctx, attacked)
    if changing:
        reply.parts.insert(0, f"{attacker.name} changes to {used.name}, which is an action.")
    reply.facts["weapon"] = used.name
    reply.subject, reply.headline = f"{attacker.name} · {used.name}", _verdict(attacked)
    return reply


def _range(ctx: GameContext[IconRules], attacker: Sheet, target: Target, used: Item, mods: str | None) -> list[str]:
    """What the map gives. Refuses an attack that cannot get there."""
    stats = ctx.rules.item_stats(used)
    melee = bool(stats.get("melee"))
    require_no_range(used, melee, accepted(ctx.book, "attack").parse(mods))
    aim = require_reach(ctx, attacker, target, melee=melee)
    return [map_queries.band(ctx, aim, stats, _BANDS, "long range")] if aim and not melee else []


def odds(
    ctx: GameContext[IconRules], attacker: Sheet, target: Target, weapon: str, mods: str | None, vs: int | None
) -> tuple[str, CheckOdds]:
    used = ctx.rules.weapon_or_fists(attacker, weapon)
    chosen = tests.modifiers_for(ctx, "attack", mods, attacker, target, *_range(ctx, attacker, target, used, mods))
    intended = plan_attack(actor_of(ctx, attacker), actor_of(ctx, target.sheet), used, chosen)
    test = intended.test if vs is None else replace(intended.test, difficulty=intended.against(vs))
    return used.name, tests.odds(test)


def _verdict(attacked: attack_rolls.Attacked) -> str:
    damage, count = attacked.damage.amount if attacked.damage else 0, len(attacked.struck)
    if count != 1:
        return (
            f"Hits {len(attacked.hits)} of {count} for {damage}"
            if attacked.hits
            else f"Hits none of {count}"
            if count
            else "Catches no one in view"
        )
    outcome, name = attacked.struck[0].outcome, attacked.struck[0].who.name
    words = f"Hits {name} for {damage}" if outcome.success else f"Misses {name} by {-(outcome.margin or 0)}"
    return f"{words}, dramatic" if outcome.dramatic else words


def equipped(ctx: GameContext[IconRules], sheet: Sheet, reply: Reply) -> None:
    if actor_of(ctx, sheet).fighter:
        reply.say(pay(ctx, sheet, _CHANGING))


@command()
@writes("icon.aim", facts="actions_left aim ap ap_spent phase")
def aim(ctx: GameContext[IconRules], who: Who = None) -> Reply:
    """Spend an action aiming, which makes your next attack easier

    /icon aim
    """
    sheet = ctx.characters.actor(who)
    actor, row = actor_of(ctx, sheet), ctx.book["combat modifiers"][AIMING]
    if not actor.fighter:
        raise Refusal(f"{sheet.name} is not in a combat, so just name it with the attack: {code('mods:aiming 2')}.")
    actor.require_offence()
    aimed = actor.state.aim + 1
    if row.takes and aimed > row.takes[1]:
        raise Refusal(f"Aiming counts for at most {row.takes[1]} actions.")
    paid = pay(ctx, sheet, Cost(used=1))
    actor.state.aim = aimed
    meaning = f"The next attack is at {aimed * row.number('difficulty'):+} difficulty, if no other action comes first."
    return Reply(f"{sheet.name} aims for {counted(aimed, 'action')}", [meaning, paid], {"aim": aimed})
