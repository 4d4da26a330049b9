"""Runs each `##` example under transcripts/, and each ```console block of the manual, on a database of its own."""

import re
from pathlib import Path

import pytest

from tests.play.files.coming_back import assert_campaigns_come_back

ROOT = Path(__file__).parent.parent


def examples():
    for path in sorted((ROOT / "tests" / "transcripts").rglob("*.txt")):
        for example in re.split(r"^## ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            title, _, script = example.partition("\n")
            yield pytest.param(script, id=f"{path.relative_to(ROOT / 'tests' / 'transcripts')}: {title}")


def manual_pages():
    """A page's blocks run in order, so a later one may build on an earlier one."""
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        if blocks := re.findall(
            r"^```console\n(.*?)^```", path.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL
        ):
            yield pytest.param("\n".join(blocks), id=str(path.relative_to(ROOT)))


@pytest.mark.parametrize("script", [*examples(), *manual_pages()])
async def test_transcript(table, script):
    await table.script(script)
    await assert_campaigns_come_back(table.database)
