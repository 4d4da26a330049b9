"""/edrpg divide: one roll against everyone in an area."""

from bot.engine.context import Context
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from bot.features.combat.verbs import out_of_turn
from bot.games.edrpg import arming, checks, fumbles
from bot.games.edrpg.attacks import tell_damage
from bot.games.edrpg.harm import Hit
from bot.kit import blows
from rules.edrpg.attacks import Attack
from rules.edrpg.checks import Attempt
from rules.edrpg.sheet import EdrpgRules, is_ship
from rules.markup import bold, code
from rules.modifiers import total
from rules.refusal import Refusal
from rules.sheet import Sheet

MOST_TARGETS = 20  # each may need its own Apply button


@writes("edrpg.divide")
def divide(
    ctx: Context, targets: str, weapon: str | None = None, mods: str | None = None, who: str | None = None
) -> Reply:
    attacker = ctx.cast.actor(who, EdrpgRules)
    victims = [each for each in ctx.cast.several(targets) if each is not attacker]
    note = out_of_turn(ctx, attacker)
    reply = fire(ctx, attacker, victims, weapon, mods)
    reply.lines += note
    return reply


def fire(ctx: Context, attacker: Sheet, victims: list[Sheet], weapon: str | None, mods: str | None) -> Reply:
    shots = _planned(ctx, attacker, victims, weapon, mods)
    first, row = shots[0], ctx.book["divide fire"][shots[0].reach]
    parts = [shot.difficulty(row.number("dodge")) for shot in shots]
    difficulties = [total([*figures, *situation]) for figures, situation in parts]
    attempt = Attempt(ctx.book, first.bonuses(), None)
    arming.pay(ctx, first)

    reply = Reply(facts={"damage": 0, **fumbles.NO_FUMBLE, "weapon": first.weapon.name, "applied": False})
    outcome = checks.perform(ctx, attacker, attempt, reply, "to hit")
    hits = [outcome.meets(difficulty) for difficulty in difficulties]
    reply.facts |= {"targets": [each.name for each in victims], "difficulties": difficulties, "hits": hits}
    reply.lines.append(f"At {row.id} range, Dodge counts {row.number('dodge'):+}.")
    for shot, part, difficulty, hit in zip(shots, parts, difficulties, hits, strict=True):
        result = bold("hit") if hit else "missed"
        reply.lines.append(f"{shot.target.name}: {result}, against {difficulty} ({arming.reasons(shot, *part)})")
    words, reply.tone = f"Hits none of {len(victims)}", "good" if any(hits) else "bad"
    if outcome.botched:
        words = fumbles.fumble(ctx, first, victims, reply)
    elif any(hits):
        # One unaware target among several doesn't double everyone's damage.
        plainest = min((shot for shot, hit in zip(shots, hits, strict=True) if hit), key=lambda shot: shot.ambush)
        damage = plainest.damage(ctx.dice).share(row.number("percent"), "divided")
        tell_damage(first, damage, reply)
        words = f"Hits {sum(hits)} of {len(victims)} for {damage.total}{' each' * (sum(hits) > 1)}"
    _deliver(ctx, attacker, [each for each, hit in zip(victims, hits, strict=True) if hit], reply)
    reply.title = f"{attacker.name} · {first.weapon.name}, divided: {words}"
    arming.tell_ammo(first, reply)
    return reply


def _planned(ctx: Context, attacker: Sheet, victims: list[Sheet], weapon: str | None, mods: str | None) -> list[Attack]:
    if not 1 <= len(victims) <= MOST_TARGETS:
        raise Refusal(f"Name 1 to {MOST_TARGETS} targets besides the shooter: {code('targets:Guard 1, Guard 2')}.")
    if any(map(is_ship, [attacker, *victims])):
        raise Refusal(f"Divide fire is for characters, who can dodge. Ships take one {code('target')} at a time.")
    used = arming.ready_weapon(ctx, attacker, weapon, victims[0])
    if used.melee:
        raise Refusal(f"{used.name} is a melee attack, which cannot divide fire. Name a gun with {code('weapon')}.")
    return [arming.planned(ctx, attacker, victim, used, mods, "divide") for victim in victims]


def _deliver(ctx: Context, attacker: Sheet, struck: list[Sheet], reply: Reply) -> None:
    """What each blow reports becomes a list, in the order of those hit."""
    taken, killed, applied = [], [], []
    for victim in struck:
        blows.deliver(ctx, attacker, victim, Hit(reply.facts["damage"]), reply)
        taken.append((reply.gm_facts if victim.npc else reply.facts).pop("taken"))
        killed += [victim.name] * reply.facts["killed"]
        applied.append(reply.facts["applied"])
    reply.facts.pop("condition", None)
    reply.gm_facts.pop("taken", None)
    reply.facts |= {"killed": killed, "applied": all(applied)} if struck else {"killed": []}
    reply.about(next((each for each in struck if each.npc), None), taken=taken)
    reply.pings += sorted({each.owner for each in struck if each.owner} - {ctx.user.id})
