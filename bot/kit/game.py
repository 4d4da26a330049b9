"""The protocol behind the shared verbs. A game is one subclass, in a folder of bot.games."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

from bot.engine.blocks import Meter, Subject, TrackerNote
from bot.engine.characters import ref
from bot.engine.game_context import GameContext
from bot.engine.reply import Button, Reply, Results
from bot.kit import calls, map_queries
from bot.kit.fighting import change_granted_actions, granted_actions, has_ticking_effect, joined_at, turns_by_initiative
from bot.kit.results import Damaged, Healed, Status
from bot.kit.targets import Shape, Target, Targets, named
from bot.store.journal import Entry
from rules.acting import why_out
from rules.battle_map import BattleMap, Path, Unit
from rules.combat import Combat, Fighter, Turn
from rules.dice import roll_amount
from rules.fields import MAX_VALUE, split_items
from rules.markup import code, counted
from rules.modifiers import Bonus, Mods, ModSet, total
from rules.pools import Gauge
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.sheet import Effect, Item, Sheet
from rules.sheet_rules import SheetRules
from rules.tables import Table, Value

R = TypeVar("R", bound=SheetRules)
_USUAL_STRIDE = 6
_VS = re.compile(r"vs ?(\d{1,3})", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Check:
    """A check as it was typed."""

    what: str
    vs: str | None = None
    mods: str | None = None
    label: str | None = None


@dataclass(frozen=True)
class CheckOdds:
    """A check's odds, ready to be charted."""

    title: str
    results: dict[int, float]  # the chance of each result, for the chart
    chance: float | None  # of success; None where there is no difficulty
    succeeding: frozenset[int] = frozenset()  # the results that the chart marks as successes
    axis: str = "Result"
    lines: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)


class SlowOdds(NamedTuple):
    """Odds that are worked out off the event loop."""

    work: Callable[[bool], Any]  # it pickles. Told to be quick, it may raise TooMuchWork, and then gets a worker
    tell: Callable[[Any], CheckOdds]


class Ability(NamedTuple):
    """Something that a character can give to /use."""

    name: str
    note: str = ""  # such as the uses that are left
    ready: bool = True
    attacks: bool = False


class Aim(NamedTuple):
    """What /use has to ask before it can play an action."""

    name: str
    most: int = 1  # targets
    needed: bool = True  # False lets it fall on the actor
    area: bool = False  # on a map, it may be aimed at a square
    hostile: bool = True
    accepted: ModSet = ModSet([])
    stats: Sequence[str] = ()  # those among which the player picks, where none has been named
    ways: Sequence[str] = ()  # `mods` to pick from first, such as the higher slots that are left


