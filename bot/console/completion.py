"""Tab completion at the prompt, from the commands' own options and completers."""

import re
import shlex
from collections.abc import AsyncGenerator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from bot.console.lines import command_in, named_values, words_of
from bot.console.session import DIRECTIVES, Session
from rules.refusal import Refusal

_LAST_WORD = re.compile(r"""(?:(\w+)[=:])?(?:"([^"]*)|([^\s"]*))$""")


async def completions(session: Session, line: str) -> list[tuple[str, int]]:
    """Each ending, with how many characters it replaces."""
    if line.startswith(":press "):
        labels = [f":press {button.label}" for message in session.visible() for button in message.reply.buttons]
    else:
        labels = [*DIRECTIVES, *(f"/{name}" for name in session.commands)]
    if whole := [(label, len(line)) for label in dict.fromkeys(labels) if label.startswith(line) and label != line]:
        return whole
    last = _LAST_WORD.search(line)
    if last and last.start() and line.startswith("/"):
        with suppress(Refusal):
            return [
                (ending, len(last[0]))
                for ending in await _endings(session, line[: last.start()], last[1], last[2] or last[3] or "")
            ]
    return []


async def _endings(session: Session, before: str, option: str | None, typed: str) -> list[str]:
    command, words = command_in(session.commands, words_of(before))
    parameters = {parameter.name: parameter for parameter in command.parameters}
    given = named_values(words, list(parameters))
    if option not in parameters:
        return [f"{name}=" for name in parameters if name.startswith(typed) and name not in given]
    values = [value for value in parameters[option].choices if value.startswith(typed)]
    values += await session.runner.complete(session.request(), command, option, typed, given)
    return [f"{option}={shlex.quote(value)}" for value in values]


class PromptCompleter(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> list[Completion]:
        return []  # completers read the database, so only the asynchronous form can answer

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        for ending, replaced in await completions(self._session, document.text_before_cursor):
            yield Completion(ending, -replaced)
