"""/attack in modern d20."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from msgspec.structs import replace

from bot.games.modern import map_bearings, reloading
from bot.games.modern.acting import ActionsPaid, actor_of
from bot.games.modern.checks import d20_block, d20_words
from bot.games.modern.inspiration import Inspiration
from bot.games.modern.volleys import DODGED, MayReact, ShotLanded, Volley, shot_facts, verdict
from bot.kit import (
    MAX_CHOICES,
    Button,
    CheckOdds,
    Choice,
    Content,
    Damaged,
    Delivered,
    Facts,
    FromMap,
    GameContext,
    Headline,
    Menu,
    RefusalWithButtons,
    Reply,
    Shape,
    Subject,
    Target,
    Targets,
    about,
    amend,
    collect_modifiers,
    consequences,
    ref,
    resolve_each,
)
from bot.kit.targets import named
from rules.markup import bold, code, counted
from rules.modern.ammunition import Empty, Supply
from rules.modern.attacks import Burst, Shot, pay, plan, read_approach, to_draw
from rules.modern.bearings import compass, opposite
from rules.modern.checks import inspired
from rules.modern.defence import HEALTH, STRUCK, defence
from rules.modern.modifiers import AKIMBO, SHOTS, accepted, of_attacker, of_target
from rules.modern.sheet import INSPIRATION, ModernRules, SheetState
from rules.modern.turns import Actor
from rules.modern.weapons import Weapon, wielded
from rules.modifiers import Mods
from rules.refusal import Refusal
from rules.sheet import Sheet

MAX_TARGETS = 12  # each may need a button
_ONE_MORE, _ALL = "one more shot", "full burst"


def attack(
    ctx: GameContext[ModernRules], attacker: Sheet, targets: Targets, weapon: str | None, mods: str | None
) -> Reply:
    actor = actor_of(ctx, attacker)
    actor.require_able()
    targets = _with_those_caught(ctx, attacker, targets)
    chosen = _gathered(ctx, mods, attacker)
    weapons = wielded(actor.rules, attacker, weapon, akimbo=AKIMBO in chosen, held=actor.pair)
    caught = map_bearings.caught_by_each(ctx, attacker, targets, weapons)
    everyone = {each.sheet.id: each for each in chain(targets.everyone, *caught)}
    targets = targets._replace(everyone=list(everyone.values()))
    sheets, aim = targets.sheets, map_bearings.aim(ctx, attacker, targets, weapons, chosen)
    if attacker in sheets and not targets.shape and not _is_blast(weapons):
        raise Refusal(f"{attacker.name} is both attacker and target, and only an area weapon catches its user.")
    drawn = to_draw(actor, weapons)
    try:
        bursts = plan(
            actor,
            weapons,
            chosen,
            _shots_wanted(ctx, actor, weapons, chosen),
            0 if targets.shape else len(sheets),
            aim,
        )
    except Empty as empty:
        in_hand = [Button("Reload", reloading.reload(who=ref(attacker)))] if empty.weapon.item.equipped else []
        raise RefusalWithButtons(str(empty), *in_hand) from None
    paid = pay(actor, bursts, chosen)
    inspired = _inspire(ctx, attacker, bursts, chosen.number(INSPIRATION))
    opened = [burst.supply.fire(burst.count) for burst in bursts]
    fired = [burst.fire(ctx.dice) for burst in bursts]
    shots = [shot for each in fired for shot in each]

    reply = Reply(facts={"outcomes": [], "damages": [], "taken": 0, "condition": None, "hp": None, "applied": False})
    reply.parts += [f"{attacker.name} switches to {drawn.name}."] if drawn else []
    reply.say(FromMap(chosen.from_map))
    for burst, its_shots in zip(bursts, fired, strict=True):
        reply.say(*_rolled(burst, its_shots[0]))

    def strike(target: Target) -> Delivered:
        reaching = (
            its for its, among in zip(fired, caught, strict=True) if any(each.sheet is target.sheet for each in among)
        )
        return _deliver(ctx, actor, target, mods, [*chain(*reaching)], alone=len(sheets) == 1 and not target.hidden)

    landed, unseen = resolve_each(ctx, targets.everyone, strike)
    reply.say(*landed, *_conclusion(attacker, bursts, shots, landed), *unseen)
    reply.subject = f"{attacker.name} · {' and '.join(burst.weapon.name for burst in bursts)}"
    reply.ping(*(each.who for blow in landed if blow.applied for each in blow.all_of(MayReact)), but=ctx.user.id)
    reply.say(
        *(reloading.supply_left(burst.supply, opened=package) for burst, package in zip(bursts, opened, strict=True))
    )
    for burst, spent in inspired:
        reply.say(*spent.results(burst.weapon.name if len(inspired) > 1 else ""))
    _turn_to_target(ctx, attacker, chosen, reply)
    reply.say(ActionsPaid.of(actor, paid))
    _offer_more(ctx, actor, sheets, bursts, chosen, reply, on_map=bool(targets.shape))
    return reply


def odds(
    ctx: GameContext[ModernRules], attacker: Sheet, target: Target, weapon: str, mods: str | None, vs: int | None
) -> tuple[str, CheckOdds]:
    """That the first shot reaches health."""
    actor, chosen = actor_of(ctx, attacker), _gathered(ctx, mods, attacker)
    weapons = wielded(actor.rules, attacker, weapon, akimbo=AKIMBO in chosen, held=actor.pair)
    burst = plan(actor, weapons, chosen, 1, 1, map_bearings.aim(ctx, attacker, Targets([target]), weapons, chosen))[0]
    burst.add(inspired(ctx.rules, attacker, chosen.number(INSPIRATION)))
    held = defence(ctx.rules, target.sheet, read_approach(ctx.book, _gathered(ctx, mods, attacker, target)))
    held = held if vs is None else held._replace(ac=vs)
    shots = list(burst.first_shots())
    hits = {shot.roll: chance for shot, chance in shots if shot.outcome(held) == HEALTH}
    rolled = "the series, with no new roll," if burst.carried is not None else d20_words(burst.d20)
    title, rolls = f"{rolled} against {max(held.mhr, held.shield or 0, held.ac)}", {s.roll: p for s, p in shots}
    return burst.weapon.name, CheckOdds(title, rolls, sum(hits.values()), frozenset(hits), "Total")


def shape(ctx: GameContext[ModernRules], attacker: Sheet, weapon: str | None, mods: str | None) -> Shape | None:
    """The larger area, of a pair's. The attack says what is wrong with a name or a modifier."""
    with suppress(Refusal):
        akimbo, held = AKIMBO in _gathered(ctx, mods, attacker), actor_of(ctx, attacker).pair
        areas = (
            map_bearings.area_of(ctx, each) for each in wielded(ctx.rules, attacker, weapon, akimbo=akimbo, held=held)
        )
        return max(filter(None, areas), key=lambda area: area.size, default=None)
    return None