class Game(ABC, Generic[R]):
    """A game: how it answers the shared commands and runs a fight.

    Methods change sheets and the combat in place. Each makes every check before it draws a die.
    """

    rules: type[R]
    place: ClassVar[int] = 100  # in lists of games. The first is played where there is no campaign
    name: str
    suits: tuple[str, ...] = ()  # other names that find it, such as those of published games
    sample_stats: str  # a short line for /sheet new
    sample_check: Check  # one that needs no sheet
    facts: Mapping[str, str] = {}  # by use case, the keys that a shared command also gives here
    guide: tuple[str, ...] = ()  # how to play, in a few lines, for /help
    attacks: bool = True  # False leaves out the Attack buttons
    initiative: ClassVar[str] = "1d20"  # for the default `join`
    blasts_catch_attacker: ClassVar[bool] = False  # whether `attack` may find the attacker among several targets
    square: tuple[float, Unit] = (2.0, "m")  # on a new map. Lengths on weapons are in this unit
    cover_hint: ClassVar[str] = "To make it count, put a number in the attack's mods."  # where cover does nothing

    diagonals: str = ""  # how a new map counts them: equal or alternating, or else by the straight line
    variants: tuple[str, ...] = ()  # those of `suits` that change its rules
    rolls_dice_in_mods: ClassVar[tuple[str, ...]] = ()  # the use cases for which dice in `mods` are left to the game
    recovery: ClassVar[str] = f"Use {code('/heal')} and {code('/pool refill')}."  # what /rest says, with no rests

    @property
    def id(self) -> str:
        """The name that campaigns store."""
        return self.rules.game

    @classmethod
    def shipped(cls) -> Iterable[Self]:
        """The games of this class that come with the bot."""
        return [cls()]

    def rewritten(self, text: str, homebrew: Mapping[str, Value], variant: str = "") -> "Game[R]":
        """A game from a file, as a campaign's own version, if it has one, and its added skills have it."""
        return self

    @abstractmethod
    def check(self, ctx: GameContext[R], sheet: Sheet | None, check: Check) -> Reply:
        """Rolls /check."""

    @abstractmethod
    def odds(self, ctx: GameContext[R], sheet: Sheet | None, check: Check) -> CheckOdds:
        """Works out a check's odds.

        Exact and quick. Changes nothing, and refuses names and modifiers as `check` does.
        """

    def slow_odds(self, ctx: GameContext[R], sheet: Sheet | None, check: Check) -> SlowOdds | None:
        """A check's odds as work for a thread or a worker.

        Where `odds` may not be quick, /odds check takes this instead.
        """
        return None

    def require_playable(self, ctx: GameContext[R], sheet: Sheet, check: Check) -> None:
        """Refuses a /call that this sheet could not answer."""
        self.odds(ctx, sheet, check)

    def require_able(self, ctx: GameContext[R], sheet: Sheet) -> None:
        """Refuses whoever can do nothing at all. /check, /call and /attack ask it first."""
        if reason := why_out(ctx.rules, sheet):
            raise Refusal(reason)

    def modifiers(self, book: Rulebook, roll: str) -> ModSet:
        """What `mods` accepts for a "check", "attack", "damage", "initiative" or "roll", or one of the game's own."""
        return ModSet([])

    def attack_options(self, ctx: GameContext[R], attacker: Sheet) -> ModSet:
        """The modifiers that this character's attack form lists."""
        return self.modifiers(ctx.book, "attack")

    def checks(self, ctx: GameContext[R], sheet: Sheet | None) -> list[str]:
        """The checks that a character can make.

        Values of `what`, for the sheet's menu and autocomplete, the likeliest first.
        """
        return ctx.rules.numbers(sheet).complete("")

    def difficulties(self, book: Rulebook) -> list[str]:
        """The game's named difficulties. Values of `vs`, for autocomplete."""
        return []

    def roll_bonuses(
        self, ctx: GameContext[R], sheet: Sheet | None, mods: Mods, totals: int, reply: Reply
    ) -> list[Bonus]:
        """What is added to each of the totals of a plain /roll, paid for here, before its dice."""
        return mods.bonuses

    def attack(
        self, ctx: GameContext[R], attacker: Sheet, targets: Targets, weapon: str | None, mods: str | None
    ) -> Reply:
        """Plays /attack. A target goes through `resolve_each`, and what reaches one through `consequences.deliver`."""
        raise Refusal(f"{self.name} has no attack roll. Use {code('/check')}, then {code('/damage')}.")

    def has_actions(self, ctx: GameContext[R]) -> bool:
        """Whether characters can do more by /use than attack with weapons, so that sheets and the tracker offer it."""
        return False

    def abilities(self, ctx: GameContext[R], sheet: Sheet, typed: str = "") -> list[Ability]:
        """What a character can give to /use, those that are ready first.

        Weapons need not be among them, nor any whose name lacks what was `typed`.
        """
        return []

    def traits(self, ctx: GameContext[R], sheet: Sheet) -> list[str]:
        """The names of what always affects a character, for their sheet."""
        return []

    def aim(self, ctx: GameContext[R], sheet: Sheet, what: str, mods: str | None) -> Aim:
        """What an action needs, or a refusal if the character has no such thing."""
        weapon = ctx.rules.weapon(sheet, what)
        return Aim(weapon.name if weapon else what, area=self.shape(ctx, sheet, what, mods) is not None)

    def use(self, ctx: GameContext[R], sheet: Sheet, what: str, target: str | None, mods: str | None) -> Reply:
        """Plays /use. By default `what` is a weapon."""
        return ctx.become(calls.attack(target or "", what, mods, ref(sheet)))

    def action_odds(
        self, ctx: GameContext[R], sheet: Sheet, what: str, target: Sheet | None, mods: str | None
    ) -> SlowOdds:
        """The odds of an action, as work for a thread or a worker. By default, a weapon's chance to hit."""
        items = split_items(mods or "")
        given = {item: int(found[1]) for item in items if (found := _VS.fullmatch(item))}
        aimed = named(ctx, sheet, [target]).everyone[0] if target else Target(Sheet("", ""))
        rest = ", ".join(item for item in items if item not in given) or None
        weapon, odds = self.attack_odds(ctx, sheet, aimed, what, rest, max(given.values(), default=None))
        title = f"{weapon}{f' at {target.name}' if target else ''} · {odds.title}"
        told = replace(odds, title=title, facts=dict.fromkeys(["mean", "spread", "min", "max"]))  # they mean damage
        return SlowOdds(bool, lambda _: told)

    def attack_odds(
        self, ctx: GameContext[R], attacker: Sheet, target: Target, weapon: str, mods: str | None, vs: int | None
    ) -> tuple[str, CheckOdds]:
        """The weapon's name and its odds to hit. The target may be blank, and `vs` is a defence in place of its own."""
        raise Refusal(f"{self.name} has odds for its checks only. Use {code('/odds check')}.")

    def rests(self) -> list[str]:
        """The kinds of rest that /rest offers."""
        return []

    def rest(self, ctx: GameContext[R], sheets: list[Sheet], kind: str | None) -> Reply:
        """Plays /rest, or says how this game recovers."""
        raise Refusal(f"{self.name} has no rests. {self.recovery}")

    def conditions(self, ctx: GameContext[R], typed: str) -> list[str]:
        """The names that bring mechanics to /effect add, among those that match."""
        return []

    def add_effect(self, ctx: GameContext[R], sheet: Sheet, effect: Effect) -> Results | None:
        """Gives a character one of those conditions. With None, it is an ordinary effect."""
        return None

    def effect_removed(self, ctx: GameContext[R], sheet: Sheet, key: str, effect: Effect) -> Results:
        """Plays what follows from an effect's having been taken off by hand."""
        return []

    def entries(self, ctx: GameContext[R]) -> dict[str, Mapping[str, str]]:
        """What the caller can look up beyond the rulebook: for each kind of entry, the names by their keys."""
        return {}

    def entry(self, ctx: GameContext[R], part: str, key: str) -> Table:
        """One of those, as a table."""
        raise KeyError(key)

    def shape(self, ctx: GameContext[R], attacker: Sheet, weapon: str | None, mods: str | None) -> Shape | None:
        """The area that the weapon covers on a map, if any. The attack says what is wrong with a name."""
        with suppress(Refusal):
            item = ctx.rules.weapon(attacker, weapon)
            return Shape.of(ctx.rules.item_stats(item), self.square[1]) if item else None
        return None

    def move(self, ctx: GameContext[R], sheet: Sheet, path: Path, mods: str | None) -> Reply:
        """Pays for a move on the map, or refuses it. A `Moved` among its results can stop the token short."""
        self.refuse_mods(mods)
        return Reply(f"{sheet.name} moves {path}")

    def refuse_mods(self, mods: str | None) -> None:
        """Refuses modifiers on a move that takes none."""
        if mods:
            raise Refusal(f"A move in {self.name} takes no {code('mods')}.")

    def move_modifiers(self, book: Rulebook) -> ModSet:
        """What /map move offers for `mods`."""
        return ModSet([])

    def stride(self, ctx: GameContext[R], sheet: Sheet, board: BattleMap) -> float:
        """How many squares away the Move button offers."""
        return _USUAL_STRIDE

    def facing(self, ctx: GameContext[R], sheet: Sheet) -> int | None:
        """The bearing that a character faces. Of someone on the map."""
        return map_queries.require_map(ctx).tokens[sheet.id].facing

    def face(self, ctx: GameContext[R], sheet: Sheet, bearing: int) -> None:
        """Turns a character on the map to that bearing."""
        map_queries.require_map(ctx).tokens[sheet.id].facing = bearing

    def hits_several(self, ctx: GameContext[R], attacker: Sheet, weapon: str | None) -> bool:
        """Whether a target such as Thug means the whole group, where otherwise it is asked which one."""
        return False

    def damage(self, ctx: GameContext[R], target: Sheet, amount: int, mods: Mods, *, direct: bool) -> Results:
        """Deals damage, through the target's protection unless `direct`. Its results include a `Damaged`."""
        before, health = ctx.rules.condition(target), self._health(ctx, target)
        taken = health.gain(amount) if health.rule.harm else health.lose(amount)
        return [Damaged(Subject.of(target), taken, Meter.of(health)), Status.of(ctx.rules, target, before)]

    def heal(self, ctx: GameContext[R], target: Sheet, amount: int) -> Results:
        """Heals damage. Its results include a `Healed`."""
        before, health = ctx.rules.condition(target), self._health(ctx, target)
        healed = health.lose(amount) if health.rule.harm else health.gain(amount)
        return [Healed(Subject.of(target), healed, Meter.of(health)), Status.of(ctx.rules, target, before)]

    def refuses_healing(self, ctx: GameContext[R], target: Sheet) -> str:
        """Why `heal` would refuse someone, if it would. A group is healed without them."""
        return ""

    def heal_fully(self, ctx: GameContext[R], target: Sheet) -> Results:
        """Heals all damage. Its results include a `Healed`."""
        return self.heal(ctx, target, MAX_VALUE)

    def _health(self, ctx: GameContext[R], sheet: Sheet) -> Gauge:
        if (health := ctx.rules.health(sheet)) is None:
            raise Refusal(f"{self.name} keeps no count of harm to {sheet.name}. Use {code('/pool')}.")
        return health

    def choose_late(self, ctx: GameContext[R], roll: Entry, choice: str, chooser: Sheet) -> Reply | None:
        """Plays an amendment by itself, where later play would stop a replay. None has the roll replayed."""
        return None

    def rate_scene(self, ctx: GameContext[R], party: Sequence[Sheet], foes: Sequence[Sheet]) -> str | None:
        """How hard these foes are for this party, in a word or two, or None. /scene gives it as `difficulty`."""
        return None

    def join(self, ctx: GameContext[R], sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
        """Takes initiative, which in mid-round is for that round, and before the first is for round 1.

        Someone who left and comes back has the `fighter` that they left with, and gets no second roll.
        """
        bonus = total(self.modifiers(ctx.book, "initiative").parse(mods).bonuses)
        if not fighter.initiative:
            fighter.initiative = [roll_amount(self.initiative, ctx.dice, f"initiative of {sheet.id}").total + bonus]
        return joined_at(sheet, fighter.initiative[0])

    def set_initiative(self, ctx: GameContext[R], sheet: Sheet, fighter: Fighter, value: int) -> None:
        """Gives a fighter the initiative that a GM has named. It stands until the game next takes initiative."""
        fighter.initiative = [value, *fighter.initiative[1:]]

    def turns(self, ctx: GameContext[R], combat: Combat) -> list[Turn]:
        """This round's turns. It is asked again before each, so they may change on the way."""
        return turns_by_initiative(ctx, combat, partial(self.keeps_turn, ctx)) or combat.by_initiative()

    def keeps_turn(self, ctx: GameContext[R], sheet: Sheet) -> bool:
        """Whether someone who is out of the fight still has a turn."""
        return has_ticking_effect(ctx, sheet)

    def may_act(self, ctx: GameContext[R], combat: Combat, sheet: Sheet) -> bool:
        """Whether acting now is in turn."""
        return sheet.id in combat.up or bool(granted_actions(ctx, sheet))

    def shares_turn(self, ctx: GameContext[R], combat: Combat) -> bool:
        """Whether this turn waits until each of those who are up has tapped Done."""
        return sum(map(ctx.characters.in_view, combat.up)) > 1

    def grant_action(self, ctx: GameContext[R], sheet: Sheet, fighter: Fighter) -> None:
        """Gives a fighter an extra action.

        One more action, until the round ends. Where actions are not counted, it is one attack out of turn.
        """
        change_granted_actions(ctx, sheet, 1)

    def actions_left(self, ctx: GameContext[R], sheet: Sheet, fighter: Fighter) -> str:
        """What they can still do this round, for the GM's screen."""
        return counted(count, "extra action") if (count := granted_actions(ctx, sheet)) else ""

    def start_round(self, ctx: GameContext[R], combat: Combat, reply: Reply) -> None:
        """Begins a round. `combat.round` is the new round. What lasts a round is cleared for `combat.everyone()`."""

    def start_turn(self, ctx: GameContext[R], sheet: Sheet, reply: Reply) -> None:
        """Begins a character's turn. For each actor of the new turn, after their effects have ticked."""

    def end_turn(self, ctx: GameContext[R], sheet: Sheet, reply: Reply) -> None:
        """Ends a character's turn. For each actor of the turn that ends, before their effects expire."""

    def leave(self, ctx: GameContext[R], sheet: Sheet) -> None:
        """Clears up after a fighter. The fighter is about to be removed, or the combat to end."""

    def after_combat(self, ctx: GameContext[R], sheet: Sheet, reply: Reply) -> None:
        """Adds to the combat's last reply. For each fighter in view, once the combat has ended."""

    def equipped(self, ctx: GameContext[R], sheet: Sheet, item: Item, reply: Reply) -> None:
        """/gear equip has just switched to this item. Charge for it, or refuse."""

    def item_changed(
        self, ctx: GameContext[R], sheet: Sheet, item: Item, before: dict[str, Value], reply: Reply
    ) -> None:
        """/gear has just added this item or set its stats. `before` is what they were."""

    def tracker_notes(self, ctx: GameContext[R], sheet: Sheet, fighter: Fighter) -> list[str | TrackerNote]:
        """A few words after the name in the tracker, which everyone reads. Empty ones are left out."""
        health = TrackerNote(str(ctx.rules.health(sheet) or ""), ctx.rules.condition(sheet))
        return [*(f"initiative {each}" for each in fighter.initiative), health]

    def tracker_buttons(self, ctx: GameContext[R], combat: Combat) -> list[Button]:
        """The game's own likely next steps."""
        return []


def game_of(ctx: GameContext[R]) -> Game[R]:
    """The game being played, with all its hooks."""
    return cast(Game[R], ctx.game)
