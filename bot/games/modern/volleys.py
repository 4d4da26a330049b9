"""Shots arriving at a target, and the target's reaction to a projectile."""

from collections.abc import Iterator

from bot.engine.blocks import Amount
from bot.games.modern import harm
from bot.games.modern.acting import actor_of
from bot.games.modern.checks import d20_block
from bot.games.modern.inspiration import Inspiration
from bot.kit import (
    Consequence,
    Content,
    Facts,
    FromMap,
    GameContext,
    Result,
    Results,
    Subject,
    TextBlock,
    Working,
    about,
    amend,
    collect_modifiers,
)
from bot.kit.faces import with_dice
from rules.markup import bold
from rules.modern.attacks import Shot
from rules.modern.checks import D20
from rules.modern.defence import COVER, HEALTH, MISS, STRUCK, Approach, Defence, defence, wear
from rules.modern.gear import ARMOUR, SHIELD
from rules.modern.modifiers import accepted
from rules.modern.sheet import ModernRules, SheetState
from rules.modern.times import REACTION
from rules.modern.turns import Actor
from rules.refusal import Refusal
from rules.sheet import Sheet

DODGED = "dodged"
_DODGE, _FACE = "dodge", "face"


class ShotLanded(Result, frozen=True):
    """Where one shot landed on one target."""

    who: Subject
    shot: Shot
    outcome: str
    damage: int
    label: str
    guarded: bool
    alone: bool
    covered: bool  # without cover, a shot that is below the minimum hit roll goes wide

    @property
    def landing(self) -> str:
        """The outcome, as it is told."""
        return MISS if self.outcome == COVER and not self.covered else self.outcome

    def describe(self) -> Iterator[Content]:
        shot, outcome = self.shot, self.landing
        words = "natural miss" if shot.fumbled else f"{outcome}, critical" if shot.critical else outcome
        line, brief = Amount(f"{self.label}: {bold(shot.roll)} → {words}"), f"{self.who.name}: {words}"
        shared = f" over {shot.squares} squares" if shot.squares > 1 else ""
        working = f"{shot.working or shot.rolled}{shared}" if shared else shot.working
        if outcome in STRUCK:
            start, dealt = f"{line.text}, ", f"{bold(self.damage)} damage"
            line, brief = (
                Amount(start + (f"{working} = " if working and not self.guarded else "") + dealt),
                f"{brief}, {dealt}",
            )
            if self.guarded:
                yield TextBlock(working and f"{self.label}: {working} = {self.damage}", hidden=True)
            elif shot.plain:
                line = with_dice(line.text, start, shot.plain, f"{shared} = {dealt}")
        yield line if self.alone else Working(line.text, "" if outcome == HEALTH else brief)


class MayReact(Result, frozen=True):
    """Someone is offered a reaction, and so is to be pinged."""

    who: Subject


def shot_facts(shots: list[ShotLanded]) -> Facts:
    return Facts(outcomes=[each.outcome for each in shots], damages=[each.damage for each in shots])


