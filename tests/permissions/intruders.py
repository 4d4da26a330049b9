"""Before each step of every transcript, two intruders try the same command or button, and are then rolled back.

One is a plain member with no character. The other manages a different server, and must be answered
just as an empty database would answer.
"""

from dataclasses import replace

from bot.console.printing import text_of
from bot.engine.context import Context
from bot.engine.request import Caller, Member, Place
from bot.engine.runner import Runner
from bot.store.kinds import CHARACTER
from tests.stored import differing, stored
from tests.table import SeededSource, Watched

INTRUDER, ELSEWHERE = Member(7, "intruder"), Place(8, 9)
TRIES = 3  # of one use case in one file, which keeps the sweep quick


class Rehearsal:
    """A database whose writes are noted and rolled back."""

    class Over(Exception):
        pass

    def __init__(self, database):
        self.database, self.changed, self.after = database, set(), {}

    def __getattr__(self, name):
        return getattr(self.database, name)

    async def in_steps(self, step, user_id, locks=()):
        return await self.write(step)

    async def write(self, work, *arguments, **options):
        def rehearse(transaction):
            before, result = stored(transaction), work(transaction)
            self.after = stored(transaction)
            self.changed = differing(before, self.after)
            transaction.writes += 1
            raise self.Over(result)

        try:
            await self.database.write(rehearse, *arguments, **options)
        except self.Over as over:
            return over.args[0]


def spent_a_purse(key, before, rehearsal):
    access = before.get((key[0], "access", ""), {}).get("counters", {})

    def without_purses(settings):
        counters = {name: pool for name, pool in settings["counters"].items() if access.get(name) != "purse"}
        return settings | {"counters": counters}

    return key in before and without_purses(before[key]) == without_purses(rehearsal.after[key])


class Intruding(Watched):
    def __init__(self, table, empty, tried):
        super().__init__(table)
        self.empty, self.tried = empty, tried

    async def watch(self, request, name, act, *arguments):
        if self.tried[name] < TRIES:
            await self._intrude(request, name, act, arguments)
        reply = await super().watch(request, name, act, *arguments)
        self.tried[name] += reply.ok
        return reply

    async def _intrude(self, request, name, act, arguments):
        stranger = replace(request, caller=Caller(INTRUDER, request.place))
        outsider = replace(request, caller=Caller(INTRUDER, ELSEWHERE, manages_server=True))
        before = await self.database.read(stored)
        npc_figures = await self.database.read(lambda transaction: self._npc_figures(transaction, request))

        reply, rehearsal = await self._attempt(self.database, stranger, act, arguments)
        for key in rehearsal.changed:
            own = key[0] == INTRUDER.id or key[1:] == ("seat", str(INTRUDER.id))
            made = key not in before and rehearsal.after[key].get("owner") == INTRUDER.id
            purse = (
                key[1] == "settings" and name in ("pool.spend", "pool.gain") and spent_a_purse(key, before, rehearsal)
            )
            assert own or made or self._moves_a_file_games_pool(name, key, before, rehearsal.after) or purse, (
                f"{name} let a stranger change {key}"
            )
        assert not any(reply.facts.get(fact) for fact in reply.gm_facts), f"{name} gave a stranger a GM's facts"
        for npc, figure in npc_figures:
            leaks = [line for line in text_of(reply).splitlines() if npc in line and figure in line]
            assert not leaks, f"{name} showed a stranger {leaks}"

        reply, rehearsal = await self._attempt(self.database, outsider, act, arguments)
        assert not {key[0] for key in rehearsal.changed} & {key[0] for key in before}, f"{name} crossed servers"
        knowing_nothing, _ = await self._attempt(self.empty, outsider, act, arguments)
        assert text_of(reply) == text_of(knowing_nothing), f"{name} told another server something"

    @staticmethod
    def _moves_a_file_games_pool(name, key, before, after):
        """Anyone's roll moves the pools that a game file gives the campaign, and anyone spends the party's."""
        if key[1] != "settings" or key not in before:
            return False
        only_counters = {**before[key], "counters": None} == {**after[key], "counters": None}
        moved = {pool for pool, each in after[key]["counters"].items() if before[key]["counters"].get(pool) != each}
        return only_counters and moved <= ({"storm", "fear", "tide"} if name == "check" else {"tide"})

    async def _attempt(self, database, request, act, arguments):
        rehearsal = Rehearsal(database)
        reply = await act(Runner(rehearsal, self.installed), replace(request, source=SeededSource()), *arguments)
        assert "Something went wrong" not in text_of(reply), arguments
        return reply, rehearsal

    def _npc_figures(self, transaction, request):
        ctx = Context(transaction, request, self.installed)
        npcs = [sheet for sheet in ctx.documents.all(CHARACTER).values() if sheet.npc]
        return [(sheet.name, str(gauge)) for sheet in npcs for gauge in ctx.rules.gauges(sheet)]
