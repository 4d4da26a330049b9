"""Past a limit, the refusal names it. Those on sheets and combats are in test_sizes.py."""

import pytest


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("/roll " + "1+" * 500 + "1", "1,000"),
        ("/roll " + "(" * 33 + "1" + ")" * 33, "32"),
        ("/roll 101x1d6", "100"),
        ("/roll 1d1000001", "1,000,000"),
        ("/roll 1000000*1000000*1000000", "10^15"),
        ("/roll 5001d6", "5,000"),
        ("/roll 100x51d6", "5,000"),
        ("/test attr=31", "30"),
        ("/sheet new name=" + "x" * 65, "64"),
        ("/macro save dice=1d6 name=" + "x" * 65, "64"),
    ],
    ids=lambda value: value[:24],
)
async def test_a_line_past_a_limit(table, line, limit):
    await table.refused(line, limit)


async def test_a_campaign_holds_2000_characters(table):
    for number in range(20):
        await table(f"/npc add name=Squad{number}x count=100")
    await table.refused("/sheet new name=Straw", "2,000")


@pytest.mark.parametrize(("command", "mebibytes"), [("sheet import", 1), ("campaign import", 10)])
async def test_an_upload_past_its_limit(table, tmp_path, command, mebibytes):
    (file := tmp_path / "large.json").write_bytes(b" " * (mebibytes * 2**20 + 1))
    await table.refused(f"/{command} file='{file}'", f"{mebibytes} MiB")
