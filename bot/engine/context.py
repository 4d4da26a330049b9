"""All that a use case can reach."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from bot.engine.cast import Cast
from bot.engine.catalogue import CommandHelp
from bot.engine.controls import GONE
from bot.engine.request import Member, Request
from bot.engine.use_case import USE_CASES, Call
from bot.kit.game import Game
from bot.store.arrival import arrive
from bot.store.campaigns import Campaign, Campaigns
from bot.store.documents import Documents
from bot.store.journal import Entry, Journal
from bot.store.kinds import COMBAT, SCENE, SETTINGS, Scene, Settings
from bot.store.transaction import Transaction
from rules.combat import Combat, Fighter
from rules.dice.source import Recorder
from rules.markup import code
from rules.modifiers import Bonus, Mods, ModSet
from rules.refusal import Refusal
from rules.rulebook import Rulebook, rulebook
from rules.sheet import Sheet
from rules.sheet_rules import SheetRules

R = TypeVar("R", bound=SheetRules)


class Installed(NamedTuple):
    games: Mapping[str, Game]  # the first is the default campaign's
    commands: Sequence[CommandHelp]


class Context:
    def __init__(
        self, transaction: Transaction, request: Request, installed: Installed, call: Call | None = None
    ) -> None:
        self.transaction, self.request, self.installed = transaction, request, installed
        self.call = call  # what the journal records, which a repeat or an amendment replaces
        self.user, self.place = request.user, request.place
        self.manages_server = request.manages_server
        self.origin_id = request.origin_id
        self.dice = Recorder(request.source)
        self.replaying = False
        self.managing = False  # set by a change that takes Manage Channels
        self.permanent = False  # set by a change that /undo must pass over
        self.entry = Entry(request.id, 0, self.place.channel_id, self.user.id, self.user.name, request.at, "")
        self.campaigns = Campaigns(transaction, self.place.server_id)
        self.enter(arrive(transaction, *self.place, self.user.id) or self.default_campaign)

    def enter(self, campaign: Campaign) -> None:
        """From here on, this is the campaign that is read, changed and journalled."""
        self.campaign = campaign
        self.game = self.installed.games[campaign.game]
        self.documents = Documents(self.transaction, campaign.id, self.user.id)
        self.journal = Journal(self.transaction, campaign.id)
        self.cast = Cast(self)

    @property
    def default_campaign(self) -> Campaign:
        name = "Your own campaign" if self.place.server_id == self.user.id else "Default campaign"
        return Campaign(self.place.server_id, self.place.server_id, name, next(iter(self.installed.games)))

    @property
    def settings(self) -> Settings:
        return self.documents.implied(SETTINGS)

    @property
    def scene(self) -> Scene:
        return self.documents.implied(SCENE, str(self.place.channel_id))

    @property
    def combat(self) -> Combat | None:
        return self.documents.get(COMBAT, str(self.place.channel_id))

    def fighter(self, sheet: Sheet | None) -> Fighter | None:
        """The character's place in this channel's combat, if it has one."""
        combat = self.combat
        return combat.fighters.get(sheet.id) if combat and sheet else None

    @property
    def book(self) -> Rulebook:
        return rulebook(self.campaign.game, self.settings.homebrew)

    @property
    def rules(self) -> SheetRules:
        return self.game.rules.of(self.book)

    def plays(self, kind: type[SheetRules]) -> bool:
        return kind.game == self.campaign.game

    def rules_of(self, kind: type[R]) -> R:
        """With the campaign's changes if it plays that game, and as printed if not."""
        return kind.of(self.book if self.plays(kind) else rulebook(kind.game))

    def require_game(self, kind: type[R]) -> R:
        """For what needs that game's sheets."""
        if not self.plays(kind):
            raise Refusal(
                f"That needs a sheet for {self.installed.games[kind.game].name}, and this channel plays "
                f"{self.game.name}. Give bare numbers, or use {code(f'/campaign start game:{kind.game}')}."
            )
        return self.rules_of(kind)

    @property
    def is_gm(self) -> bool:
        return self.user.id in self.settings.gms or (self.campaign.default and self.manages_server)

    @property
    def privileged(self) -> bool:
        """Whether this command may have done what a player could not."""
        return self.is_gm or self.managing

    def require_gm(self, doing: str) -> None:
        if not self.is_gm:
            raise Refusal(f"Only a GM of {self.campaign.name} can {doing}. {code('/campaign show')} lists them.")

    def mods(self, accepted: ModSet, typed: str | None, sheet: Sheet | None = None) -> Mods:
        """What was typed, with what the roller's effects and the scene's add to it."""
        mods = accepted.parse(typed)
        for effect in (*(sheet.effects.values() if sheet else ()), *self.scene.effects.values()):
            accepted.add_standing(mods, effect.mods)
            if effect.modifier:
                mods.bonuses.append(Bonus(effect.name, effect.modifier))
        return mods

    def amended(self, choice: str) -> int:
        """How often this amendment's button has been pressed on the roll being replayed."""
        return self.entry.detail.choices.count(choice)

    def origin(self) -> Entry:
        """The journal row of the command whose button was pressed."""
        entry = self.journal.get(self.origin_id) if self.origin_id else None
        if entry is None:
            raise Refusal(GONE)
        return entry

    def claim(self, token: str, refusal: str) -> Entry:
        """Makes a button single-use: a second press with the same token is refused. Returns the origin."""
        origin = self.origin()
        if not self.replaying:
            if origin.state != "standing":
                raise Refusal(f"That has been {origin.state} since.")
            if any(answer.claim == token for answer in self.journal.answers(origin.first_id)):
                raise Refusal(refusal)
            self.entry.origin_id, self.entry.claim = origin.first_id, token
        return origin

    def take_over(self, entry: Entry, options: Mapping[str, object]) -> Call:
        """Becomes that row's caller, playing the character that they played then, and returns its call."""
        self.user = Member(entry.user_id, entry.user_name)
        self.cast.pinned = entry.detail.active
        self.call = Call(USE_CASES[entry.command], dict(options))
        return self.call
