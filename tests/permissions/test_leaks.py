"""Whatever a player must not see has "canary" in it. Then the player aims every command and autocomplete at it."""

import shlex
from itertools import product

import pytest

from bot.engine.request import Member, MemberId, Upload
from tests.examples import GAMES

SET_UP = """
:channel other
/campaign start name=CanaryCampaign game={game}
/sheet new name=CanaryHero
/roll "1d6 # canary elsewhere"
:channel general
/campaign start name=Trek game={game}
/npc add name=Guard stats="canarystat 7"
/gear add name=Canarykit who=Guard
/pool set pool=canarypool amount=7 who=Guard
/homebrew table name=CanaryTable rows="canary one; canary two"
/roll "1d6 # canary of the GM" secret=true
/homebrew table name=CanaryRows rows="Canarygun: damage 3; Canaryfoe: armour 1"
/pool set pool=canaryclock amount=1 maximum=4 who=campaign secret=true
/note add text="canary of a note" secret=true
/npc add name=Lurker
/note add text="canary on an unmet NPC" who=Lurker
:as ben
/macro save name=canarymacro dice=1d6
/note add text="canary of a player's note" secret=true
/roll "1d6 # canary of a player" secret=true
:as ana
/sheet new name=Kira
"""
AIMS = ("Guard", "party", "", "can")
OF_OTHER_TYPES = {int: ["1"], bool: ["true"], Member: ["gm", "ben"], MemberId: ["gm", "ben"]}


def values(parameter, aim):
    if parameter.choices:
        return list(parameter.choices)[:4]
    return OF_OTHER_TYPES.get(parameter.kind, [aim or "1"])


def lines(name, command):
    """Each with the required options, and at most one more."""
    required = [each for each in command.parameters if each.required]
    optional = [[each] for each in command.parameters if not each.required and each.kind is not Upload]
    for aim, extra in product(AIMS, [[], *optional]):
        given = [*required, *extra]
        for chosen in product(*(values(each, aim) for each in given)):
            options = (f"{each.name}={shlex.quote(value)}" for each, value in zip(given, chosen, strict=True))
            yield f"/{name} {' '.join(options)}"


def commands_for(table, game):
    return {
        name: command
        for name, command in table.session.commands.items()
        if name.split()[0] not in GAMES.keys() - {game}
    }


@pytest.mark.parametrize("game", GAMES)
async def test_autocomplete_keeps_secrets(table, game):
    await table(SET_UP.format(game=game), ":as gm", "/npc add name=CanaryUnmet", ":as ana")
    session, offered = table.session, set()
    for command in commands_for(table, game).values():
        completed = [each.name for each in command.parameters if each.option.complete]
        for option, aim, typed in product(completed, AIMS, ("", "can", "@can")):
            options = dict.fromkeys(("who", "target", "name"), aim) if aim else {}
            offered |= set(await session.runner.complete(session.request(), command, option, typed, options))
    assert "Kira" in offered
    assert not [value for value in offered if "canary" in value.casefold()]


@pytest.mark.parametrize("game", GAMES)
async def test_replies_and_files_keep_secrets(table, game):
    await table(SET_UP.format(game=game))
    for name, command in commands_for(table, game).items():
        for line in dict.fromkeys(lines(name, command)):
            said = await table.attempt(line)
            seen = repr([said.text, said.facts, said.buttons, said.menus, said.reply.files])
            assert "canary" not in seen.casefold(), line
            if said.ok and name in ("sheet rename", "sheet give", "sheet new", "sheet use"):
                await table.attempt("/undo")


PROBES = (
    "/history words={}",
    "/history who={}",
    "/history words={} file=json",
    "/note list who={}",
    "/note add text=Hm who={}",
    "/note remove text={}",
    "/undo what={}",
    "/pool show pool={} who=campaign",
    "/pool spend pool={}",
    "/pool set pool={} amount=1 who=campaign",
    "/sheet new name=Twin like={}",
    "/gear give name=Rope to={}",
)


@pytest.mark.parametrize("secret", ["CanaryUnmet", "Canaryclock", "Canaryfoe", "Canary"])
async def test_a_right_guess_is_answered_as_a_wrong_one(table, secret):
    await table(SET_UP.format(game="icon"), "/gear add name=Rope", ":as gm", "/npc add name=CanaryUnmet", ":as ana")
    wrong = secret.replace("Canary", "Cunury")
    for probe in PROBES:
        right, other = await table.attempt(probe.format(secret)), await table.attempt(probe.format(wrong))
        assert right.text.replace(secret, wrong) == other.text, probe
        assert right.facts == other.facts, probe
