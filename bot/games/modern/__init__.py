"""The modern d20 rules."""
