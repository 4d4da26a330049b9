"""The table as a stage: real dice, the map, buttons, and what each reader may be told."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, NamedTuple

from typing_extensions import override

from bot.engine.blocks import Amount, GmOnly
from bot.games.gamefile import presentation, steps
from bot.kit import (
    Aside,
    Button,
    Consequence,
    Content,
    Damaged,
    Delivered,
    EffectEnded,
    GameContext,
    Healed,
    Meter,
    Reply,
    Results,
    Status,
    Subject,
    TextBlock,
    about,
    amend,
    map_queries,
    with_faces,
)
from rules import geometry
from rules.battle_map import FOG, MAX_MAP_SIDE, METRES, WALL
from rules.dice import is_flat, roll_amount
from rules.dice.source import SharedDice, Source
from rules.gamefile import model
from rules.gamefile.pack_checks import table_of
from rules.gamefile.playing_actions import Play
from rules.gamefile.requests import RollRequest
from rules.gamefile.rolling import Attempt, figures
from rules.gamefile.sheets import FileRules
from rules.gamefile.stage import Frame, Stage, Thrown
from rules.gamefile.values import Reading
from rules.markup import bold, shorten
from rules.refusal import Refusal
from rules.sheet import Effect, Sheet
from rules.sheet_rules import UNHURT

MAX_OFFERED = 15


class _Purposed(NamedTuple):
    """Keeps one roll's dice its own, so that a replay which draws more for another takes none of them."""

    source: Source
    key: str

    def draw(self, count: int, sides: int, purpose: str = "") -> list[int]:
        return self.source.draw(count, sides, f"{purpose} {self.key}")


class Made(NamedTuple):
    """A roll that the table saw, with a reply of its own."""

    part: str
    roller: Sheet | None
    reply: Reply


