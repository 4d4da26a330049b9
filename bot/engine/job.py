"""What a job can reach: short reads, at most one write, and somewhere off the event loop for the rest."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from bot.engine.context import Context, G, Installed
from bot.engine.reply import Reply
from bot.engine.request import Request
from bot.store.database import Database

T = TypeVar("T")


class Job(Generic[G]):
    def __init__(
        self,
        database: Database,
        request: Request,
        installed: Installed[G],
        write: Callable[[Callable[[Context[G]], Reply]], Awaitable[Reply]],
    ) -> None:
        self.database, self.request, self.installed = database, request, installed
        self.write = write  # runs a function as a write, with this job's journal row; return its reply as it is

    async def read(self, work: Callable[[Context[G]], T]) -> T:
        return await self.database.read(lambda transaction: work(Context(transaction, self.request, self.installed)))
