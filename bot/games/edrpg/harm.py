"""Damage and healing, for characters and ships, and the ten zones of a critical hit."""

from bot.games.edrpg import bleeding, injury
from bot.games.edrpg.results import Mended, ShipDamaged
from bot.kit import Consequence, EffectAdded, EffectEnded, Facts, GameContext, Meter, Results, Subject, about
from rules.dice import roll_amount
from rules.dice.source import Source
from rules.edrpg.attacks import Damage, after_armour, struck_zone
from rules.edrpg.conditions import Condition
from rules.edrpg.modifiers import MODULE, ZONE
from rules.edrpg.sheet import HULL, SHIELDS, EdrpgRules, SheetState, is_ship
from rules.edrpg.ships import exposed, split
from rules.edrpg.treatment import ailments
from rules.edrpg.weapons import drop, held
from rules.markup import bold, code
from rules.modifiers import Mods
from rules.sheet import Sheet
from rules.tables import Row

UNHARMED = {
    "taken": 0,
    "condition": None,
    "killed": False,
    "shield_damage": 0,
    "component_damage": 0,
    "hull_damage": 0,
}
_LASTING = {
    "legs": Condition.LEGS,
    "feet": Condition.FEET,
    "arms": Condition.ARMS,
    "hands": Condition.HANDS,
    "lower body": Condition.BLEEDING,
    "lung": Condition.LUNG,
}


class Hit(Consequence, tag="edrpg.hit"):
    damage: int
    zone: str | None = None
    direct: bool = False

    def apply_to(self, ctx: GameContext[EdrpgRules], target: Sheet) -> Results:
        rules = ctx.rules
        before = rules.condition(target)
        taken = self.damage if self.direct or self.zone == "armour" else after_armour(rules, target, self.damage)
        results: Results = [injury.lose(rules, target, taken, self.damage)]
        if self.zone:
            zone = rules.book["critical hits"][self.zone]
            results.append(
                EffectAdded(Subject.of(target), zone.id, f"{bold(zone.name)}: {_wounded(ctx, target, zone, taken)}")
            )
        return [*results, injury.status(rules, target, before), *bleeding.round_button(ctx, target)]


class ShipHit(Consequence, tag="edrpg.ship"):
    damage: int
    kind: str = "other"
    component: str | None = None

    def apply_to(self, ctx: GameContext[EdrpgRules], target: Sheet) -> Results:
        rules, results = ctx.rules, Results()
        before, kind = rules.condition(target), rules.book["ship weapons"][self.kind]
        parts = split(rules, target, self.damage, kind, self.component)
        if parts.bonus:
            against = SHIELDS if parts.shields else HULL
            results.append(f"{kind.name}: {kind.number(against):+} against {against}")
        if rules.armour(target) and (parts.hull or parts.component):
            results.append(about(target, f"Armour takes off up to {rules.armour(target)}"))
        lost = []
        for pool, amount in ((SHIELDS, parts.shields), (self.component or "", parts.component), (HULL, parts.hull)):
            if amount:
                rules.pool(target, pool).lose(amount)
                lost.append((amount, Meter.of(rules.pool(target, pool))))
        results.append(ShipDamaged(Subject.of(target), sum(amount for amount, _ in lost), None, parts, lost))
        results += _component_state(rules, target, self.component) if self.component and not parts.shields else []
        return [*results, injury.status(rules, target, before)]


def _component_state(rules: EdrpgRules, ship: Sheet, component: str) -> Results:
    gauge = rules.pool(ship, component)
    if gauge.max:
        return [] if gauge.value else [f"{bold(gauge.rule.name)} knocked out."]
    hint = code(f"/sheet set {component} 20")
    return [
        about(ship, f"{gauge.rule.name} has no strength on the sheet, so the hull takes it all. Give it one: {hint}")
    ]


def blow_for(target: Sheet, damage: int, kind: str = "other", component: str | None = None) -> Consequence:
    return ShipHit(damage, kind, component) if is_ship(target) else Hit(damage)


