"""The same commands, driven from a terminal."""
