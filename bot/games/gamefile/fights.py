"""Initiative and attacks, as a file's `combat` says."""

from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from bot.games.gamefile import ordering, presentation, steps
from bot.games.gamefile.live import Live
from bot.kit import (
    Aside,
    Button,
    Consequence,
    Facts,
    Form,
    FromMap,
    GameContext,
    Input,
    Note,
    Reply,
    Results,
    Target,
    Targets,
    about,
    collect_modifiers,
    consequences,
    for_each,
    game_of,
    opens_form,
    require_combat,
    require_reach,
    resolve_each,
    subject,
    with_faces,
    writes,
)
from rules.combat import Fighter
from rules.dice import check_amount, roll_amount
from rules.dice.source import SharedDice, Source
from rules.fields import MAX_VALUE, whole_number
from rules.gamefile import requests
from rules.gamefile.model import DISTANCE, Outcome
from rules.gamefile.pool_changes import PoolChanges
from rules.gamefile.requests import RollRequest
from rules.gamefile.rolling import Attempt, require_rollable
from rules.gamefile.sheets import FileRules
from rules.gamefile.stage import Frame
from rules.geometry import nearest
from rules.markup import code, quoted
from rules.modifiers import MAX_BONUS, Bonus, Modifier, Mods, ModSet, total
from rules.names import Names
from rules.refusal import Refusal
from rules.sheet import Sheet

INITIATIVE, MAX_TARGETS = "initiative", 10


class Hit(Consequence, tag="file.hit"):
    amount: int

    def apply_to(self, ctx: GameContext[Any], target: Sheet) -> Results:
        return game_of(ctx).damage(ctx, target, self.amount, Mods(), direct=False)


class _Arms(NamedTuple):
    name: str
    damage: str
    skill: str
    bonus: int
    melee: bool


def attack(
    ctx: GameContext[FileRules], attacker: Sheet, targets: Targets, weapon: str | None, mods: str | None
) -> Reply:
    """A roll at each target that is named, or one for all in an area. All are checked before the first die."""
    if len(targets.everyone) > MAX_TARGETS and not targets.shape:
        raise Refusal(f"An attack has at most {MAX_TARGETS} targets.")
    if targets.aim and not any(sheet is not attacker for sheet in targets.sheets):
        raise Refusal(f"Aimed at {targets.aim.end}, that catches no one else in view.")
    arms, cost = _arms(ctx.rules, attacker, weapon), Counter[str]()
    aimed = {each.sheet.id: _aimed(ctx, attacker, arms, each, mods) for each in targets.everyone}
    for asked, _ in [aimed[sheet.id] for sheet in targets.sheets][: 1 if targets.shape else None]:
        cost.update(require_rollable(asked))
    if obstacle := PoolChanges(ctx.rules.file, ctx.rules.values(attacker)).obstacle(cost):
        raise Refusal(obstacle)
    if targets.shape:
        reply = _strike_area(ctx, arms, targets, {key: asked for key, (asked, _) in aimed.items()})
    else:
        reply = for_each(targets.sheets, lambda target: _strike(ctx, arms, target, aimed[target.id][0], ctx.dice))
    reply.say(*(aimed[sheet.id][1] for sheet in targets.sheets))
    reply.subject = subject(ctx, attacker, reply.subject or arms.name)
    return reply


def _arms(rules: FileRules, attacker: Sheet, weapon: str | None) -> _Arms:
    combat, item = rules.file.combat, rules.weapon(attacker, weapon)
    if item:
        stats, bonus = rules.item_stats(item), rules.item_number(item, "bonus")
        skill = str(stats.get("skill", combat.skill))
        arms = _Arms(item.name, str(stats["damage"]), skill, bonus, bool(stats.get("melee")))
    elif combat.unarmed:
        arms = _Arms("Unarmed", combat.unarmed, combat.skill, 0, True)
    else:
        example = code("/gear add name:Sword stats:damage 1d6")
        raise Refusal(f"{attacker.name} has no weapon in hand. Add one with {example}.")
    check_amount(arms.damage, dice_times=max(each.damage_dice for each in rules.file.rolls[combat.attack].outcomes))
    return arms


