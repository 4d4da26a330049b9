"""Key a channel's link by its campaign too, and file names again without their invisible characters."""

import json

import sqlalchemy as sa
from alembic import op

from bot.store.refolding import refolded
from rules.names import INVISIBLE, fold

revision = "0002"
down_revision = "0001"

_NAMES = ("scope_id", "kind", "key", "name", "name_key", "owner_id", "body")
_DOCUMENTS = sa.table(
    "documents", *(sa.column(name, sa.BigInteger if name.endswith("_id") else sa.Text) for name in _NAMES)
)


def upgrade() -> None:
    _scope_channels()
    connection, row = op.get_bind(), _DOCUMENTS.c
    with connection.execute(sa.select(row.scope_id, row.kind, row.body).execution_options(yield_per=200)) as rows:
        affected = {(scope_id, kind) for scope_id, kind, body in rows if INVISIBLE.search(body)}
    for scope_id, kind in affected:
        _refile(connection, scope_id, kind)


def _scope_channels() -> None:
    connection = op.get_bind()
    links = [dict(link) for link in connection.execute(sa.text("SELECT id, campaign_id FROM channels")).mappings()]
    op.drop_table("channels")
    channels = op.create_table(
        "channels",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column(
            "campaign_id",
            sa.BigInteger,
            sa.ForeignKey("campaigns.id", ondelete="CASCADE"),
            primary_key=True,
            index=True,
        ),
    )
    op.bulk_insert(channels, links)


def _refile(connection: sa.Connection, scope_id: int, kind: str) -> None:
    here = (_DOCUMENTS.c.scope_id == scope_id, _DOCUMENTS.c.kind == kind)
    rows = connection.execute(sa.select(_DOCUMENTS).where(*here)).mappings().all()
    documents = refolded(kind, {row["key"]: json.loads(row["body"]) for row in rows})
    connection.execute(sa.delete(_DOCUMENTS).where(*here))
    for row, (key, document) in zip(rows, documents.items(), strict=True):
        name = document.get("table", document).get("name", row["name"])
        body = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
        changed = {"key": key, "name": name, "name_key": fold(name), "body": body}
        connection.execute(sa.insert(_DOCUMENTS).values({**row, **changed}))
