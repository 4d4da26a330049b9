"""From a file's text to a GameFile. Whether its formulas make sense together is for `checking`."""

import re
from copy import copy
from itertools import pairwise

from rules.battle_map import Unit, read_scale
from rules.dice import amount_bounds
from rules.gamefile import model
from rules.gamefile.action_model import WARDS, Rest
from rules.gamefile.action_reading import laid_over, recovery
from rules.gamefile.dice_groups import Side
from rules.gamefile.formulas import Formula
from rules.gamefile.model import MAX_DICE, MAX_SIDES, Amounts, GameFile, Named
from rules.gamefile.packs import MAX_PACKS, MAX_STATS_LENGTH, Pack, shipped_names
from rules.gamefile.procedure_reading import read_procedures
from rules.gamefile.toml_values import TomlValue
from rules.markup import code
from rules.modifiers import MAX_BONUS
from rules.names import fold
from rules.refusal import Refusal
from rules.tables import Row, Table

FORMAT = 1
MAX_STATS, MAX_NAMED, MAX_POOLS, MAX_ROLLS, MAX_GROUPS, MAX_OUTCOMES, MAX_STEPS = 200, 100, 60, 40, 10, 30, 10
MAX_GUIDE_LENGTH = 3000
_TOP = (
    "format name guide credit suits example square stats derived pools difficulties rolls combat "
    "gear characters foes tables let diagonals gear_stats variant variants packs actions conditions states rests "
    "triggers damage budgets space"
)
READY_MADE = "text stats gear knows actions traits"
_RESERVED = dict.fromkeys((model.RATING, model.VS, model.BONUS), "a word that every roll uses")
_SOME_NAMES = code('names = ["wits", "grace"]')
_ROLL = "vs inputs state cost dice let result outcomes flags after refuse show uses open notation"


def read(text: str, added: model.Added = (), variant: str = "") -> GameFile:
    """Reads a file's text, or refuses with the place."""
    top = TomlValue.of(text)
    if type(top["format"].value) is not int or top["format"].value != FORMAT:
        raise Refusal(f"This bot reads game files that start with {code(f'format = {FORMAT}')}, and that one does not.")
    variants = {key: name for key, name, _ in top.holding(_TOP)["variants"].entries(10)}
    top = _as_variant(top, variants, variant)
    game = GameFile(top["name"].name(60), text, added, _guide(top["guide"]), top["credit"].text(1000))
    game.suits, game.example = tuple(each.name(60) for each in top["suits"].items(10)), top["example"].text(50)
    game.variant, game.variants = variant, tuple(variants.values())
    game.diagonals = top["diagonals"].word("straight", "equal", "alternating")
    game.space = top["space"].formula() if top["space"] else None
    game.rests = {key: Rest(name.lower(), "", (), [], []) for key, name, _ in top["rests"].entries(10)}  # read below
    game.square = _square(top["square"]) if top["square"] else None
    taken = dict(_RESERVED)
    for _, group, part in top["stats"].entries(20):
        _read_stats(game, group, part, taken)
    for _, name, part in top["derived"].entries(MAX_NAMED):
        game.derived[_claim(taken, name, part, "a derived value")] = Named(name.lower(), part.formula())
    for key, name, part in top["let"].entries(MAX_NAMED):
        game.derived[_claim(taken, name, part, "in let")] = Named(name.lower(), part.formula())
        game.unshown.add(key)
    for _, name, part in top["pools"].entries(MAX_POOLS):
        game.pools[_claim(taken, name, part, "a pool")] = _pool(game, name.lower(), part, taken)
    for ward in WARDS if top["damage"]["types"] else ():
        if ward not in taken:
            game.stats[ward] = model.Stat(
                ward, "defences", Formula(0, ""), None, None, True, None, "", False, (), (), ()
            )
    game.difficulties = _named(top["difficulties"])
    game.rolls = {key: _roll(game, name, part) for key, name, part in top["rolls"].entries(MAX_ROLLS)}
    if not game.rolls:
        raise top.fault(f"needs a roll. Start one with the heading {code('[rolls.check]')}.")
    _read_combat(game, top["combat"])
    kinds = game.skill_kinds()
    for name, kind in added:  # one that the file has gained since, or has no place for, is passed over
        if kind in kinds and fold(name) not in {*taken, model.DISTANCE, model.ATTACKING}:
            game.stats[fold(name)] = kinds[kind]._replace(name=name, short=(), was=())
    game.gear = {name: part.text() for _, name, part in top["gear"].entries(100)}
    game.characters, game.foes = _ready_made(top["characters"]), _ready_made(top["foes"])
    game.tables = [read_table(name, part) for _, name, part in top["tables"].entries(20)]
    kinds_of_stat = ("number", "flag", "text", "dice")
    game.gear_stats = {name.lower(): part.word(*kinds_of_stat) for _, name, part in top["gear_stats"].entries(40)}
    game.worth = top["budgets"].holding("worth levels")["worth"].formula() if top["budgets"] else None
    game.budgets = _named(top["budgets"]["levels"])
    game.entries = Pack.of(top, game.name, game.credit)
    shipped = {fold(name): name for name in shipped_names()}
    game.packs = tuple(shipped[each.one_of("pack that ships", shipped)] for each in top["packs"].items(MAX_PACKS))
    read_procedures(game, top)
    return game


