"""Who may know of what. Finding names, autocomplete, menus, notes, pictures and replies all ask `may_know`."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from bot.store.documents import Documents, Listing
from bot.store.kinds import ACCESS, CHARACTER, COMBAT, MAP, MAX_CHARACTERS, MET, CampaignNote, SavedScene
from rules.battle_map import FOG, BattleMap
from rules.geometry import Square
from rules.sheet import Sheet


class Audience(NamedTuple):
    """Who reads something: one user, or with no id everyone in the channel."""

    user_id: int | None = None
    is_gm: bool = False


TABLE = Audience()


class CampaignCounter(NamedTuple):
    """One of the campaign's counters, by its name."""

    name: str


Secret = Sheet | Listing | Square | BattleMap | CampaignNote | CampaignCounter | SavedScene


class Visibility:
    """One campaign's secrets, as they stand in one channel."""

    def __init__(self, documents: Documents, channel_id: int) -> None:
        self._documents, self._channel_id = documents, channel_id
        self._channel = str(channel_id)
        self._elsewhere: set[str] | None = None
        self._played: dict[int, set[str]] = {}

    def may_know(self, audience: Audience, thing: Secret) -> bool:
        """Whether the audience may be told that the thing exists. An NPC must have been met, and not be hidden."""
        if audience.is_gm:
            return True
        match thing:
            case Sheet():
                return not thing.npc or self._is_met(thing.id, or_named=True)
            case Listing():
                return thing.owner is not None or self._is_met(thing.key, or_named=True)
            case Square():
                board = self._documents.get(MAP, self._channel)
                return board is not None and self.may_know(audience, board) and thing not in board.area(FOG)
            case BattleMap():
                return not thing.private
            case CampaignNote():
                veiled = thing.veiled and not self.may_read_notes_on(thing.about)
                return not veiled and (not thing.secret or self._is_for(thing, audience.user_id))
            case SavedScene():
                return False
            case CampaignCounter():
                return self._documents.implied(ACCESS).counters.get(thing.name) != "secret"

    def _is_for(self, note: CampaignNote, user_id: int | None) -> bool:
        """Its writer, or whoever now plays a character that it is addressed to."""
        if user_id is None or not note.to or note.owner == user_id:
            return note.owner == user_id
        if user_id not in self._played:
            self._played[user_id] = {each.key for each in self._documents.listing(CHARACTER, owner=user_id)}
        return not self._played[user_id].isdisjoint(note.to)

    def off_stage(self) -> set[str]:
        """The ids of the NPCs that wait in a saved scene, less any that are on this channel's map or in its fight."""
        board = self._documents.get(MAP, self._channel)
        return {key for key in self._documents.waiting() if not (self._is_here(key) or (board and key in board.tokens))}

    def may_read_notes_on(self, sheet_id: str) -> bool:
        """Whether players may read the notes on a character. A player who names an NPC has not thereby met it."""
        return self._is_met(sheet_id, or_named=False)

    def is_hidden(self, sheet_id: str) -> bool:
        """Whether it is an NPC that a combat hides, fog covers or a scene holds. Not even its full name finds it.

        One that is hidden in another channel is hidden here too, unless it stands here in the open.
        """
        combat, board = self._documents.get(COMBAT, self._channel), self._documents.get(MAP, self._channel)
        if combat and combat.hides(sheet_id):
            return True
        if self._elsewhere is None:
            self._elsewhere = self._documents.hidden_elsewhere(self._channel_id)
        if (board and board.fogs(sheet_id)) or (sheet_id in self._elsewhere and not self._is_here(sheet_id)):
            sheet = self._documents.get(CHARACTER, sheet_id)
            return sheet is not None and sheet.npc
        return False

    def note_met(self, public_text: Callable[[], str], *, by_gm: bool) -> None:
        """Of the NPCs that a command touched, players now know those in the fight and those that its reply named."""
        combat, met = self._documents.get(COMBAT, self._channel), self._documents.implied(MET)
        opened = self._documents.loaded(CHARACTER)
        unmet = [each for each in opened if each.npc and each.id not in met.ids and not self.is_hidden(each.id)]
        text = public_text() if unmet else ""
        for sheet in unmet:
            fighting = combat is not None and sheet.id in combat.fighters
            if fighting or mentions(text, sheet.name):
                self.forget([sheet.id])
                (met.ids if fighting or by_gm else met.named).append(sheet.id)
        if len(met.ids) + len(met.named) > 2 * MAX_CHARACTERS:
            self.forget({*met.ids, *met.named} - {each.key for each in self._documents.listing(CHARACTER)})

    def forget(self, sheet_ids: Collection[str]) -> None:
        """Players no longer know these NPCs, until they meet them again."""
        met = self._documents.implied(MET)
        met.ids, met.named = ([key for key in known if key not in sheet_ids] for known in (met.ids, met.named))

    def _is_met(self, sheet_id: str, *, or_named: bool) -> bool:
        met = self._documents.implied(MET)
        known = self._is_here(sheet_id) or sheet_id in met.ids or (or_named and sheet_id in met.named)
        return known and not self.is_hidden(sheet_id)

    def _is_here(self, sheet_id: str) -> bool:
        combat, board = self._documents.get(COMBAT, self._channel), self._documents.get(MAP, self._channel)
        return bool(combat and sheet_id in combat.fighters) or bool(
            board and not board.private and sheet_id in board.tokens
        )


def mentions(text: str, name: str) -> bool:
    """Whether the text has the name as a whole: "Thug 12" mentions neither Thug 1 nor Thug."""
    return name in text and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w| \d+\b(?![:/]))", text))
