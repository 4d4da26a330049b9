"""/edrpg divide: one roll against everyone in an area."""

from typing import Annotated

from bot.games.edrpg import arming, checks, fumbles
from bot.games.edrpg.attacks import tell_damage
from bot.games.edrpg.harm import Hit
from bot.kit import LONGEST_LIST, Option, Play, Reply, blows, command, modifiers, out_of_turn, suggest, writes
from rules.edrpg.attacks import Attack
from rules.edrpg.checks import Attempt
from rules.edrpg.sheet import EdrpgRules, is_ship
from rules.markup import bold, code
from rules.modifiers import total
from rules.refusal import Refusal
from rules.sheet import Sheet

MOST_TARGETS = 20  # each may need its own Apply button


@command()
@writes("edrpg.divide")
def divide(
    play: Play[EdrpgRules],
    targets: Annotated[
        str,
        Option(
            "Everyone in the area, with commas between", suggest.listing(suggest.any_character), longest=LONGEST_LIST
        ),
    ],
    weapon: Annotated[str | None, Option("The gun; by default the one in hand", suggest.weapon)] = None,
    mods: Annotated[str | None, modifiers("divide", "The range and other modifiers, with commas between")] = None,
    who: Annotated[str | None, Option("The shooter; by default your active character", suggest.own_character)] = None,
) -> Reply:
    """Divide fire: one roll against everyone in an area, for half damage

    /edrpg divide targets="Guard 1, Guard 2" mods=medium
    """
    attacker = play.cast.actor(who)
    victims = [each for each in play.cast.several(targets) if each is not attacker]
    note = out_of_turn(play, attacker)
    reply = fire(play, attacker, victims, weapon, mods)
    reply.parts += note
    return reply


def fire(play: Play[EdrpgRules], attacker: Sheet, victims: list[Sheet], weapon: str | None, mods: str | None) -> Reply:
    shots = _planned(play, attacker, victims, weapon, mods)
    first, row = shots[0], play.book["divide fire"][shots[0].reach]
    parts = [shot.difficulty(row.number("dodge")) for shot in shots]
    difficulties = [total([*figures, *situation]) for figures, situation in parts]
    attempt = Attempt(play.book, first.bonuses(), None)
    arming.pay(play, first)

    reply = Reply(facts={"damage": 0, **fumbles.NO_FUMBLE, "weapon": first.weapon.name, "applied": False})
    outcome = checks.perform(play, attacker, attempt, reply, "to hit")
    hits = [outcome.meets(difficulty) for difficulty in difficulties]
    reply.facts |= {"targets": [each.name for each in victims], "difficulties": difficulties, "hits": hits}
    reply.say(f"At {row.id} range, Dodge counts {row.number('dodge'):+}.")
    for shot, part, difficulty, hit in zip(shots, parts, difficulties, hits, strict=True):
        result = bold("hit") if hit else "missed"
        reply.say(f"{shot.target.name}: {result}, against {difficulty} ({arming.reasons(shot, *part)})")
    words, reply.tone = f"Hits none of {len(victims)}", "good" if any(hits) else "bad"
    if outcome.botched:
        words = fumbles.fumble(play, first, victims, reply)
    elif any(hits):
        # One unaware target among several doesn't double everyone's damage.
        plainest = min((shot for shot, hit in zip(shots, hits, strict=True) if hit), key=lambda shot: shot.ambush)
        damage = plainest.damage(play.dice).share(row.number("percent"), "divided")
        tell_damage(first, damage, reply)
        words = f"Hits {sum(hits)} of {len(victims)} for {damage.total}{' each' * (sum(hits) > 1)}"
    _deliver(play, attacker, [each for each, hit in zip(victims, hits, strict=True) if hit], reply)
    reply.subject, reply.headline = f"{attacker.name} · {first.weapon.name}, divided", words
    arming.tell_ammo(first, reply)
    return reply


def _planned(
    play: Play[EdrpgRules], attacker: Sheet, victims: list[Sheet], weapon: str | None, mods: str | None
) -> list[Attack]:
    if not 1 <= len(victims) <= MOST_TARGETS:
        raise Refusal(f"Name 1 to {MOST_TARGETS} targets besides the shooter: {code('targets:Guard 1, Guard 2')}.")
    if any(map(is_ship, [attacker, *victims])):
        raise Refusal(f"Divide fire is for characters, who can dodge. Ships take one {code('target')} at a time.")
    used = arming.ready_weapon(play, attacker, weapon, victims[0])
    if used.melee:
        raise Refusal(f"{used.name} is a melee attack, which cannot divide fire. Name a gun with {code('weapon')}.")
    return [arming.planned(play, attacker, victim, used, mods, "divide") for victim in victims]


def _deliver(play: Play[EdrpgRules], attacker: Sheet, struck: list[Sheet], reply: Reply) -> None:
    """What each blow reports becomes a list, in the order of those hit."""
    taken, killed, applied = [], [], []
    for victim in struck:
        blows.deliver(play, attacker, victim, Hit(reply.facts["damage"]), reply)
        taken.append((reply.gm_facts if victim.npc else reply.facts).pop("taken"))
        killed += [victim.name] * reply.facts["killed"]
        applied.append(reply.facts["applied"])
    reply.facts.pop("condition", None)
    reply.gm_facts.pop("taken", None)
    reply.facts |= {"killed": killed, "applied": all(applied)} if struck else {"killed": []}
    reply.about(next((each for each in struck if each.npc), None), taken=taken)
    reply.ping(*struck, but=play.user.id)
