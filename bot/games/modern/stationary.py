"""/modern deploy, pack and aim."""

from typing import Annotated

from bot.games.modern import completers
from bot.games.modern.acting import actor_named, charged, to_go
from bot.kit import GameContext, Option, Reply, Who, autocomplete, command, writes
from rules.markup import code
from rules.modern.bearings import compass
from rules.modern.sheet import ModernRules
from rules.modern.times import Cost
from rules.modern.turns import Actor
from rules.modern.weapons import GunState, Weapon, carried, choose
from rules.refusal import Refusal


def emplacement(actor: Actor) -> Weapon | None:
    return next((each for each in carried(actor.rules, actor.sheet) if each.has("stationary")), None)


def _gun(actor: Actor, name: str | None) -> Weapon:
    gun = (None if name else emplacement(actor)) or choose(actor.rules, actor.sheet, name)
    if not gun.has("stationary"):
        raise Refusal(
            f"{gun.name} is not a stationary weapon. One has the trait, with its actions: {code('stationary 2')}."
        )
    if obstacle := actor.rules.obstacle(actor.sheet, gun.item):
        raise Refusal(obstacle)
    return gun


def _posture_reply(
    ctx: GameContext[ModernRules], actor: Actor, gun: Weapon, title: str, paid: Cost, owed: int
) -> Reply:
    deployed = gun.stage == gun.stages
    reply = Reply(f"{actor.sheet.name} {title}" + (f": {to_go(owed)}" if owed else ""))
    reply.facts = {"weapon": gun.name, "deployed": deployed, "packed": not gun.stage, "done": not owed, "to_go": owed}
    reply.facts["aim"] = gun.aim if deployed else None
    if deployed:
        reply.say(f"Ready to fire, in a {gun.arc}° cone toward {compass(ctx.book).words(gun.aim)}.")
    else:
        reply.say("It can neither fire nor be moved yet." if gun.stage else "Ready to move.")
    return charged(ctx, actor, paid, reply)


def _change_over(actor: Actor, gun: Weapon, goal: int, doing: str) -> tuple[Cost, int]:
    """Packing undoes deploying an action at a time, so a change of mind costs only what was done."""
    distance = abs(goal - gun.stage)
    steps = actor.instalment(distance)
    paid = actor.pay(Cost(steps if gun.changeover else 0), f"{doing} {gun.name}")
    GunState(gun.item.state).set_up = gun.stage + (steps if goal else -steps)
    return paid, distance - steps


_Gun = Annotated[str | None, Option("The stationary weapon, if you carry several", autocomplete.weapon)]


@command()
@writes("modern.deploy", facts="actions_left aim bonus_actions_left deployed done packed to_go weapon")
def deploy(
    ctx: GameContext[ModernRules],
    direction: Annotated[
        str | None, Option("Where it points; by default the way you face", completers.direction)
    ] = None,
    weapon: _Gun = None,
    who: Who = None,
) -> Reply:
    """Set up a stationary weapon, so that it can fire

    /modern deploy direction=east
    """
    actor = actor_named(ctx, who)
    gun = _gun(actor, weapon)
    if gun.stage == gun.stages:
        raise Refusal(f"{gun.name} is deployed already. Turn it with {code('/modern aim')}.")
    if direction or not gun.stage:
        GunState(gun.item.state).aim = (
            compass(ctx.book).degrees(direction) if direction else actor.rules.facing(actor.sheet)
        )
    paid, owed = _change_over(actor, gun, gun.stages, "Deploying")
    return _posture_reply(ctx, actor, gun, f"{'is deploying' if owed else 'deploys'} {gun.name}", paid, owed)


@command()
@writes("modern.pack", facts="actions_left aim bonus_actions_left deployed done packed to_go weapon")
def pack(ctx: GameContext[ModernRules], weapon: _Gun = None, who: Who = None) -> Reply:
    """Pack up a stationary weapon, so that it can be moved

    /modern pack
    """
    actor = actor_named(ctx, who)
    gun = _gun(actor, weapon)
    if not gun.stage:
        raise Refusal(f"{gun.name} is packed already.")
    paid, owed = _change_over(actor, gun, 0, "Packing")
    return _posture_reply(ctx, actor, gun, f"{'is packing' if owed else 'packs'} {gun.name}", paid, owed)


@command()
@writes("modern.aim", facts="actions_left aim bonus_actions_left deployed done packed to_go weapon")
def aim(
    ctx: GameContext[ModernRules],
    direction: completers.Direction,
    weapon: _Gun = None,
    who: Who = None,
) -> Reply:
    """Spend an action to turn a deployed weapon, and its targeting cone

    /modern aim direction=south
    """
    actor = actor_named(ctx, who)
    gun, bearing = _gun(actor, weapon), compass(ctx.book).degrees(direction)
    gun.require_deployed()
    if bearing == gun.aim:
        raise Refusal(f"{gun.name} points {compass(ctx.book).words(bearing)} already.")
    cost = gun.time("turning", "turning a stationary weapon").cost
    use = actor.use_of(gun.item)
    paid, owed, use.turning = actor.work(use.turning, cost, f"Turning {gun.name}")
    if not owed:
        GunState(gun.item.state).aim = bearing
    return _posture_reply(ctx, actor, gun, f"{'is turning' if owed else 'turns'} {gun.name}", paid, owed)
