"""Finding a campaign's characters, and who may do what to them."""

import hashlib
import re
from base64 import b32encode
from collections.abc import Container, Iterable, Iterator
from typing import Literal

from bot.engine.blocks import SheetOrSubject
from bot.engine.campaign_context import CampaignContext
from bot.store.documents import Documents, Listing
from bot.store.kinds import CHARACTER, MAX_CHARACTERS, SEAT
from rules.combat import FOES
from rules.combat import PARTY as PARTY
from rules.fields import split_items
from rules.markup import code, quoted
from rules.names import Names, fold, listed, new_name, singulars
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.sheet_rules import SheetRules

MAX_PER_PLAYER, MAX_NAMED = 100, 200
SCENE, CAMPAIGN = "scene", "campaign"
# What a group is wanted for. The fallen are left out of the last two, and those who join are not in the combat yet.
Purpose = Literal["any", "target", "join"]


def ref(sheet: SheetOrSubject) -> str:
    """Stands for the character wherever a name is taken, and survives renaming: for buttons."""
    return f"#{sheet.id}"


def numbering(name: str) -> tuple[str, int]:
    """ "Thug 2" is the second of the group "Thug". A name with no number has 0."""
    stem, _, number = name.rpartition(" ")
    return (stem, int(number)) if stem and number.isdecimal() else (name, 0)


