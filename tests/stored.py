"""What a database holds, as plain data to compare."""

import json

from sqlalchemy import select

from bot.store.schema import campaigns, channels, documents


def stored(transaction):
    """Every document by (scope, kind, key), with campaigns and links in the same shape. The journal is left out,
    and so are habits and whom players have met, which no undo takes back.
    """
    found = {
        (row.scope_id, row.kind, row.key): json.loads(row.body)
        for row in transaction.rows(select(documents).where(documents.c.kind.not_in(("met", "habits"))))
    }
    found |= {(row.id, "campaign", ""): row._asdict() for row in transaction.rows(select(campaigns))}
    return found | {(row.campaign_id, "link", row.id): {} for row in transaction.rows(select(channels))}


def differing(before, after):
    return {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
