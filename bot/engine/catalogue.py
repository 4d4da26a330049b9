"""The commands as the cogs declare them, for /help and the manual."""

from typing import NamedTuple


class OptionHelp(NamedTuple):
    name: str
    description: str
    required: bool


class CommandHelp(NamedTuple):
    name: str  # in full, such as "sheet new"
    description: str
    options: tuple[OptionHelp, ...]
    example: str

    @property
    def usage(self) -> str:
        required = [option.name for option in self.options if option.required]
        optional = [option.name for option in self.options if not option.required]
        return " ".join([f"/{self.name}", *required, *([f"[{' '.join(optional)}]"] if optional else [])])
