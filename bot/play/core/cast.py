"""Finding a campaign's characters, and who may do what to them."""

import hashlib
from base64 import b32encode
from typing import TYPE_CHECKING

from bot.store.kinds import CHARACTER, SEAT
from rules.fields import split_items
from rules.markup import code, quoted
from rules.names import Names, fold, new_name
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.sheet_rules import SheetRules

if TYPE_CHECKING:
    from bot.play.core.context import Context

MOST_CHARACTERS = 2000
PARTY, SCENE, CAMPAIGN = "party", "scene", "campaign"


def ref(sheet: Sheet) -> str:
    """Stands for the character wherever a name is taken, and survives renaming: for buttons."""
    return f"#{sheet.id}"


class Cast:
    def __init__(self, ctx: "Context") -> None:
        self._ctx, self._documents = ctx, ctx.documents
        self.pinned: str | None = None  # the active character's id, once it has been asked for
        self._made = 0

    def find(self, name: str) -> Sheet:
        """Anyone in the campaign. Finding a character gives no right to see or change it."""
        if name.startswith("#"):
            return self.by_id(name[1:])
        starting = self._documents.listing(CHARACTER, name, most=9) if fold(name) else []
        if not starting:
            everyone = [each.name for each in self._documents.listing(CHARACTER) if each.owner or self._ctx.is_gm]
            raise Names.of(f"character in {self._ctx.campaign.name}", everyone).unknown(name)
        return self.by_id(Names("character", (([each.name], each.key) for each in starting)).find(name))

    def by_id(self, sheet_id: str) -> Sheet:
        sheet = self._documents.get(CHARACTER, sheet_id)
        if sheet is None:
            raise Refusal(f"That character is not in {self._ctx.campaign.name} any more.")
        return sheet

    def several(self, names: str) -> list[Sheet]:
        """A list of names with commas between, where `party` is every player's character."""
        found: dict[str, Sheet] = {}
        for name in split_items(names):
            found |= {sheet.id: sheet for sheet in (self.party() if fold(name) == PARTY else [self.find(name)])}
        if not found:
            raise Refusal(f"No one answers to {quoted(names)} in {self._ctx.campaign.name}.")
        return list(found.values())

    def party(self) -> list[Sheet]:
        keys = [each.key for each in self._documents.listing(CHARACTER, owned=True)]
        return list(self._documents.many(CHARACTER, keys).values())

    def fighters(self) -> dict[str, Sheet]:
        """The sheets of this channel's combat, by id, in the order of joining."""
        fighters = self._ctx.combat.fighters if self._ctx.combat else {}
        return self._documents.many(CHARACTER, sorted(fighters, key=lambda key: fighters[key].joined))

    def active(self, game: type[SheetRules] | None = None) -> Sheet | None:
        """The caller's character, if there is one and, where `game` is given, the campaign plays it."""
        if self.pinned is None:
            self.pinned = self._documents.implied(SEAT, str(self._ctx.user.id)).active
        sheet = self._documents.get(CHARACTER, self.pinned) if self.pinned else None
        return sheet if sheet and self.may_change(sheet) and (game is None or self._ctx.plays(game)) else None

    def activate(self, sheet: Sheet, user_id: int, *, unless_playing: bool = False) -> bool:
        seat = self._documents.implied(SEAT, str(user_id))
        playing = self._documents.get(CHARACTER, seat.active) if unless_playing and seat.active else None
        if playing is None or playing.owner != user_id:
            seat.active = sheet.id
        return seat.active == sheet.id

    def actor(self, who: str | None, game: type[SheetRules] | None = None) -> Sheet:
        """The character named, else the active one, which the caller must be allowed to change."""
        if game:
            self._ctx.require_game(game)
        sheet = self.find(who) if who else self._required_active()
        self.require_control(sheet)
        return sheet

    def optional_actor(self, who: str | None, game: type[SheetRules] | None = None) -> Sheet | None:
        """For rolls that also take bare numbers."""
        return self.actor(who, game) if who else self.active(game)

    def visible(self, who: str | None) -> Sheet:
        """As `actor`, but only to look at."""
        sheet = self.find(who) if who else self._required_active()
        if sheet.npc:
            self.require_control(sheet)
        return sheet

    def may_change(self, sheet: Sheet) -> bool:
        return sheet.owner == self._ctx.user.id or self._ctx.is_gm

    def require_control(self, sheet: Sheet) -> None:
        if not self.may_change(sheet):
            whose = "an NPC, so that is for a GM" if sheet.npc else "someone else's, so that is for its player or a GM"
            raise Refusal(f"{sheet.name} is {whose}.")

    def free_name(self, text: str) -> str:
        name = new_name(text)
        if fold(name) in (PARTY, SCENE, CAMPAIGN) or name.startswith("#"):
            raise Refusal(f"{quoted(name)} has a meaning of its own in commands. Pick another name.")
        if any(fold(each.name) == fold(name) for each in self._documents.listing(CHARACTER, name, most=1)):
            raise Refusal(f"{self._ctx.campaign.name} already has a character called {name}. Pick another name.")
        return name

    def require_room(self, count: int) -> None:
        if self._documents.count(CHARACTER) + count > MOST_CHARACTERS:
            raise Refusal(f"A campaign holds at most {MOST_CHARACTERS:,} characters.")

    def create(self, name: str, owner: int | None) -> Sheet:
        """A blank sheet. Check `free_name` and `require_room` first."""
        self._made += 1
        digest = hashlib.blake2s(f"{self._ctx.request.id}.{self._made}".encode()).digest()
        sheet = Sheet(b32encode(digest).decode()[:10].lower(), name, owner, made_in=self._ctx.place.channel_id)
        self._documents.put_new(CHARACTER, sheet.id, sheet)
        return sheet

    def _required_active(self) -> Sheet:
        if sheet := self.active():
            return sheet
        start = f"You have no active character in {self._ctx.campaign.name}."
        if own := self._documents.listing(CHARACTER, owner=self._ctx.user.id, most=1):
            raise Refusal(f"{start} Pick one: {code(f'/sheet use {own[0].name}')}.")
        example = code(f"/sheet new name:Ash stats:{self._ctx.game.sample_stats}")
        raise Refusal(f"{start} Make one with {example}, or take a ready-made one from {code('/help')}.")
