"""/use, /rest and /odds use, as a file's actions and rests."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from functools import partial

from bot.games.gamefile.live import Live
from bot.games.gamefile.presentation import FileRolled
from bot.kit import (
    Ability,
    Aim,
    CheckOdds,
    Facts,
    FromMap,
    GameContext,
    Note,
    Reply,
    Shape,
    SlowOdds,
    Target,
    Targets,
    about,
    last_of,
    map_queries,
    map_view,
    out_of_turn,
    subject,
)
from bot.kit import targets as aiming
from bot.kit.fighting import reveal_fighter
from rules.battle_map import METRES, Unit
from rules.gamefile import action_model as am
from rules.gamefile import repertoire
from rules.gamefile.action_odds import ActionOdds, Question, action_odds
from rules.gamefile.playing_actions import Order, Play
from rules.gamefile.repertoire import Usable
from rules.gamefile.sheets import FileRules
from rules.markup import bold, code, counted, exact_percent
from rules.modifiers import ModSet
from rules.names import Names, fold, listed
from rules.refusal import Refusal
from rules.sheet import Sheet

MAX_RESTING, MAX_WAYS = 50, 10
_Context = GameContext[FileRules]


def _unit(ctx: _Context) -> Unit:
    return ctx.rules.file.square[1] if ctx.rules.file.square else "m"


def abilities(ctx: _Context, sheet: Sheet, typed: str) -> list[Ability]:
    """Those that can be used now come first. One that only follows something else is left to its button."""
    play, found = Live(ctx, [sheet]).play, []
    for usable in repertoire.known(ctx.rules.values(sheet)):
        if "unlisted" in usable.action.tags or fold(typed) not in fold(usable.name):
            continue
        with suppress(Refusal):
            order, action = play.order(sheet, usable), usable.action
            most = play.number(action.uses, order.frame)
            note = f"{most - play.spent(sheet, usable)}/{most}" if action.uses else ""
            ready = not action.offer and (not play.why_not(order) or bool(_dearer_ways(play, order)))
            found.append(Ability(usable.name, note, ready, bool(action.attack)))
    return sorted(found, key=lambda each: not each.ready)


def _payable(play: Play, order: Order) -> dict[str, list[int]]:
    """For each input that names the action's pool, the values from the given one up at which it can be paid for."""
    action, sheet = order.usable.action, order.frame.own
    naming = {key for name, _ in action.cost for formula in name.formulas for key in formula.names}
    return {
        each.name: [
            value
            for value in range(max(order.frame.given[key], each.limits[0]), each.limits[1] + 1)[: MAX_WAYS + 1]
            if not play.why_not(play.order(sheet, order.usable, f"{each.name} {value}"))
        ]
        for key, each in action.inputs.items()
        if key in naming and not each.choices
    }


def _dearer_ways(play: Play, order: Order) -> list[str]:
    return [f"{name} {value}" for name, values in _payable(play, order).items() for value in values]


def _offered(play: Play, order: Order) -> ModSet:
    """What `mods` takes, short of the values that the character cannot pay for."""
    accepted = play.accepted(order.usable.action).by_id
    for name, values in _payable(play, order).items():
        if values:
            accepted[name] = replace(accepted[name], takes=(values[0], values[-1]))
    return ModSet(accepted.values())


def ordered(live: Live, sheet: Sheet, what: str, mods: str | None) -> Order:
    usable, stat = repertoire.find(live.play.rules.values(sheet), what)
    return live.play.order(sheet, usable, mods, stat)


def weapon_named(ctx: _Context, sheet: Sheet, weapon: str | None) -> Usable:
    """By default the weapon in hand, else the sheet's first attack, else bare hands."""
    rules = ctx.rules
    if weapon:
        usable = repertoire.find(rules.values(sheet), weapon)[0]
        if not usable.action.hostile:
            raise Refusal(f"{usable.name} is no attack. Use {code(f'/use what:{usable.name}')}.")
        return usable
    held = rules.weapon(sheet, None)
    attacks = (each for each in repertoire.known(rules.values(sheet)) if each.action.attack and not each.action.offer)
    # One that everyone has, with a difficulty of its own, is a manoeuvre such as a trip.
    blows = (each for each in attacks if not (each.action.known and all(spec.vs for spec in each.action.attack)))
    free = (each for each in blows if not (each.item or each.action.uses))
    if found := repertoire.of_item(rules.library, held) if held else next(free, None):
        return found
    raise Refusal(f"{sheet.name} has no weapon in hand. Add one with {code('/gear add name:Sword stats:damage 1d6')}.")


