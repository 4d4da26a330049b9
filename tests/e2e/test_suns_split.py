"""The one form that changes an earlier roll, and so has to edit that roll's message."""

from tests.e2e.tapping import press, title
from tests.fake_discord import MANAGE_CHANNELS, MEMBER


async def test_the_split_form_rewrites_the_attack(fake):
    await fake.slash("campaign start", {"name": "Suns", "game": "suns"}, permissions=MEMBER | MANAGE_CHANNELS)
    await fake.slash("npc add", {"name": "Guard", "stats": "vitality 999"})
    await fake.slash("sheet new", {"name": "Erian", "stats": "dexterity 20, fight 10"})
    while "Hits" not in (attack := await fake.slash("attack", {"target": "Guard"})).text:
        pass  # only a 20 misses
    await fake.submit_modal(await press(fake, attack.message, "Change split"), {"split": "hold 100"})
    assert "Hits Guard for 1" in title(attack.message)
    assert "hold" in attack.message.text
