"""The log, which never holds a secret, whichever library writes to it."""

import logging
import re
from collections.abc import Iterable

# An interaction's token is part of the address that answers it, and network errors quote addresses.
_TOKEN_IN_ADDRESS = re.compile(r"(/(?:interactions|webhooks)/\d+/)[\w.-]+")
_PASSWORD_IN_ADDRESS = re.compile(r"(://[^\s:/@]*:)\S+(?=@)")


class Redacting(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = list(filter(None, secrets))

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return _PASSWORD_IN_ADDRESS.sub(r"\1***", _TOKEN_IN_ADDRESS.sub(r"\1***", text))


def start_logging(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting([token]))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
