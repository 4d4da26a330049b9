"""The engine's Context and Job, with the kit's Game in them."""

from typing import Any

from bot.engine import context, job
from bot.kit.game import Game

Context = context.Context[Game[Any]]
Job = job.Job[Game[Any]]
