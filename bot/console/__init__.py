"""The same cogs, driven from a terminal."""
