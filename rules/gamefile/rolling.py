"""One roll of a file's game, with the steps that are taken after its dice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.dice import Amount, roll_amount
from rules.dice.source import Source
from rules.gamefile import checking
from rules.gamefile.dice_groups import DiceGroup, Die, Side
from rules.gamefile.formulas import Scope
from rules.gamefile.model import (
    BONUS,
    FORCED,
    MAX_CHAIN_LENGTH,
    MAX_DICE,
    MAX_SIDES,
    RATING,
    ROLLED_WITH,
    VS,
    Amounts,
    Group,
    Outcome,
    Roll,
    Step,
)
from rules.gamefile.pool_changes import PoolChanges
from rules.gamefile.requests import RollRequest, Scopes, require_allowed
from rules.names import fold
from rules.refusal import Refusal

MAX_STEPS_TAKEN, MAX_IN_A_ROLL = 10, 300
PURPOSE = "check"  # a replay draws the same dice in the same order, so one purpose serves them all

Dice = dict[str, list[Die]]


class Verdict(NamedTuple):
    """What a roll's dice come to."""

    place: int  # in the list of outcomes
    outcome: Outcome
    result: int | None
    flags: list[Outcome]
    scope: Scope


def judge(roll: Roll, scope: Scope) -> Verdict:
    """Finds the outcome, the result and the flags."""
    place = scope.get(FORCED)
    if place is None:
        place = next(place for place, each in enumerate(roll.outcomes) if not each.when or each.when(scope))
    flags = [flag for flag in roll.flags if flag.when and flag.when(scope)]
    return Verdict(place, roll.outcomes[place], roll.result(scope) if roll.result else None, flags, scope)


def count_of(group: Group, scope: Scope) -> int:
    """How many dice a group rolls."""
    return _allowed(group.count(scope))


def _allowed(count: int) -> int:
    if count > MAX_DICE:
        raise Refusal(f"That is {count:,} dice, and a group holds at most {MAX_DICE}.")
    return max(0, count)


def sides_of(group: Group, scope: Scope) -> int:
    """How many sides a group's dice have."""
    if not group.sides:
        return len(group.faces)
    sides, least = group.sides(scope), 2 if group.explode else 1
    if not least <= sides <= MAX_SIDES:
        raise group.sides.fault(f"gives a die of {sides:,} sides, and it needs {least} to {MAX_SIDES:,}.")
    return sides


def amounts(formulas: Amounts, scope: Scope) -> dict[str, int]:
    """Each formula's value."""
    return {key: formula(scope) for key, formula in formulas.items()}


def require_rollable(asked: RollRequest) -> dict[str, int]:
    """Refuses what would be refused before the first die, but for the cost, which it gives."""
    scope = asked.before_dice()
    require_allowed(asked.roll, scope)
    count_of(next(iter(asked.roll.dice.values())), scope)
    return amounts(asked.roll.cost, scope)


def _bonus_shapes_dice(asked: RollRequest) -> bool:
    game, groups = asked.kind.file, asked.roll.dice.values()
    web = checking.roll_dependencies(game, asked.roll, checking.sheet_dependencies(game))
    return BONUS in web.reach(each for group in groups for each in (group.count, group.sides)).names


def figures(asked: RollRequest, verdict: Verdict) -> dict[str, int]:
    """All that later formulas may read of a roll. To be asked before it changes any pool."""
    roll, scope, combat = asked.roll, verdict.scope, asked.kind.file.combat
    found = dict.fromkeys([*asked.around.tags, *(fold(each.name) for each in (verdict.outcome, *verdict.flags))], 1)
    found |= {f"!{fold(each.name)}": 1 for each in verdict.flags} | {ROLLED_WITH + asked.stat: 1}
    for key in (*roll.inputs, *roll.let, RATING, VS, BONUS):
        try:
            found[key] = scope[key]
        except Refusal:  # a name that this roll had no need of may not work out
            continue
    if combat.extra_damage and asked.roll_key == combat.attack and verdict.outcome.success:
        found["extradamage"] = combat.extra_damage(scope)
    return found | {"result": verdict.result or 0, "success": int(verdict.outcome.success), FORCED: verdict.place}