def shape_of(ctx: _Context, live: Live, order: Order) -> Shape | None:
    if not (area := order.usable.action.area):
        return Shape.of(order.usable.weapon, _unit(ctx))
    size, width = (Fraction(max(0, live.play.number(each, order.frame))) * METRES[_unit(ctx)] for each in area[1:])
    return Shape("blast" if area[0] == "radius" else area[0], size, width)  # type: ignore[arg-type]


def aim(ctx: _Context, sheet: Sheet, what: str, mods: str | None) -> Aim:
    live = Live(ctx, [sheet])
    order = ordered(live, sheet, what, mods)
    if reason := live.play.unable(sheet, order.frame.tags):
        raise Refusal(reason)
    action, most, shape = order.usable.action, live.play.most_targets(order), shape_of(ctx, live, order)
    round_actor = bool(shape and shape.kind == "aura" and map_queries.square_of(ctx, sheet))
    needed = bool(most and (action.hostile or action.area or "aimed" in action.tags) and not round_actor)
    aimed = bool(shape and shape.kind != "aura")
    spec = None if order.typed.stat else live.play.spec_of(action.attack or action.roll, order.frame)
    # Two stats are a better and a worse, as with finesse. More are a choice for the story to make.
    least = 2 if "asks" in action.tags else 3
    stats = [live.play.words(each, order.frame) for each in spec.stats] if spec and len(spec.stats) >= least else []
    accepted = _offered(live.play, order)
    ways = _dearer_ways(live.play, order) if live.play.why_not(order) else []
    if not most:  # no target is asked for, and so there is no form to choose in
        ways = ways or next((list(each.choices) for each in action.inputs.values() if each.choices), [])
    return Aim(order.usable.name, 0 if round_actor else most, needed, aimed, action.hostile, accepted, stats, ways)


def use(ctx: _Context, sheet: Sheet, what: str, target: str | None, mods: str | None) -> Reply:
    live = Live(ctx, [sheet])
    order = ordered(live, sheet, what, mods)
    if reason := live.play.why_not(order):
        ways = _dearer_ways(live.play, order)
        raise Refusal(f"{reason} Give {code(ways[0])} in mods to pay with that instead." if ways else reason)
    shape, most = shape_of(ctx, live, order), live.play.most_targets(order)
    if shape and shape.kind == "aura" and not target and (square := map_queries.square_of(ctx, sheet)):
        found = aiming.aimed_at(ctx, sheet, square, shape)
    elif target:
        found = aiming.find_targets(
            ctx, sheet, target, None if shape and shape.kind == "aura" else shape, groups=most > 1
        )
    else:
        found = Targets([Target(sheet)])
    if found.shape:
        found = found._replace(everyone=[each for each in found.everyone if _is_caught(live, order, each.sheet)])
    note = out_of_turn(ctx, sheet) if not order.usable.action.offer else []
    seen = [each for each in found.sheets if each is not sheet]
    emerging = reveal_fighter(ctx, sheet) if seen and all(ctx.characters.in_view(each.id) for each in seen) else []
    reply = play_at(ctx, sheet, order, found)
    if found.shape:
        reply.results.insert(0, found.from_map)
        reply.facts["caught"], reply.picture = [each.name for each in found.sheets], map_view.picture(ctx)
    reply.parts[:0] = emerging
    reply.say(*map(Note, note))
    return reply


def _is_caught(live: Live, order: Order, sheet: Sheet) -> bool:
    """An area's harm passes over the NPCs who have fallen for good."""
    rules, action = live.play.rules, order.usable.action
    fallen = action.hostile and sheet.npc and rules.is_out(sheet) and not rules.keeps_turn(sheet)
    return not fallen and live.play.holds(action.affects, order.frame.but(other=sheet))


