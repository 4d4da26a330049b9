"""Dice notation: text -> tree -> result, and exact odds."""
