"""/attack in Fading Suns: one roll or several, the defender's answers, and the hits that come of them."""

from collections.abc import Sequence
from dataclasses import replace

from bot.games.suns import contests, harm, rolls
from bot.games.suns.margin_spending import Landing, Spender
from bot.kit import (
    Aside,
    CheckOdds,
    EffectEnded,
    Facts,
    FromMap,
    GameContext,
    Headline,
    Note,
    Reply,
    Results,
    Target,
    Targets,
    about,
    amend,
    consequences,
    map_queries,
    map_view,
    require_reach,
    resolve_each,
    tone_of,
)
from bot.kit.targets import named
from rules.fields import split_items
from rules.markup import bold, code
from rules.modifiers import Bonus, itemised, total
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.suns import attacks, effects, stances
from rules.suns.attacks import DOUBLE, FAST, MESS, SECOND_STRIKE, STOP_BLOW, Attack, Swing
from rules.suns.checks import Roll
from rules.suns.modifiers import ALSO, HURL, TOWARD, accepted
from rules.suns.rounds import Actor
from rules.suns.sheet import SunsRules

_WHICH = {MESS: "Free attack", SECOND_STRIKE: "First roll"}
_NOTHING_YET = {"hit": False, "damage": 0, "split": None, "defence": None, "rolled_margin": 0, "parry": 0}


def attack(
    ctx: GameContext[SunsRules], attacker: Sheet, targets: Targets, weapon: str | None, mods: str | None
) -> Reply:
    first = next((sheet for sheet in targets.sheets if sheet is not attacker), None) or Sheet("", "")
    actor, foe = rolls.actor_of(ctx, attacker), rolls.actor_of(ctx, first)
    if not actor.combat:
        effects.start_turn(attacker)
    running = list(attacker.effects.values())
    chosen = rolls.modifiers_for(
        ctx, "attack", _counted(ctx, mods, 1 if targets.shape else len(targets.sheets)), attacker
    )
    declared = attacks.declare(actor, foe, weapon, chosen)
    if targets.shape and declared.form and not first.id:
        raise Refusal(f"{declared.move(declared.form).name} needs an opponent, and that catches no one else in view.")
    if TOWARD in chosen and declared.form != attacks.ADVANCE:
        raise Refusal(f"{code(TOWARD)} is the direction of a Hawkwood advance, and counts for nothing else.")
    reply = Reply(facts={**rolls.UNROLLED, **_NOTHING_YET, **harm.UNHARMED, **contests.UNCONTESTED})
    reply.facts |= {"weapon": declared.weapon.name, "damages": [], "margins": []}
    exchange = _Exchange(ctx, declared, foe, targets)
    headline = exchange.fight()
    reply.say(*exchange.results, *harm.in_all(exchange.results), *exchange.unseen, headline, FromMap(chosen.from_map))
    reply.subject = (
        f"{attacker.name} · {declared.move(declared.form).name if declared.form else declared.swing().weapon.name}"
    )
    reply.ping(*exchange.struck, but=ctx.user.id)
    if declared.form == attacks.ADVANCE and map_queries.line(ctx, attacker, first):
        reply.picture = map_view.picture(ctx)
    if not actor.combat:
        reply.say(EffectEnded(attacker.name, effects.count_round(attacker, running)))
    return reply


def odds(
    ctx: GameContext[SunsRules], attacker: Sheet, target: Target, weapon: str, mods: str | None, vs: int | None
) -> tuple[str, CheckOdds]:
    """That one blow's margin meets the Defence, before any parry."""
    chosen = rolls.modifiers_for(ctx, "attack", mods, attacker)
    declared = attacks.declare(rolls.actor_of(ctx, attacker), rolls.actor_of(ctx, target.sheet), weapon, chosen)
    if declared.form not in ("", attacks.OFF_HAND_ATTACK):
        raise Refusal(f"Odds are for a single blow. Leave {code(declared.form)} out of mods.")
    swing = declared.swing()
    defence = stances.defence(ctx.rules, target.sheet, swing.defence) if vs is None else vs
    margins, least = swing.goal.margins(), max(1, defence - total(contests.diversions(attacker)))
    hits = {margin: chance for margin, chance in margins.items() if margin >= least}
    title, lines = f"goal {swing.goal.value} against Defence {defence}", [rolls.goal_words(swing.goal).capitalize()]
    return swing.weapon.name, CheckOdds(title, margins, sum(hits.values()), frozenset(hits), "Margin", lines)