def hits_several(ctx: GameContext[ModernRules], attacker: Sheet, weapon: str | None) -> bool:
    with suppress(Refusal):
        return all(each.blasts or each.spreads for each in wielded(ctx.rules, attacker, weapon, akimbo=False))
    return False


def _is_blast(weapons: list[Weapon]) -> bool:
    return all(weapon.blasts and not weapon.spreads for weapon in weapons)


def _gathered(ctx: GameContext[ModernRules], typed: str | None, attacker: Sheet, target: Target | None = None) -> Mods:
    book = ctx.book
    known, cover, mapped = (
        accepted(book, "attack"),
        of_target(book),
        map_bearings.approach(ctx, target) if target else [],
    )
    return collect_modifiers(
        ctx,
        known,
        typed,
        attacker,
        target,
        of_roller=of_attacker(book),
        of_target=cover,
        in_the_way=cover,
        mapped=mapped,
    )


def _with_those_caught(ctx: GameContext[ModernRules], attacker: Sheet, targets: Targets) -> Targets:
    added = {choice: ctx.characters.find(choice) for choice in ctx.choices if choice.startswith("#")}
    more = named(ctx, attacker, (sheet for sheet in added.values() if sheet not in targets.sheets))
    targets = targets._replace(everyone=targets.everyone + more.everyone)
    require_few(targets.sheets)
    return targets


