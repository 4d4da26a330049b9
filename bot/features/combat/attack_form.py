"""An attack with range, cover and options in one form, which is made from the game's own modifiers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from bot.engine.characters import ref
from bot.engine.reply import MAX_CHOICES, MAX_INPUTS, Button, Choice, Form, Input, Reply, input_ids
from bot.engine.use_case import opens_form, reads, writes
from bot.features.combat import attack_commands
from bot.features.context import Context
from bot.kit.fighting import require_combat
from bot.kit.map_queries import square_of
from bot.kit.turn_buttons import acting_fighters, choices, for_whom
from bot.store.kinds import CHARACTER
from rules.dice.source import SECURE, Recorder
from rules.fields import split_items, whole_number
from rules.markup import code, shorten
from rules.modifiers import Chosen, Modifier, ModSet
from rules.names import Names, fold, listed
from rules.refusal import Refusal
from rules.sheet import Sheet

_LOOKED_BACK, _MAX_REHEARSED = 40, 8
_OWN_INPUTS = (
    "who",
    "target",
    "weapon",
    "what",
    "other",
    "vs",
    "options",
    *(f"options{page}" for page in range(2, MAX_INPUTS + 1)),
)
_STEPS, _MAX_COUNT = 3, 100  # a count, such as shots, is offered at its first steps. A larger range is a measure
_SHORT_LIST = 9  # so many are all offered where they have a group, as a spell's levels do
MAX_VALUE_LENGTH = 50  # of a choice. Discord takes 100 UTF-16 units, and things are found by the start of a name


def options_button() -> Button:
    return Button("Attack options", attack_form())


@opens_form()
@reads("attack.form")
def attack_form(ctx: Context, who: str | None = None, item: int | None = None) -> Reply:
    """`item` is a weapon's `added`, since a name may not fit a button."""
    attackers = [ctx.characters.actor(who)] if who else acting_fighters(ctx, require_combat(ctx))
    if len(attackers) > 1:
        return for_whom(attackers, attack_form())
    sheet = attackers[0]
    ctx.game.require_able(ctx, sheet)
    last = _last_attack(ctx, sheet)
    inputs = [_target(ctx, sheet, last.get("target", "")), *_weapon(ctx, sheet, item, last.get("weapon"))]
    earlier = "" if square_of(ctx, sheet) else last.get("mods") or ""  # last time's range would overrule the map
    accepted, title = ctx.game.attack_options(ctx, sheet), f"{shorten(sheet.name, 36)} attacks"
    earlier = _still_playable(ctx, ref(sheet), {each.option: each.value for each in inputs}, earlier)
    inputs += modifier_inputs(accepted, earlier, MAX_INPUTS - len(inputs), list(ctx.own_modifiers))
    return Reply(title, form=Form(title, attack_as_filled(ref(sheet)), inputs))


@writes("attack.filled")
def attack_as_filled(ctx: Context, /, who: str, target: str = "", weapon: str = "", **mods: str) -> Reply:
    """The weapon in hand goes unnamed, so that the next form follows a change of weapon."""
    sheet = ctx.characters.actor(who)
    named = ctx.rules.weapon(sheet, weapon)
    name = named.name if named and named is not ctx.rules.weapon(sheet, None) else None
    return ctx.become(
        attack_commands.attack(target, name, ", ".join(split_items("\n".join(mods.values()))) or None, who)
    )


def _last_attack(ctx: Context, sheet: Sheet) -> Mapping[str, Any]:
    for entry in ctx.journal.recent(ctx.user.id, _LOOKED_BACK):
        who = entry.detail.options.get("who") or f"#{entry.detail.active}"
        if entry.command == attack_commands.attack.name and (
            who == ref(sheet) or fold(sheet.name).startswith(fold(who))
        ):
            return entry.detail.options
    return {}


def _still_playable(ctx: Context, who: str, answers: Mapping[str, str], mods: str) -> str:
    """Those of last time's modifiers with which this attack would be accepted now. Its rehearsals are thrown away."""

    def accepted(items: Sequence[str]) -> bool:
        ctx.record.dice = Recorder(SECURE)
        try:
            ctx.run(
                attack_commands.attack(answers["target"], answers.get("weapon") or None, ", ".join(items) or None, who)
            )
        except Refusal:
            return False
        finally:
            ctx.documents.reset()
        return True

    items = split_items(mods)
    if not items or accepted(items):
        return mods
    kept: list[str] = []
    for item in items[:_MAX_REHEARSED]:
        kept += [item] if accepted([*kept, item]) else []
    return ", ".join(kept)


