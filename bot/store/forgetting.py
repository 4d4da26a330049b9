"""Finding and deleting what one user has stored, in every server."""

from sqlalchemy import and_, delete, or_, select

from bot.store.campaigns import Campaigns, delete_some
from bot.store.documents import Documents
from bot.store.kinds import CHARACTER, COMBAT, HABITS, MACRO, NOTE, PORTRAIT, SEAT, SETTINGS
from bot.store.schema import campaigns, documents, journal
from bot.store.transaction import Transaction

_SHEETS_AT_ONCE = 20


def campaigns_with(transaction: Transaction, user_id: int) -> dict[int, int]:
    """The server of each campaign in which they have a character or a seat, or may be a GM."""
    theirs = or_(
        documents.c.owner_id == user_id,
        and_(documents.c.kind == SEAT.id, documents.c.key == str(user_id)),
        and_(documents.c.kind == SETTINGS.id, documents.c.body.contains(str(user_id))),
    )
    joined = documents.outerjoin(campaigns, campaigns.c.id == documents.c.scope_id)
    query = select(documents.c.scope_id, campaigns.c.server_id).select_from(joined).where(theirs).distinct()
    return {scope_id: server_id or scope_id for scope_id, server_id in transaction.rows(query)}


def leave_campaign(transaction: Transaction, campaign_id: int, user_id: int) -> int:
    """Takes a few of their characters too, and returns how many."""
    here = Documents(transaction, campaign_id, user_id)
    owned = here.listing(CHARACTER, owner=user_id, most=_SHEETS_AT_ONCE)
    combats = here.all(COMBAT).values()
    for sheet in owned:
        here.put(CHARACTER, sheet.key, None)
        here.put(PORTRAIT, sheet.key, None)
        here.put(HABITS, sheet.key, None)
        for combat in combats:
            combat.forget(sheet.key)
    here.put(SEAT, str(user_id), None)
    settings = here.implied(SETTINGS)
    settings.gms = [gm for gm in settings.gms if gm != user_id]
    here.save()
    return len(owned)


def delete_some_notes(transaction: Transaction, user_id: int) -> int:
    return delete_some(transaction, documents.c.body, documents.c.owner_id == user_id, documents.c.kind == NOTE.id)


def delete_personal(transaction: Transaction, user_id: int) -> int:
    """Their DM's campaigns and their macros. Returns how many macros went."""
    in_dm = Campaigns(transaction, user_id)
    for campaign in in_dm.all():
        in_dm.delete(campaign)
    macros = Documents(transaction, user_id, user_id).count(MACRO)
    transaction.write(delete(documents).where(documents.c.scope_id == user_id))
    transaction.bodies.clear()
    return macros


def delete_some_rows(transaction: Transaction, user_id: int) -> int:
    return delete_some(transaction, journal.c.detail, journal.c.user_id == user_id)
