"""Telling a file's roll, and storing what it did to pools."""

from collections.abc import Iterator, Sequence

from bot.engine.blocks import FUDGE
from bot.kit import Content, Cost, Face, Facts, Reply, Roll, Rolled, tone_of, who_is, with_faces
from rules.gamefile import model
from rules.gamefile.dice_groups import Die
from rules.gamefile.formulas import Scope
from rules.gamefile.pool_changes import paid_words
from rules.gamefile.requests import RollRequest
from rules.gamefile.rolling import Attempt, Dice
from rules.markup import bold, shorten
from rules.sheet import Pool, Sheet

_OWN_FACTS = ("outcome", "success", "result", "flags")
MAX_FACES, MAX_DICE_LENGTH = 30, 200


class FileRolled(Rolled, frozen=True):
    """What one of a file's rolls came to."""

    outcome: str | None
    flags: list[str]

    def describe(self) -> list[Content]:
        return [Facts(outcome=self.outcome, success=self.success, result=self.totals[0], flags=self.flags)]


def settle(
    asked: RollRequest, attempt: Attempt, reply: Reply, against: Sheet | None = None, *, opposing: bool = False
) -> None:
    """No formula of the roll may be worked out after this, since it changes the pools that they read."""
    verdict, roll = attempt.verdict, asked.roll
    outcome, flags = (verdict.outcome, verdict.flags) if asked.judged else (None, [])
    names = list(dict.fromkeys(flag.name for flag in flags))
    figure = [] if verdict.result is None else [f"{verdict.result:,}"]
    words = [*([outcome.name] if outcome and not opposing else []), *figure, *names]
    reply.headline = shorten(" · ".join(each[:1].upper() + each[1:] for each in words) or "Rolled", 200)
    success = outcome.success if outcome else None
    wins = sum(each.success for each in roll.outcomes)
    reply.tone = tone_of(success if wins else None, dramatic=verdict.place == 0 and wins > 1)
    reply.say(FileRolled(who_is(asked.sheet), [verdict.result], success, outcome.name if outcome else None, names))
    after = [part for part in reply.parts if not isinstance(part, Roll)]
    reply.parts = [part for part in reply.parts if isinstance(part, Roll)]
    _describe_dice(asked, attempt, reply, against)
    reply.say(*[each.text for each in (outcome, *flags) if each and each.text][:4])
    _move_pools(asked, attempt, reply)
    reply.parts += after


def _describe_dice(asked: RollRequest, attempt: Attempt, reply: Reply, against: Sheet | None) -> None:
    roll, sheet, scope = asked.roll, asked.sheet, attempt.verdict.scope
    vs = scope[model.VS] if asked.judged and (model.VS in asked.given or roll.vs.constant != 0) else None
    shown = {roll.let[key].name: scope[key] for key in roll.show} if asked.judged else {}
    notes = [f"rating {scope[model.RATING]:,}"] if scope[model.RATING] and not asked.dice else []
    if (stat := asked.kind.file.stats.get(asked.stat)) and stat.rating:
        notes = [f"{scope[model.RATING]:+,} {stat.name.capitalize()}"]
    notes += [f"bonus {scope[model.BONUS]:+,}"] if scope[model.BONUS] else []
    notes += _typed(asked)
    if vs is not None and not (against and against.npc):
        notes.append(f"against {vs:,}" if against else f"against {_difficulty(asked, vs)}")
    notes += [f"{name} {value:,}" for name, value in shown.items() if value]
    groups = [key for key, dice in attempt.dice.items() if dice]
    working = shorten(" · ".join(notes), 300)
    few = sum(map(len, attempt.dice.values())) <= MAX_FACES
    for key in groups:
        group, dice = roll.dice[key], attempt.dice[key]
        sides = f"d{attempt.sides[key]} " if group.sides else ""
        faces = list(_faces(group, attempt.sides[key], dice, scope)) if few else []
        lead, last = group.name.capitalize() if len(groups) > 1 else "", key == groups[-1]
        reply.about(sheet, Roll(faces, f"{sides}({_listed(dice)})", working if last else "", lead=lead, stacked=True))
    if not groups:
        reply.about(sheet, working if asked.dice else " · ".join(filter(None, ["No dice", working])))
    for reason, rolled in attempt.extra:
        reply.about(sheet, with_faces(f"{reason or 'Added'} ", rolled))
    if against and against.npc and vs is not None:
        reply.about(against, f"Against {vs:,}")
    reply.about(sheet, **{name.replace(" ", "_"): value for name, value in shown.items() if name not in _OWN_FACTS})
    for step, aside, failed in attempt.taken[-4:]:
        touches = step.reroll_all or step.reroll or step.pick or step.add
        dice_words = f"{_all_listed(aside)} was no better" if failed else f"was {_all_listed(aside)}"
        reply.about(sheet, f"{bold(step.name)}: {dice_words}" if touches else bold(step.name))


