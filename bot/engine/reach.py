"""What a command changed beyond its caller's own, by which undo knows whether a player may take it back."""

from collections.abc import Sequence

from bot.engine.venue import Venue
from bot.store.changes import Change
from bot.store.kinds import CHARACTER, COMBAT, KINDS, SEAT


def others_touched(venue: Venue, changes: Sequence[Change]) -> list[str]:
    """The keys of the changed documents that are not the caller's own."""
    sheets = venue.documents.many(
        CHARACTER, {each.address.key for each in changes if each.address.kind == CHARACTER.id}
    )

    def is_own(change: Change) -> bool:
        kind, key = change.address[1:]
        if kind == CHARACTER.id:
            owner = (
                sheets[key].owner if key in sheets else isinstance(change.before, dict) and change.before.get("owner")
            )
            return owner == venue.caller.user.id
        if kind == COMBAT.id and len(change.path) > 1 and change.path[0] in ("fighters", "absent"):
            fighter = venue.documents.get(CHARACTER, change.path[1])
            return fighter is not None and fighter.owner == venue.caller.user.id
        return KINDS[kind].personal or (kind == SEAT.id and key == str(venue.caller.user.id))

    return sorted({f"{each.address.kind} {each.address.key}" for each in changes if not is_own(each)})
