"""Telling damage and healing, and the change of condition that they bring."""

from typing import Any

from bot.engine.blocks import Condition, Harm, Meter
from bot.engine.reply import Reply
from rules.markup import bold
from rules.pools import Gauge
from rules.sheet import Sheet
from rules.sheet_rules import SheetRules


def harm_to(gauge: Gauge, text: str, *, instead: str = "", for_gm: str = "") -> Harm:
    """For `reply.about`, once the pool has changed."""
    return Harm(text, gauge.sheet.name, Meter.of(gauge), instead=instead, for_gm=for_gm)


def tell_condition(
    rules: SheetRules,
    sheet: Sheet,
    before: str,
    reply: Reply,
    unchanged: str = "",
    *,
    changed: str = "{name} is now {now}.",
) -> None:
    """Gives the fact `condition`. Where it is as `before`, it is said only after the words `unchanged`."""
    now = rules.condition(sheet)
    unchanged = "is still" if unchanged and rules.is_out(sheet) else unchanged
    same = f"{sheet.name} {unchanged} {now}." if unchanged else ""
    text = changed.format(name=sheet.name, now=bold(now)) if now != before else same
    facts: dict[str, Any] = {"condition": now}
    reply.say(Condition(text, sheet.name, now, now != before, facts=facts))
