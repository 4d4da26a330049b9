"""/attack: the critical chain between characters, and ships' criticals and sniping."""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from bot.games.edrpg import actions, attack_setup, checks, fumbles
from bot.games.edrpg.harm import UNHARMED, Hit, blow_for, with_zone_dice
from bot.games.edrpg.results import DamageRolled, LifeStatus, ShipDamaged
from bot.kit import (
    Aside,
    Button,
    Call,
    CheckOdds,
    Consequence,
    Content,
    Delivered,
    Facts,
    FromMap,
    GameContext,
    Headline,
    Reply,
    Result,
    Results,
    Subject,
    Target,
    Targets,
    about,
    calls,
    consequences,
    ref,
    resolve_each,
    tone_of,
)
from rules.dice.source import SharedDice
from rules.edrpg.attacks import Attack, struck_zone
from rules.edrpg.checks import Attempt, Outcome
from rules.edrpg.dice import d10
from rules.edrpg.modifiers import COVER, MODULE, RANGE, TWO_ATTACKS
from rules.edrpg.sheet import EdrpgRules, is_ship
from rules.edrpg.ships import exposed, sniping_bonuses
from rules.edrpg.weapons import Weapon, chosen_weapon, wielded
from rules.markup import bold, shorten
from rules.modifiers import Chosen, total
from rules.rulebook import Rulebook
from rules.sheet import Sheet

_MAX_WEAPONS_OFFERED = 3
_MISSED = {"hit": False, "critical": False, "zone": None, "component": None, "damage": 0, "burst": 0}


def attack(
    ctx: GameContext[EdrpgRules], attacker: Sheet, targets: Targets, weapon: str | None, mods: str | None
) -> Reply:
    """One roll, against each target's own difficulty. In an area, it is told against the nearest."""
    used = attack_setup.ready_weapon(ctx, attacker, weapon, next(iter(targets.sheets), None))
    shots = {
        each.sheet.id: attack_setup.planned(ctx, attacker, each, used, mods, "attack") for each in targets.everyone
    }
    nobody = Target(Sheet("", ""), targets.aim)
    first = (
        shots[targets.sheets[0].id]
        if targets.sheets
        else attack_setup.planned(ctx, attacker, nobody, used, mods, "attack")
    )
    attempts = {key: _attempt(shot) for key, shot in shots.items()}
    attempt = attempts.get(first.target.id) or replace(_attempt(first), difficulty=None)
    unpaid = attack_setup.pay(ctx, first)
    outcome, rolled = checks.perform(ctx, attacker, attempt, "to hit")
    reply = Reply(said=rolled, facts={**_MISSED, **fumbles.NO_FUMBLE, **UNHARMED, "weapon": used.name}, tone="bad")
    if outcome.botched and not is_ship(attacker):
        reply.say(fumbled := fumbles.fumble(ctx, first, [each.sheet for each in targets.everyone]))
        words = fumbled.words
    else:
        volley = Volley(ctx)
        struck, unseen = resolve_each(
            ctx,
            targets.everyone,
            lambda each: volley.strike(shots[each.sheet.id], Outcome(attempts[each.sheet.id], outcome.die)),
        )
        reply.say(*(struck if len(struck) == 1 else _several(struck)), *unseen)
        reply.ping(*(each.who for each in struck if each.blow), but=ctx.user.id)
        words, reply.tone = _verdict(struck)
    reply.subject, reply.headline = f"{attacker.name} · {used.name}", words
    reply.say(*afterwards(ctx, first, unpaid), *(FromMap(shots[sheet.id].mods.from_map) for sheet in targets.sheets))
    return reply


def odds(
    ctx: GameContext[EdrpgRules], attacker: Sheet, target: Target, weapon: str, mods: str | None, vs: int | None
) -> tuple[str, CheckOdds]:
    used = chosen_weapon(ctx.rules, attacker, weapon)
    intended = attack_setup.planned(ctx, attacker, target, used, mods, "attack")
    attempt, situation = _attempt(intended), intended.difficulty()[1]
    if vs is not None:
        attempt = replace(attempt, difficulty=vs + total(situation), reasons=", ".join(map(str, situation)))
    return used.name, checks.odds_of(attempt)


