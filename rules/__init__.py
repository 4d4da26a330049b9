"""The games: no Discord, database or clock, and dice only from a source passed in."""
