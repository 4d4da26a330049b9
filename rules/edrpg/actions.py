"""What a character may still do this round. Nothing is counted outside a combat, or before its first round."""

from dataclasses import dataclass

from rules.acting import EXTRA, Acting
from rules.combat import Fighter
from rules.edrpg.conditions import Condition
from rules.edrpg.modifiers import SEVERAL_ATTACKS, TWO_ATTACKS, TWO_WEAPONS
from rules.edrpg.sheet import EdrpgRules, is_ship
from rules.markup import code
from rules.modifiers import Mods
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Item, Sheet

FAILURES = "failures"  # a lung wound's note: turns running without an action
LOST_TURN, MOVED, _ACTIONS, _AIMED = "lost turn", "moved", "actions", "aimed"  # a fighter's notes, cleared each round


@dataclass(frozen=True)
class Actor(Acting):
    rules: EdrpgRules
    sheet: Sheet
    fighter: Fighter | None

    count, add = Acting.number, Acting.tally

    def require_awake(self) -> None:
        name = self.sheet.name
        if self.rules.is_out(self.sheet):
            raise Refusal(f"{name} is {self.rules.condition(self.sheet).lower()}, and can do nothing.")
        if self.count(LOST_TURN) or (self.fighter and Condition.REBOOTING.on(self.sheet)):
            raise Refusal(f"{name} is rebooting, and loses this turn.")

    @property
    def in_agony(self) -> bool:
        return bool(self.fighter and Condition.LUNG.notes(self.sheet).get(FAILURES))

    @property
    def _allowed(self) -> int:
        return self.rules.setting("actions a round") + self.count(EXTRA)

    @property
    def actions_left(self) -> int:
        return max(0, self._allowed - self.count(_ACTIONS))

    @property
    def has_action(self) -> bool:
        return self.actions_left > 0

    def require_able(self) -> None:
        self.require_awake()
        if self.in_agony:
            raise Refusal(f"{self.sheet.name} failed the lung wound's check, and has no action until their next turn.")

    def act(self, hint: str = "") -> None:
        self.require_able()
        if not self.has_action:
            raise Refusal(f"{self.sheet.name} has no action left this round. {hint}".strip())
        self.add(_ACTIONS)

    @property
    def follow_up(self) -> str | None:
        """The modifier under which another attack is still to come."""
        return next((way for way in (TWO_ATTACKS, TWO_WEAPONS) if self.count(way)), None)

    def may_fire(self, weapon: str) -> bool:
        return self.count(_fired(weapon)) + self.count(_AIMED) < self._allowed

    def use_shot(self, weapon: str) -> None:
        """A ship's, to fire the weapon or to reload it."""
        self.require_able()
        if not self.may_fire(weapon):
            raise Refusal(
                f"{self.sheet.name} has fired {weapon} this round already, or given up the shot to reload or aim."
            )
        self.add(_fired(weapon))

    def aim(self) -> None:
        """It takes a character's action, and a shot from each of a ship's weapons."""
        self.act()
        if is_ship(self.sheet):
            if not all(self.may_fire(item.name) for item in self.sheet.items.values()):
                raise Refusal(f"Aiming takes a whole round's fire, and {self.sheet.name} has used some this round.")
            self.add(_AIMED)

    def just_used(self, item: Item) -> bool:
        """Whether the attack still to come needs another weapon: of two weapons, each strikes once an action."""
        return self.follow_up == TWO_WEAPONS and self.count(_paired(item.name)) == self.count(_ACTIONS)

    def attack(self, weapon: str, mods: Mods) -> None:
        """A ship fires each weapon. A character's action is one attack, or several if that was declared."""
        several = mods.of_group(SEVERAL_ATTACKS)
        self.require_able()
        if is_ship(self.sheet):
            self.use_shot(weapon)
        elif several and self.count(several.modifier.id):
            self.add(several.modifier.id, -1)
        else:
            self.act(f"A second attack is declared with the first: {code(TWO_ATTACKS)} or {code(TWO_WEAPONS)} in mods.")
            if several:
                self.add(several.modifier.id, several.value("attacks") - 1)
        if self.fighter and self.follow_up == TWO_WEAPONS:
            self.fighter.state[_paired(weapon)] = self.count(_ACTIONS)

    @property
    def held_back_by(self) -> Condition | None:
        """Timed conditions count only in a combat, since nothing else would end them."""
        timed = (Condition.STAGGERED, Condition.PATH_BLOCKED) if self.fighter else ()
        return next((each for each in (*timed, Condition.DOWN) if each.on(self.sheet)), None)

    @property
    def metres_left(self) -> int:
        return max(0, self.rules.movement(self.sheet) - self.count(MOVED))


def _fired(weapon: str) -> str:
    return f"fired {fold(weapon)[:100]}"


def _paired(weapon: str) -> str:
    """The note that holds which action of the round last used it as one of two weapons."""
    return f"paired {fold(weapon)[:100]}"