class Struck(Result, frozen=True):
    """What an attack came to for one target."""

    who: Subject
    outcome: Outcome
    chain: Results = []  # the dice of a critical
    damage: DamageRolled | None = None
    blow: Delivered | None = None
    critical: bool = False
    ambush: bool = False
    zone: str | None = None
    component: str | None = None
    bursts: int = 0

    @property
    def total(self) -> int:
        return self.damage.damage.total if self.damage else 0

    def describe(self) -> Iterator[Content]:
        if self.damage and self.blow:
            yield Facts(
                hit=True,
                damage=self.total,
                critical=self.critical,
                zone=self.zone,
                component=self.component,
                burst=self.bursts,
            )
            yield from (*self.chain, self.damage, self.blow)


def _several(struck: list[Struck]) -> Iterator[Content]:
    """The facts are those of the first who is hit."""
    first = next((each for each in struck if each.blow), None)
    for each in struck:
        attempt, verdict = each.outcome.attempt, bold("hit") if each.blow else "missed"
        yield f"{each.who.name}: {verdict}, against {attempt.difficulty} ({attempt.reasons})"
        yield each if each is first else Aside([each], buttons=True)


def _verdict(struck: list[Struck]) -> Headline:
    hits = [each for each in struck if each.blow]
    tone = tone_of(bool(hits), dramatic=any(each.critical for each in hits))
    if len(struck) != 1:
        return Headline(f"Hits {len(hits) or 'none'} of {len(struck)}" if struck else "Catches no one in view", tone)
    [only] = struck
    if not only.blow:
        how = f"on a natural {only.outcome.die}" if only.outcome.margin >= 0 else f"by {-only.outcome.margin}"
        return Headline(f"Misses {only.who.name} {how}", tone)
    kind = "Critical hit on" if only.critical else "Sneak attack on" if only.ambush else "Hits"
    killed = any(each.killed for each in only.blow.all_of(LifeStatus)) and not only.blow.all_of(ShipDamaged)
    notes = filter(None, [only.zone, only.component, "killed" if killed else ""])
    return Headline(", ".join([f"{kind} {only.who.name} for {only.total}", *notes]), tone)


def afterwards(ctx: GameContext[EdrpgRules], intended: Attack, unpaid: list[str]) -> Results:
    """The small print of any attack, and its second where one is to come."""
    return [*intended.passed_over(), *unpaid, attack_setup.ammo_left(intended), *_follow_up(ctx, intended)]


def sure_face(book: Rulebook) -> int:
    """The face that hits a character whatever the difficulty."""
    return min(book.number("edrpg attacks", "critical roll"), book.number("edrpg checks", "natural success"))


def _attempt(intended: Attack) -> Attempt:
    book, bonuses = intended.rules.book, [*intended.bonuses(), *sniping_bonuses(intended)]
    figures, situation = intended.difficulty()
    return Attempt(
        book,
        bonuses,
        total([*figures, *situation]),
        attack_setup.reasons(intended, figures, situation),
        None if intended.involves_ship else sure_face(book),
    )