class Live(Stage):
    """Gathers what is to be said in `said`. `named` are those of whom it may be said though they are hidden."""

    def __init__(self, ctx: GameContext[FileRules], named: Iterable[Sheet], *, buttons: bool = True) -> None:
        self.ctx, self.scene, self._buttons = ctx, list(ctx.scene.effects.values()), buttons
        self._named = {sheet.id: sheet for sheet in named}
        self.play = Play(ctx.rules, self)
        self.said: Results = []
        self.rolls: list[Made] = []
        self.dealt: dict[str, int] = {}
        self.taken: dict[str, int] = {}
        self.mended: dict[str, int] = {}
        self.headed = ""  # the part whose first roll is the reply's headline, and so needs no line for its outcome
        self._shared: dict[str, SharedDice] = {}
        self._offered: dict[str, str] = {}
        self._status: dict[str, str] = {}
        self._circumstances: dict[tuple[str, str], dict[str, int]] = {}

    def sees(self, sheet: Sheet | None) -> bool:
        return sheet is None or sheet.id in self._named or self.ctx.characters.in_view(sheet.id)

    def say(self, sheet: Sheet | None, *contents: Content) -> None:
        if self.sees(sheet):
            self.said += contents
        elif sheet:
            self.ctx.keep_from_table([sheet.id])
            aside = Reply(said=contents)
            self.said += [GmOnly(line, hidden=True) for line in (*aside.lines, *aside.gm_lines)]

    @contextmanager
    def forgiving(self, sheet: Sheet) -> Iterator[None]:
        """Tells of a trigger that cannot be played, since no file may stop a fight from going on."""
        try:
            yield
        except Refusal as refusal:
            self.say(sheet, TextBlock(f"Something of {sheet.name}'s could not be played. {refusal}", hidden=True))

    def _button(self, sheet: Sheet | None, button: Button) -> None:
        """Anyone's but the actor's says whose it is, and a second of one name has a number."""
        choice = button.call.options["choice"]
        if self._buttons and self.sees(sheet) and choice not in self._offered and len(self._offered) < MAX_OFFERED:
            whose = f" ({sheet.name})" if sheet and sheet.id != next(iter(self._named), "") else ""
            self._offered[choice] = label = shorten(button.label + whose, 76)
            count = [*self._offered.values()].count(label)
            button.label = f"{label} {count}" if count > 1 else label
            self.said.append(button)

    @override
    def throw(self, asked: RollRequest, key: str, part: str, lead: str) -> Thrown:
        sheet, other, first = asked.sheet, asked.around.other, key not in self._shared
        dice = self._shared.setdefault(
            key, SharedDice(self.ctx.dice if part == "check" else _Purposed(self.ctx.dice, key))
        )
        if not first:  # an area's one roll is paid for once
            asked.sheet, asked.counters = deepcopy((asked.sheet, asked.counters))
        attempt = Attempt(asked, dice.rewound())

        def judged(vs: int | None) -> Reading:
            if vs is not None:
                asked.given[model.VS] = vs
                attempt.judge_with({model.VS: vs})
            reply, about_whom = Reply(), other if part == "own" else sheet
            try:
                steps.play_out(self.ctx, sheet, attempt, reply, "" if part == "check" else f"@{key}/")
            except Refusal:
                if first:
                    raise
            reading = Reading(asked.roll, figures(asked, attempt.verdict))
            if not first:
                self.say(about_whom, f"{lead}: {bold(attempt.verdict.outcome.name)}")
                return reading
            against = other if other and other is not sheet and model.VS in asked.given else None
            presentation.settle(asked, attempt, reply, against, opposing=part == "oppose")
            listed = "aside" if self.play.reacting else part
            if listed != self.headed or any(each.part == part for each in self.rolls):
                name = f"{sheet.name}, " if sheet and part != "own" else ""
                self.say(about_whom, f"{name}{lead}: {bold(reply.headline)}")
            self.say(about_whom, Aside(list(reply.parts)))
            for button in reply.buttons if self.sees(about_whom) else ():
                self._button(sheet, button)
            if self.sees(about_whom):
                self.rolls.append(Made(listed, sheet, reply))
            return reading

        return judged

    @override
    def amount(self, dice: str, key: str, times: int, roller: Sheet, recipient: Sheet, label: str) -> int:
        rolled = roll_amount(dice, self.ctx.dice, f"amount {key}", dice_times=times)
        if label and (rolled.total or not is_flat(dice)):
            line = Amount(f"{label} {rolled.total:,}") if is_flat(dice) else with_faces(f"{label} ", rolled)
            self.say(recipient if self.sees(roller) else roller, about(roller, line))
        return rolled.total

    @override
    def circumstances(self, own: Sheet, other: Sheet | None) -> dict[str, int]:
        if (pair := (own.id, other.id if other else "")) not in self._circumstances:
            self._circumstances[pair] = self._around(own, other)
        return self._circumstances[pair]

    def _around(self, own: Sheet, other: Sheet | None) -> dict[str, int]:
        ctx, combat, side = self.ctx, self.ctx.combat, self.ctx.characters.side
        found = {"ally": int(bool(other and side(other) == side(own)))}
        if combat and combat.round and ctx.fighter(own):
            found |= {"incombat": 1, "ownturn": int(own.id in combat.up), "round": combat.round}
        if other and (line := map_queries.line(ctx, own, other)):
            found["onmap"] = 1
            found[model.DISTANCE] = geometry.nearest(line.length())
            found["alliesbeside"] = sum(side(each) == side(own) for each in self._beside(other) if each.id != own.id)
            found["foesbeside"] = sum(side(each) != side(own) for each in self._beside(own))
        return found

    def _beside(self, sheet: Sheet) -> list[Sheet]:
        """Those in view who stand next to a character, and can act."""
        ctx, space = self.ctx, map_queries.squares_of(self.ctx, sheet)
        tokens = map_queries.require_map(ctx).tokens.items()
        near = (key for key, token in tokens if geometry.gap(space, token.squares) == 1 and ctx.characters.in_view(key))
        return [each for each in ctx.characters.some(near).values() if not self.play.unable(each, frozenset())]

    @override
    def ground(self, sheet: Sheet) -> list[str]:
        return self.ctx.map.modifiers_on(map_queries.squares_of(self.ctx, sheet)) if self.ctx.map else []

    @override
    def sheet(self, sheet_id: str) -> Sheet | None:
        return self._named.get(sheet_id) or (self.ctx.characters.some([sheet_id]).get(sheet_id) if sheet_id else None)

    @override
    def within(self, sheet: Sheet, length: int) -> list[Sheet] | None:
        ctx, unit = self.ctx, self.ctx.rules.file.square
        if not (ctx.map and map_queries.square_of(ctx, sheet)):
            return None
        others = ctx.characters.some(ctx.map.tokens.keys() - {sheet.id}).values()
        lines = ((each, map_queries.line(ctx, sheet, each)) for each in sorted(others, key=lambda each: each.name))
        return [each for each, line in lines if line and line.reaches(length * METRES[unit[1] if unit else "m"])]

    @override
    def onlookers(self, sheet: Sheet) -> list[Sheet]:
        return list(self.ctx.characters.fighters_in_view().values()) if self.ctx.fighter(sheet) else []

    @override
    def guards(self, actor: Sheet, target: Sheet) -> bool:
        """A button pressed for the target is their player's consent."""
        ctx = self.ctx
        if ctx.characters.may_change(target) or any(each.endswith(f" by {target.id}") for each in ctx.choices):
            return False
        if actor.npc and not ctx.characters.may_change(actor):  # the caller only set it off
            return not (ctx.fighter(actor) and ctx.fighter(target))
        return not (target.npc and ctx.fighter(actor) and ctx.fighter(target))

    @override
    def chosen(self, key: str) -> list[str]:
        if not (self._buttons and self.ctx.choices):
            return []
        start = f"@{key}/"
        pressed = (
            each.removeprefix(start).rpartition(" by ")[0] for each in self.ctx.choices if each.startswith(start)
        )
        return list(dict.fromkeys(pressed))

    @override
    def offer(self, sheet: Sheet, label: str, key: str, option: str) -> None:
        self._button(sheet, amend.button(label, f"@{key}/{option} by {sheet.id}", sheet))

    @override
    def tell(self, sheet: Sheet, text: str, *, figures: bool = False) -> None:
        self.say(sheet, about(sheet, text) if figures else text)

    def _meter(self, sheet: Sheet) -> Meter:
        health = self.play.rules.health(sheet)
        return Meter.of(health) if health else Meter("marked", 0, None)

    @override
    def struck(self, sheet: Sheet, dealt: int, taken: int, before: str) -> None:
        self.dealt[sheet.id] = self.dealt.get(sheet.id, 0) + dealt
        self.taken[sheet.id] = self.taken.get(sheet.id, 0) + taken
        self.say(sheet, Damaged(Subject.of(sheet), taken, self._meter(sheet)))
        self._tell_status(sheet, before)

    @override
    def healed(self, sheet: Sheet, healed: int, before: str) -> None:
        self.mended[sheet.id] = self.mended.get(sheet.id, 0) + healed
        self.say(sheet, Healed(Subject.of(sheet), healed, self._meter(sheet)))
        self._tell_status(sheet, before)

    @override
    def changed(self, sheet: Sheet, before: str) -> None:
        if not self.play.within_harm and self._status.get(sheet.id, before) != self.play.rules.condition(sheet):
            self._tell_status(sheet, before)

    def _tell_status(self, sheet: Sheet, before: str) -> None:
        status = Status.of(self.play.rules, sheet, self._status.get(sheet.id, before))
        self._status[sheet.id] = status.now
        # A pool and its maximum that move together would otherwise be told as a wound and its cure.
        undone = Status(status.who, status.now, status.before)
        if {status.before, status.now} == {UNHURT, "Hurt"} and undone in self.said:
            self.said[self.said.index(undone)] = status = Status(status.who, status.now, status.now)
        self.say(sheet, status)

    @override
    def gained(self, sheet: Sheet, effect: Effect) -> None:
        lasts = self.play.rules.lasts(effect)
        self.say(sheet, f"{sheet.name}: {bold(effect.name)}{', ' if lasts else ''}{lasts}")

    @override
    def ended(self, sheet: Sheet, effect: Effect) -> None:
        self.say(sheet, EffectEnded(sheet.name, [effect.name]))

    @override
    def push(self, by: Sheet, sheet: Sheet, length: int, *, really: bool) -> None:
        ctx, unit, verb = self.ctx, self.ctx.rules.file.square, "pushed" if length > 0 else "pulled"
        line, words = (
            map_queries.line(ctx, by, sheet),
            f"{sheet.name} is {verb} {abs(length):,} {unit[1] if unit else 'm'}",
        )
        if not (line and really and line.start != line.end):
            self.say(sheet, f"{words}.")
            return
        board, token = line.board, line.board.tokens[sheet.id]
        squares = min(int(abs(length) * METRES[unit[1] if unit else "m"] / board.side), MAX_MAP_SIDE)
        far = geometry.offset(line.end, line.start, -2 * MAX_MAP_SIDE, 0) if length > 0 else line.start
        closed = board.area(WALL) | board.area(FOG) | board.taken(ctx.characters.some(board.tokens.keys() - {sheet.id}))
        start = at = token.square
        for square in geometry.crossed(line.end, far):
            corner = geometry.Square(start.x + square.x - line.end.x, start.y + square.y - line.end.y)
            if geometry.nearest(board.apart(line.end, square)) > squares or not board.fits(
                corner, token.size or 1, closed
            ):
                break
            at = corner
        token.at = str(at)
        self._circumstances.clear()
        self.say(sheet, f"{words}, and is at {at}.")

    @override
    def roll_table(self, sheet: Sheet, key: str, purpose: str) -> None:
        table = table_of(self.play.rules, key)
        rolled = roll_amount(table.dice or f"1d{len(table.rows)}", self.ctx.dice, f"table {purpose}")
        row = table.rolled(rolled.total) if table.dice else table.rows[rolled.total - 1]
        self.say(sheet, f"{table.name}, {rolled.total}: {bold(row.name)} {row.text}".strip())

    def offers(self, actor: Sheet, tags: Mapping[str, Any]) -> list[Delivered]:
        """What was done only to stand-ins, each with its Apply button."""
        done = ((self.play.stand_ins[key], deeds) for key, deeds in self.play.deeds.items() if deeds)
        return [
            Delivered(Subject.of(sheet), [], {"blow": "file.deeds", "actor": actor.id, "deeds": deeds, **tags})
            for sheet, deeds in done
            if self.sees(sheet)
        ]


class Deeds(Consequence, tag="file.deeds"):
    actor: str
    deeds: list[dict[str, Any]]
    weapon: dict[str, Any] = {}

    @override
    def apply_to(self, ctx: GameContext[Any], target: Sheet) -> Results:
        live = Live(ctx, [target], buttons=False)
        actor = live.sheet(self.actor) or Sheet("", "Someone")
        for deed in self.deeds:
            frame = Frame(actor, target, weapon=self.weapon)
            for name, (roll, read) in deed.get("rolls", {}).items():
                frame.rolls |= {name: Reading(ctx.rules.file.rolls[roll], read)} if roll in ctx.rules.file.rolls else {}
            live.play.do(target, {kind: what for kind, what in deed.items() if kind != "rolls"}, frame)
        return live.said
