"""Reading an action, a condition or a list of results, and refusing a slip in one with its place."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from rules.dice import check_amount
from rules.gamefile import action_model as am
from rules.gamefile import checking, model, packs
from rules.gamefile.action_model import Action, Condition, RollSpec, Setting, Step, Trigger
from rules.gamefile.formulas import DOT, Formula
from rules.gamefile.model import GameFile
from rules.gamefile.templates import Template, tidy_dice
from rules.gamefile.toml_values import TomlValue
from rules.markup import code
from rules.modifiers import MAX_BONUS
from rules.names import Names, fold
from rules.refusal import Refusal

T = TypeVar("T")
MAX_RESULTS, MAX_LISTED, MAX_CHOICES, MAX_ENTRY_OPERATIONS = 30, 20, 25, 2000
SHAPES = ("radius", "cone", "line", "cube", "aura")
_ACTION = (
    "like text judge tags known inputs let refuse cost uses recover recharge consumes range reach targets times area "
    "affects attack roll resist oppose before results rider after use holds holds_when joins turns offer shares"
)
_JOINING = (
    "when on to dice let damage type on_success percent maximum dice_times explode dice_only least least_face direct "
    "inputs"
)
_RESULT = (
    f"{_JOINING} heal change set stats gear recover end condition label value add until turns repeat while push "
    "table text judge roll resist results use choice picks again stop cancel"
)
_CONDITION = (
    "like text judge tags when max inputs includes rolls against resisting stats immune resistant vulnerable forbids "
    "until ends triggers"
)
_EVENT_NAMES = (am.AMOUNT, am.DEALT, am.TAKEN, am.VALUE, am.BY_SOURCE, am.INITIATIVE)
_OF_EVERY_ROLL = ("result", "success", "rating", "vs", "bonus", "extradamage")

Catalogue = Callable[[str], Mapping[str, str]]  # for a part of a pack, the name of each entry by its key


def recovery(part: TomlValue, rests: Mapping[str, str]) -> am.Recovery:
    """Reads a `recover`: a clock or a rest, several, or a table of how much each gives back."""
    times = {fold(each): each for each in am.CLOCKS} | dict(rests)

    def time(each: TomlValue, name: str | None = None) -> str:
        key = each.one_of("rest or time", times, name)
        return key if key in rests else times[key]

    if not isinstance(part.value, dict):
        return {time(each): None for each in part.several(10)}
    return {time(each, name): None if each.value == "all" else dice(each) for _, name, each in part.entries(10)}


def dice(part: TomlValue) -> Template:
    """Reads an amount, which is dice notation with formulas in braces."""
    template = Template(part)
    try:
        check_amount(tidy_dice(template.sample()) if template.text else "")
    except Refusal as refusal:
        raise part.fault(f"cannot be rolled. {refusal} A formula goes in braces: {code('1d6+{level}')}.") from None
    return template


class Reader:
    """Reads one entry. Its formulas are checked together at the end, since any part may name another's `let`."""

    def __init__(self, game: GameFile, catalogue: Catalogue, sheet: checking.Dependencies | None = None) -> None:
        self._game, self._catalogue, self._sheet = game, catalogue, sheet
        self._formulas: list[Formula] = []
        self._own: dict[str, str] = {name: name for name in _EVENT_NAMES}
        self._own |= {key: each.name for key, each in game.damage.inputs.items()} if game.damage else {}
        self._own |= {key + am.TAKEN: f"{name} taken" for key, name in self._types().items()}
        self._rests = {key: rest.name for key, rest in game.rests.items()}

    def checked(self, read: T) -> T:
        """What was read, once its formulas are known to make sense."""
        sheet = self._sheet or checking.sheet_dependencies(self._game)
        checking.Dependencies(dict.fromkeys(self._own, ()), self._own.values(), sheet).reach(self._formulas)
        if sum(each.size for each in self._formulas) > MAX_ENTRY_OPERATIONS:
            raise self._formulas[-1].fault(f"is past the limit of {MAX_ENTRY_OPERATIONS:,} operations in one entry.")
        for formula in self._formulas:
            for key, written in formula.names.items():
                self._require_known(formula, key.split(DOT), written)
        return read

    def _require_known(self, formula: Formula, path: list[str], written: str) -> None:
        name = written.rpartition(".")[2]
        if path[0] in ("roll", "resist") and len(path) == 2 and path[1] not in (known := self._roll_names()):
            raise formula.fault(f"cannot be worked out. {Names.of('value of a roll', known.values()).unknown(name)}")
        if "has" in path[:-1] and path[at := path.index("has") + 1] not in (known := self._conditions()):
            names, name = Names.of("condition", known.values()), written.split(".")[at]
            if names.typos(name):  # any other may be a label
                raise formula.fault(f"cannot be worked out. {names.unknown(name)}")

    def _roll_names(self) -> dict[str, str]:
        names = [*_OF_EVERY_ROLL, *self._game.named.values(), *(stat.group for stat in self._game.stats.values())]
        for roll in self._game.rolls.values():
            names += [
                roll.name,
                *(each.name for each in roll.let.values()),
                *(each.name for each in roll.inputs.values()),
            ]
            names += [each.name for each in (*roll.outcomes, *roll.flags)]
        return {fold(name): name for name in names}

    def _conditions(self) -> dict[str, str]:
        return {**self._catalogue(packs.CONDITIONS), **{key: each.name for key, each in self._game.states.items()}}

    def formula(self, part: TomlValue, default: int | None = None) -> Formula:
        """Reads a formula."""
        self._formulas.append(formula := part.formula(default))
        return formula

    def optional(self, part: TomlValue) -> Formula | None:
        """Reads a formula, if it is given."""
        return self.formula(part) if part else None

    def _template(self, part: TomlValue, read: Callable[[TomlValue], Template] = Template) -> Template:
        self._formulas += (template := read(part)).formulas
        return template

    def _words(self, part: TomlValue, read: Callable[[TomlValue], Template] = Template) -> Template | None:
        return self._template(part, read) if part else None

    def _let(self, part: TomlValue) -> am.Amounts:
        self._own |= {key: name for key, name, _ in part.entries(MAX_LISTED)}
        return {key: self.formula(each) for key, _, each in part.entries(MAX_LISTED)}

    def settings(self, part: TomlValue) -> dict[str, Setting]:
        """Reads `inputs`."""
        found = {}
        for key, name, each in part.entries(10):
            self._own[key] = name
            if isinstance(each.value, dict) and each["choices"]:
                words = tuple(
                    word.name().lower() for word in each.holding("choices default")["choices"].items(MAX_CHOICES)
                )
                found[key] = Setting(name.lower(), self.formula(each["default"], 1), (1, len(words)), words)
            elif isinstance(each.value, dict):
                low = each.holding("default min max")["min"].number(0)
                limits = low, each["max"].number(MAX_BONUS, low)
                found[key] = Setting(name.lower(), self.formula(each["default"], max(0, low)), limits)
            else:
                found[key] = Setting(name.lower(), self.formula(each), (-MAX_BONUS, MAX_BONUS))
        return found

    def _pools(self, part: TomlValue) -> am.Cost:
        pools, found = {key: pool.name for key, pool in self._game.pools.items()}, []
        for _, name, each in part.entries(MAX_LISTED):
            if "{" not in name:
                each.one_of("pool", pools, name)
            written = next(key for key in part.value if fold(key) == fold(name))
            found.append((self._template(each.holding_only(written)), self.formula(each)))
        return found

    def refusals(self, part: TomlValue) -> list[tuple[Formula, str]]:
        """Reads a `refuse`."""
        listed = [each.holding("when text") for each in part.several(10)]
        return [(self.formula(each["when"]), each["text"].name(200)) for each in listed]

    def rolls(self, part: TomlValue, usual: str = "") -> list[RollSpec]:
        """Reads a roll, or several of which the first whose `when` holds is made."""
        return [self._roll(each.holding("when roll with bonus vs mods"), usual) for each in part.several(6)]

    def _roll(self, part: TomlValue, usual: str) -> RollSpec:
        game = self._game
        rolls = {key: roll.name for key, roll in game.rolls.items()}
        key = part["roll"].one_of("roll", rolls) if part["roll"] else usual or next(iter(rolls))
        stats = tuple(self._template(each) for each in part["with"].several(MAX_LISTED))
        short = {fold(name) for stat in game.stats.values() for name in stat.short}
        for each in stats:
            for term in each.text.split("+") if not each.formulas and "-" not in each.text else ():
                if not term.strip().isdecimal() and fold(term) not in short:
                    part["with"].one_of("stat", game.named, term.strip())
        when, bonus, vs = (self.optional(part[name]) for name in ("when", "bonus", "vs"))
        return RollSpec(part.place, when, key, stats, bonus, vs, self._mods(part["mods"]))

    def _mods(self, part: TomlValue) -> Template | None:
        template = self._words(part)
        inputs = {key: each.name for roll in self._game.rolls.values() for key, each in roll.inputs.items()}
        for item in filter(None, map(str.strip, template.sample().split(",") if template else ())):
            if item[0] in "+-" or item[0].isdecimal():
                dice(part.holding_only(item))
            elif fold(item) not in inputs:
                part.one_of("input of a roll", inputs, item.rstrip("0123456789+- "))
        return template

    def results(self, part: TomlValue, depth: int = 1) -> list[Step]:
        """Reads a list of results."""
        if part and depth > am.MAX_NESTING:
            raise part.fault(
                f"is nested over {am.MAX_NESTING} deep. Make it an action of its own, and {code('use')} it."
            )
        return [self._result(each.holding(_RESULT), depth) for each in part.several(MAX_RESULTS)]

    def _result(self, part: TomlValue, depth: int) -> Step:
        step = Step(part.place, self.optional(part["when"]), joins=set(part.value) <= set(_JOINING.split()))
        judged = (each.name for roll in self._game.rolls.values() for each in (*roll.outcomes, *roll.flags))
        outcomes = {fold(name): name for name in (am.ALWAYS, am.SUCCESS, am.FAILURE, *judged)}
        step.on = tuple(each.one_of("outcome", outcomes) for each in part["on"].several(10))
        step.to = part["to"].word(am.SELF, am.TARGET, am.OTHER, am.SOURCE)
        step.dice = {key: (name, self._template(each, dice)) for key, name, each in part["dice"].entries(10)}
        self._own |= {key: name for key, (name, _) in step.dice.items()}
        step.let, step.heal = self._let(part["let"]), self._words(part["heal"], dice)
        self._read_damage(step, part)
        self._read_condition(step, part)
        step.change, step.set = self._pools(part["change"]), self._pools(part["set"])
        numbers = {key: stat.name for key, stat in self._game.stats.items() if stat.choices is None}
        step.stats = self._by_name(part["stats"], "stat", {am.ROLLED: am.ROLLED} | numbers)
        of_items = [name for name, kind in self._game.gear_stats.items() if kind == "number"] + ["bonus", model.ARMOUR]
        step.gear = self._by_name(part["gear"], "number of an item", {fold(name): name for name in of_items})
        step.recover = next(iter(recovery(part["recover"], self._rests)), "")
        step.push, step.text, step.judge = self.optional(part["push"]), self._words(part["text"]), part["judge"].text()
        step.table = part["table"].one_of("table", dict(self._catalogue(packs.TABLES))) if part["table"] else ""
        step.roll, step.resist = self.rolls(part["roll"]), self.rolls(part["resist"])
        step.results, step.use = self.results(part["results"], depth + 1), self._used(part["use"])
        for each in (each.holding("name when cost results") for each in part["choice"].several(10)):
            cost, results = self._pools(each["cost"]), self.results(each["results"], depth + 1)
            step.choice.append(am.Option(each["name"].name(), self.optional(each["when"]), cost, results))
        step.picks, step.again, step.stop = self.optional(part["picks"]), part["again"].flag(), part["stop"].flag()
        step.cancel = part["cancel"].flag()
        return step

    def _by_name(self, part: TomlValue, what: str, known: dict[str, str]) -> am.Amounts:
        return {each.one_of(what, known, name): self.formula(each) for _, name, each in part.entries(MAX_LISTED)}

    def _used(self, part: TomlValue) -> tuple[str, ...]:
        known = {**self._catalogue(packs.GEAR), **self._catalogue(packs.ACTIONS), "weapon": "weapon"} if part else {}
        return tuple(each.one_of("action", known) for each in part.several(am.MAX_REPEATS))

    def _types(self) -> dict[str, str]:
        return self._game.damage.types if self._game.damage else {}

    def _read_damage(self, step: Step, part: TomlValue) -> None:
        step.damage, step.type = self._words(part["damage"], dice), self._words(part["type"])
        if step.type and not step.type.formulas:
            part["type"].one_of("type of damage", self._types())
        step.on_success, step.direct = part["on_success"].word("half", "none", "full"), part["direct"].flag()
        step.percent, step.maximum = self.optional(part["percent"]), self.optional(part["maximum"])
        step.dice_times = self.optional(part["dice_times"])
        step.explode, step.dice_only = part["explode"].flag(), part["dice_only"].flag()
        step.least, step.least_face = part["least"].number(0, 0), self.optional(part["least_face"])
        if step.damage:
            known = {key: each.name for key, each in self._game.damage.inputs.items()} if self._game.damage else {}
            step.inputs = self._by_name(part["inputs"], "input of damage", known)
        else:
            step.inputs = {key: self.formula(each) for key, _, each in part["inputs"].entries(10)}

    def _read_condition(self, step: Step, part: TomlValue) -> None:
        if part["condition"]:
            known = dict(self._catalogue(packs.CONDITIONS))
            step.condition = known[part["condition"].one_of("condition", known)]
        elif part["label"]:
            step.condition = part["label"].name()
        step.during = fold(part["while"].text(64))
        step.end = tuple(fold(each.name()) for each in part["end"].several(MAX_LISTED))
        for each in part["end"].several(MAX_LISTED):
            names = Names.of("condition", self._conditions().values())
            if not names.exact(each.name()) and names.typos(each.name()):  # any other may be a tag or a label
                raise each.fault(f"names nothing. {names.unknown(each.name())}")
        step.value, step.add, step.turns = (
            self.optional(part["value"]),
            part["add"].flag(),
            self.optional(part["turns"]),
        )
        step.until, step.repeat = (
            self._until(part["until"]),
            part["repeat"].word(am.TURN_START, am.TURN_END, am.DAMAGED),
        )

    def _until(self, part: TomlValue) -> str:
        ends = {fold(each): each for each in (*am.TURN_ENDS, am.THIS_TURN, am.USED, am.DAMAGED, am.COMBAT_END)}
        key = part.one_of("end", ends | self._rests) if part else ""
        return ends.get(key, key)

    def triggers(self, part: TomlValue) -> list[Trigger]:
        """Reads a list of triggers."""
        found = []
        for each in (each.holding("on when results") for each in part.several(MAX_LISTED)):
            if not each["on"]:
                raise each.fault(f"needs an {code('on')}, such as {code(am.TURN_START)}.")
            when, results = self.optional(each["when"]), self.results(each["results"])
            found += [Trigger(event.word(*am.EVENTS), when, results) for event in each["on"].several(6)]
        return found

    def action(self, name: str, part: TomlValue) -> Action:
        """Reads an action."""
        part.holding(_ACTION)
        action = Action(name, fold(name), part["text"].text(), part["judge"].text(), _keys(part["tags"]))
        action.inputs, action.let = self.settings(part["inputs"]), self._let(part["let"])
        action.refuse, action.cost = self.refusals(part["refuse"]), self._pools(part["cost"])
        for key in ("known", "uses", "range", "reach", "targets", "times", "affects", "turns", "holds_when"):
            setattr(action, key, self.optional(part[key]))
        action.recover = recovery(part["recover"], self._rests)
        self._formulas += [formula for each in action.recover.values() if each for formula in each.formulas]
        if part["recharge"]:
            least, *sides = (each.number(low=1, high=100) for each in part["recharge"].several(2) or [part["recharge"]])
            action.recharge, action.uses = (least, sides[0] if sides else 6), self.formula(part["uses"], 1)
        if action.recover and not action.uses:
            raise part["recover"].fault(f"needs {code('uses')} beside it, to say how many there are.")
        action.shares = fold(part["shares"].text(64))
        action.consumes = self._words(part["consumes"])
        if area := part["area"].holding(" ".join([*SHAPES, "width"])):
            if len(shapes := [shape for shape in SHAPES if area[shape]]) != 1:
                raise area.fault(f"needs one shape with its size, as in {code('{ radius = 20 }')}.")
            action.area = shapes[0], self.formula(area[shapes[0]]), self.optional(area["width"])
        action.attack, action.roll = self.rolls(part["attack"], self._game.combat.attack), self.rolls(part["roll"])
        action.resist, action.oppose = self.rolls(part["resist"]), self.rolls(part["oppose"])
        if (action.attack and action.roll) or (action.resist and action.oppose):
            raise part.fault("has at most two rolls: an attack or a roll, and a resist or an oppose.")
        if action.oppose and not (action.attack or action.roll):
            raise part["oppose"].fault(f"needs an {code('attack')} or a {code('roll')} to oppose.")
        action.before, action.after = self.results(part["before"]), self.results(part["after"])
        action.results, action.use = (
            [*self.results(part["results"]), *self.results(part["rider"])],
            self._used(part["use"]),
        )
        action.holds, action.joins = (
            part[key].one_of("condition", dict(self._catalogue(packs.CONDITIONS))) if part[key] else ""
            for key in ("holds", "joins")
        )
        if offer := part["offer"].holding("on when"):
            if not offer["on"]:
                raise offer.fault(f"needs an {code('on')}, such as {code(am.HIT)}.")
            action.offer = Trigger(offer["on"].word(*am.OFFERS), self.optional(offer["when"]), [])
        return action

    def condition(self, name: str, part: TomlValue, *, state: bool = False) -> Condition:
        """Reads a condition, or a state."""
        part.holding(f"{_CONDITION.removeprefix('like ')} out turn heals" if state else _CONDITION)
        found = Condition(name, fold(name), part["text"].text(), part["judge"].text(), _keys(part["tags"]))
        found.when = self.formula(part["when"]) if state else self.optional(part["when"])
        found.max, found.inputs = part["max"].number(0, 0, MAX_BONUS), self.settings(part["inputs"])
        conditions = dict(self._catalogue(packs.CONDITIONS))
        found.includes = tuple(each.one_of("condition", conditions) for each in part["includes"].several(10))
        found.rolls, found.against = self._influences(part["rolls"]), self._influences(part["against"])
        found.resisting, game = self._influences(part["resisting"]), self._game
        changeable = {key: name for key, name in game.named.items() if key not in game.pools} | {model.ARMOUR: "armour"}
        changeable |= {model.maximum_key(key): f"{pool.name} max" for key, pool in game.pools.items()}
        found.stats = self._by_name(part["stats"], "stat", changeable)
        for ward in am.WARDS:
            known = {"all": "all", **self._types(), **(conditions if ward == am.IMMUNE else {})}
            found.wards[ward] = frozenset(each.one_of("type of damage", known) for each in part[ward].several(40))
        found.forbids, found.until, found.ends = (
            _keys(part["forbids"]),
            self._until(part["until"]),
            self.optional(part["ends"]),
        )
        found.triggers = self.triggers(part["triggers"])
        found.out, found.turn, found.heals = (
            part["out"].flag(),
            part["turn"].flag(),
            part["heals"].flag() or not part["heals"],
        )
        return found

    def _influences(self, part: TomlValue) -> list[am.Influence]:
        rolls, found = self._game.rolls.values(), []
        inputs = {key: each.name for roll in rolls for key, each in roll.inputs.items()}
        named = (am.SUCCESS, am.FAILURE, *(each.name for roll in rolls for each in roll.outcomes))
        outcomes = {fold(name): name for name in named}
        for each in (each.holding("when mods set outcome kind") for each in part.several(10)):
            outcome = each["outcome"].one_of("outcome", outcomes) if each["outcome"] else ""
            when, settings = self.optional(each["when"]), self._by_name(each["set"], "input of a roll", inputs)
            found.append(am.Influence(when, self._mods(each["mods"]), settings, outcome, each["kind"].text(40)))
        return found


def _keys(part: TomlValue) -> frozenset[str]:
    return frozenset(fold(each.name()) for each in part.several(MAX_LISTED))


def laid_over(under: Mapping[str, Any], over: Mapping[str, Any], whole: Iterable[str] = ()) -> dict[str, Any]:
    """One table over another. Tables within them are merged too, unless empty or among `whole`.

    A `false` takes away what is not itself true or false.
    """
    merged = dict(under)
    for key, value in over.items():
        both = isinstance(value, dict) and value and isinstance(merged.get(key), dict) and key not in whole
        merged[key] = laid_over(merged[key], value) if both else value
        if value is False and not isinstance(under.get(key, True), bool):
            del merged[key]
    return merged
