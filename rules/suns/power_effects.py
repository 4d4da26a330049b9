"""What each of the seventeen powers does with its margin."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rules.markup import code, counted
from rules.sheet import Effect, Sheet
from rules.suns import effects
from rules.suns.powers import AIR_DANCE, AIR_WALKING, SHRINK, SIZE, SLOWING, Casting
from rules.suns.protection import SHELL, Hit
from rules.tables import Row, Value

NO_FIGURES: dict[str, Value | None] = {
    **dict.fromkeys(("kilograms", "metres", "rounds", "damage", "lower", "upper", "courses", "bonus", "armour"), 0),
    **dict.fromkeys(("percent", "features", "healing", "hostility"), 0),
    "field": None,
}
HARMFUL = ("hand of the pugilist", "destructive hand")  # these do nothing without a target
AIMED = ("hand of the thrower", *HARMFUL)


@dataclass
class PowerEffect:
    """What a power does: its words, its figures and its effects."""

    words: str
    figures: dict[str, Value] = field(default_factory=dict)
    on_psychic: list[Effect] = field(default_factory=list)
    on_subject: list[Effect] = field(default_factory=list)  # each target named, or else the psychic
    on_target: list[Effect] = field(default_factory=list)  # each target named
    hit: Hit | None = None


def work(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    """Works out a power that has succeeded."""
    return _WORKINGS[casting.row.id](casting, margin, subject)


def _lasting(casting: Casting, row: Row | None = None, /, **data: Value) -> Effect:
    return Effect((row or casting.row).name, data={**data, effects.DAYS: casting.days})


def _weight(casting: Casting) -> int:
    wits = casting.rules.score(casting.sheet, "wits")
    return wits * casting.row.number("kg a wits") + casting.wish.extra * casting.row.number("kg an anima")


def _porter(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    weight = _weight(casting)
    return PowerEffect(f"Lifts or pushes {weight:,} kg", {"kilograms": weight}, [_lasting(casting, kilograms=weight)])


def _thrower(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    weight, metres = _weight(casting), casting.row.number("metres")
    words = f"Hurls {weight:,} kg up to {metres} m. To aim it, attack with {code('mods:hurl')}"
    effect = _lasting(casting, kilograms=weight, poised=True)
    return PowerEffect(words, {"kilograms": weight, "metres": metres}, [effect])


def _pugilist(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    damage, first = margin + casting.row.number("damage"), casting.row.number("from round")
    words = f"Grips, for {damage} damage a round from round {first} of the grip. Escape needs a margin over {margin}"
    grip = Effect(effects.GRIPPED, data={"by": casting.sheet.id, "grip": margin, "crush": damage, effects.DAYS: 0})
    return PowerEffect(words, {"damage": damage}, [_lasting(casting)], on_target=[grip])


def _duellist(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    return PowerEffect("Wields a weapon from afar: attacks now roll Perception + its skill", {}, [_lasting(casting)])


def _wall(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    upper = casting.row.number("upper") + margin
    lower = min(upper, max(casting.row.number("lower"), casting.rules.number(casting.sheet, "urge")))
    figures: dict[str, Value] = {"lower": lower, "upper": upper, "field": f"{lower}/{upper}"}
    wall = _lasting(casting, lower=lower, upper=upper)
    return PowerEffect(f"A field of {lower}/{upper}, until it overloads", figures, on_subject=[wall])


def _speed(casting: Casting, margin: int) -> int:
    row = casting.rules.book["invisible hand"][AIR_WALKING]
    return row.number("metres") + margin * row.number("metres a margin")


def _air_walking(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    metres, rounds = _speed(casting, margin), casting.wish.extra * casting.row.number("rounds")
    flight = _lasting(casting, flight=metres, **{effects.ROUNDS_AFTER: rounds})
    words = f"Flies {metres} m a round" + (f", for {rounds} rounds longer than usual" if rounds else "")
    return PowerEffect(words, {"metres": metres, "rounds": rounds}, on_subject=[flight])


def _air_dance(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    metres, courses = _speed(casting, margin), 1 + casting.wish.extra
    words = (
        f"Flies {counted(casting.wish.targets, 'person', 'people')} {metres} m a round, on {counted(courses, 'course')}"
    )
    return PowerEffect(words, {"metres": metres, "courses": courses}, on_subject=[_lasting(casting, flight=metres)])


def _destructive(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    damage = casting.rules.score(casting.sheet, "wits") + margin
    hit = Hit(damage, stun=True, past_field=True, daze=casting.row.number("rounds"))
    return PowerEffect(f"{damage} stun damage, past any field", {"damage": damage}, hit=hit)


def _raised(casting: Casting, margin: int, subject: Sheet, row: Row | None = None) -> PowerEffect:
    rules, row = casting.rules, row or casting.row
    limit, stat = rules.book["psi rules"]["soma limit"], row.words("raises")
    own = rules.number(subject, stat)
    room = max(limit.number("least"), limit.number("ceiling") - own)
    bonus = min(margin + row.number("bonus"), rules.number(casting.sheet, "psi"), room)
    words = f"{stat.capitalize()} {bonus:+}, to {own + bonus}, and it shows"
    return PowerEffect(words, {"bonus": bonus}, on_subject=[_lasting(casting, row, **{stat: bonus})])


def _shell(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    armour = margin + casting.row.number("bonus")
    words = f"Hard armour of {armour}, in place of any weaker, and it shows"
    return PowerEffect(words, {"armour": armour}, on_subject=[_lasting(casting, **{SHELL: armour})])


def _size(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    change = min(margin * casting.row.number("a margin"), casting.row.number("most"))
    shrinks = casting.wish.size == SHRINK
    working = PowerEffect(f"{'Shrinks' if shrinks else 'Grows'} by {change}%", {"percent": change})
    working.on_subject.append(_lasting(casting, percent=-change if shrinks else change))
    for part in (_raised(casting, margin, subject, row) for row in casting.joined):
        working.words += f". {part.words}"
        working.figures |= part.figures
        working.on_subject += part.on_subject
    return working


def _mask(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    features, bonus = margin * casting.row.number("features"), margin * casting.row.number("a margin")
    words = f"Reshapes {counted(features, 'feature')} of the face: {bonus:+} to disguise"
    return PowerEffect(words, {"features": features, "bonus": bonus}, on_subject=[_lasting(casting, disguise=bonus)])


def _regeneration(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    earlier = effects.figure(effects.held(subject, effects.REGENERATING), "healing")
    healing = max(earlier, margin * casting.row.number("a margin"))
    pending = Effect(effects.REGENERATING, data={"healing": healing})
    return PowerEffect(
        f"Regains {healing} vitality at the next {code('/suns rest')}", {"healing": healing}, on_subject=[pending]
    )


def _slowing(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    return PowerEffect("Seems dead, needs nothing, and cannot act", on_subject=[_lasting(casting)])


def _isolation(casting: Casting, margin: int, subject: Sheet) -> PowerEffect:
    less = margin * casting.row.number("a margin")
    words = f"The surroundings are {less} less hostile"
    return PowerEffect(words, {"hostility": less}, on_subject=[_lasting(casting, isolation=less)])


_WORKINGS: dict[str, Callable[[Casting, int, Sheet], PowerEffect]] = {
    "hand of the porter": _porter,
    "hand of the thrower": _thrower,
    "hand of the pugilist": _pugilist,
    "hand of the duellist": _duellist,
    "invisible wall": _wall,
    AIR_WALKING: _air_walking,
    "destructive hand": _destructive,
    AIR_DANCE: _air_dance,
    "insensitivity": _raised,
    "strengthening": _raised,
    "acceleration": _raised,
    "shell": _shell,
    SIZE: _size,
    "mask": _mask,
    "regeneration": _regeneration,
    SLOWING: _slowing,
    "isolation": _isolation,
}
