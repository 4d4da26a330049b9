"""The Elite Dangerous RPG house rules."""