def _target(ctx: Context, attacker: Sheet, last: str) -> Input:
    """Whoever is still standing comes first: the last target, then the other side."""
    earlier = None
    with suppress(Refusal):
        earlier = ctx.characters.find(last) if last else None
    if ctx.fighter(attacker):
        around = list(ctx.characters.known_fighters().values())
    else:
        known = sorted(
            ctx.characters.known(),
            key=lambda each: (not earlier or each.key != earlier.id, (each.owner is None) == attacker.npc),
        )
        around = list(ctx.documents.many(CHARACTER, [each.key for each in known[: MAX_CHOICES + 2]]).values())
    targets = sorted(
        (sheet for sheet in around if sheet is not attacker),
        key=lambda sheet: (
            ctx.rules.is_out(sheet),
            sheet is not earlier,
            ctx.characters.side(sheet) == ctx.characters.side(attacker),
        ),
    )
    if not targets:
        raise Refusal(f"There is no one for {attacker.name} to attack. A GM adds foes with {code('/npc add')}.")
    hint = "For anyone else, use /attack" if len(targets) > MAX_CHOICES else ""
    return Input("target", "Target", ref(targets[0]), choices=choices(targets[:MAX_CHOICES]), required=True, hint=hint)


def _weapon(ctx: Context, sheet: Sheet, pressed: int | None, last: str | None) -> list[Input]:
    carried, earlier = sheet.carried("weapon"), None
    if not carried or (len(carried) == 1 and carried[0].equipped):
        return []
    with suppress(Refusal):
        earlier = ctx.rules.weapon(sheet, last)
    in_hand = ctx.rules.weapon(sheet, None)
    first = next((each for each in carried if each.added == pressed), earlier or in_hand)
    carried.sort(key=lambda each: each is not first)
    offered = {each.name[:MAX_VALUE_LENGTH]: each.name for each in carried[:MAX_CHOICES]}
    value = first.name[:MAX_VALUE_LENGTH] if first else ""
    among = [Choice(name, start) for start, name in offered.items()]
    return [Input("weapon", "Weapon", value, choices=among, required=in_hand is not None)]


def modifier_inputs(accepted: ModSet, last: str, room: int, own: Sequence[str] = ()) -> list[Input]:
    """The first groups get a select each, while that leaves room for the rest. What no list can hold is typed."""
    group_of = {text: modifier.group for modifier in accepted.by_id.values() for text in _spellings(modifier)}
    group_of |= dict.fromkeys((name for name in own if len(name) <= MAX_VALUE_LENGTH), "")
    named = set(map(fold, split_items(last)))
    before = dict(_still_accepted(accepted, last)) | {
        name: "" for name in own if name in group_of and fold(name) in named
    }
    group_of |= before
    typed = [modifier.id for modifier in accepted.by_id.values() if modifier.offered and not _spellings(modifier)]
    room -= bool(typed)
    selects: list[Input] = []
    ids = input_ids(filter(None, dict.fromkeys(group_of.values())), _OWN_INPUTS)
    for group in ids:
        members = [text for text in group_of if group_of[text] == group]
        pages_left = -(-(len(group_of) - len(members)) // MAX_CHOICES)
        if 1 < len(members) <= MAX_CHOICES and len(selects) + 1 + pages_left <= room:
            selects.append(_choosing(ids[group], group.capitalize(), members, before))
            group_of = {text: other for text, other in group_of.items() if other != group}
    rest = list(group_of)
    if len(rest) > (room - len(selects)) * MAX_CHOICES:
        rest.sort(key=lambda text: text not in before)
    for page, start in enumerate(range(0, len(rest), MAX_CHOICES)[: room - len(selects)]):
        option, label = (f"options{page + 1}", "More options") if page else ("options", "Options")
        selects.append(_choosing(option, label, rest[start : start + MAX_CHOICES], before)._replace(several=True))
    if len(selects) < room or typed:
        selects.append(Input("mods", "Anything else", hint=f"Such as {listed([*typed[:4], '+1'])}"))
    return selects


def _choosing(option: str, label: str, texts: Sequence[str], before: Mapping[str, str]) -> Input:
    value = "\n".join(text for text in texts if text in before)
    # What can only be 1 is a switch, and needs no number.
    named = [text.removesuffix(" 1") if f"{text[:-2]} 2" not in texts else text for text in texts]
    return Input(
        option, label, value, choices=[Choice(name.capitalize(), text) for name, text in zip(named, texts, strict=True)]
    )


def _spellings(modifier: Modifier) -> list[str]:
    if isinstance(modifier.words, Names):
        return [str(Chosen(modifier, words=words)) for words in modifier.words.complete("")]
    if modifier.takes:
        low, high = modifier.takes
        low = 1 if modifier.bare and low == 0 else low
        steps = _SHORT_LIST if modifier.group and high - low < _SHORT_LIST else _STEPS
        counts = range(low, high + 1)[:steps] if low > 0 and high <= _MAX_COUNT else ()
        return [str(Chosen(modifier, count)) for count in counts]
    return [] if modifier.words else [modifier.id]


def _still_accepted(accepted: ModSet, typed: str) -> Iterator[tuple[str, str]]:
    """Each as the form spells it, with its group."""
    for item in split_items(typed):
        if (number := whole_number(item)) is not None:
            yield f"{number:+}", ""
        elif accepted.accepts(item) and len(str(chosen := accepted.choose(item))) <= MAX_VALUE_LENGTH:
            yield str(chosen), chosen.modifier.group