class Volley(Consequence, tag="modern.volley"):
    shots: list[Shot]
    approach: Approach
    guarded: bool  # the attacker is an NPC, whose damage dice are for the GMs
    alone: bool  # this is the attack's only target

    def strikes(self, rules: ModernRules, target: Sheet) -> bool:
        return any(shot.outcome(defence(rules, target, self.approach)) in STRUCK for shot in self.shots)

    def apply_to(self, ctx: GameContext[ModernRules], target: Sheet) -> Results:
        """Each shot meets the defences as the one before left them."""
        victim = actor_of(ctx, target)
        rules = victim.rules
        who, results = Subject.of(target), Results([] if self.alone else [Working(bold(target.name))])
        approach, dodge = self._reaction(ctx, victim, results)
        results.append(
            about(who, self._line(f"Against {who.name}'s {_defence_words(defence(rules, target, approach))}"))
        )
        gear = {kind: item for kind in (SHIELD, ARMOUR) if (item := rules.protection(target, kind))}
        dealt: dict[str, list[int]] = {}
        left: dict[str, int | None] = {}
        burning = False
        for shot in self.shots:
            outcome = shot.outcome(held := defence(rules, target, approach))
            if outcome in STRUCK and dodge is not None and _avoidable(shot) and dodge >= shot.roll:
                outcome = DODGED
            damage = shot.damage(ctx.dice) if outcome in STRUCK else 0
            dealt.setdefault(outcome, []).append(damage)
            if outcome in gear:
                left[outcome] = wear(rules, gear[outcome], damage)
            burning |= shot.burns and outcome == HEALTH
            label = shot.label if len(self.shots) > 1 else "Attack"
            results.append(ShotLanded(who, shot, outcome, damage, label, self.guarded, self.alone, held.mhr > 0))
        results.append(shot_facts([each for each in results if isinstance(each, ShotLanded)]))
        results += [harm.Worn(who, gear[kind].name, kind, sum(dealt[kind]), hp) for kind, hp in left.items()]
        results += harm.hurt(ctx, target, dealt[HEALTH]) if HEALTH in dealt else []
        if burning:
            fire = harm.ignite(ctx, target)
            results.append(fire if self.alone else Working(fire.words, f"{target.name} is {bold('on fire')}."))
        return results

    def _line(self, text: str, brief: str = "") -> str | Working:
        """With several targets, a card has room only for what befell each."""
        return text if self.alone else Working(text, brief)

    def _reaction(self, ctx: GameContext[ModernRules], victim: Actor, results: Results) -> tuple[Approach, int | None]:
        """Plays the reaction that was chosen, or else offers one. Returns the approach, and the total of a dodge."""
        sheet = victim.sheet
        dodged, faced = (ctx.amended(f"{way} {sheet.id}") for way in (_DODGE, _FACE))
        if dodged + faced > 1:
            raise Refusal(f"{sheet.name} has reacted to that already.")
        if not dodged and not faced:
            results += self._offers(victim)
            return self.approach, None
        victim.pay(REACTION, "Reacting")
        if dodged:
            against = defence(victim.rules, sheet, self.approach)
            coming = [shot for shot in self.shots if shot.outcome(against) in STRUCK]
            return self.approach, _dodge(ctx, victim, coming, results)
        if self.approach.bearing is not None:
            SheetState(sheet.state).facing = self.approach.bearing
        results.append(f"{sheet.name} reacts, and turns the shield to it.")
        return Approach(mhr=self.approach.mhr), None

    def _offers(self, victim: Actor) -> Iterator[Content]:
        rules, sheet = victim.rules, victim.sheet
        able = victim.left.reactions and not rules.is_out(sheet)
        if not (able and any(map(_avoidable, self.shots)) and self.strikes(rules, sheet)):
            return
        yield from (self._line(f"{sheet.name} may react to the projectile."), MayReact(Subject.of(sheet)))
        whose = "" if self.alone else f" ({sheet.name})"
        yield amend.button(f"React: dodge{whose}", f"{_DODGE} {sheet.id}", sheet)
        if self.alone and rules.protection(sheet, SHIELD) and defence(rules, sheet, self.approach).shield is None:
            yield amend.button("React: face it", f"{_FACE} {sheet.id}", sheet)


def _avoidable(shot: Shot) -> bool:
    return shot.projectile and not shot.critical


def _dodge(ctx: GameContext[ModernRules], victim: Actor, shots: list[Shot], results: Results) -> int:
    rules, sheet = victim.rules, victim.sheet
    skill = rules.book["weapon traits"]["projectile"].words("skill")
    spent = Inspiration(ctx, sheet, 0, f"inspire {sheet.id}")
    d20 = D20.of(
        [*rules.bonuses(sheet, skill), spent.bonus], collect_modifiers(ctx, accepted(rules.book, "check"), None, sheet)
    )
    rolled = d20.roll(ctx.dice, f"dodge of {sheet.id}")
    beaten = [_avoidable(shot) and rolled.total >= shot.roll for shot in shots]
    deed = "dodges" if all(beaten) else "dodges some of it" if any(beaten) else "fails to dodge,"
    results.append(f"{sheet.name} reacts, and {deed} with {skill.capitalize()} {bold(rolled.total)}.")
    results += [about(sheet, d20_block(d20, rolled)), *spent.results(sheet.name), FromMap(d20.from_map)]
    return rolled.total


def _defence_words(against: Defence) -> str:
    parts = [
        against.mhr and f"MHR {against.mhr}",
        against.shield is not None and f"shield class {against.shield}",
        f"AC {against.ac}",
    ]
    return ", ".join(part for part in parts if isinstance(part, str))


def verdict(target: Subject, outcome: str, damage: int, *, critical: bool) -> str:
    """Of a single shot."""
    if outcome == HEALTH:
        return f"{'Critical hit on' if critical else 'Hits'} {target.name} for {damage}"
    misses = {COVER: f"Hits {target.name}'s cover", MISS: f"Misses {target.name}", DODGED: f"{target.name} dodges"}
    return misses.get(outcome, f"Hits {target.name}'s {outcome} for {damage}")
