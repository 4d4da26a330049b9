"""Fights: joining, turns, the tracker and effects."""

from bot.engine.commands import group

group("combat", "The combat tracker of this channel", "start join next show remove end")
group("effect", "Conditions on a character or on the scene", "add remove")