def _aimed(
    ctx: GameContext[FileRules], attacker: Sheet, arms: _Arms, target: Target, mods: str | None
) -> tuple[RollRequest, FromMap]:
    rules, game = ctx.rules, ctx.rules.file
    shot = require_reach(ctx, attacker, target, melee=arms.melee)
    wanted = DISTANCE not in rules.named and DISTANCE in game.text.lower()
    mapped = [f"{DISTANCE} {nearest(shot.length())}"] if shot and wanted else []
    accepted = requests.modifiers(type(rules), game.rolls[game.combat.attack])
    typed, dice = requests.without_dice(mods)
    chosen = collect_modifiers(ctx, accepted, typed, attacker, target, mapped=mapped)
    chosen.bonuses.append(Bonus(arms.name, arms.bonus))
    asked = requests.ask(rules, attacker, game.combat.attack, chosen)
    asked.extra = [("", each) for each in dice]
    Live(ctx, [attacker]).play.influence(asked, Frame(attacker))
    requests.rate(asked, arms.skill)
    requests.aim(asked, target.sheet)
    return asked, FromMap([note for note in chosen.from_map if note not in mapped])  # the length says as much


class _Verdict(NamedTuple):
    """How an attack came out against one target."""

    outcome: Outcome
    extra_damage: int


def _judged(ctx: GameContext[FileRules], attempt: Attempt) -> _Verdict:
    """To be asked before the roll is settled, which changes the pools that its formulas read."""
    outcome, extra = attempt.verdict.outcome, ctx.rules.file.combat.extra_damage
    return _Verdict(outcome, extra(attempt.verdict.scope) if extra and outcome.success else 0)


def _strike(ctx: GameContext[FileRules], arms: _Arms, target: Sheet, asked: RollRequest, dice: Source) -> Reply:
    attempt, reply = Attempt(asked, dice), Reply(subject=f"{arms.name} at {target.name}")
    steps.play_out(ctx, asked.sheet, attempt, reply)
    verdict = _judged(ctx, attempt)
    presentation.settle(asked, attempt, reply, target)
    reply.say(*_hit(ctx, asked.sheet, arms, target, verdict, dice))
    return reply


def _strike_area(ctx: GameContext[FileRules], arms: _Arms, targets: Targets, aimed: dict[str, RollRequest]) -> Reply:
    """It is told and paid for against the nearest. The others meet the same dice with their own defence."""
    first = next(sheet for sheet in targets.sheets if sheet is not aimed[sheet.id].sheet)
    dice, others, verdicts = SharedDice(ctx.dice), [each for each in targets.everyone if each.sheet is not first], {}
    for each in others:
        attempt = Attempt(aimed[each.sheet.id], dice.rewound())
        with suppress(Refusal):  # a step that was taken against the nearest may not be on offer here
            steps.play_out(ctx, None, attempt, Reply())
        verdicts[each.sheet.id] = _judged(ctx, attempt)
    reply = _strike(ctx, arms, first, aimed[first.id], dice.rewound())

    def resolve(each: Target) -> Aside:
        sheet, verdict = each.sheet, verdicts[each.sheet.id]
        hit = _hit(ctx, aimed[sheet.id].sheet, arms, sheet, verdict, dice.rewound())
        return Aside([f"{sheet.name}: {verdict.outcome.name}", *hit], buttons=True)

    seen, unseen = resolve_each(ctx, others, resolve)
    reply.say(*seen, *unseen)
    return reply


def _hit(
    ctx: GameContext[FileRules], attacker: Sheet | None, arms: _Arms, target: Sheet, verdict: _Verdict, dice: Source
) -> Results:
    outcome, extra = verdict
    if not outcome.success:
        return []
    rolled = roll_amount(arms.damage, dice, "damage", dice_times=outcome.damage_dice)
    amount = max(0, min((rolled.total + extra) * outcome.damage_times, MAX_VALUE))
    more = (f", {extra:+}" if extra else "") + (f", × {outcome.damage_times}" if outcome.damage_times != 1 else "")
    blow = [consequences.deliver(ctx, attacker, target, Hit(amount))] if ctx.rules.file.combat.health else []
    return [
        Facts(damage=amount),
        about(attacker, with_faces("Damage ", rolled, f"{more} = {amount}" if more else "")),
        *blow,
    ]


