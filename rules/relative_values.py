"""Reading `athletics +1` as a change to what is there."""

import re
from collections.abc import Callable, Iterable

from rules.fields import Field, Fields, stat_items, whole_number
from rules.sheet import Item, Sheet
from rules.sheet_rules import SheetRules

QUANTITY = "quantity"
_SIGNED = re.compile(r"([+\-−–] ?\d{1,15})$", re.ASCII)


def resolve_stats(rules: SheetRules, sheet: Sheet, text: str, custom: Iterable[Field]) -> str:
    """The line, with each change worked out as the value that it comes to."""
    held = {gauge.rule.id for gauge in rules.gauges(sheet)}

    def current(field: Field) -> object:
        if field.kind != "pool":
            stat = rules.stat(sheet, field.id)
            return rules.derived(sheet).get(field.id) if stat is None else stat
        if field.id not in held:
            return sheet.stats.get(field.id)  # it may once have been a custom stat
        gauge = rules.pool(sheet, field.id)
        gauge.set(gauge.value)  # or its first figure would be taken for its maximum too
        return gauge.value

    return _settled(rules.fields, text, list(custom), current)


def resolve_item_stats(rules: SheetRules, item: Item, text: str) -> str:
    """An item's line, with each change worked out as the value that it comes to."""
    stats = {QUANTITY: 1} | rules.item_stats(item)
    custom = [Field(key, "any") for key in stats if key not in rules.item_fields.by_id]
    return _settled(rules.item_fields, text, custom, lambda field: stats.get(field.id))


def _settled(fields: Fields, text: str, custom: list[Field], current: Callable[[Field], object]) -> str:
    return "\n".join(_settled_item(fields, item, custom, current) for item in stat_items(text))


def _settled_item(fields: Fields, item: str, custom: list[Field], current: Callable[[Field], object]) -> str:
    match = _SIGNED.search(item)
    change = whole_number(match[1]) if match else None
    if match is None or change is None:
        return item
    name = item[: match.start()].rstrip()
    if name.endswith("=") and change < 0:
        return item
    field = fields.named(name.rstrip(":= "), custom)
    if field is None or field.written_with_a_sign or not (field.kind in ("pool", "any") or "number" in field.kind):
        return item
    now = current(field)
    return f'"{field.id}": {now + change}' if type(now) is int else item
