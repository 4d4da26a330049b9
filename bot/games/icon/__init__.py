"""The ICON house rules."""