class Characters:
    """Finds a campaign's characters for one caller, and checks what they may do to them.

    Given a game, it offers no one to act with in a campaign that plays another.
    """

    def __init__(self, campaign_ctx: CampaignContext, game: type[SheetRules] | None = None) -> None:
        self._campaign_ctx, self._game = campaign_ctx, game

    @property
    def _documents(self) -> Documents:
        return self._campaign_ctx.documents

    @property
    def _user_id(self) -> int:
        return self._campaign_ctx.caller.user.id

    def in_view(self, sheet_id: str) -> bool:
        """Whether this character is not hidden from the table."""
        return not self._campaign_ctx.visibility.is_hidden(sheet_id)

    def caller_may_see(self, sheet_id: str) -> bool:
        """For what the caller alone reads."""
        return self._campaign_ctx.is_gm or self.in_view(sheet_id)

    def find(self, name: str) -> Sheet:
        """Anyone that the caller may know of, or names in full. That gives no right to see or change it."""
        if name.startswith("#"):
            key = name[1:] if self.caller_may_see(name[1:]) else ""
        elif starting := self.known(name, most=9, or_exactly=True) if fold(name) else []:
            key = Names("character", (([each.name], each.key) for each in starting)).find(name)
        else:
            raise self._unknown(name)
        self._campaign_ctx.addressed.add(key)
        return self.by_id(key)

    def _unknown(self, name: str) -> Refusal:
        """In a fight, a slip most likely meant a foe."""
        near = sorted(self.known_fighters().values(), key=lambda sheet: self.side(sheet) == PARTY)
        names = dict.fromkeys([*(sheet.name for sheet in near), *(each.name for each in self.known())])
        return Names.of(f"character in {self._campaign_ctx.campaign.name}", names).unknown(name)

    def known(self, prefix: str = "", *, most: int | None = None, or_exactly: bool = False) -> list[Listing]:
        """Those that the caller may know of. `or_exactly` adds one that is not hidden, and is named in full."""
        audience, may_know = self._campaign_ctx.audience, self._campaign_ctx.visibility.may_know
        everyone = self._documents.listing(CHARACTER, prefix, most=most if audience.is_gm else None)
        first = everyone[0] if or_exactly and everyone else None
        exact = first if first and fold(first.name) == fold(prefix) and self.in_view(first.key) else None
        return [each for each in everyone if each is exact or may_know(audience, each)][:most]

    def find_known(self, name: str) -> Sheet:
        """As `find`, where even a full name must not confirm an NPC that players have not met."""
        what = f"character in {self._campaign_ctx.campaign.name}"
        starting = self.known(name, most=9) if fold(name) else []
        if not starting:
            raise Names.of(what, (each.name for each in self.known())).unknown(name)
        return self.by_id(Names(what, (([each.name], each.key) for each in starting)).find(name))

    def listing(self, prefix: str, most: int, *, to_change: bool = False) -> list[str]:
        """The names of those whose sheets the caller may see, or change."""
        player = not self._campaign_ctx.is_gm
        owner = self._user_id if player and to_change else None
        return [each.name for each in self._documents.listing(CHARACTER, prefix, owner=owner, owned=player, most=most)]

    def opened(self) -> list[Sheet]:
        """Those that this command has read so far."""
        return self._documents.loaded(CHARACTER)

    def some(self, sheet_ids: Iterable[str]) -> dict[str, Sheet]:
        """Those of them that still exist, seen or not."""
        return self._documents.many(CHARACTER, sheet_ids)

    def by_id(self, sheet_id: str) -> Sheet:
        """The sheet with that id, or a refusal if it has gone."""
        sheet = self._documents.get(CHARACTER, sheet_id)
        if sheet is None:
            raise Refusal(f"That character is not in {self._campaign_ctx.campaign.name} any more.")
        return sheet

    def several(self, names: str, purpose: Purpose = "any", *, stems: bool = True) -> list[Sheet]:
        """Names and groups with commas between. A name may hold a comma.

        Without `stems`, Thug is the start of one name, and only Thugs is the group.
        """
        items, found = split_items(names), dict[str, Sheet]()
        if len(items) > MAX_NAMED:
            raise Refusal(f"One command names at most {MAX_NAMED} characters.")
        wanted = {fold(name): name for name in self._rejoined(names, items)}
        exact = self._in_view_called([key for key, name in wanted.items() if not name.startswith("#")])
        for key, name in wanted.items():
            group = (
                self.party() if key == PARTY else [exact[key]] if key in exact else self._group(name, purpose, stems)
            )
            found |= {sheet.id: sheet for sheet in ([self.find(name)] if group is None else group)}
            if len(found) > MAX_NAMED:
                raise Refusal(f"One command names at most {MAX_NAMED} characters.")
        if not found:
            standing = "" if purpose == "any" else " still standing"
            raise Refusal(f"No one{standing} answers to {quoted(names)} in {self._campaign_ctx.campaign.name}.")
        self._campaign_ctx.addressed |= found.keys()
        return list(found.values())

    def _in_view_called(self, keys: list[str]) -> dict[str, Sheet]:
        """Those in view who have these folded names, with at most one query."""
        found = {fold(sheet.name): sheet for sheet in self.opened()}
        if missing := [key for key in keys if key not in found and key not in (PARTY, FOES)]:
            ids = filter(self.in_view, self._documents.called(CHARACTER, missing))
            found |= {fold(sheet.name): sheet for sheet in self.some(ids).values()}
        return {key: sheet for key, sheet in found.items() if self.in_view(sheet.id)}

    def _group(self, name: str, purpose: Purpose, stems: bool) -> list[Sheet] | None:
        """`foes`, a side, or those who are numbered alike. A character of that very name comes first."""
        key = fold(name)
        if name.startswith("#") or not key:
            return None
        ones = singulars(key)
        stem = min((one if key.startswith(one) else key[:-3] for one in ones), key=len, default=key)  # of them all
        alike = self.known(stem or key, or_exactly=True)
        if named := [each.key for each in alike if fold(each.name) == key]:
            return [self.by_id(named[0])]
        fighters = {} if purpose == "join" else self.known_fighters()
        if key == FOES and self._campaign_ctx.combat and purpose != "join":
            sheets = [sheet for sheet in fighters.values() if self.side(sheet) != PARTY]
        elif key == FOES:
            sheets = self.available_npcs()
        elif not (sheets := [sheet for sheet in fighters.values() if fold(self.side(sheet)) == key]):
            called = [*ones, key] if stems else ones
            alike = [each for each in alike if fold(numbering(each.name)[0]) in called]
            if not alike:
                return None
            alike = [each for each in alike if each.key in fighters] or self.on_stage(alike) or alike
            keys = [each.key for each in sorted(alike, key=lambda each: numbering(each.name)[1])]
            sheets = list(self._documents.many(CHARACTER, keys[: MAX_NAMED + 1]).values())
        return sheets if purpose == "any" else [sheet for sheet in sheets if not self._fallen(sheet)]

    def on_stage(self, listed: list[Listing]) -> list[Listing]:
        """Those of them that do not wait in a saved scene."""
        waiting = self._campaign_ctx.visibility.off_stage()
        return [each for each in listed if each.owner is not None or each.key not in waiting]

    def available_npcs(self) -> list[Sheet]:
        """The NPCs who could join a fight.

        Those that are not in this combat, do not wait in a scene, and have not fallen. It stops once it has too many.
        """
        fighters = self._campaign_ctx.combat.fighters if self._campaign_ctx.combat else {}
        keys = [each.key for each in self.on_stage(self.known()) if each.owner is None and each.key not in fighters]
        standing: list[Sheet] = []
        for start in range(0, len(keys), MAX_NAMED + 1):
            sheets = self._documents.many(CHARACTER, keys[start : start + MAX_NAMED + 1]).values()
            standing += [sheet for sheet in sheets if not self._fallen(sheet)]
            if len(standing) > MAX_NAMED:
                break
        return standing

    def _fallen(self, sheet: Sheet) -> bool:
        return self._campaign_ctx.rules.is_out(sheet)

    def side(self, sheet: Sheet) -> str:
        """The side that a character fights on."""
        fighter = self._campaign_ctx.combat.fighters.get(sheet.id) if self._campaign_ctx.combat else None
        return (fighter.side if fighter else None) or (FOES if sheet.npc else PARTY)

    def _rejoined(self, text: str, items: list[str]) -> Iterator[str]:
        """The items, with each run of them that spells one character's name put together again."""
        listed = self._documents.listing(CHARACTER, containing=",;") if re.search("[,;]", text) else []
        parted = {
            tuple(map(fold, split_items(each.name))): each.name for each in listed if self.caller_may_see(each.key)
        }
        keys, place, longest = tuple(map(fold, items)), 0, max(map(len, parted), default=0)
        while place < len(items):
            runs = (keys[place : place + count] for count in range(longest, 0, -1))
            run = next((run for run in runs if run in parted), ())
            yield parted[run] if run else items[place]
            place += len(run) or 1

    def party(self, first: int = MAX_NAMED + 1) -> list[Sheet]:
        """The players' characters."""
        keys = [each.key for each in self._documents.listing(CHARACTER, owned=True, most=first)]
        if len(keys) > MAX_NAMED:
            raise Refusal(f"The party has over {MAX_NAMED} characters, the most that one command takes. Name some.")
        return list(self._documents.many(CHARACTER, keys).values())

    def fighters(self) -> dict[str, Sheet]:
        """The sheets of this channel's combat, by id, in the order of joining. For rules: it has the hidden too."""
        fighters = self._campaign_ctx.combat.fighters if self._campaign_ctx.combat else {}
        sheets = self._documents.many(CHARACTER, sorted(fighters, key=lambda key: fighters[key].joined))
        if any(each.together for each in fighters.values()):  # they joined as one
            return dict(sorted(sheets.items(), key=lambda each: (fighters[each[0]].joined, numbering(each[1].name))))
        return sheets

    def known_fighters(self) -> dict[str, Sheet]:
        """The fighters that the caller may know of. For what the caller alone reads."""
        return self.fighters() if self._campaign_ctx.is_gm else self.fighters_in_view()

    def fighters_in_view(self) -> dict[str, Sheet]:
        """The fighters that are not hidden. For what the whole table reads."""
        return {key: sheet for key, sheet in self.fighters().items() if self.in_view(key)}

    def active(self, *, or_up: bool = True) -> Sheet | None:
        """Whom a command with no `who` is for: the caller's active character, or for a GM the NPC who is up."""
        if self._campaign_ctx.active_id is None:
            seated = self._documents.implied(SEAT, str(self._user_id)).active
            self._campaign_ctx.active_id = (or_up and self._standing_in(seated)) or seated
        sheet = self._documents.get(CHARACTER, self._campaign_ctx.active_id) if self._campaign_ctx.active_id else None
        if sheet and self.may_change(sheet) and (not self._game or self._campaign_ctx.plays(self._game)):
            self._campaign_ctx.addressed.add(sheet.id)
            return sheet
        return None

    def _standing_in(self, seated: str) -> str:
        """A GM who has a character of their own in the fight goes on playing that."""
        combat, up = self._campaign_ctx.combat, self.npcs_up()
        if not combat or len(up) != 1:
            return ""
        own = self._documents.get(CHARACTER, seated) if any(each.id == seated for each in combat.everyone()) else None
        return "" if own and not own.npc else up[0].id

    def npcs_up(self) -> list[Sheet]:
        """The NPCs whose turn it is. For a GM. One who is hidden counts only where no other is up."""
        combat = self._campaign_ctx.combat if self._campaign_ctx.is_gm else None
        keys = [key for key in combat.up if key in combat.fighters] if combat else []
        up = [sheet for sheet in self._documents.many(CHARACTER, keys).values() if sheet.npc]
        return [sheet for sheet in up if self.in_view(sheet.id)] or up

    def activate(self, sheet: Sheet, user_id: int, *, unless_playing: bool = False) -> bool:
        """Makes a character that user's active one. Returns whether it now is."""
        seat = self._documents.implied(SEAT, str(user_id))
        playing = self._documents.get(CHARACTER, seat.active) if unless_playing and seat.active else None
        if playing is None or playing.owner != user_id:
            seat.active = sheet.id
        return seat.active == sheet.id

    def actor(self, who: str | None) -> Sheet:
        """The character named, else the active one, which the caller must be allowed to change."""
        if self._game:
            self._campaign_ctx.require_game(self._game)
        sheet = self.find(who) if who else self._required_active()
        self.require_control(sheet)
        return sheet

    def optional_actor(self, who: str | None) -> Sheet | None:
        """The character named, else the active one, else None. For rolls that also take bare numbers."""
        return self.actor(who) if who else self.active()

    def readable(self, who: str | None) -> Sheet:
        """As `actor`, but only to look at."""
        sheet = self.find(who) if who else self._required_active()
        if sheet.npc:
            self.require_control(sheet)
        return sheet

    def controlled(self, who: str | None, purpose: Purpose = "any") -> list[Sheet]:
        """Those named, else the active one, all of which the caller must be allowed to change."""
        if self._game:
            self._campaign_ctx.require_game(self._game)
        sheets = self.several(who, purpose) if who else [self.actor(None)]
        for sheet in sheets:
            self.require_control(sheet)
        return sheets

    def may_change(self, sheet: Sheet) -> bool:
        """Whether the caller owns the character, or is a GM."""
        return sheet.owner == self._user_id or self._campaign_ctx.is_gm

    def require_control(self, sheet: Sheet) -> None:
        """Refuses a caller who may not change the character."""
        if not self.may_change(sheet):
            whose = "an NPC, so that is for a GM" if sheet.npc else "someone else's, so that is for its player or a GM"
            raise Refusal(f"{sheet.name} is {whose}.")

    def free_name(self, text: str, taken: Container[str] | None = None) -> str:
        """A new character's name, tidied, or a refusal if it is taken.

        `taken` has the folded names in use, where the caller has listed them already.
        """
        name = new_name(text)
        if fold(name) in (PARTY, SCENE, CAMPAIGN) or name.startswith("#"):
            raise Refusal(f"{quoted(name)} has a meaning of its own in commands. Pick another name.")
        if taken is None:
            taken = {fold(each.name) for each in self._documents.listing(CHARACTER, name, most=1)}
        if fold(name) in taken:
            raise Refusal(
                f"{self._campaign_ctx.campaign.name} already has a character called {name}. Pick another name."
            )
        return name

    def require_room(self, count: int, *, own: bool = True) -> None:
        """Refuses more characters than a campaign or a player may have.

        `own` ones count towards what one player may make, so that no player can fill the campaign.
        """
        if self._documents.count(CHARACTER) + count > MAX_CHARACTERS:
            raise Refusal(CHARACTER.when_full)
        if own and count and not self._campaign_ctx.is_gm:
            user_id = self._user_id
            held = {each.key for each in self._documents.listing(CHARACTER, owner=user_id)}
            if given := self._documents.implied(SEAT, str(user_id)).given:
                held |= {each.key for each in self._documents.listing(CHARACTER)}.intersection(given)
            if len(held) + count > MAX_PER_PLAYER:
                raise Refusal(f"A player makes at most {MAX_PER_PLAYER} characters in a campaign. A GM can add more.")

    def note_given(self, sheet: Sheet) -> None:
        """Goes on counting a character that a player hands over towards their limit."""
        if not self._campaign_ctx.is_gm:
            seat = self._documents.implied(SEAT, str(self._user_id))
            seat.given = sorted({each.key for each in self._documents.listing(CHARACTER)} & {*seat.given, sheet.id})

    def create(self, name: str, owner: int | None) -> Sheet:
        """A blank sheet. Check `free_name` and `require_room` first."""
        self._campaign_ctx.sheets_made += 1
        digest = hashlib.blake2s(f"{self._campaign_ctx.request.id}.{self._campaign_ctx.sheets_made}".encode()).digest()
        sheet = Sheet(
            b32encode(digest).decode()[:10].lower(), name, owner, made_in=self._campaign_ctx.caller.place.channel_id
        )
        self._documents.put_new(CHARACTER, sheet.id, sheet)
        return sheet

    def _required_active(self) -> Sheet:
        if sheet := self.active():
            return sheet
        if len(up := [sheet.name for sheet in self.npcs_up()]) > 1:
            raise Refusal(f"{listed(up, 'and')} are up. Say which with {code('who')}.")
        start = f"You have no active character in {self._campaign_ctx.campaign.name}."
        if self._campaign_ctx.is_gm and self._documents.listing(CHARACTER, most=1):
            start += f" To act for someone, name them in {code('who')}."
        if own := self._documents.listing(CHARACTER, owner=self._user_id, most=1):
            raise Refusal(f"{start} Pick one: {code(f'/sheet use {own[0].name}')}.")
        example = code(f"/sheet new name:Ash stats:{self._campaign_ctx.game.sample_stats}")
        raise Refusal(f"{start} Make one with {example}, or take a ready-made one from {code('/help')}.")