def _as_variant(top: TomlValue, variants: dict[str, str], asked: str) -> TomlValue:
    """The file with one of its variants laid over it. One that the file has dropped is passed over."""
    usual = top["variant"].one_of("variant", variants) if top["variant"] else ""
    for key, _, part in top["variants"].entries(10):
        part.holding(_TOP.replace("format ", "").replace("variant variants ", ""))
        if key == (fold(asked) if fold(asked) in variants else usual):
            return top.holding_only(laid_over(top.value, part.value))
    return top


def _other_names(part: TomlValue, taken: dict[str, str]) -> tuple[str, ...]:
    for each in part.several(10):
        _claim(taken, each.name(), each, "a short name")
    return tuple(each.name().lower() for each in part.several(10))


def _square(part: TomlValue) -> tuple[float, Unit]:
    try:
        return read_scale(str(part.value), "m")
    except Refusal:
        raise part.fault(f"is the width of a square on a map, as in {code('5 ft')} or {code('2 m')}.") from None


def _guide(part: TomlValue) -> tuple[str, ...]:
    lines = (
        [TomlValue(line, part.place) for line in part.value.splitlines()]
        if isinstance(part.value, str)
        else part.items(30)
    )
    guide = tuple(filter(None, (line.text(MAX_GUIDE_LENGTH) for line in lines)))
    if sum(map(len, guide)) > MAX_GUIDE_LENGTH:
        raise part.fault(f"holds at most {MAX_GUIDE_LENGTH:,} characters, to fit in one message.")
    return guide


def _claim(taken: dict[str, str], name: str, part: TomlValue, kind: str) -> str:
    if not re.search(r"[^\W\d]", name) or re.search(r'[,;:=+"“”@]', name):
        raise part.fault(f"could not be typed in a command. A name needs a letter, and none of {code(', ; : = + @')}.")
    if fold(name) in taken:
        raise part.fault(f"is called {name}, which is already {taken[fold(name)]}. Rename one.")
    taken[fold(name)] = kind
    return fold(name)


def _named(part: TomlValue) -> dict[str, Named]:
    return {key: Named(name, each.formula()) for key, name, each in part.entries(MAX_NAMED)}


def _read_stats(game: GameFile, group: str, part: TomlValue, taken: dict[str, str]) -> None:
    part.holding("names default defaults min max optional shown rolled rating links short was text choices swaps mark")
    low, high, rating = part["min"].optional(), part["max"].optional(), part["rating"].optional()
    default, earlier = part["default"].formula(0), {key: stat.name for key, stat in game.stats.items()}
    _require_order(part, low, high, default if part["default"] else None, "default")
    names = [(each, each.name().replace("_", " ").lower()) for each in part["names"].items(MAX_STATS - len(earlier))]
    if not names:
        raise part["names"].fault(f"should list the stats, as in {_SOME_NAMES}.")
    own, links = {fold(name): name for _, name in names}, {}
    for _, name, each in part["links"].entries(MAX_STATS):
        links[each.one_of("stat in this group", own, name)] = each.one_of("stat in an earlier group", earlier)
    short, was = (
        {each.one_of("stat in this group", own, name): _other_names(each, taken) for _, name, each in listed}
        for listed in (part["short"].entries(MAX_STATS), part["was"].entries(MAX_STATS))
    )
    defaults = {}
    for _, name, each in part["defaults"].entries(MAX_STATS):
        defaults[each.one_of("stat in this group", own, name)] = formula = each.formula()
        _require_order(each, low, high, formula, "default")
    choices = tuple(each.name().lower() for each in part["choices"].items(50))
    words = choices if choices or part["text"].flag() else None
    optional, rolled = part["optional"].flag(), part["rolled"].flag() or not part["rolled"]
    for each, name in names:
        key = _claim(taken, name, each, "a stat")
        # A copy for each, so that the limits on work count a formula as often as it is worked out.
        limits, link = (defaults.get(key) or copy(default), copy(low), copy(high)), links.get(key, "")
        names_of_it = (*short.get(key, ()), *was.get(key, ())), was.get(key, ())
        rolls = rolled and words is None
        stat = model.Stat(name, group, *limits, optional, copy(rating), link, rolls, *names_of_it, words)
        game.stats[key] = stat._replace(
            shown=part["shown"].optional(), swaps=part["swaps"].flag(), mark=part["mark"].word("d", "%")
        )