class Attempt:
    """Making one pays the cost and rolls the dice."""

    def __init__(self, asked: RollRequest, source: Source) -> None:
        self.roll, self._source, self._scopes = asked.roll, source, Scopes(asked)
        self._given, self._added = dict(asked.given), dict[str, int]()
        self.purse = PoolChanges(asked.kind.file, asked.values())
        self.sides: dict[str, int] = {}
        self.taken: list[tuple[Step, Dice, bool]] = []  # each with the dice that it set aside, and whether it failed
        before = self._scopes.of(self._given, {})
        require_allowed(self.roll, before)
        self.purse.pay(amounts(self.roll.cost, before))
        self.extra: list[tuple[str, Amount]] = []
        if early := asked.extra and _bonus_shapes_dice(asked):
            self._throw_extra(asked)
        self.dice = self._throw_all()
        if not early:
            self._throw_extra(asked)
        self.judge_with({})

    def judge_with(self, given: dict[str, int]) -> None:
        """Judges the dice with more that is given, such as a difficulty that an opposing roll has set."""
        self._given |= given
        self.scope = self._scope(self.dice)
        self.verdict = judge(self.roll, self.scope)

    def _throw_extra(self, asked: RollRequest) -> None:
        for reason, dice in asked.extra:
            self.extra.append((reason, rolled := roll_amount(dice, self._source, "bonus")))
            self._given[BONUS] += rolled.total

    def _scope(self, dice: Dice) -> Scope:
        groups = self.roll.dice
        seen = {
            key: DiceGroup(each or [die for part in groups[key].mix for die in dice[part]])
            for key, each in dice.items()
        }
        return self._scopes.of(self._given, seen)

    def _throw_all(self) -> Dice:
        dice: Dice = {}
        for key, group in self.roll.dice.items():
            scope = self._scope(dice)
            self.sides.pop(key, None)
            dice[key] = self._throw(key, count_of(group, scope) + self._added.get(key, 0), scope)
        return dice

    def _throw(self, key: str, count: int, scope: Scope) -> list[Die]:
        """All of them first, then one more for each that exploded, and so on."""
        if count <= 0:
            return []
        group = self.roll.dice[key]
        sides = self.sides[key] = self.sides.get(key) or sides_of(group, scope)
        top = max(face.value for face in group.faces) if group.faces else sides

        def draw(count: int) -> list[Side]:
            places = self._source.draw(count, sides, PURPOSE)
            return [group.faces[place - 1] if group.faces else Side(place) for place in places]

        dice = [Die(value, letters, (value,)) for value, letters in draw(count)]
        live = list(range(count)) if group.explode else []
        for _ in range(MAX_CHAIN_LENGTH):
            if not (live := [place for place in live if dice[place].throws[-1] == top]):
                break
            for index, (value, _) in enumerate(draw(len(live))):
                if group.explode == "add":
                    die = dice[live[index]]
                    dice[live[index]] = Die(die.value + value, None, (*die.throws, value))
                else:
                    live[index] = len(dice)
                    dice.append(Die(value, None, (value,)))
        return dice

    def offers(self, step: Step) -> bool:
        """Whether a step may be taken now."""
        if len(self.taken) >= MAX_STEPS_TAKEN or (step.when and not step.when(self.scope)):
            return False
        if step.pick and not any(self.dice[key] and most > 0 for key, most in self.may_pick(step).items()):
            return False
        return not self.purse.obstacle(amounts(step.cost, self.scope))

    def may_pick(self, step: Step) -> dict[str, int]:
        """How many dice of each group a step lets one pick."""
        return amounts(step.pick, self.scope)

    def take(self, step: Step, picked: Sequence[tuple[str, int]] = ()) -> None:
        """The step's formulas all read the roll as it stood. `picked` holds a group and a place for each die."""
        old = self.scope
        self.purse.pay(amounts(step.cost, old))
        self._given |= amounts(step.set, old)
        sides, dice = dict(self.sides), self._throw_all() if step.reroll_all else dict(self._altered(step, picked, old))
        if sum(map(len, dice.values())) > MAX_IN_A_ROLL and step.add:
            raise Refusal(f"A roll holds at most {MAX_IN_A_ROLL} dice.")
        new, was = judge(self.roll, self._scope(dice)), self.verdict
        no_better = (-new.place, new.result or 0) <= (-was.place, was.result or 0)
        if step.keep_better and no_better and not new.outcome.final:
            self.taken.append((step, dice, True))
            self.sides = self.sides | sides
        else:
            self.taken.append((step, self.dice, False))
            self.dice, self.verdict = dice, new
            for key, count in amounts(step.add, old).items():
                self._added[key] = self._added.get(key, 0) + max(0, count)
        self.scope = self._scope(self.dice)

    def _altered(self, step: Step, picked: Sequence[tuple[str, int]], old: Scope) -> Iterator[tuple[str, list[Die]]]:
        for key, standing in self.dice.items():
            dice, places = list(standing), sorted(place for group, place in picked if group == key)
            if key in step.reroll:
                low, high = (end(old) for end in step.reroll[key])
                places = [place for place, die in enumerate(dice) if low <= die.value <= high][: step.most]
            added = _allowed(step.add[key](old)) if key in step.add else 0
            fresh = self._throw(key, len(places) + added, old)
            for place, die in zip(places, fresh, strict=False):
                dice[place] = die
            yield key, dice + fresh[len(places) :]

    def changes(self) -> list[tuple[str, int]]:
        """What the outcome and then each flag would do to pools."""
        verdict = self.verdict
        each = (amounts(part.change, verdict.scope).items() for part in (verdict.outcome, *verdict.flags))
        return [(key, amount) for change in each for key, amount in change if amount]
