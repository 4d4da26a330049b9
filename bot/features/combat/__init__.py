"""Fights: joining, turns, the tracker and effects."""
