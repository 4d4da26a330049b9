"""The one exception whose text is meant for a player."""


class Refusal(Exception):
    """Names the cause and, where it can, shows a line that works. Nothing has changed."""
