"""A file's rolls as /check and /odds check."""

from bot.games.gamefile import presentation, steps
from bot.games.gamefile.live import Live
from bot.kit import Aside, Check, CheckOdds, FromMap, GameContext, Reply, Roll, collect_modifiers, subject
from bot.kit.faces import faces_of
from bot.kit.macros import read
from rules.dice import Expression, evaluate, parse, render_roll
from rules.gamefile import model, requests
from rules.gamefile.odds import Odds, odds_lines
from rules.gamefile.requests import RollRequest
from rules.gamefile.rolling import Attempt
from rules.gamefile.sheets import FileRules
from rules.gamefile.stage import Frame
from rules.markup import code, shorten
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Sheet


def require_game(ctx: GameContext[FileRules]) -> None:
    if fault := ctx.rules.fault:
        raise Refusal(fault)


def prepared(ctx: GameContext[FileRules], sheet: Sheet | None, check: Check) -> tuple[RollRequest, str, FromMap]:
    """The roll as it was asked for, with the words for what is rolled."""
    require_game(ctx)
    rules = ctx.rules
    key, what = requests.roll_named(rules, check.what)
    roll = rules.file.rolls[key]
    if roll.uses and not what.strip():
        raise Refusal(f"Say what with: {listed([code(f'{roll.name} {name}') for name in roll.uses])}.")
    typed, dice = requests.without_dice(check.mods)
    mods = collect_modifiers(ctx, requests.modifiers(type(rules), roll), typed, sheet)
    asked = requests.ask(rules, sheet, key, mods)
    asked.extra = [("", each) for each in dice]
    if sheet and not rules.library.plain:
        asked.around.circumstances = Live(ctx, [sheet]).circumstances(sheet, None)
    try:
        names = requests.rate(asked, what).names
    except Refusal as unrated:
        if not roll.notation:
            raise
        asked.dice, names = _notation(ctx, sheet, what, unrated), [what]
        asked.given[roll.notation] = 1
    requests.set_difficulty(asked, check.vs)
    usual = key == next(iter(rules.file.rolls)) and names
    doing = " ".join(names if usual else [roll.name, *names])
    return asked, doing[:1].upper() + doing[1:] if asked.dice is None else doing, FromMap(mods.from_map)


def influenced(ctx: GameContext[FileRules], sheet: Sheet | None, check: Check) -> tuple[RollRequest, str]:
    """The roll as conditions and effects change it, for its odds."""
    asked, doing, _ = prepared(ctx, sheet, check)
    if sheet:
        Live(ctx, [sheet]).play.influence(asked, Frame(sheet))
    return asked, doing


def _notation(ctx: GameContext[FileRules], sheet: Sheet | None, what: str, unrated: Refusal) -> Expression:
    try:
        dice = parse(what, lambda name: ctx.rules.lookup(sheet or ctx.characters.actor(None), name))
    except Refusal as unread:
        try:
            dice = read(ctx, what).expression
        except Refusal:
            raise unread if any(map(str.isdigit, what)) else unrated from None
    first, *others = dice.lines
    if others or first.repeats > 1 or first.check:
        raise Refusal(f"A check is one roll, with its target in {code('vs')}. {code('/roll')} takes the rest.")
    return dice


def check(ctx: GameContext[FileRules], sheet: Sheet | None, check: Check) -> Reply:
    asked, doing, from_map = prepared(ctx, sheet, check)
    reply = Reply(said=[from_map], subject=subject(ctx, sheet, check.label or doing))
    if asked.dice:
        [rolled] = evaluate(asked.dice, ctx.dice, "what").rolls
        asked.given[model.RATING] = rolled.total
        reply.about(sheet, Roll(faces_of(rolled), shorten(render_roll(rolled), 600)))
    typed, dice = requests.without_dice(check.mods)
    kept = [requests.modifiers(asked.kind, asked.roll).without_spends(typed), *dice]
    reply.again = {"mods": ", ".join(filter(None, kept)) or None}
    if sheet and not ctx.rules.library.plain:
        return _among_conditions(ctx, sheet, asked, reply)
    if sheet:
        Live(ctx, [sheet]).play.influence(asked, Frame(sheet))
    attempt = Attempt(asked, ctx.dice)
    steps.play_out(ctx, sheet, attempt, reply)
    presentation.settle(asked, attempt, reply)
    return reply


def _among_conditions(ctx: GameContext[FileRules], sheet: Sheet, asked: RollRequest, reply: Reply) -> Reply:
    live, before = Live(ctx, [sheet]), ctx.rules.condition(sheet)
    live.headed = "check"
    live.play.begin(lambda: asked, Frame(sheet), f"check of {sheet.id}", "check")(None)
    live.changed(sheet, before)
    live.play.tidy(sheet)
    made = next(each.reply for each in live.rolls if each.part == "check")
    reply.say(Aside(live.said, buttons=True))
    reply.headline, reply.tone, reply.results = made.headline, made.tone, [*reply.results, *made.results]
    reply.facts, reply.gm_facts = reply.facts | made.facts, reply.gm_facts | made.gm_facts
    reply.again = None if any(each.label == "Cancel" for each in made.buttons) else reply.again
    return reply


def describe_odds(asked: RollRequest, doing: str, found: Odds) -> CheckOdds:
    vs = asked.given.get(model.VS)
    title = doing if vs is None else f"{doing} against {vs}"
    axis = "Result" if asked.roll.result else "Outcome, by its place in the list"
    if not asked.judged:
        return CheckOdds(title, found.results, None, axis=axis, facts={"outcomes": {}, "flags": {}})
    winning = frozenset(result for result, chance in found.winning.items() if 2 * chance > found.results[result])
    lines = [shorten(line, 1500) for line in odds_lines(found)]
    facts = {"outcomes": found.outcomes, "flags": found.flags}
    chance = found.chance if any(each.success for each in asked.roll.outcomes) else None
    return CheckOdds(title, found.results, chance, winning, axis, lines, facts)
