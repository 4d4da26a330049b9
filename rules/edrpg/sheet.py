"""A character or a ship."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Literal

from typing_extensions import override

from rules.dice import amount_bounds
from rules.edrpg import treatment
from rules.edrpg.conditions import Condition
from rules.edrpg.dice import share_down
from rules.fields import MAX_VALUE, Field
from rules.markup import code
from rules.names import Names, fold, listed
from rules.pools import Gauge, PoolRule
from rules.refusal import Refusal
from rules.sheet import Effect, Item, Sheet
from rules.sheet_rules import UNHURT, SheetRules
from rules.state import State, stored_as
from rules.tables import Row, Value

SHIP, POINT_BLANK_SHOT = "ship", "point blank shot"
ENDURANCE, KARMA, SHIELDS, HULL = "endurance", "karma", "shields", "hull"
AMMO, MAX_AMMO, SPARE, GRENADE = "ammo", "max ammo", "spare", "grenade"
MAX_SPARE = 1000
SIZES, RANGES = ("small", "medium", "large"), ("short", "medium", "long")
Trouble = Literal["jammed", "dropped", "ruptured"]
JAMMED: Trouble = "jammed"
DROPPED: Trouble = "dropped"
RUPTURED: Trouble = "ruptured"
MAX_SCORE = 1000
_OTHER_KIND = "other"
_ROOM_TO_MULTIPLY = 50  # a critical with a full burst must stay within the limit on dice


class SheetState(State):
    """What the game remembers of a character."""

    stable: bool = False  # below 0 Endurance, but no longer losing it
    searches: int = 0
    searched_in: int = stored_as("break", 0)  # the break that those searches were in
    worked_in: int | None = None  # the break that went on something else


class ItemState(State):
    """What is wrong with an item."""

    jammed: int | None = None  # the actions that it takes to clear
    dropped: int | None = None  # how many metres away it lies
    ruptured: bool = False

    def has(self, trouble: Trouble) -> bool:
        """Whether that is wrong with it."""
        return {JAMMED: self.jammed is not None, DROPPED: self.dropped is not None, RUPTURED: self.ruptured}[trouble]


class CampaignState(State):
    """What the game remembers of the whole campaign."""

    breaks: int = stored_as("break", 0)  # between missions


def is_ship(sheet: Sheet) -> bool:
    """Whether a sheet is a ship's."""
    return bool(sheet.stats.get(SHIP))


def sizes(sheet: Sheet) -> list[str]:
    """The sizes that a ship's sheet gives. `small` is short for `size small`."""
    return [size for size in SIZES if sheet.stats.get(size) or sheet.stats.get("size") == size]


def implant_stat(implant: Row) -> str:
    """The stat that says a character has this implant."""
    return f"cyber {implant.id}"


def items_with(sheet: Sheet, *troubles: Trouble) -> list[Item]:
    """The items with any of these troubles, the one in hand first."""
    return [item for item in sheet.carried() if any(map(ItemState(item.state).has, troubles))]


