"""The bot's sitecustomize: it points discord.py at the loopback server and blocks every other connection.

Python swallows errors raised in sitecustomize, so the token is handed over as the last step: if this
fails or is skipped (python -I, -E, -S), the bot has nothing to log in with.
"""

import importlib.abc
import importlib.machinery
import json
import os
import sys

LOCAL_NAMES = (None, "", "127.0.0.1", "localhost", "0.0.0.0")

config = json.loads(os.environ["FAKE_DISCORD"])
origin = f"127.0.0.1:{config['ports'][0]}"


def guard(event, args):
    if event in ("socket.connect", "socket.sendto"):
        to = args[1]
        if not (isinstance(to, tuple) and to[0] == "127.0.0.1" and to[1] in config["ports"]):
            raise PermissionError(f"fake_discord blocked a connection to {to!r}")
    elif event in ("socket.getaddrinfo", "socket.gethostbyname") and args[0] not in LOCAL_NAMES:
        raise PermissionError(f"fake_discord blocked a look-up of {args[0]!r}")


class Redirect(importlib.abc.MetaPathFinder):
    def find_spec(self, name, path, target=None):
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name == "discord" else None
        if spec:
            load = spec.loader.exec_module

            def load_then_redirect(discord):
                load(discord)
                import yarl

                gateway = discord.gateway.DiscordWebSocket
                assert discord.http.Route.BASE
                assert gateway.DEFAULT_GATEWAY
                discord.http.Route.BASE = f"http://{origin}/api/v10"
                gateway.DEFAULT_GATEWAY = yarl.URL(f"ws://{origin}/ws")
                discord.Asset.BASE = f"http://{origin}/cdn"

            spec.loader.exec_module = load_then_redirect
        return spec


sys.addaudithook(guard)
sys.meta_path.insert(0, Redirect())
os.environ[config["token_env"]] = config["token"]
