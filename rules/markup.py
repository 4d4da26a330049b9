"""Emphasis that users' text cannot imitate.

All reply text is plain. Emphasis is marked with control characters, which `clean` removes from every
input, so the gateway can escape everything else and no caller has to remember to.
"""

import re
from collections.abc import Mapping

BOLD, STRIKE, ITALIC, CODE, BLOCK, MENTION, TIME, CHANNEL = "\x01\x02\x03\x04\x05\x06\x07\x08"
SPOILER, LINK = "\x0e\x0f"
_MARKS = re.compile("[\x01-\x08\x0e\x0f]")
_SPOILERS = re.compile(f"{SPOILER}[^{SPOILER}]*{SPOILER}")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MAX_LABEL = 100  # anything longer is prose, where a number after the cut would mislead
_LAST_NUMBER, _MENTIONED = re.compile(r" \d{1,4}$"), re.compile(f"{MENTION}([0-9]+){MENTION}")


def clean(text: str) -> str:
    """Text from outside, less control characters, direction overrides and lone surrogates."""
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def plain(text: str) -> str:
    """The text without its emphasis."""
    return _MARKS.sub("", text)


def bold(text: object) -> str:
    """Marks text as bold."""
    return f"{BOLD}{text}{BOLD}"


def strike(text: object) -> str:
    """Marks text as struck out."""
    return f"{STRIKE}{text}{STRIKE}"


def italic(text: object) -> str:
    """Marks text as italic."""
    return f"{ITALIC}{text}{ITALIC}"


def code(text: object) -> str:
    """Marks text as something to type."""
    return f"{CODE}{text}{CODE}"


def spoiler(text: str) -> str:
    """Marks text as a spoiler. Covered until it is tapped."""
    return f"{SPOILER}{text}{SPOILER}"


def without_spoilers(text: str) -> str:
    """The text with its spoilers taken out. For wherever a spoiler cannot be kept covered."""
    return _SPOILERS.sub("(spoiler)", text)


def link(address: str) -> str:
    """An address that opens, which one in a user's text never does."""
    return f"{LINK}{address}{LINK}"


def block(text: str) -> str:
    """Monospaced lines. A phone shows about 32 columns."""
    return f"{BLOCK}{text}{BLOCK}"


def mention(user_id: int) -> str:
    """Shows a member's name, and pings no one."""
    return f"{MENTION}{user_id}{MENTION}"


def channel(channel_id: int) -> str:
    """Shows a channel's name."""
    return f"{CHANNEL}{channel_id}{CHANNEL}"


def moment(timestamp: float) -> str:
    """A time, shown in each reader's own zone."""
    return f"{TIME}{int(timestamp)}{TIME}"


def shorten(text: str, most: int) -> str:
    """The text, cut to so many characters. A number that ends a name stays: it tells one of a group from another."""
    if len(text) <= most:
        return text
    number = found[0] if (found := _LAST_NUMBER.search(text[-6:])) and 8 < most < len(text) <= _MAX_LABEL else ""
    return text[: most - 1 - len(number)] + "…" + number


def with_names(text: str, names: Mapping[int, str]) -> str:
    """The text with each mention as a name, for where Discord will not draw it."""
    return _MENTIONED.sub(lambda match: names.get(int(match[1]), "another member"), text)


def quoted(text: str) -> str:
    """What a user typed, as a refusal repeats it."""
    return f"“{shorten(' '.join(text.split()), 64)}”"


def counted(count: int, noun: str, plural: str = "") -> str:
    """A number with its noun, as in "2 actions"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(chance: float) -> str:
    """A whole percentage that never rounds a doubt to 0% or 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def exact_percent(chance: float) -> str:
    """A chance as a percentage. To a tenth, without ever rounding a doubt to 0% or 100%."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{chance * 100:.1f}".removesuffix(".0") + "%"


def by_margin(margin: int) -> str:
    """The verdict on a roll that must meet its difficulty."""
    return f"{'Success' if margin > 0 else 'Failure'} by {abs(margin)}" if margin else "Success, exactly"