class EdrpgRules(SheetRules):
    """Sheets and gear in the Elite Dangerous RPG."""

    game = "edrpg"
    catalogue = ("edrpg weapons", "edrpg armour", "edrpg hardpoints", "edrpg grenades")
    text_notes: ClassVar[Mapping[str, str]] = {}

    @override
    def stat_fields(self) -> Iterator[Field]:
        score = self.setting("starting score")
        for row in self.book["skills"]:
            yield Field(row.id, aliases=row.aliases, default=score, limits=(0, MAX_SCORE), group="Skills")
        yield Field("armour", default=0, limits=(0, 1000), group="Traits")
        yield Field("movement", default=self.setting("starting movement"), limits=(0, 1000), group="Traits")
        yield Field(POINT_BLANK_SHOT, "flag", group="Traits")
        for row in self.book["implants"]:
            if row.id == "stealth":
                yield Field(implant_stat(row), "flag or number", row.aliases, limits=(0, 50), group="Implants")
            else:
                yield Field(implant_stat(row), "flag", row.aliases, group="Implants")
        yield Field(
            "carapace", aliases=("carapace tier", "cyber carapace"), default=0, limits=(0, 20), group="Implants"
        )
        yield Field(SHIP, "flag", group="Ship")
        yield Field("size", "text", choices=Names.of("ship size", SIZES), group="Ship")
        yield from (Field(size, "flag", group="Ship") for size in SIZES)
        yield Field("defence", default=0, limits=(0, 100), group="Ship")

    @override
    def pool_rules(self) -> Iterator[PoolRule]:
        def of_people(sheet: Sheet) -> bool:
            return not is_ship(sheet)

        endurance, karma, hull = (self.setting(f"starting {pool}") for pool in (ENDURANCE, KARMA, HULL))
        yield PoolRule(
            ENDURANCE, "Endurance", lambda sheet: endurance, ("health", "hp"), lowest=-MAX_VALUE, applies=of_people
        )
        yield PoolRule(KARMA, "Karma", lambda sheet: karma if of_people(sheet) else 0, applies=of_people)
        yield PoolRule(SHIELDS, "Shields", lambda sheet: 0, ("shield",), applies=is_ship)
        yield PoolRule(HULL, "Hull", lambda sheet: hull, applies=is_ship)
        for row in self.book["ship components"]:
            yield PoolRule(row.id, row.name, lambda sheet: 0, row.aliases, applies=lambda sheet: False)

    @override
    def gear_fields(self) -> Iterator[Field]:
        kinds = self.book["ship weapons"]
        yield Field("damage", "dice")
        yield Field("skill", "text")
        yield from (Field(reach, aliases=(f"{reach} range",), limits=(0, 100)) for reach in RANGES)
        yield from (Field(f"{reach} to", "any") for reach in RANGES[:-1])  # metres, on a map
        yield Field("burst", "dice")
        yield Field("max burst", limits=(0, 20))
        yield Field("finesse", limits=(0, 100))
        yield Field("accuracy", aliases=("to hit",), limits=(-50, 50))
        yield Field(AMMO, aliases=("ammunition", "rounds"), limits=(0, 10_000))
        yield Field(MAX_AMMO, aliases=("magazine",), limits=(0, 10_000))
        yield Field(SPARE, aliases=("spare ammo", "reloads", "clips"), limits=(0, MAX_SPARE))
        yield Field("radius", limits=(0, 1000))
        yield Field("silent", "flag", ("silenced",))
        yield from (Field(flag, "flag") for flag in ("melee", "long gun", "shotgun", "spacesuit", GRENADE))
        yield Field("armour", limits=(0, 1000))
        yield Field("kind", "text", choices=Names("kind of ship weapon", ((row.names, row.id) for row in kinds)))
        yield from (Field(row.id, "flag", row.names) for row in kinds if row.id != _OTHER_KIND)

    @override
    def kind_of(self, item: Item) -> str:
        stats = self.item_stats(item)
        if stats.get(GRENADE) and stats.keys().isdisjoint(RANGES):
            return ""  # it is thrown from the belt, and takes no weapon's place
        return "weapon" if "damage" in stats else "armour" if "armour" in stats else ""

    def item_stats(self, item: Item) -> dict[str, Value]:
        """A ship weapon's kind brings its rounds."""
        stats = super().item_stats(item)
        rounds = self.weapon_kind(item).values.get(AMMO)
        return stats if rounds is None or MAX_AMMO in stats else stats | {MAX_AMMO: rounds}

    def is_spacesuit(self, item: Item) -> bool:
        """Whether an item has that stat, or else is called one."""
        return bool(self.item_stats(item).get("spacesuit", "spacesuit" in fold(item.name)))

    def weapon_kind(self, item: Item) -> Row:
        """Its row of Ship weapons. `railgun` is short for `kind railgun`, and `frag, cannon` is a frag cannon."""
        flagged = self._kinds_flagged(item)
        return self.book["ship weapons"][
            flagged[-1] if flagged else str(super().item_stats(item).get("kind", _OTHER_KIND))
        ]

    def _kinds_flagged(self, item: Item) -> list[str]:
        return [kind for kind in self.book["ship weapons"].by_id if item.stats.get(kind) is True]

    def _kind_named(self, name: str) -> Row | None:
        """The longest run of words decides, so that a Large Frag Cannon is no plain cannon."""
        words, kinds = name.replace("(", " ").replace(")", " ").split(), self.book["ship weapons"].by_name
        runs = (" ".join(words[start : start + count]) for count in (3, 2, 1) for start in range(len(words)))
        found = (run for run in runs if kinds.exact(run))
        return kinds.exact(max(found, key=lambda run: len(run.split()), default=name))

    @override
    def check_sheet(self, sheet: Sheet) -> None:
        if len(given := sizes(sheet)) > 1:
            old = "size none" if "size" in sheet.stats else f"{given[0]} no"
            raise Refusal(f"A ship has one size. Drop the other with {code(old)} or the like.")

    @override
    def check_item(self, sheet: Sheet, item: Item) -> None:
        stats, kinds = self.item_stats(item), self._kinds_flagged(item)
        if len(kinds) > 1 and kinds != ["cannon", "frag"]:
            raise Refusal(f"A weapon is of one kind, not {listed(kinds, 'and')}. Drop one: {code(f'{kinds[0]} no')}.")
        for key in ("damage", "burst"):
            if key in item.stats and not _playable(str(stats[key])):
                raise Refusal(f"That {key} is too big or too small to play. Try something like {code(f'{key} 2d10')}.")
        named = self._kind_named(item.name)
        if named and is_ship(sheet) and not kinds and "kind" not in stats:
            item.stats["kind"] = named.id
        if typed := str(item.stats.get("skill", "")):
            item.stats["skill"] = self.skill_called(sheet, typed) or typed.lower()
        if "burst" in stats and "max burst" not in stats:
            item.stats["max burst"] = 1
        if self.item_number(item, AMMO) > self.item_number(item, MAX_AMMO):
            item.stats[MAX_AMMO] = stats[AMMO]

    @override
    def derived(self, sheet: Sheet) -> dict[str, Value]:
        figures: dict[str, Value] = {} if is_ship(sheet) else {"movement": self.movement(sheet)}
        figures |= {"armour": self.armour(sheet)} if self.armour(sheet) else {}
        troubles = {note: [item.name for item in items_with(sheet, note)] for note in (JAMMED, DROPPED, RUPTURED)}
        return figures | {note: listed(names, "and", most=3) for note, names in troubles.items() if names}

    @override
    def reads(self, custom_stat: str) -> bool:
        component, _, size = custom_stat.rpartition(" ")
        return super().reads(custom_stat) or (
            size == "size" and bool(self.book["ship components"].by_name.exact(component))
        )

    @override
    def uses_all_weapons(self, sheet: Sheet) -> bool:
        return is_ship(sheet)

    @override
    def lasts(self, effect: Effect) -> str:
        return next((treatment.lasts(self.book, each) for each in Condition if each.matches(effect)), "")

    @override
    def condition(self, sheet: Sheet) -> str:
        life = self.life(sheet)
        if self.is_dead(sheet):
            return "Destroyed" if is_ship(sheet) else "Dead"
        if self.is_out(sheet):
            return "Dying" if self.is_dying(sheet) else "Unconscious"
        harm = (life.value < life.ceiling) + (2 * life.value <= life.ceiling)
        if not is_ship(sheet):
            return (UNHURT, "Hurt", "Badly hurt")[harm]
        shields = "Shields up" if self.pool(sheet, SHIELDS).value else "Shields down"
        return shields + ("", ", hull damaged", ", hull badly damaged")[harm]

    def setting(self, row_id: str) -> int:
        """A setting that is a number."""
        return int(self.book.setting(row_id))

    def bonus_of(self, score: int) -> int:
        """The bonus that a score gives."""
        return max(0, score) // self.book.number("edrpg checks", "score a bonus")

    def bonus(self, sheet: Sheet, skill: str) -> int:
        """A character's bonus in a skill."""
        score = sheet.stats.get(skill)
        return self.bonus_of(score if type(score) is int else self.setting("starting score"))

    def module_size(self, ship: Sheet, component: str) -> int | None:
        """The size of a ship's component, if its sheet gives one.

        A stat such as `thrusters size 3`. As a field, it would take the short forms of components and skills.
        """
        names = {fold(f"{name} size") for name in self.book["ship components"][component].names}
        return next((size for key, size in ship.stats.items() if fold(key) in names and type(size) is int), None)

    def movement(self, sheet: Sheet) -> int:
        """How many metres they move in a turn."""
        percent = self.book.number("critical hits", "legs", "percent") if Condition.LEGS.on(sheet) else 100
        return share_down(self.number(sheet, "movement"), percent)

    def life(self, sheet: Sheet) -> Gauge:
        """Endurance, or a ship's hull."""
        return self.pool(sheet, HULL if is_ship(sheet) else ENDURANCE)

    def is_dead(self, sheet: Sheet) -> bool:
        """Whether they are dead, or destroyed."""
        life = self.life(sheet)
        if is_ship(sheet):
            return life.value <= 0
        beyond_help = -100 * life.value >= life.ceiling * self.book.number("edrpg injury", "dead", "percent")
        return bool(Condition.KILLED.on(sheet)) or (life.value < 0 and beyond_help)

    @override
    def health(self, sheet: Sheet) -> Gauge:
        return self.life(sheet)

    @override
    def is_out(self, sheet: Sheet) -> bool:
        return self.life(sheet).value <= 0 or bool(Condition.PASSED_OUT.on(sheet) or Condition.KILLED.on(sheet))

    def is_dying(self, sheet: Sheet) -> bool:
        """Whether they lose Endurance each turn."""
        return self.life(sheet).value < 0 and not SheetState(sheet.state).stable and not self.is_dead(sheet)


def _playable(dice: str) -> bool:
    try:
        amount_bounds(dice, dice_times=_ROOM_TO_MULTIPLY)
    except Refusal:
        return False
    return 0 <= amount_bounds(dice)[1] <= MAX_VALUE
