"""Finding a campaign's characters, and who may do what to them."""

import hashlib
import re
from base64 import b32encode
from collections.abc import Container, Iterator

from bot.engine.venue import Venue
from bot.store.documents import Documents, Listing
from bot.store.kinds import CHARACTER, MET, SEAT
from rules.fields import split_items
from rules.markup import code, quoted
from rules.names import Names, fold, new_name
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.sheet_rules import SheetRules

MOST_CHARACTERS, MOST_A_PLAYER, MOST_NAMED = 2000, 100, 200
PARTY, SCENE, CAMPAIGN = "party", "scene", "campaign"


def ref(sheet: Sheet) -> str:
    """Stands for the character wherever a name is taken, and survives renaming: for buttons."""
    return f"#{sheet.id}"


class Cast:
    """Given a game, it offers no one to act with in a campaign that plays another."""

    def __init__(self, venue: Venue, game: type[SheetRules] | None = None) -> None:
        self._venue, self._game = venue, game

    @property
    def _documents(self) -> Documents:
        return self._venue.documents

    @property
    def _user_id(self) -> int:
        return self._venue.caller.user.id

    def find(self, name: str) -> Sheet:
        """Anyone that the caller may know of, or names in full. That gives no right to see or change it."""
        if name.startswith("#"):
            return self.by_id(name[1:])
        starting = self.known(name, most=9, or_exactly=True) if fold(name) else []
        if not starting:
            raise Names.of(f"character in {self._venue.campaign.name}", (each.name for each in self.known())).unknown(
                name
            )
        return self.by_id(Names("character", (([each.name], each.key) for each in starting)).find(name))

    def known(self, prefix: str = "", *, most: int | None = None, or_exactly: bool = False) -> list[Listing]:
        """Those that the caller may know of: for a player, the players' characters and the NPCs that they have met."""
        if self._venue.is_gm:
            return self._documents.listing(CHARACTER, prefix, most=most)
        met = {*self._documents.implied(MET).ids, *(self._venue.combat.fighters if self._venue.combat else ())}
        everyone = self._documents.listing(CHARACTER, prefix)
        exact = everyone[0] if or_exactly and everyone and fold(everyone[0].name) == fold(prefix) else None
        return [each for each in everyone if each.owner or each.key in met or each is exact][:most]

    def note_met(self, public_text: str) -> None:
        """Of the NPCs that this command touched, players now know those in the fight and those that it named."""
        fighters = self._venue.combat.fighters if self._venue.combat else {}
        npcs = (sheet for sheet in self._documents.loaded(CHARACTER) if sheet.npc)
        if seen := {sheet.id for sheet in npcs if sheet.id in fighters or sheet.name in public_text}:
            met = self._documents.implied(MET)
            met.ids += sorted(seen.difference(met.ids))
            if len(met.ids) > 2 * MOST_CHARACTERS:
                met.ids = sorted({each.key for each in self._documents.listing(CHARACTER)}.intersection(met.ids))

    def listing(self, prefix: str, most: int, *, to_change: bool = False) -> list[str]:
        """The names of those whose sheets the caller may see, or change."""
        player = not self._venue.is_gm
        owner = self._user_id if player and to_change else None
        return [each.name for each in self._documents.listing(CHARACTER, prefix, owner=owner, owned=player, most=most)]

    def opened(self) -> list[Sheet]:
        """Those that this command has read so far."""
        return self._documents.loaded(CHARACTER)

    def by_id(self, sheet_id: str) -> Sheet:
        sheet = self._documents.get(CHARACTER, sheet_id)
        if sheet is None:
            raise Refusal(f"That character is not in {self._venue.campaign.name} any more.")
        return sheet

    def several(self, names: str) -> list[Sheet]:
        """A list of names with commas between, where `party` is every player's character. A name may hold a comma."""
        items, found = split_items(names), dict[str, Sheet]()
        if len(items) > MOST_NAMED:
            raise Refusal(f"One command names at most {MOST_NAMED} characters.")
        for name in {fold(name): name for name in self._rejoined(names, items)}.values():
            found |= {sheet.id: sheet for sheet in (self.party() if fold(name) == PARTY else [self.find(name)])}
        if not found:
            raise Refusal(f"No one answers to {quoted(names)} in {self._venue.campaign.name}.")
        return list(found.values())

    def _rejoined(self, text: str, items: list[str]) -> Iterator[str]:
        """The items, with each run of them that spells one character's name put together again."""
        listed = self._documents.listing(CHARACTER, containing=",;") if re.search("[,;]", text) else []
        parted = {tuple(map(fold, split_items(each.name))): each.name for each in listed}
        keys, place, longest = tuple(map(fold, items)), 0, max(map(len, parted), default=0)
        while place < len(items):
            runs = (keys[place : place + count] for count in range(longest, 0, -1))
            run = next((run for run in runs if run in parted), ())
            yield parted[run] if run else items[place]
            place += len(run) or 1

    def party(self, first: int = MOST_NAMED + 1) -> list[Sheet]:
        keys = [each.key for each in self._documents.listing(CHARACTER, owned=True, most=first)]
        if len(keys) > MOST_NAMED:
            raise Refusal(f"The party has over {MOST_NAMED} characters, the most that one command takes. Name some.")
        return list(self._documents.many(CHARACTER, keys).values())

    def fighters(self) -> dict[str, Sheet]:
        """The sheets of this channel's combat, by id, in the order of joining."""
        fighters = self._venue.combat.fighters if self._venue.combat else {}
        return self._documents.many(CHARACTER, sorted(fighters, key=lambda key: fighters[key].joined))

    def active(self) -> Sheet | None:
        if self._venue.active_id is None:
            self._venue.active_id = self._documents.implied(SEAT, str(self._user_id)).active
        sheet = self._documents.get(CHARACTER, self._venue.active_id) if self._venue.active_id else None
        return sheet if sheet and self.may_change(sheet) and (not self._game or self._venue.plays(self._game)) else None

    def activate(self, sheet: Sheet, user_id: int, *, unless_playing: bool = False) -> bool:
        seat = self._documents.implied(SEAT, str(user_id))
        playing = self._documents.get(CHARACTER, seat.active) if unless_playing and seat.active else None
        if playing is None or playing.owner != user_id:
            seat.active = sheet.id
        return seat.active == sheet.id

    def actor(self, who: str | None) -> Sheet:
        """The character named, else the active one, which the caller must be allowed to change."""
        if self._game:
            self._venue.require_game(self._game)
        sheet = self.find(who) if who else self._required_active()
        self.require_control(sheet)
        return sheet

    def optional_actor(self, who: str | None) -> Sheet | None:
        """For rolls that also take bare numbers."""
        return self.actor(who) if who else self.active()

    def visible(self, who: str | None) -> Sheet:
        """As `actor`, but only to look at."""
        sheet = self.find(who) if who else self._required_active()
        if sheet.npc:
            self.require_control(sheet)
        return sheet

    def controlled(self, who: str | None) -> list[Sheet]:
        """Those named, else the active one, all of which the caller must be allowed to change."""
        if self._game:
            self._venue.require_game(self._game)
        sheets = self.several(who) if who else [self.actor(None)]
        for sheet in sheets:
            self.require_control(sheet)
        return sheets

    def may_change(self, sheet: Sheet) -> bool:
        return sheet.owner == self._user_id or self._venue.is_gm

    def require_control(self, sheet: Sheet) -> None:
        if not self.may_change(sheet):
            whose = "an NPC, so that is for a GM" if sheet.npc else "someone else's, so that is for its player or a GM"
            raise Refusal(f"{sheet.name} is {whose}.")

    def free_name(self, text: str, taken: Container[str] | None = None) -> str:
        """`taken` has the folded names in use, where the caller has listed them already."""
        name = new_name(text)
        if fold(name) in (PARTY, SCENE, CAMPAIGN) or name.startswith("#"):
            raise Refusal(f"{quoted(name)} has a meaning of its own in commands. Pick another name.")
        if taken is None:
            taken = {fold(each.name) for each in self._documents.listing(CHARACTER, name, most=1)}
        if fold(name) in taken:
            raise Refusal(f"{self._venue.campaign.name} already has a character called {name}. Pick another name.")
        return name

    def require_room(self, count: int, *, own: bool = True) -> None:
        """`own` ones count towards what one player may make, so that no player can fill the campaign."""
        if self._documents.count(CHARACTER) + count > MOST_CHARACTERS:
            raise Refusal(f"A campaign holds at most {MOST_CHARACTERS:,} characters.")
        if own and count and not self._venue.is_gm:
            user_id = self._user_id
            held = {each.key for each in self._documents.listing(CHARACTER, owner=user_id)}
            if given := self._documents.implied(SEAT, str(user_id)).given:
                held |= {each.key for each in self._documents.listing(CHARACTER)}.intersection(given)
            if len(held) + count > MOST_A_PLAYER:
                raise Refusal(f"A player makes at most {MOST_A_PLAYER} characters in a campaign. A GM can add more.")

    def note_given(self, sheet: Sheet) -> None:
        if not self._venue.is_gm:
            seat = self._documents.implied(SEAT, str(self._user_id))
            seat.given = sorted({each.key for each in self._documents.listing(CHARACTER)} & {*seat.given, sheet.id})

    def create(self, name: str, owner: int | None) -> Sheet:
        """A blank sheet. Check `free_name` and `require_room` first."""
        self._venue.sheets_made += 1
        digest = hashlib.blake2s(f"{self._venue.request.id}.{self._venue.sheets_made}".encode()).digest()
        sheet = Sheet(b32encode(digest).decode()[:10].lower(), name, owner, made_in=self._venue.caller.place.channel_id)
        self._documents.put_new(CHARACTER, sheet.id, sheet)
        return sheet

    def _required_active(self) -> Sheet:
        if sheet := self.active():
            return sheet
        start = f"You have no active character in {self._venue.campaign.name}."
        if own := self._documents.listing(CHARACTER, owner=self._user_id, most=1):
            raise Refusal(f"{start} Pick one: {code(f'/sheet use {own[0].name}')}.")
        example = code(f"/sheet new name:Ash stats:{self._venue.game.sample_stats}")
        raise Refusal(f"{start} Make one with {example}, or take a ready-made one from {code('/help')}.")
