"""Reading a console line as a slash command with its options."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from discord import AppCommandOptionType as OptionType
from discord.app_commands import Parameter

from bot.cogs.loading import Command
from bot.console.stand_ins import Attachment, User
from rules.fields import whole_number
from rules.markup import code, quoted
from rules.names import Names
from rules.refusal import Refusal

_NAMED = re.compile(r"([A-Za-z_][\w-]*)([=:])(.*)", re.DOTALL)
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def words_of(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        raise Refusal("A quote is left open. Put a value that has an apostrophe in double quotes.") from None


def command_in(commands: Mapping[str, Command], words: Sequence[str]) -> tuple[Command, Sequence[str]]:
    top = Names.of("command", dict.fromkeys(name.partition(" ")[0] for name in commands)).find(words[0].lstrip("/"))
    if top in commands:
        return commands[top], words[1:]
    below = [name.partition(" ")[2] for name in commands if name.startswith(top + " ")]
    if len(words) < 2:
        raise Refusal(f"/{top} needs one of: {', '.join(below)}.")
    return commands[f"{top} {Names.of(f'/{top} command', below).find(words[1])}"], words[2:]


def named_values(words: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """Words with no name go on with the value before them, as in Discord, or else to the first option."""
    values: dict[str, str] = {}
    current = names[0] if names else ""
    for word in words:
        match = _NAMED.fullmatch(word)
        if match and match[1].lower() in names:
            current = match[1].lower()
            if current in values:
                raise Refusal(f"{code(current)} is given twice.")
            values[current] = match[3]
        elif not current:
            raise Refusal(f"That takes no options, so {quoted(word)} means nothing to it.")
        elif match and match[2] == "=" and not re.search(r"\d", match[1]):
            raise Names.of("option", names).unknown(match[1])
        else:
            values[current] = f"{values.get(current, '')} {word}".strip()
    return values


def arguments(command: Command, words: Sequence[str]) -> dict[str, Any]:
    values = named_values(words, [parameter.display_name for parameter in command.parameters])
    converted = {}
    for parameter in command.parameters:
        if text := values.get(parameter.display_name):
            converted[parameter.name] = _converted(parameter, text)
        elif parameter.required:
            raise Refusal(f"/{command.qualified_name} needs {code(parameter.display_name)}. {parameter.description}.")
    return converted


def _converted(parameter: Parameter, text: str) -> Any:
    name = parameter.display_name
    if parameter.choices:
        return Names(name, (((str(each.value), each.name), each.value) for each in parameter.choices)).find(text)
    match parameter.type:
        case OptionType.integer:
            number, low, high = whole_number(text), parameter.min_value, parameter.max_value
            if number is None:
                raise Refusal(f"{code(name)} takes a whole number, not {quoted(text)}.")
            if (low is not None and number < low) or (high is not None and number > high):
                raise Refusal(
                    f"{code(name)} is at least {low}."
                    if low is not None and number < low
                    else f"{code(name)} is at most {high}."
                )
            return number
        case OptionType.boolean:
            if text.lower() not in _TRUTH:
                raise Refusal(f"{code(name)} takes true or false, not {quoted(text)}.")
            return _TRUTH[text.lower()]
        case OptionType.user:
            return User.named(text)
        case OptionType.attachment:
            return Attachment(text)
    return text