def require_few(targets: list[Sheet]) -> None:
    if len(targets) > MAX_TARGETS:
        raise Refusal(f"One attack has at most {MAX_TARGETS} targets. Give the rest theirs with {code('/damage')}.")


def _shots_wanted(ctx: GameContext[ModernRules], actor: Actor, weapons: list[Weapon], mods: Mods) -> int:
    return _full_burst(actor, weapons) if ctx.amended(_ALL) else mods.number(SHOTS, 1) + ctx.amended(_ONE_MORE)


def _full_burst(actor: Actor, weapons: list[Weapon]) -> int:
    """As many as the fastest weapon fires, short of running any dry."""
    loads = ((Supply(actor, weapon).loaded, weapon.most_shots) for weapon in weapons)
    dry = (loaded for loaded, most in loads if loaded is not None and loaded < most)
    return max(1, min([max(weapon.most_shots for weapon in weapons), *dry]))


def _inspire(
    ctx: GameContext[ModernRules], attacker: Sheet, bursts: list[Burst], typed: int
) -> list[tuple[Burst, Inspiration]]:
    """What is typed goes on the first new roll. Each has a button of its own."""
    fresh = [burst for burst in bursts if burst.carried is None]
    if typed and not fresh:
        raise Refusal(
            f"{bursts[0].weapon.name} is still on its earlier roll, so there is none for inspiration to raise. "
            "A fresh roll comes after a whole turn without firing it."
        )
    spends = [Inspiration(ctx, attacker, 0 if place else typed, f"inspire {place}") for place in range(len(fresh))]
    for burst, spent in zip(fresh, spends, strict=True):
        burst.add(spent.bonus)
    return list(zip(fresh, spends, strict=True))


def _rolled(burst: Burst, first: Shot) -> Iterator[Content]:
    weapon, rolled = burst.weapon, burst.rolled
    start = f"{weapon.name}: " if burst.akimbo.name else ""
    recoil = f" · recoil {weapon.figure('recoil')}" if weapon.automatic and (burst.count > 1 or not rolled) else ""
    if rolled is None:
        yield f"{start}No new roll, and no new modifiers: the series runs on from {bold(first.roll)}{recoil}"
        return
    yield about(weapon.sheet, d20_block(burst.d20, rolled, weapon.name if burst.akimbo.name else "", recoil))
    if mishap := weapon.malfunction(rolled.natural):
        yield f"{weapon.name} {bold('malfunctions')}: {mishap}"


def _deliver(
    ctx: GameContext[ModernRules], actor: Actor, target: Target, typed: str | None, shots: list[Shot], *, alone: bool
) -> Delivered:
    mods, sheet = _gathered(ctx, typed, actor.sheet, target), target.sheet
    volley = Volley(shots, read_approach(ctx.book, mods), actor.sheet.npc, alone)
    if volley.strikes(actor.rules, sheet):
        landed = consequences.deliver(ctx, actor.sheet, sheet, volley)
    else:  # it changes nothing, so it needs no Apply
        landed = Delivered(Subject.of(sheet), [*volley.apply_to(ctx, sheet), Facts(applied=False)])
    return replace(landed, results=[*landed.results, FromMap(mods.from_map)])