def is_dying(rules: FileRules, sheet: Sheet) -> bool:
    """Whether they are down with a roll still to make for it. An NPC just falls."""
    if rules.file.states and not rules.keeps_turn(sheet):
        return False
    if rules.file.combat.dying and not sheet.npc and rules.is_out(sheet):
        with suppress(Refusal):
            require_rollable(requests.ask(rules, sheet, rules.file.combat.dying, Mods()))
            return True
    return False


def initiative_mods(kind: type[FileRules]) -> ModSet:
    """A figure of one's own, and the inputs of the roll that is made for it."""
    spec = kind.file.combat.initiative_roll
    of_roll = requests.modifiers(kind, kind.file.rolls[spec.roll]).by_id.values() if spec else ()
    return ModSet([Modifier(INITIATIVE, takes=(-MAX_BONUS, MAX_BONUS)), *(each for each in of_roll if each.offered)])


def join(ctx: GameContext[FileRules], sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
    rules, chosen = ctx.rules, initiative_mods(type(ctx.rules)).parse(mods)
    order = rules.file.combat.order
    dice, fresh = rules.file.combat.initiative or order == "cards", not fighter.initiative
    rolls = dice and INITIATIVE not in chosen
    if not fighter.initiative or (mods and not dice):
        base = ordering.drawn(ctx, sheet, Mods(chosen.chosen)) if rolls else chosen.number(INITIATIVE)
        fighter.initiative = [base + total(chosen.bonuses)]
    value = fighter.initiative[0]
    unranked = order in ("none", "sides") and not (dice or mods)
    place = "" if unranked else f" at {ordering.initiative_words(rules, value)}"
    reply = Reply(
        f"{sheet.name} joins{place}", ordering.taken(ctx, sheet, fighter) if fresh else (), {INITIATIVE: value}
    )
    if not (dice or mods or unranked):
        reply.say(Note("This game rolls no initiative: tap Set initiative to give your own."))
        reply.buttons.append(initiative_button())
    return reply


def initiative_button() -> Button:
    return Button("Set initiative", initiative_form())


def _own_fighters(ctx: GameContext[Any]) -> list[tuple[Sheet, Fighter]]:
    fighters = require_combat(ctx).fighters
    own = [
        (sheet, fighters[key]) for key, sheet in ctx.characters.fighters().items() if ctx.characters.may_change(sheet)
    ]
    if not own:
        raise Refusal(f"You have no one in this combat. Tap Join, or use {code('/combat join')}.")
    return own


@opens_form()
@writes("file.initiative", private=True)
def initiative_form(ctx: GameContext[Any]) -> Reply:
    lines = "\n".join(f"{sheet.name}: {max(each.initiative, default=0)}" for sheet, each in _own_fighters(ctx))
    order = Input("order", "The highest goes first", lines, long=True, required=True)
    return Reply("Set initiative", form=Form("Set initiative", set_initiative(), [order]))


@writes("file.order")
def set_initiative(ctx: GameContext[Any], order: str = "") -> Reply:
    own = _own_fighters(ctx)
    names, told = Names("fighter of yours", (([each[0].name], each) for each in own)), {}
    for line in filter(None, map(str.strip, order.splitlines())):
        name, _, figure = line.rpartition(":" if ":" in line else " ")
        value = whole_number(figure)
        if value is None or abs(value) > MAX_BONUS or not (name or len(own) == 1):
            raise Refusal(f"{quoted(line)} should be a name and a number up to {MAX_BONUS:,}, as in {code('Ash: 12')}.")
        sheet, fighter = names.find(name) if name else own[0]
        fighter.initiative, told[sheet.name] = [value], value
    if not told:
        raise Refusal(f"Give a name and a number, as in {code('Ash: 12')}.")
    return Reply("Initiative set", [", ".join(f"{name} {value}" for name, value in told.items())], {"order": told})