def _require_order(
    part: TomlValue, low: Formula | None, high: Formula | None, first: Formula | None, called: str
) -> None:
    ends = [("min", low), (called, first), ("max", high)]
    known = [(name, each.constant) for name, each in ends if each and each.constant is not None]
    for (lower, a), (upper, b) in pairwise(known):
        if a > b:
            raise part.fault(f"has a {lower} of {a}, which is above its {upper} of {b}. Change one.")


def _pool(game: GameFile, name: str, part: TomlValue, taken: dict[str, str]) -> model.Pool:
    part.holding("max min start holder harm own_max short was optional soft reset recover")
    high, low, start = part["max"].optional(), part["min"].formula(0), part["start"].optional()
    _require_order(part, low, high, start, "start")
    holder = part["holder"].word("character", "party", "gm") or "character"
    was = _other_names(part["was"], taken)
    return model.Pool(
        *(name, high, low, start, holder, part["harm"].flag(), part["own_max"].flag()),
        short=(*_other_names(part["short"], taken), *was),
        was=was,
        optional=part["optional"].flag(),
        soft=part["soft"].flag(),
        reset=part["reset"].optional(),
        recover=recovery(part["recover"], {key: rest.name for key, rest in game.rests.items()}),
    )


def _amounts(part: TomlValue, what: str, known: dict[str, str]) -> Amounts:
    return {each.one_of(what, known, name): each.formula() for _, name, each in part.entries(MAX_POOLS)}


def _roll(game: GameFile, name: str, part: TomlValue) -> model.Roll:
    part.holding(_ROLL)
    pools = {key: pool.name for key, pool in game.pools.items()}
    taken = dict(_RESERVED)
    inputs = {_claim(taken, name, each, "an input"): _input(name, each) for _, name, each in part["inputs"].entries(20)}
    for _, called, each in part["state"].entries(20):
        inputs[_claim(taken, called, each, "state")] = model.Input(called, each.formula(), None)
    for _, called, each in part["let"].entries(MAX_NAMED):
        _claim(taken, called, each, "in let")
    if not (part["dice"].value and isinstance(part["dice"].value, dict)):
        raise part.fault(f"needs dice, as in {code('dice.pool = { count = 2, sides = 6 }')}.")
    dice: dict[str, model.Group] = {}
    for key, called, each in part["dice"].entries(MAX_GROUPS):
        mixed = isinstance(each.value, dict) and each["mix"]
        dice[key] = _mixed(called, each, dice) if mixed else _group(called, each)
    let, settable = _named(part["let"]), {key: each.name for key, each in inputs.items()}
    groups, named = {key: group.name for key, group in dice.items()}, game.named
    refusals = [each.holding("when text") for each in part["refuse"].items(10)]
    return model.Roll(
        name=name,
        vs=part["vs"].formula(0),
        inputs=inputs,
        cost=_amounts(part["cost"], "pool", pools),
        dice=dice,
        let=let,
        result=part["result"].optional(),
        outcomes=_outcomes(part["outcomes"], pools),
        flags=[_outcome(each.holding("name when change text"), pools) for each in part["flags"].items(MAX_OUTCOMES)],
        after=[_step(each, pools, settable, groups) for each in part["after"].items(MAX_STEPS)],
        refuse=[Named(each["text"].name(200), each["when"].formula()) for each in refusals],
        show=[each.one_of("name in let", {key: let[key].name for key in let}) for each in part["show"].items(6)],
        uses=[named[each.one_of("stat", named)] for each in part["uses"].items(10)],
        open=part["open"].flag(),
        notation=part["notation"].one_of("name in state", settable) if part["notation"] else "",
    )