class Volley:
    """One roll to hit as it reaches its targets, who share the critical chain and the damage dice."""

    def __init__(self, ctx: GameContext[EdrpgRules]) -> None:
        self._play, self._dice = ctx, SharedDice(ctx.dice)

    def strike(self, shot: Attack, outcome: Outcome) -> Struck:
        """Resolves it for one target."""
        if not outcome.success:
            return Struck(Subject.of(shot.target), outcome)
        struck, blow = (
            self._ship_hit(shot, outcome)
            if shot.involves_ship
            else self.wound(shot, outcome, shot.bursts(outcome.margin))
        )
        return structs.replace(struck, blow=consequences.deliver(self._play, shot.attacker, shot.target, blow))

    def wound(self, shot: Attack, outcome: Outcome, bursts: int = 0, percent: int = 100) -> tuple[Struck, Consequence]:
        """A hit between characters, before it lands."""
        dice, needed = self._dice.rewound(), self._play.book.number("edrpg attacks", "critical roll")
        chain, critical, zone = Results(), False, None
        if outcome.die >= needed:
            second = Outcome(replace(outcome.attempt, reasons=""), d10(dice, "to hit again"))
            critical = bool(second.success)
            word = f"another {second.die}" if second.die >= needed else "a hit" if critical else "no critical"
            chain.append(about(shot.attacker, checks.shown(second, f"Natural {outcome.die}, again", tail=f" · {word}")))
            if second.die >= needed:
                rolled = self._play.book["critical hits"].rolled(face := d10(dice, "zone"))
                chain.append(f"Zone: d10 ({bold(face)}) {rolled.name}")
                zone = struck_zone(shot.rules, shot.target, rolled)
                chain += [f"{rolled.name}: {shot.target.name} has none, so {zone.name}"] if zone is not rolled else []
        damage = with_zone_dice(
            dice, shot.damage(dice, critical=critical, bursts=bursts).share(percent, "divided"), zone
        )
        dealt, zone_id = DamageRolled(Subject.of(shot.attacker), damage), zone.id if zone else None
        struck = Struck(
            Subject.of(shot.target), outcome, chain, dealt, None, critical, shot.ambush, zone_id, bursts=bursts
        )
        return struck, Hit(damage.total, zone_id)

    def _ship_hit(self, shot: Attack, outcome: Outcome) -> tuple[Struck, Consequence]:
        rules, target, kind, dice = shot.rules, shot.target, shot.weapon.kind, self._dice.rewound()
        critical = outcome.die >= kind.number("critical") and exposed(rules, target)
        chain, component = Results(), shot.mods.words(MODULE) or None
        if critical and not component:
            row = rules.book["missile criticals" if kind.id == "missile" else "ship components"].rolled(
                face := d10(dice, "component")
            )
            component = row.id
            chain.append(f"Natural {outcome.die}, a critical. Component: d10 ({bold(face)}) {row.name}")
        bursts = shot.bursts(outcome.margin)
        dealt = DamageRolled(Subject.of(shot.attacker), shot.damage(dice, bursts=bursts))
        struck = Struck(
            Subject.of(target), outcome, chain, dealt, critical=critical, component=component, bursts=bursts
        )
        return struck, blow_for(target, struck.total, kind.id, component)


def _follow_up(ctx: GameContext[EdrpgRules], intended: Attack) -> Results:
    """The second attack, or a ship's other weapons."""
    actor = actions.actor_of(ctx, intended.attacker)
    if is_ship(actor.sheet):
        return [*_other_weapons(ctx, intended)] if actor.fighter and intended.target.id else []
    if not (way := actor.follow_up):
        return []
    weapon = intended.weapon if way == TWO_ATTACKS else attack_setup.other_weapon(actor, intended.weapon)
    if weapon is None or not intended.target.id:
        return ["The other weapon's attack is still to come this round."]
    return [Button("Second attack", _next_attack(ctx, intended, weapon, way), "primary")]


def _other_weapons(ctx: GameContext[EdrpgRules], intended: Attack) -> Iterator[Button]:
    """The names of an NPC's are for the GMs."""
    ship = intended.attacker
    unfired = [] if ctx.rules.is_out(intended.target) else attack_setup.unfired(actions.actor_of(ctx, ship))
    for item in unfired[: 1 if ship.npc else _MAX_WEAPONS_OFFERED]:
        label = "Fire again" if ship.npc else f"Fire {shorten(item.name, 40)}"
        yield Button(label, _next_attack(ctx, intended, wielded(ctx.rules, ship, item)))


def _next_attack(ctx: GameContext[EdrpgRules], intended: Attack, weapon: Weapon, *also: str) -> Call:
    """It keeps the range, the cover and any typed numbers. Effects are read afresh."""
    mods = intended.mods
    shot: tuple[Chosen | None, ...] = () if weapon.melee else (mods.of_group(RANGE), mods.chosen.get(COVER))
    shot = tuple(each for each in shot if str(each) not in mods.from_map)  # the map is asked afresh
    effects = {each.name for each in (*intended.attacker.effects.values(), *ctx.scene.effects.values())}
    numbers = (
        f"{amount:+} ({name})" if name else f"{amount:+}" for name, amount in mods.bonuses if name not in effects
    )
    kept = ", ".join([*also, *(str(each) for each in shot if each), *numbers])
    name = None if intended.attacker.npc and is_ship(intended.attacker) else weapon.name
    return calls.attack(ref(intended.target), name, kept or None, ref(intended.attacker))