def _counted(ctx: GameContext[SunsRules], typed: str | None, targets: int) -> str:
    """A fast attack with no number is one attack for each of several targets, or all that it allows on one."""
    count = targets if targets > 1 else ctx.book.number("fencing moves", FAST, "attacks")
    attack_mods = accepted(ctx.book, "attack")
    items = split_items(typed or "")
    return ", ".join(
        f"{FAST} {count}" if attack_mods.names.get(each) is attack_mods.by_id[FAST] else each for each in items
    )


class _Exchange:
    def __init__(self, ctx: GameContext[SunsRules], declared: Attack, foe: Actor, targets: Targets) -> None:
        self.area = targets if targets.shape else None
        self.play, self.attack, self.foe, self.results = ctx, declared, foe, Results()
        self.attacker, self.rules = declared.actor.sheet, declared.actor.rules
        self.spender = Spender(ctx, declared, self.results)
        self.targets = self._targets([] if self.area else targets.sheets[1:])
        self._require_reach()
        self.unseen: Results = []
        self.rolled: list[Roll] = []
        self.struck: list[Sheet] = []
        self.parried: set[str] = set()

    def fight(self) -> Headline:
        """Plays it, adding to `results`."""
        ctx, declared, form = self.play, self.attack, self.attack.form
        if form in contests.WITHOUT_A_BLOW:
            return contests.WITHOUT_A_BLOW[form](ctx, declared, self.results)
        if form == STOP_BLOW:
            if not consequences.may_harm(ctx, self.attacker, self.foe.sheet):
                raise Refusal(f"Outside a combat, wait for {self.foe.sheet.name} to attack, and tap Stop blow.")
            if self.foe.state.actions:
                raise Refusal(
                    f"{self.foe.sheet.name} has acted this round, and a stop blow only answers an attack. "
                    "If they attack again, tap Stop blow."
                )
            return contests.stop_blow(ctx, declared, contests.plain_attack(ctx, self.foe, declared.actor), self.results)
        if ctx.amended(STOP_BLOW):
            stopping = contests.plain_attack(ctx, self.foe, declared.actor, STOP_BLOW)
            return contests.stop_blow(ctx, stopping, declared, self.results, in_answer=True)
        swing = declared.swing()
        self.results.append(Facts(weapon=swing.weapon.name))
        if form == FAST:
            self._fast(swing)
        elif form == DOUBLE:
            left = declared.swing(off_hand=True)
            first, second = self._roll(swing, "Main hand"), self._roll(left, "Off hand")
            self._resolve(swing, first, self._foreseen(left, second))
            self._resolve(left, second)
            self.results.append(
                f"{self.attacker.name}'s Defence is {stances.defence(self.rules, self.attacker)} this round."
            )
        elif self.area and form != MESS:
            self._blast(swing, self.area)
        elif form == MESS and not contests.throw(ctx, declared, self.results):
            return Headline(f"Fails to throw {self.foe.sheet.name}", "bad")
        elif not self._resolve(swing, self._roll(swing, _WHICH.get(form, ""))) and form == SECOND_STRIKE:
            row = declared.move(SECOND_STRIKE)
            again = swing.goal.plus(Bonus("second roll", row.number("second goal") - row.number("goal")))
            self._resolve(swing, self._roll(replace(swing, goal=again), "Second roll"))
        return self._finish()

    def _targets(self, others: list[Sheet]) -> list[Sheet]:
        """One for each attack of a fast attack. The first target takes those that no one else is named for."""
        mods = self.attack.mods
        others = others + [
            self.play.characters.find(name.strip()) for name in mods.words(ALSO).split("+") if name.strip()
        ]
        spare = mods.number(FAST, 1) - len(others)
        if spare < 1:
            raise Refusal(
                f"Several targets take Kraxi's fast attack, with an attack for each: {code('fast attack 3')}."
            )
        if any(other is self.attacker for other in others):
            raise Refusal(f"{self.attacker.name} is both attacker and target.")
        return [self.foe.sheet] * spare + others

    def _require_reach(self) -> None:
        """On a map. What the mind wields need not be adjacent."""
        declared, most = self.attack, self.play.book.number("invisible hand", effects.THROWER.lower(), "metres")
        used = [declared.swing().weapon, *([declared.left] if declared.form == DOUBLE else [])]
        melee = declared.form == FAST or not all(each.ranged or declared.by_mind(each) for each in used)
        aimed = (
            [Target(self.foe.sheet, self.area.aim)]
            if self.area
            else named(self.play, self.attacker, self._each_target()).everyone
        )
        for target in aimed:
            shot = require_reach(self.play, self.attacker, target, melee=melee)
            self.results.append(FromMap([str(shot)] if shot else []))
            if shot and HURL in declared.mods and not shot.reaches(most):
                raise Refusal(f"The hand of the thrower hurls {most} m, and {target.sheet.name} is {shot} away.")

    def _roll(self, swing: Swing, which: str = "") -> Roll:
        first = not self.rolled and self.attack.form != MESS
        made = rolls.perform(self.play, self.attacker, swing.goal, "to hit" if first else which, which)
        self.rolled.append(made.roll)
        self.results += [made, *harm.backfire(self.play, swing.weapon, made.roll)]
        return made.roll

    def _foreseen(self, swing: Swing, roll: Roll) -> list[Landing]:
        """The hit that a roll will come to, if any."""
        defence = stances.defence(self.rules, self.foe.sheet, swing.defence)
        left = roll.margin + total(contests.diversions(self.attacker)) - defence
        return [Landing(swing, left, roll.critical)] if roll.success and left >= 0 else []

    def _resolve(self, swing: Swing, roll: Roll, later: Sequence[Landing] = (), target: Sheet | None = None) -> bool:
        if not roll.success:
            return False
        target, cuts = target or self.foe.sheet, contests.diversions(self.attacker)
        defence = self._defence(target, swing.defence)
        if roll.margin + total(cuts) >= defence:
            cuts += self._parry(target)
        return self._meet(swing, target, [Bonus("", roll.margin), *cuts], defence, roll.critical, later)

    def _blast(self, swing: Swing, area: Targets) -> None:
        """One roll, whose margin meets each target's own Defence and is spent on them alone."""
        roll = self._roll(swing)

        def resolve(target: Target) -> Aside:
            own = _Exchange(self.play, self.attack, rolls.actor_of(self.play, target.sheet), area)
            own._resolve(swing, roll)
            own.spender.deliver()
            return Aside(own.results)

        for target in area.in_view:
            self.results.append(bold(target.sheet.name))
            self._resolve(swing, roll, target=target.sheet)
        self.unseen = resolve_each(self.play, (each for each in area.everyone if each.hidden), resolve)[1]

    def _fast(self, swing: Swing) -> None:
        roll, cuts = self._roll(swing), contests.diversions(self.attacker)
        if not roll.success:
            return
        for target in self._each_target():
            cuts += self._parry(target)
        margin, repeat = max(0, roll.margin + total(cuts)), self.attack.move(FAST).number("target defence")
        defences = {
            target.id: self._defence(target, (*swing.defence, Bonus(FAST, repeat * (self.targets.count(target) - 1))))
            for target in self._each_target()
        }
        shares = self.spender.shares(swing, margin, roll.critical, [(each, defences[each.id]) for each in self.targets])
        self.results.append(f"Margin {roll.margin}{itemised(cuts)}, in shares of {bold('/'.join(map(str, shares)))}")
        planned = list(zip(self.targets, shares, strict=True))
        for place, (target, share) in enumerate(planned, 1):
            self.results.append(bold(f"Attack {place}, on {target.name}") + ("" if share else ": no margin, a miss"))
            if share:
                defence = defences[target.id]
                left = (each - defence for other, each in planned[place:] if other is target and each)
                later = [Landing(swing, each, roll.critical) for each in left if each >= 0]
                self._meet(swing, target, [Bonus("", share)], defence, roll.critical, later)

    def _each_target(self) -> list[Sheet]:
        return list({target.id: target for target in self.targets}.values())

    def _defence(self, target: Sheet, changes: tuple[Bonus, ...]) -> int:
        parts = [*stances.defence_parts(self.rules, target), *changes]
        defence = stances.defence(self.rules, target, changes)
        self.results.append(Facts(defence=defence))
        if any(amount for name, amount in parts if name != "defence"):
            floor = f", which stops at {defence}" if total(parts) < defence else ""
            self.results.append(about(target, f"{target.name}'s Defence {defence}: {rolls.summed(parts)}{floor}"))
        return defence

    def _meet(
        self, swing: Swing, target: Sheet, margin: list[Bonus], defence: int, critical: bool, later: Sequence[Landing]
    ) -> bool:
        parts = [*margin, Bonus("Defence", -defence)]
        left = total(parts)
        if itemised(parts[1:]):
            self.results.append(Note(f"Margin {rolls.summed(parts)} = {bold(left)}" + (": a miss" if left < 0 else "")))
        elif self.attack.form not in (FAST, DOUBLE, *_WHICH):  # these have said it already
            self.results.append(Note(f"Margin {bold(left)}"))
        if left >= 0:
            self.spender.strike(target, Landing(swing, left, critical), later)
            self.struck.append(target)
        return left >= 0

    def _parry(self, target: Sheet) -> list[Bonus]:
        """Once for all of this command's hits on them."""
        if target.id in self.parried:
            return []
        self.parried.add(target.id)
        return contests.cape_parry(self.play, target, self.results, named=target is not self.foe.sheet)

    def _finish(self) -> Headline:
        results, target = self.results, self.foe.sheet
        spent = self.spender.deliver()
        attacks.press_on(self.attack, bool(self.struck))
        if self.struck and attacks.COMPOUND in self.attack.mods:
            results.append(f"That opens {target.name} up for {self.attacker.name}'s next attack.")
        critical, fumble = any(roll.critical for roll in self.rolled), any(roll.fumble for roll in self.rolled)
        damages, margins = [each.hit.damage for each in spent], [each.margin for each in spent]
        if self.area:  # each target has their own, so the facts give the first's
            damages, margins = damages[:1], margins[:1]
        results += [
            Facts(success=bool(self.struck), critical=critical, fumble=fumble, damage=sum(damages), damages=damages),
            Facts(margin=sum(margins), margins=margins, rolled_margin=self.rolled[-1].margin),
            about(self.attacker, goals=[roll.goal.value for roll in self.rolled]),
        ]
        line = map_queries.line(self.play, self.attacker, target)
        plain = self.attack.form in ("", attacks.OFF_HAND_ATTACK)
        if plain and (line is None or line.adjacent) and contests.may_stop(self.foe, self.attack.actor):
            results.append(amend.button("Stop blow", STOP_BLOW, target))
        if not self.struck:
            return Headline(
                (f"Misses {target.name}" if target.id else "Catches no one in view")
                + (", and fumbles" if fumble else ""),
                "bad",
            )
        names = listed(list(dict.fromkeys(each.name for each in self.struck)), "and")
        notes = (", critical" if critical else "") + (", to no effect" if harm.is_harmless(results) else "")
        return Headline(
            f"Hits {names} for {' + '.join(str(each.hit.damage) for each in spent)}{notes}",
            tone_of(True, dramatic=critical),
        )