def _input(name: str, part: TomlValue) -> model.Input:
    if not isinstance(part.value, dict):
        return model.Input(name.lower(), part.formula(), (-MAX_BONUS, MAX_BONUS))
    low = part.holding("default min max")["min"].number(0)
    return model.Input(name.lower(), part["default"].formula(0), (low, part["max"].number(MAX_BONUS, low)))


def _mixed(name: str, part: TomlValue, earlier: dict[str, model.Group]) -> model.Group:
    numbered = (key for key, each in earlier.items() if not (each.mix or any(face.letters for face in each.faces)))
    known = {key: earlier[key].name for key in numbered}
    mix = tuple(each.one_of("earlier group of numbered dice", known) for each in part.holding("mix")["mix"].items(10))
    return model.Group(name, Formula(0, part.place), None, (), "", None, mix)


def _group(name: str, part: TomlValue) -> model.Group:
    part.holding("count sides faces explode kept mix")
    count, sides, explode = part["count"].formula(1), part["sides"].optional(), part["explode"].word("add", "extra")
    listed = part["faces"].items(100)
    if bool(sides) == bool(listed):
        raise part.fault(f"needs either {code('sides')} or a list of {code('faces')}, and not both.")
    lettered = all(isinstance(each.value, str) for each in listed)
    faces = tuple(
        Side(place if lettered else 0, each.text(20)) if isinstance(each.value, str) else Side(each.number())
        for place, each in enumerate(listed, 1)
    )
    if (count.constant or 0) > MAX_DICE:
        raise part["count"].fault(f"is at most {MAX_DICE}.")
    if sides and sides.constant is not None and not (2 if explode else 1) <= sides.constant <= MAX_SIDES:
        raise part["sides"].fault(f"goes from 1 to {MAX_SIDES:,}, and from 2 on a die that explodes.")
    if explode and faces and (len(set(faces)) == 1 or any(face.letters is not None for face in faces)):
        raise part["explode"].fault("needs faces that are numbers, and not all the same.")
    return model.Group(name, count, sides, faces, explode, part["kept"].optional())


def _outcomes(part: TomlValue, pools: dict[str, str]) -> list[model.Outcome]:
    listed = [
        each.holding("name when success change text final damage_dice damage_times damage_share")
        for each in part.items(MAX_OUTCOMES)
    ]
    if not listed:
        raise part.fault(f"should list what can happen, each with a {code('name')}.")
    if listed[-1]["when"]:
        raise listed[-1].fault(f"is the last outcome, which takes whatever is left. Remove its {code('when')}.")
    return [_outcome(each, pools, last=each is listed[-1]) for each in listed]


def _outcome(part: TomlValue, pools: dict[str, str], *, last: bool = False) -> model.Outcome:
    if not (last or part["when"]):
        raise part.fault(f"needs a {code('when')}. Only the last outcome goes without.")
    return model.Outcome(
        name=part["name"].name(60),
        when=part["when"].optional(),
        success=part["success"].flag(),
        change=_amounts(part["change"], "pool", pools),
        text=part["text"].text(200),
        final=part["final"].flag(),
        damage_dice=part["damage_dice"].number(1, 1, 10),
        damage_times=part["damage_times"].number(1, 0, 10),
        damage_share=part["damage_share"].number(0, 0, 1000) if part["damage_share"] else None,
    )


def _step(part: TomlValue, pools: dict[str, str], inputs: dict[str, str], groups: dict[str, str]) -> model.Step:
    part.holding("name when cost set reroll pick add keep most")
    things = sum(bool(part[key]) for key in ("reroll", "pick", "add"))
    if (part["pick"] or isinstance(part["reroll"].value, str)) and things > 1:
        raise part.fault(f"may do one thing to the dice: {code('reroll')}, {code('pick')} or {code('add')}.")
    everything, ranges = isinstance(part["reroll"].value, str) and bool(part["reroll"].word("all")), {}
    for _, name, each in () if everything else part["reroll"].entries(MAX_GROUPS):
        if len(ends := each.items(MAX_DICE)) != 2:
            raise each.fault(f"should be the lowest and the highest face to reroll, as in {code('[1, 3]')}.")
        ranges[each.one_of("group of dice", groups, name)] = ends[0].formula(), ends[1].formula()
    return model.Step(
        name=part["name"].name(),
        when=part["when"].optional(),
        cost=_amounts(part["cost"], "pool", pools),
        set=_amounts(part["set"], "input", inputs),
        reroll_all=everything,
        reroll=ranges,
        pick=_amounts(part["pick"], "group of dice", groups),
        add=_amounts(part["add"], "group of dice", groups),
        keep_better=bool(part["keep"].word("better")),
        most=part["most"].number(MAX_DICE, 1, MAX_DICE),
    )