def play_at(ctx: _Context, sheet: Sheet, order: Order, targets: Targets) -> Reply:
    live, action = Live(ctx, [sheet, *targets.sheets]), order.usable.action
    play, everyone = live.play, [each.sheet for each in targets.everyone]
    most = play.most_targets(order)
    if not targets.shape and (len(everyone) > most if most else everyone != [sheet]):
        takes = f"takes at most {counted(most, 'target')}" if most else f"is for {sheet.name} alone"
        raise Refusal(f"{order.usable.name} {takes}.")
    if action.attack and not targets.shape and sheet in everyone:
        raise Refusal(f"{sheet.name} is both attacker and target. Name the attacker with {code('who')}.")
    if targets.aim and (action.attack or action.roll) and not any(each is not sheet for each in targets.sheets):
        raise Refusal(f"Aimed at {targets.aim.end}, that catches no one else in view.")
    by_id = {each.sheet.id: each for each in targets.everyone}
    for part, aimed in play.strikes(order, everyone):
        for target in (
            [Target(sheet, targets.aim)] if targets.shape else [by_id[each.id] for each in aimed if each is not sheet]
        ):
            _require_range(ctx, live, part, target, targets.shape)
    lone = len(targets.sheets) == 1 and not action.use and play.number(action.times, order.frame) <= 1
    live.headed = "own" if lone else ""
    passing = not play.fighting(sheet) and not action.offer  # with no turns, each action stands for one
    bearers = [each for each in (sheet, *targets.sheets) if ctx.characters.may_change(each)]
    if passing:
        play.pass_turn(sheet, am.TURN_START, bearers)
    if action.text:
        live.say(sheet, Note(action.text))
    play.use(order, everyone)
    if passing:
        play.pass_turn(sheet, am.TURN_END, bearers)
    return _told(ctx, live, order, targets, lone=lone)


def _require_range(ctx: _Context, live: Live, order: Order, target: Target, shape: Shape | None) -> None:
    frame, action = order.frame, order.usable.action
    reach, far = live.play.number(action.reach, frame), live.play.number(action.range, frame)
    close = "melee" in frame.tags and not (reach or far or shape)
    line = aiming.require_reach(ctx, frame.own, target, melee=close)
    most = 0 if shape and shape.kind not in ("blast", "cube") else max(reach, far)
    if line and most and not (line.adjacent or line.reaches(most * METRES[_unit(ctx)])):
        raise Refusal(
            f"{order.usable.name} reaches {most:,} {_unit(ctx)}, and {line.end} is {line} from {frame.own.name}."
        )
    if not line and most and (frame.distance or 0) > most:
        raise Refusal(f"{order.usable.name} reaches {most:,} {_unit(ctx)}.")
    if line and not shape:
        live.said.append(FromMap([str(line)]))


def _told(ctx: _Context, live: Live, order: Order, targets: Targets, *, lone: bool) -> Reply:
    sheet, sheets, name = order.frame.own, targets.sheets, order.usable.name
    others = [each.name for each in sheets if each is not sheet]
    whom = f" {'at' if order.usable.action.hostile else 'on'} {listed(others, 'and', 3)}" if others else ""
    reply = Reply(said=live.said, subject=subject(ctx, sheet, name + whom))
    reply.facts, reply.gm_facts = {}, {}  # each line gave its own, and the whole gives them afresh
    own = [each.reply for each in live.rolls if each.part == "own"]
    resisted = [each.reply for each in live.rolls if each.part == "resist"]
    rolls, one = own or resisted, len(sheets) == 1
    if live.play.stopped is order:
        reply.headline, reply.tone = "Stopped", "bad"
    elif lone and own:
        reply.headline, reply.tone = own[0].headline, own[0].tone
        reply.results += own[0].results
        reply.gm_facts |= own[0].gm_facts
        reply.facts |= own[0].facts
    else:
        made = _rolled(rolls)
        wins = sum(bool(each.success) for each in made)
        told = f"{wins} of {len(rolls)} {'succeed' if own else 'resist'}" if rolls else _gist(live, sheets)
        if len(rolls) == 1:
            told = own[0].headline if own else "Resisted" if wins else "Not resisted"
        reply.headline = told
        reply.tone = "plain" if not rolls else "good" if (wins if own else wins < len(rolls)) else "bad"
        columns = zip(*((each.outcome, each.success, each.totals[0], each.flags) for each in made), strict=True)
        for fact, column in zip(("outcome", "success", "result", "flags"), columns, strict=False):
            reply.facts[fact] = column[0] if len(made) == 1 else list(column)
    shown = [live.play.stand_ins.get(each.id, each) for each in sheets]
    keeper = next((each for each in sheets if each.npc), None)
    for fact, amounts in (("damage", live.dealt), ("taken", live.taken), ("healed", live.mended)):
        figures = [amounts.get(each.id) for each in sheets]
        reply.say(about(None if fact == "damage" else keeper, **{fact: figures[0] if one else figures}))
    conditions = list(map(live.play.rules.condition, shown))
    offers = live.offers(sheet, {"weapon": order.usable.weapon})
    missed = live.play.stopped is order or (
        bool(own) and not (live.dealt or any(each.success for each in _rolled(own)))
    )
    reply.say(
        *offers, Facts(action=name, applied=not (offers or missed), condition=conditions[0] if one else conditions)
    )
    reply.facts["names"] = None if one else [each.name for each in sheets]
    reply.ping(*(each.who for each in offers), but=ctx.user.id)
    return reply


