"""Whatever play has made must be importable, or a campaign could be exported and never opened again."""

from sqlalchemy import select

from bot.features.files import archive
from bot.host.moving import export_campaign, list_campaigns
from bot.store.kinds import CHARACTER
from bot.store.schema import documents
from tests.examples import EVERY_GAME

RULES = {game.id: game.rules for game in EVERY_GAME.values()}


async def assert_campaigns_come_back(database):
    with_sheets = select(documents.c.scope_id).where(documents.c.kind == CHARACTER.id)
    ids = {row[0] for row in await database.read(lambda transaction: transaction.rows(with_sheets))}
    for campaign_id in ids | {campaign.id for campaign in await list_campaigns(database)}:
        archive.unpack(await export_campaign(database, campaign_id), RULES, 1)
