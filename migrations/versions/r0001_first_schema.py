"""Campaigns, their documents and the journal."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "campaigns",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("server_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
    )
    op.create_table(
        "channels",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column(
            "campaign_id", sa.BigInteger, sa.ForeignKey("campaigns.id", ondelete="CASCADE"), nullable=False, index=True
        ),
    )
    op.create_table(
        "trackers",
        sa.Column("channel_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("message_id", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "documents",
        sa.Column("scope_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("name_key", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False),
        sa.Column("owner_id", sa.BigInteger),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_index("ix_documents_name", "documents", ["scope_id", "kind", "name_key"])
    op.create_index("ix_documents_owner", "documents", ["owner_id", "scope_id", "kind", "name_key"])
    op.create_table(
        "journal",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("id", sa.BigInteger, nullable=False, unique=True),
        sa.Column("campaign_id", sa.BigInteger, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("user_id", sa.BigInteger, nullable=False),
        sa.Column("user_name", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("command", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("secret", sa.Boolean, nullable=False),
        sa.Column("undoable", sa.Boolean, nullable=False),
        sa.Column("root_id", sa.BigInteger),
        sa.Column("origin_id", sa.BigInteger),
        sa.Column("claim", sa.Text),
        sa.Column("dice", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
    )
    op.create_index("ix_journal_campaign", "journal", ["campaign_id", "seq"])
    op.create_index("ix_journal_channel", "journal", ["channel_id", "campaign_id", "seq"])
    op.create_index("ix_journal_user", "journal", ["user_id", "campaign_id", "seq"])
    op.create_index("ix_journal_user_channel", "journal", ["user_id", "channel_id", "campaign_id", "seq"])
    for name, columns, where in (
        ("ix_journal_undoable", ["campaign_id", "user_id", "seq"], "undoable"),
        ("ix_journal_root", ["root_id"], "root_id IS NOT NULL"),
        ("ix_journal_origin", ["origin_id"], "origin_id IS NOT NULL"),
    ):
        op.create_index(name, "journal", columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))
