"""The Fading Suns house rules."""