def _rolled(replies: list[Reply]) -> list[FileRolled]:
    return [rolled for each in replies if (rolled := last_of(FileRolled, each.results))]


def _gist(live: Live, sheets: list[Sheet]) -> str:
    """The headline of an action with no roll. What an NPC regained would give its wounds away."""
    if dealt := sum(live.dealt.get(each.id, 0) for each in sheets):
        return f"{dealt:,} damage"
    mended = sum(live.mended.get(each.id, 0) for each in sheets if not each.npc)
    return f"{mended:,} healed" if mended else "Done"


def rest(ctx: _Context, sheets: list[Sheet], kind: str | None) -> Reply:
    rests = ctx.rules.file.rests
    if len(sheets) > MAX_RESTING:
        raise Refusal(f"At most {MAX_RESTING} characters rest in one command.")
    words = (kind or "").strip()
    names = Names("rest", (([each.name, f"{each.name} rest"], key) for key, each in rests.items()))
    key, live = names.find(words) if words else next(iter(rests)), Live(ctx, sheets)
    for sheet in sheets:
        live.play.rest(sheet, key)
    who, name = listed([each.name for each in sheets], "and", 3), rests[key].name
    reply = Reply(name.capitalize() + ("" if fold(name).endswith("rest") else " rest"), subject=who, tone="good")
    reply.say(rests[key].text, *(live.said or ["Nothing changes."]))
    reply.parts = [part for part in reply.parts if part]
    reply.facts, reply.gm_facts = {"rest": name, "names": [each.name for each in sheets]}, {}
    return reply


def odds(ctx: _Context, sheet: Sheet, what: str, target: Sheet | None, mods: str | None) -> SlowOdds:
    """With no target, it is at someone with a blank sheet, or at the actor if it is not for others."""
    live = Live(ctx, [sheet])
    order = ordered(live, sheet, what, mods)
    blank = target is None and order.usable.action.hostile
    target = Sheet("-", "the target", 0) if blank else None if target is sheet else target
    sheets = [sheet, *filter(None, [target])]
    question = Question(
        type(ctx.rules), ctx.rules.library.own, *deepcopy((ctx.rules.counters, sheet, target)), what, mods
    )
    question.scene, question.ground = deepcopy(list(live.scene)), {each.id: live.ground(each) for each in sheets}
    for one in sheets:
        for other in (None, *sheets):
            question.circumstances[one.id, other.id if other else ""] = live.circumstances(one, other)
    title = order.usable.name + (f" at {target.name}" if target and not blank else "")
    return SlowOdds(partial(action_odds, question), partial(_odds_told, title, None if blank else target))


def _odds_told(title: str, target: Sheet | None, found: ActionOdds) -> CheckOdds:
    lines = [f"Chance to drop {target.name}: {bold(exact_percent(found.drop))}"] if target else []
    facts = {"mean": found.mean, "drop": found.drop if target else None}
    return CheckOdds(title, found.damage, found.chance, frozenset(found.damage.keys() - {0}), "Damage", lines, facts)