def _read_combat(game: GameFile, part: TomlValue) -> None:
    part.holding(
        "initiative health attack dying defence skill unarmed bonus extra_damage healing_clears "
        "action order ties each_round lowest_first passes deck reshuffle interrupts"
    )
    combat, own = game.combat, {key: pool.name for key, pool in game.pools.items() if not pool.shared}
    # A table is one of the file's rolls, which is read once they are known.
    combat.initiative = "0" if isinstance(part["initiative"].value, dict) else _notation(part["initiative"])
    combat.unarmed = _notation(part["unarmed"])
    combat.interrupts = frozenset(fold(each.name()) for each in part["interrupts"].several(10))
    combat.skill, combat.defence = part["skill"].text(50), part["defence"].optional()
    combat.bonus, combat.extra_damage = part["bonus"].optional(), part["extra_damage"].optional()
    combat.healing_clears = tuple(each.one_of("character's pool", own) for each in part["healing_clears"].items(5))
    rolls = {key: roll.name for key, roll in game.rolls.items()}
    combat.attack, combat.dying = (part[key].one_of("roll", rolls) if part[key] else "" for key in ("attack", "dying"))
    combat.action = fold(part["action"].name()) if part["action"] else ""
    combat.order, combat.ties = part["order"].word("rolled", "cards", "sides", "none"), part["ties"].optional()
    combat.each_round, combat.lowest_first = part["each_round"].flag(), part["lowest_first"].flag()
    combat.passes, combat.deck = part["passes"].number(0, 0, 100), part["deck"].number(54, 2, 200)
    combat.reshuffle = part["reshuffle"].number(1, 1, 200)
    if part["health"]:
        combat.health = part["health"].one_of("character's pool", own)
        pool = game.pools[combat.health]
        if pool.start and pool.start.constant == 0 == pool.min.constant:  # no one starts out dead: it counts wounds
            game.pools[combat.health] = pool._replace(harm=True)


def _notation(part: TomlValue) -> str:
    return str(part.number()) if type(part.value) is int else part.text(100)


def _ready_made(part: TomlValue) -> list[model.ReadyMade]:
    found = [(name, each.holding(READY_MADE)) for _, name, each in part.entries(12)]
    return [
        model.ReadyMade(name, each["text"].text(56), each["stats"].text(MAX_STATS_LENGTH), each["gear"].text())
        for name, each in found
    ]


def read_table(name: str, part: TomlValue, most: int = 100) -> Table:
    """Reads a table of at most so many rows."""
    dice, rows = part.holding("dice rows")["dice"].text(40), list[Row]()
    for each in part["rows"].items(most):
        unnamed = dice and each.holding("name text roll")["text"].text() and not each["name"]
        title, roll = "" if unnamed else each.holding("name text roll")["name"].name(60), each["roll"]
        if isinstance(roll.value, str):
            raise roll.fault(f"should be a number, or the two ends of a range, as in {code('[1, 5]')}.")
        ends = [end.number() for end in (roll.items(2) if isinstance(roll.value, list) else [roll] if roll else [])]
        if bool(ends) != bool(dice):
            raise each.fault(f"has a {code('roll')} exactly when its table has {code('dice')}.")
        span = (ends[0], ends[-1]) if ends else None
        rows.append(Row(title or f"unnamed row {len(rows) + 1}", title, text=each["text"].text(), roll=span))
    if not rows or len({fold(row.id) for row in rows}) < len(rows):
        raise part["rows"].fault("should list rows, each with a name of its own.")
    if dice:
        try:
            low, high = amount_bounds(dice)
        except Refusal as refusal:
            raise part["dice"].fault(f"cannot be rolled. {refusal}") from None
        spans = sorted(row.roll for row in rows if row.roll)
        starts, ends = [start for start, _ in spans], [end + 1 for _, end in spans]
        if [low, *ends] != [*starts, high + 1] or any(start > end for start, end in spans):
            raise part["rows"].fault(f"should cover each roll from {low} to {high} once.")
    return Table(name.lower(), name[:1].upper() + name[1:], tuple(rows), dice=dice)
