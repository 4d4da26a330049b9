"""How a reply's words are ordered and cut."""

from bot.engine.blocks import Roll, TextBlock
from bot.engine.reply import Reply
from rules.markup import shorten


def test_a_private_card_has_the_gms_figures_in_their_places():
    roll = Roll([], "d20 (7)", " against 5", hidden=True, instead="7 against 5")
    reply = Reply(said=[roll, "It hits", TextBlock("HP 3/9", hidden=True, instead="Hurt"), "It flees"])
    assert reply.lines == ("7 against 5", "It hits", "Hurt", "It flees")
    reply.show_gm_parts()
    assert reply.lines == ("d20 (7) against 5", "It hits", "Hurt", "HP 3/9", "It flees")


def test_a_cut_name_keeps_its_number_and_cut_prose_does_not():
    assert shorten("Captain of the harbour watch 12", 16) == "Captain of t… 12"
    assert shorten("Sefa refills Courage · " * 5 + "Wounds 0", 100).endswith("Sefa re…")
