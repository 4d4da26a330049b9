"""Giving a sheet a creature's attacks, spells and features: the game's own where it has them, and else the sheet's."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bot.importers.creatures.figures import dice, plus
from bot.importers.creatures.model import Action, Affliction, Creature, Damage
from bot.importers.sheets.stat_cells import is_the_games
from bot.importers.sheets.totals import attack_with
from rules.dice import amount_bounds
from rules.editing import add_item, equip
from rules.gamefile import bearing, packs, repertoire
from rules.gamefile.gear import GEAR
from rules.gamefile.sheets import FileRules
from rules.gamefile.toml_values import MAX_LINE_LENGTH, MAX_NAME_LENGTH, TomlValue
from rules.markup import shorten
from rules.names import fold, listed
from rules.refusal import Refusal
from rules.sheet import Item, Sheet
from rules.tables import Value

_MAX_TARGETS, _MAX_LENGTH = 10, 5000


class Training:
    def __init__(self, rules: FileRules, sheet: Sheet, creature: Creature, *, with_gear: bool) -> None:
        self._rules, self._library, self._sheet, self._creature = rules, rules.library, sheet, creature
        self._with_gear = with_gear and not creature.monster  # a monster's attack is as it is printed
        self._attacks, self._spells, self._unplayed = list[str](), list[str](), list[str]()
        self.passed_over: list[str] = []

    def notes(self) -> list[str]:
        """What it was given, for the reply."""
        parts = (("Actions", self._attacks), ("Spells", self._spells), ("For the GM to judge", self._unplayed))
        return [f"{heading}: {listed([*dict.fromkeys(names)], 'and', most=12)}." for heading, names in parts if names]

    def _known(self, name: str, part: str = packs.ACTIONS) -> str:
        """The SRD drops the wizard from a name such as Melf's Acid Arrow."""
        names = (name, re.sub(r"^\w+['’]s ", "", name), name.partition("(")[0])
        return next((found for each in names if (found := self._library.catalogue(part).get(fold(each)))), "")

    def _has(self, name: str) -> bool:
        starts = (bearing.LEARNT, bearing.OWN)
        return any(start + fold(name) in self._sheet.state for start in starts)

    def _is_spell(self, name: str) -> bool:
        with suppress(Refusal):
            return bool((action := self._library.action(fold(name))) and "spell" in action.tags)
        return False

    def add_features(self) -> None:
        values = self._rules.values(self._sheet)
        held = {fold(each.name) for each in repertoire.known(values)} | {each.condition.key for each in values.borne}
        for feature in self._creature.features:
            if fold(feature.name.partition("(")[0]) in held or not fold(feature.name):
                continue
            try:
                self._add_feature(feature)
            except Refusal:
                self.passed_over.append(feature.name)

    def _add_feature(self, feature: Action) -> None:
        """One that the game knows by name may have figures of its own, which would not be this creature's."""
        action, trait = self._known(feature.name), self._known(feature.name, packs.CONDITIONS)
        figured = re.search(r"\dd\d|DC \d|regains \d", feature.judge)
        if action and not figured and not self._is_spell(action):
            self._learn(action, feature)
        elif trait and trait != trait.lower() and not (figured or action):  # passing conditions have no capitals
            repertoire.learn(self._library, self._sheet, trait)
        elif feature.attacks or (feature.save_damage and feature.area and feature.uses):  # any other needs its text
            self._hold(feature, self._written(feature))
            self._attacks.append(feature.name)
        else:
            raise Refusal

    def add_actions(self) -> None:
        creature = self._creature
        takes: dict[str, str] = {}
        for action in creature.actions:  # a legendary action may have the name of the attack that it makes
            if takes.setdefault(fold(action.name), action.takes) != action.takes and creature.monster:
                action.name = f"{action.name[:25]} ({action.takes.partition(' ')[0]})"
        for action in sorted(creature.actions, key=lambda each: (bool(each.parts), not each.playable)):
            if self._with_gear and self._is_spell(self._known(action.name)):  # a cantrip among the weapons
                creature.spells.append(Action(action.name))
            elif creature.monster and not action.playable and self._is_spell(self._known(action.name)):
                creature.spells.append(replace(action, at_will=True))
            elif not self._has(action.name):
                self._try(action, spell=False)
        for spell in sorted(creature.spells, key=lambda each: (each.at_will, not each.playable, each.uses)):
            if not self._has(self._known(spell.name) or spell.name):
                self._try(spell, spell=True)
        weapons = [
            self._sheet.items.get(fold(each.name))
            for each in sorted(creature.actions, key=lambda each: not each.equipped)
        ]
        if held := next((item for item in weapons if item and item.kind), None):
            equip(self._rules, self._sheet, held)

    def _try(self, action: Action, *, spell: bool) -> None:
        try:
            if spell and (known := self._known(action.name)):
                self._learn(known, action)
            elif not (self._with_gear and not spell and self._wield(action)):
                self._hold(action, self._written(action, spell=spell))
                if not action.playable:
                    self._unplayed.append(action.name)
                    return
        except Refusal:
            self.passed_over.append(action.name)
        else:
            (self._spells if spell else self._attacks).append(action.name)

    def _learn(self, name: str, action: Action) -> None:
        """With uses of its own, or no slot to spend, it is the game's action with those changed."""
        entry, changes = self._library.entry(packs.ACTIONS, fold(name)), _limits(action)
        if action.at_will:
            free = {pool: 0 for pool in entry["cost"].value or () if "slot" in pool}
            changes |= {"cost": free} if free else {}
            if action.level and entry["inputs"]["level"]:
                changes["inputs"] = {"level": {"default": action.level}}
        if changes:
            self._hold(Action(name), {"like": name} | changes)
        else:
            repertoire.learn(self._library, self._sheet, name)

    def _hold(self, action: Action, written: dict[str, Any]) -> None:
        name, state = _name(action.name), dict(self._sheet.state)
        try:
            repertoire.hold(self._library, self._sheet, TomlValue(name).name(), TomlValue(written, name))
            own = bearing.noted(self._sheet, bearing.OWN)
            self._library.own_action(own[fold(name)], [*own])
        except Refusal:
            self._sheet.state = state
            raise

    def _base(self, action: Action) -> dict[str, Value]:
        """The stats of the listed weapon that it is, as `Crossbow, light` or `Longsword +1` is."""
        words = set(map(fold, re.findall(r"[^\W\d]+", f"{action.weapon} {action.name}")))
        listed_gear = self._library.catalogue(packs.GEAR).items()
        keys = [key for key, name in listed_gear if key == fold(action.weapon) or words >= set(map(fold, name.split()))]
        rows = (self._rules.base_row(f"{GEAR}|{key}").values for key in sorted(keys, key=len, reverse=True))
        return next((dict(row) for row in rows if "damage" in row), {})

    def _wield(self, action: Action) -> bool:
        """Makes it an item, so that all the game's rules for weapons apply. Returns False if it cannot be one."""
        base, fields = self._base(action) if action.weapon else {}, self._rules.item_fields.by_id
        if action.save or len(action.damage) > 1 or not (base or (action.skill and action.damage)):
            return False
        if action.skill:
            base = {key: value for key, value in base.items() if key != "melee"} | {"skill": self._skill(action.skill)}
            base |= {"range": action.range} if action.range and "range" in fields else {}
        base |= {tag: True for tag in action.tags if tag in fields}
        if action.damage and "type" in fields and self._type(action.damage[0]):
            base["type"] = action.damage[0].type
        item, _ = add_item(self._rules, self._sheet, action.name, ",")
        item.stats, item.base, item.kind = {"damage": "0"} | base, "", "weapon"
        with suppress(Refusal):
            if self._fit(item, action):
                return True
        del self._sheet.items[fold(item.name)]
        return False

    def _fit(self, item: Item, action: Action) -> bool:
        """Sets its bonus and its damage so that, with what the game adds, they come to the file's."""
        bonus, _ = attack_with(self._rules, self._sheet, item)
        if action.bonus is not None and (more := action.bonus - bonus):
            item.stats["bonus"] = more
            if abs(more) > self._rules.item_fields.by_id["bonus"].limits[1]:
                return False
        if not action.damage:
            return True
        printed = action.damage[0].dice
        low, high = amount_bounds(printed)
        for amount in filter(dice, (printed[: cut.start()] for cut in re.finditer(r"(?<=.)[+-]|$", printed))):
            item.stats["damage"] = amount
            least, most = amount_bounds(attack_with(self._rules, self._sheet, item)[1])
            if low - least == high - most:
                item.stats["damage"] = plus(amount, low - least)
                if "versatile" in item.stats:
                    item.stats["versatile"] = plus(str(item.stats["versatile"]), low - least)
                return True
        return False

    def _skill(self, name: str) -> str:
        fields = self._rules.fields
        found = (
            fields.names.exact(each) for each in (name, *re.findall(r"\((.+)\)", name)) if is_the_games(fields, each)
        )
        return next((each.id for each in found if each), " ".join(re.sub(r"[^\w/' ]", " ", name).split()))

    def _type(self, damage: Damage) -> dict[str, str]:
        return {"type": damage.type} if fold(damage.type) in damage_types(self._rules) else {}

    def _cost(self, action: Action, *, spell: bool) -> dict[str, Any]:
        pools, cost = self._rules.file.pools, dict[str, Any]()
        takes = action.takes or "action"
        if pool := pools.get(fold(takes)) or pools.get(fold(f"{takes}s")):
            cost[pool.name] = action.amount if takes != "action" else f"{action.amount} * own_turn"
        if spell and action.level and not action.at_will and (slots := pools.get(fold(f"slots {action.level}"))):
            cost[slots.name] = 1
        return {"cost": cost} if cost else {}

    def _results(self, damage: list[Damage], afflictions: list[Affliction], *, half: bool = False) -> list[Any]:
        results: list[Any] = [
            {"damage": each.dice} | self._type(each) | ({"on_success": "half"} if half else {}) for each in damage
        ]
        for name, until, turns, repeat in afflictions:
            given = {"condition" if self._known(name, packs.CONDITIONS) else "label": name}
            results.append(
                given | {key: each for key, each in (("until", until), ("turns", turns), ("repeat", repeat)) if each}
            )
        return results

    def _written(self, action: Action, *, spell: bool = False) -> dict[str, Any]:
        """The action as a game's file would have it."""
        written = self._cost(action, spell=spell) | _limits(action)
        saved = bool(action.save and action.dc)
        results = self._results(action.damage, [] if saved else action.afflictions)
        results += [{"heal": action.heal}] if action.heal else []
        if action.attacks:
            written["attack"] = {"with": self._skill(action.skill)} if action.skill else {"bonus": action.bonus}
            written["targets"] = _MAX_TARGETS
        if saved:
            resist = {"with": action.save, "vs": action.dc}
            failed = self._results(action.save_damage, action.afflictions, half=action.half)
            if not action.attacks:
                written["resist"], results = resist, [*({"on": "always"} | each for each in results), *failed]
            elif failed:
                results.append({"resist": resist, "results": failed})
        if action.area:
            written["area"] = {action.area[0]: min(action.area[1], _MAX_LENGTH)}
        judge = action.judge or ("" if results or action.parts else self._figures(spell) or "Its effect.")
        others = {"results": results, "reach": action.reach, "range": action.range if action.playable else 0}
        others |= {"use": [_name(each) for each in action.parts if self._has(_name(each))]}
        others |= {"tags": [*action.tags, *["spell"] * spell], "judge": shorten(judge, MAX_LINE_LENGTH)}
        return written | {key: value for key, value in others.items() if value}

    def _figures(self, spell: bool) -> str:
        stats = self._creature.stats
        figures = [f"{name} {stats[name]}" for name in ("spell attack", "spell dc") if spell and name in stats]
        return f"Its effect, with {listed(figures, 'and')}." if figures else ""


def damage_types(rules: FileRules) -> set[str]:
    return set(rules.file.damage.types) if rules.file.damage else set()


def _name(name: str) -> str:
    return name.replace("_", " ")[:MAX_NAME_LENGTH].strip()


def _limits(action: Action) -> dict[str, Any]:
    if action.recharge:
        return {"recharge": action.recharge}
    return {"uses": action.uses, "recover": action.recover or "long"} if action.uses else {}