def _conclusion(attacker: Sheet, bursts: list[Burst], shots: list[Shot], landed: list[Delivered]) -> Iterator[Content]:
    """The facts and headline of the whole attack, from what those in view took."""
    seen = [each for blow in landed for each in blow.all_of(ShotLanded)]
    first, outcomes, critical = bursts[0], [each.outcome for each in seen], any(shot.critical for shot in shots)
    struck = [shot for shot in shots if any(each.shot is shot and each.outcome in STRUCK for each in seen)]
    damage, whole = sum((shot.rolled or 0) // shot.squares for shot in struck), sum(shot.rolled or 0 for shot in struck)
    taken = sum(each.taken for blow in landed for each in blow.all_of(Damaged))
    reached = [blow for blow in landed if any(each.outcome in (*STRUCK, DODGED) for each in blow.all_of(ShotLanded))]
    yield shot_facts(seen)
    yield Facts(
        weapon=first.weapon.name,
        targets=[each.who.name for each in landed],
        rolls=[shot.roll for shot in shots],
        hit=HEALTH in outcomes,
        critical=critical,
        malfunction=any(burst.rolled and burst.weapon.malfunction(burst.rolled.natural) for burst in bursts),
        damage=damage,
        taken=taken,
        applied=bool(reached) and reached[-1].applied,
        total=whole if first.weapon.spreads else None,
        each=damage if first.weapon.spreads else None,
    )
    magazines = [burst.supply.loaded for burst in bursts]
    yield about(attacker, ammo=magazines[0], magazines=magazines, natural=first.rolled and first.rolled.natural)
    if len(outcomes) == 1:
        words = verdict(landed[0].who, seen[0].landing, damage, critical=critical)
    else:
        whom = landed[0].who.name if len(landed) == 1 else counted(len(landed), "target")
        fired = f"{len(shots)} shots at {whom}" if len(shots) > 1 else f"Catches {whom}"
        wounds = f"{counted(outcomes.count(HEALTH), 'hit')} for {taken}" if HEALTH in outcomes else "no wounds"
        words = f"{fired}, {wounds}" + (", critical" if critical else "")
    yield Headline(words, "dramatic" if critical else "good" if HEALTH in outcomes else "plain" if struck else "bad")


def _turn_to_target(ctx: GameContext[ModernRules], attacker: Sheet, mods: Mods, reply: Reply) -> None:
    bearing = read_approach(ctx.book, mods).bearing
    if bearing is not None and opposite(bearing) != ctx.rules.facing(attacker):
        SheetState(attacker.state).facing = opposite(bearing)
        reply.say(f"{attacker.name} now faces {compass(ctx.book).words(opposite(bearing))}.")


def _offer_more(
    ctx: GameContext[ModernRules],
    actor: Actor,
    targets: list[Sheet],
    bursts: list[Burst],
    mods: Mods,
    reply: Reply,
    *,
    on_map: bool,
) -> None:
    sheet, count = actor.sheet, max(burst.count for burst in bursts)
    with_more = [burst for burst in bursts if burst.weapon.most_shots > count]
    if SHOTS not in mods and with_more and all(burst.supply.loaded != 0 for burst in with_more):
        reply.say(amend.button("One more shot", _ONE_MORE, sheet))
        reply.say(amend.button("Full burst", _ALL, sheet))
    for burst in bursts:
        if burst.supply.loaded == 0 and burst.weapon.has("magazine"):
            label = f"Reload {burst.weapon.name}" if len(bursts) > 1 else "Reload"
            reply.buttons.append(Button(label, reloading.reload(burst.weapon.name, who=ref(sheet))))
        elif burst.weapon.has("cycle") and actor.fighter and actor.left.bonus_actions:
            reply.buttons.append(Button("Cycle", reloading.cycle(burst.weapon.name, ref(sheet))))
    wide = all(burst.weapon.blasts or burst.weapon.spreads for burst in bursts)
    if wide and len(targets) < MAX_TARGETS and not on_map:
        near = [
            each for each in ctx.characters.fighters_in_view().values() if each is not sheet and each not in targets
        ]
        if actor.fighter and sheet not in targets and _is_blast([burst.weapon for burst in bursts]):
            near.append(sheet)
        if choices := [Choice(each.name, ref(each)) for each in near[:MAX_CHOICES]]:
            reply.menus.append(Menu("Also caught in it", amend.amend("", ref(sheet)), "choice", choices))