def _difficulty(asked: RollRequest, vs: int) -> str:
    """Another roll's own difficulty may equal a named one by chance."""
    game = asked.kind.file
    named = [each.name for each in game.difficulties.values() if each.formula.constant == vs][:1]
    if model.VS in asked.given:
        return ", ".join([*named, f"{vs:,}"])
    return named[0] if named and asked.roll_key == next(iter(game.rolls)) else f"{vs:,}"


def _typed(asked: RollRequest) -> Iterator[str]:
    inputs, named = asked.roll.inputs, asked.kind.printed.named
    for key, value in asked.given.items():
        own = inputs[key] if key in inputs and inputs[key].limits else None
        name = own.name if own else named.get(key, key if key == model.DISTANCE else "")
        switch = own and own.limits == (0, 1)
        if name and (value or not (own and switch) or own.default.constant != 0):
            yield name if switch and value else f"{name} {value:,}"


def _listed(dice: Sequence[Die]) -> str:
    return shorten(", ".join(map(str, dice)), MAX_DICE_LENGTH)


def _all_listed(dice: Dice) -> str:
    return shorten(" and ".join(f"({_listed(each)})" for each in dice.values() if each), MAX_DICE_LENGTH) or "no dice"


def _faces(group: model.Group, sides: int, dice: Sequence[Die], scope: Scope) -> Iterator[Face]:
    """Dice with faces of their own have no pictures, but for Fudge dice."""
    if group.faces:
        if set(group.faces) != {(-1, None), (0, None), (1, None)}:
            return
        sides = FUDGE
    for die in dice:
        for value in die.throws:
            if group.kept and die.value != group.kept(scope):
                yield Face(sides, value, "dropped")
            else:
                yield Face(sides, value, "special" if group.explode and value == sides else "counted")


def _move_pools(asked: RollRequest, attempt: Attempt, reply: Reply) -> None:
    sheet, purse, pools = asked.sheet, attempt.purse, asked.kind.file.pools

    def tell(key: str, words: str) -> None:
        reply.about(None if pools[key].shared else sheet, Cost(words))

    for key, paid in purse.paid.items():
        name, level = pools[key].name, purse.level(key)
        if paid:
            tell(key, paid_words(paid, name, level))
    changes: dict[str, list[int]] = {}
    for key, amount in attempt.changes() if asked.judged else ():
        changes.setdefault(key, []).append(amount)
    for key, amounts in changes.items():
        name = pools[key].name.capitalize()
        if not purse.holds(key):
            tell(key, f"{name} {sum(amounts):+,}, with no sheet to mark it on")
        elif (moved := sum(purse.shift(key, amount) for amount in amounts)) == sum(amounts):
            tell(key, f"{name} {moved:+,}, now {purse.level(key):,}")
        else:
            tell(key, f"{name} {sum(amounts):+,}, and stops at {purse.level(key):,}")
    for key, level in purse.levels.items():
        stored = sheet.pools if sheet and not pools[key].shared else asked.counters
        stored.setdefault(pools[key].name, Pool(level)).value = level
    if sheet:
        asked.rules.reset_pools(sheet)
