"""A GM and two players who know only what /help, autocomplete and the buttons show them."""

import re

from tests.e2e.tapping import control, labels, pick, press, title
from tests.fake_discord import MANAGE_CHANNELS, MEMBER, User

GM, ANA, BEN = User("gina"), User("ana"), User("ben")
REFUSAL_GREY = 0x8A8F98


def shown(reply):
    return reply.messages[-1]


def refused(message):
    return message.components[-1].get("accent_color") == REFUSAL_GREY


def accepted(reply):
    assert not refused(shown(reply)), reply.text
    return shown(reply)


def choices(message, label):
    return [option["label"] for option in control(message, label)["options"]]


class Group:
    def __init__(self, fake):
        self.fake, self.players, self.tracker, self.attacks = fake, {}, None, 0

    async def type(self, user, command, **options):
        """A value that ends in … is typed that far, and autocomplete's first offer is taken."""
        given = {}
        for option, value in options.items():
            if str(value).endswith("…"):
                offered = (await self.fake.autocomplete(command, option, value[:-1], given, user=user)).choices
                assert offered, f"/{command} offers nothing for {option}:{value}"
                value = offered[0]["value"]
            given[option] = value
        permissions = MEMBER | (MANAGE_CHANNELS if user is GM else 0)
        return accepted(await self.fake.slash(command, given, user=user, permissions=permissions))

    async def tap(self, user, message, label):
        return accepted(await press(self.fake, message, label, user))

    async def choose(self, user, message, label, place):
        return accepted(await pick(self.fake, message, label, choices(message, label)[place], user))

    async def set_up(self, game):
        """Returns each player's card."""
        assert "/campaign start" in (await self.type(GM, "help")).text
        welcome = await self.type(GM, "campaign start", name="First night", game=game)
        cards = {}
        for place, player in enumerate((ANA, BEN)):
            cards[player] = await self.choose(player, welcome, "Take a ready-made", place)
            self.players[title(cards[player]).partition(" joins")[0]] = player
        return cards

    async def start_fight(self):
        lobby = await self.choose(GM, await self.type(GM, "help"), "Start a fight", 1)
        self.tracker = await self.tap(GM, lobby, "Next turn")

    @property
    def round(self):
        return int(re.match(r"Round (\d+)", title(self.tracker))[1])

    async def play_turn(self):
        up = re.findall(r"▶ \*\*(.*?)\*\*", self.tracker.text)
        for user in dict.fromkeys(self.players.get(name, GM) for name in up):
            assert user is GM or str(user.id) in self.tracker.text
            if "Roll initiative" in labels(self.tracker):
                await press(self.fake, self.tracker, "Roll initiative", user)
            else:
                await self._attack(user)
        self.tracker = await self.tap(GM, self.tracker, "Next turn")

    async def _attack(self, user):
        enemy = next(name for name in choices(self.tracker, "Attack") if (name in self.players) == (user is GM))
        message = shown(await pick(self.fake, self.tracker, "Attack", enemy, user))
        if "Attacker" in labels(message):
            message = shown(await pick(self.fake, message, "Attacker", "", user))
        if not refused(message):
            self.attacks += 1
            assert not message.ephemeral
            assert labels(message)[-1].startswith("More")
        elif labels(message):  # out of breath or ammunition, with a way on
            await self.tap(user, message, labels(message)[0])
