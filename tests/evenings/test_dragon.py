"""Four level 5 characters against a young dragon and its kobolds, on a map, by taps alone."""

import re
import sys

from tests.e2e.tapping import labels, pick, press
from tests.evenings.group import ANA, BEN, GM, Group, accepted, choices, refused, shown
from tests.fake_discord import User

SEED, MOST_ROUNDS = "2", 12
PARTY = {
    "Tamsin": (ANA, "wizard 5, int 18"),
    "Hedda": (BEN, "fighter 5, str 18"),
    "Orla": (User("cy"), "cleric 5, wis 18"),
    "Wick": (User("di"), "rogue 5, dex 18"),
}
# The first of each that the Use menu offers.
LIKED = {
    "Tamsin": ["Magic Missile", "Fire Bolt"],
    "Hedda": ["Extra Attack"],
    "Orla": ["Guiding Bolt", "Sacred Flame"],
    "Wick": ["Rapier"],
    "Venom": ["Poison Breath", "Multiattack"],
    "Kobold": ["Dagger"],
}


class Fight(Group):
    used = frozenset()

    def user(self, name):
        return self.players.get(name, GM)

    async def prepare(self):
        await self.type(GM, "campaign start", name="Peak", game="5e")
        for name, (user, stats) in PARTY.items():
            await self.type(user, "sheet new", name=name, like=name, stats=stats)
            self.players[name] = user
        await self.type(GM, "npc add", name="Venom", like="young green dragon")
        await self.type(GM, "npc add", name="Kobold", like="kobold warrior", count=3)
        await self.type(GM, "map new", size="10x8")
        await self.type(GM, "map place", who="Venom, Kobolds", at="H4, F4")
        return await self.type(GM, "scene save", name="Lair")

    async def gather(self, lobby):
        for user, square in zip(self.players.values(), ("C1", "D4", "C8", None), strict=True):
            asking = await self.tap(user, await self.tap(user, lobby, "Join"), "Take your place")
            if square is None:
                await self.tap(user, asking, "Beside Hedda")
            else:
                form = await press(self.fake, asking, "Pick a square", user)
                accepted(await self.fake.submit_modal(form, {"column": [square[0]], "row": [square[1]]}))
        self.tracker = await self.tap(GM, lobby, "Next turn")

    async def use(self, name):
        user = self.user(name)
        menu = await self.tap(user, self.tracker, "Use")
        liked = next(each for each in LIKED[name.split()[0]] if any(c.startswith(each) for c in choices(menu, "Use")))
        asking = accepted(await pick(self.fake, menu, "Use", liked, user))
        if "way" in asking.text:  # the usual slots are gone
            asking = await self.tap(user, asking, labels(asking)[0])
        return liked, shown(await pick(self.fake, asking, "Target", choices(asking, "Target")[0], user))

    async def take_turn(self, name):
        user = self.user(name)
        if "Death save" in labels(self.tracker):
            await self.tap(user, self.tracker, "Death save")
            return
        liked, card = await self.use(name)
        if refused(card):  # out of reach
            ways = shown(await press(self.fake, self.tracker, "Move", user))
            if not any(each.startswith("Up to") for each in labels(ways)):
                return
            await self.tap(user, ways, "Up to")
            liked, card = await self.use(name)
        if not refused(card):
            self.used |= {liked}
            for label, who in (("Sneak Attack", "Wick"), ("Uncanny Dodge", "Wick"), ("Shield", "Tamsin")):
                if any(each.startswith(label) for each in labels(card)):
                    await self.tap(self.user(who), card, label)
                    self.used |= {label}

    def standing(self):
        fighters = re.split("🔺|🔹", self.tracker.text)[1:]
        return [re.search(r"[A-Z]\w+", each)[0] for each in fighters if not re.search("Down|Dying|Stable|Dead", each)]


async def test_a_dragon_is_fought_to_the_end(rig):
    async with rig(autostart=False) as fake:
        fake.command = [sys.executable, "-m", "tests.evenings.seeded_bot", SEED, "run"]
        await fake.launch()
        fight = Fight(fake)
        await fight.gather(await fight.tap(GM, await fight.prepare(), "Start here"))
        while len({name in PARTY for name in fight.standing()}) == 2:
            assert fight.round <= MOST_ROUNDS, fight.tracker.text
            await fight.take_turn(re.search(r"(?<=· ).*(?= is up)", fight.tracker.text)[0])
            fight.tracker = await fight.tap(GM, fight.tracker, "Next turn")
        assert {"Poison Breath", "Multiattack", "Extra Attack", "Magic Missile", "Shield"} <= fight.used
        assert "Fallen" in (await fight.tap(GM, fight.tracker, "End combat")).text
        assert "Traceback" not in fake.log
