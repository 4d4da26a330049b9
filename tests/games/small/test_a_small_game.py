"""A game in a folder of its own plays through every shared command. It needs a process, as it registers itself."""

import json
import subprocess
import sys
from pathlib import Path

WITH_COIN = f"import bot.games; bot.games.__path__.append({str(Path(__file__).parent)!r}); import bot.__main__"
SCRIPT = [
    ("/campaign start name=Tales game=coin", {"game": "coin"}),
    ("/help", {"game": "coin"}),
    ("/sheet new name=Ash stats='brawn 2'", {"grit": 6}),
    ("/npc add name=Ogre stats='brawn 4'", {"brawn": 4}),
    (":dice 3\n/check what=brawn vs=6 mods=+1", {"total": 6, "success": True}),
    ("/odds check what=brawn vs=6", {"chance": 0.5}),
    ("/combat start", {"round": 0}),
    (":dice 5 15\n/combat join who='Ash, Ogre'", {"joined": ["Ash", "Ogre"]}),
    ("/combat next", {"up": ["Ogre"]}),
    ("/damage who=Ash amount=9", {"taken": 6, "condition": "Down"}),
    ("/coin rest", {}),
    ("/undo", {"undone": 1}),
    ("/heal who=Ash amount=2", {"healed": 2, "condition": "Hurt"}),
    ("/gm", {"names": ["Ogre", "Ash"]}),
    (":press Extra action", {}),
    (":submit who=Ash", {"names": ["Ash"]}),
    ("/gm", {"hidden": []}),
    (":dice 1\n/check what=brawn who=Ogre", {"total": 5}),
]


def test_it_plays(settings, tmp_path):
    typed = "\n".join(line for line, _ in SCRIPT)
    command = [sys.executable, "-c", WITH_COIN, "console", "--json"]
    done = subprocess.run(command, input=typed, env=settings, cwd=tmp_path, capture_output=True, encoding="utf-8")
    replies = list(map(json.loads, done.stdout.splitlines()))
    for (line, facts), reply in zip(SCRIPT, replies, strict=True):
        assert reply["ok"], (line, reply["text"], done.stderr)
        assert reply["facts"].items() >= facts.items(), line
    assert "1 extra action" in replies[-2]["text"]
    assert "+ 4" not in replies[-1]["text"]