def _wounded(ctx: GameContext[EdrpgRules], target: Sheet, zone: Row, taken: int) -> str:
    """Plays the zone, and says what it did."""
    if zone.id in _LASTING:
        _LASTING[zone.id].give(target)
    elif zone.id == "upper body":
        injury.give_briefly(ctx, target, Condition.STAGGERED, zone.number("turns"))
    elif zone.id == "armour":
        return "The hit finds a gap, so armour doesn't count."
    elif zone.id == "weapon":
        weapon, flies = held(target), roll_amount(zone.words("distance"), ctx.dice, "zone distance").total
        return f"{drop(weapon, flies)}." if weapon else "It has been dropped already."
    elif 100 * taken >= ctx.rules.life(target).ceiling * zone.number("lethal"):
        Condition.KILLED.give(target)
        return "Killed outright."
    else:
        Condition.EYE.give(target)
        return f"An eye is lost. Perception and attack bonuses fall to {zone.number('percent')}%."
    return zone.prose


def with_zone_dice(source: Source, damage: Damage, zone: Row | None) -> Damage:
    if zone is None or zone.id != "upper body":
        return damage
    extra = roll_amount(zone.words("damage"), source, "zone damage")
    return damage.plus(extra.total, f"upper body {extra.shown}")


def damage(ctx: GameContext[EdrpgRules], target: Sheet, amount: int, mods: Mods, *, direct: bool) -> Results:
    """`direct` passes armour and shields. The amount has been rolled, so what cannot apply is noted, not refused."""
    rules, zone, results = ctx.rules, None, Results([Facts(UNHARMED)])
    if MODULE in mods and (direct or not exposed(rules, target)):
        results.append("No module is hit: that takes a ship with its shields down, and damage that is not direct.")
    if ZONE in mods and is_ship(target):
        results.append("A ship has no body zones.")
    if is_ship(target) and not direct:
        return results + ShipHit(amount, component=mods.words(MODULE) or None).apply_to(ctx, target)
    if ZONE in mods and not is_ship(target):
        zone = struck_zone(rules, target, rules.book["critical hits"][mods.words(ZONE)])
    dealt = with_zone_dice(ctx.dice, Damage(amount), zone)
    results += [f"Plus {step}" for step in dealt.steps]
    results += Hit(dealt.total, zone.id if zone else None, direct).apply_to(ctx, target)
    return [*results, about(target, hull_damage=amount)] if is_ship(target) else results


def heal(ctx: GameContext[EdrpgRules], target: Sheet, amount: int) -> Results:
    """Restores Endurance, or a ship's hull. Any healing stops the loss below 0."""
    rules = ctx.rules
    before, life = rules.condition(target), rules.life(target)
    dead = rules.is_dead(target) and not is_ship(target)
    healed = 0 if dead else life.gain(amount)
    if healed and life.value < 0:
        SheetState(target.state).stable = True
    return [Mended(Subject.of(target), healed, Meter.of(life), dead), injury.status(rules, target, before)]


def heal_fully(ctx: GameContext[EdrpgRules], target: Sheet) -> Results:
    """Also a character's wounds and failed implants, and a ship's shields and components."""
    rules, before = ctx.rules, ctx.rules.condition(target)
    if rules.is_dead(target) and not is_ship(target):
        return heal(ctx, target, 0)
    life, others = rules.life(target), (SHIELDS, *ctx.book["ship components"].by_id) if is_ship(target) else ()
    gauges = [life, *(gauge for pool in others if (gauge := rules.pool(target, pool)).value < (gauge.max or 0))]
    mended = [Mended(Subject.of(target), gauge.gain(gauge.ceiling - gauge.value), Meter.of(gauge)) for gauge in gauges]
    wounds = [each.condition for each in ailments(ctx.book, target)]
    for condition in (*wounds, Condition.PASSED_OUT):
        condition.end(target)
    ended = EffectEnded(target.name, [each.value for each in wounds])
    return [
        *mended,
        about(target, healed=sum(each.healed for each in mended)),
        ended,
        injury.status(rules, target, before),
    ]
