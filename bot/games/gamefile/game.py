"""A game file behind the shared commands."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from typing import Self

from bot.games.gamefile import checks, entries, fights, ordering, using
from bot.games.gamefile.live import Live
from bot.kit import (
    Ability,
    Aim,
    Aside,
    Button,
    Check,
    CheckOdds,
    Game,
    GameContext,
    Reply,
    Results,
    Shape,
    SlowOdds,
    Targets,
    TrackerNote,
    about,
    calls,
    ref,
    targets,
)
from rules.additions import SKILL, added
from rules.battle_map import Unit
from rules.combat import Combat, Fighter, Turn
from rules.fields import split_items
from rules.gamefile import action_model, loading, packs, repertoire, requests
from rules.gamefile.odds import odds
from rules.gamefile.rolling import require_rollable
from rules.gamefile.sheets import FileRules
from rules.gamefile.stage import Blow
from rules.markup import code, link, quoted
from rules.modifiers import Modifier, Mods, ModSet
from rules.names import fold
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.sheet import Effect, Sheet
from rules.tables import Table, Value

_STILL_WORKS = (
    f"{code('/roll')} and {code('/campaign export')} still work, and {code('/homebrew game')} takes a new file."
)


_ADDRESS = re.compile(r"https?://[^\s()\"]*[\w/]")


class FileGame(Game[FileRules]):
    place = 1000
    rolls_dice_in_mods = ("check", "attack", "use")

    def __init__(self, title: loading.Title, load: Callable[[], type[FileRules]]) -> None:
        """A file is read when its game is first played, so that a start pays for none."""
        self._id, self.name, self.variants, self._load = title.id, title.name, title.variants, load
        self.suits = tuple(dict.fromkeys([*title.suits, *title.variants]))

    @property
    def id(self) -> str:
        return self._id

    @cached_property
    def rules(self) -> type[FileRules]:  # type: ignore[override]
        return self._load()

    @cached_property
    def diagonals(self) -> str:  # type: ignore[override]
        return self.rules.file.diagonals

    @cached_property
    def square(self) -> tuple[float, Unit]:  # type: ignore[override]
        return self.rules.file.square or Game.square

    @cached_property
    def guide(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(filter(None, [self.rules.fault, *self.rules.file.guide, _with_links(self.rules.file.credit)]))

    @cached_property
    def attacks(self) -> bool:  # type: ignore[override]
        return bool(self.rules.file.combat.attack or self.rules.file.combat.action)

    @cached_property
    def facts(self) -> Mapping[str, str]:  # type: ignore[override]
        shown = [roll.let[key].name.replace(" ", "_") for roll in self.rules.file.rolls.values() for key in roll.show]
        rolled = " ".join(["flags outcome result success", *shown])
        return {
            "check": rolled,
            "attack": f"{rolled} action condition damage healed names taken",
            "use": " ".join(shown),
            "odds.check": "flags outcomes",
            "damage": "healed",
        }

    @cached_property
    def sample_stats(self) -> str:  # type: ignore[override]
        game = self.rules.file
        stats = [stat for stat in game.stats.values() if stat.rolled and stat.default.constant is not None]
        sample = split_items(game.characters[0].stats) if game.characters else []
        sample = sample or [f"{stat.name} {stat.default.constant}" for stat in stats]
        return ", ".join(sample[:2]) or "wits 2"

    @cached_property
    def sample_check(self) -> Check:  # type: ignore[override]
        return Check(self.rules.file.example or "2")

    @classmethod
    def shipped(cls) -> Iterable[Self]:
        texts = loading.shipped().items()
        return (cls(loading.title_of(key, text), partial(loading.rules_for, key, text)) for key, text in texts)

    @staticmethod
    def missing(game_id: str) -> "FileGame":
        fault = f"This campaign plays {quoted(game_id)}, which this bot does not have. {_STILL_WORKS}"
        return _playing(loading.stand_in(game_id, fault))

    def rewritten(self, text: str, homebrew: Mapping[str, Value], variant: str = "") -> "FileGame":
        if self.rules.fault and not text:
            return self
        skills = tuple((name, str(kind)) for name, kind in added(homebrew, SKILL).items())
        try:
            return _playing(loading.rules_for(self.id, text or self.rules.file.text, skills, variant))
        except Refusal as refusal:
            return _playing(
                loading.stand_in(self.id, f"This campaign's game file no longer loads. {refusal} {_STILL_WORKS}")
            )

    def check(self, ctx: GameContext[FileRules], sheet: Sheet | None, check: Check) -> Reply:
        return checks.check(ctx, sheet, check)

    def odds(self, ctx: GameContext[FileRules], sheet: Sheet | None, check: Check) -> CheckOdds:
        slow = self.slow_odds(ctx, sheet, check)
        return slow.tell(slow.work(True))

    def slow_odds(self, ctx: GameContext[FileRules], sheet: Sheet | None, check: Check) -> SlowOdds:
        asked, doing = checks.influenced(ctx, sheet, check)
        return SlowOdds(partial(odds, asked), partial(checks.describe_odds, asked, doing))

    def require_playable(self, ctx: GameContext[FileRules], sheet: Sheet, check: Check) -> None:
        require_rollable(checks.prepared(ctx, sheet, check)[0])

    def require_able(self, ctx: GameContext[FileRules], sheet: Sheet) -> None:
        """Whoever is down may have a roll to make for it, so only an attack is refused."""

    def modifiers(self, book: Rulebook, roll: str) -> ModSet:
        game = self.rules.file
        if roll == "check" or (roll == "attack" and game.combat.attack):
            return requests.modifiers(self.rules, game.rolls[game.combat.attack] if roll == "attack" else None)
        if roll == "damage" and game.damage:
            inputs = (Modifier(each.name, takes=each.limits, bare=True) for each in game.damage.inputs.values())
            return ModSet([*(Modifier(name, group="type") for name in game.damage.types.values()), *inputs])
        return fights.initiative_mods(self.rules) if roll == "initiative" else ModSet([])

    def checks(self, ctx: GameContext[FileRules], sheet: Sheet | None) -> list[str]:
        rules, game = ctx.rules, self.rules.file
        values, own = rules.values(sheet), sheet.stats if sheet else {}
        ratings = {
            name: value
            for name, value in own.items()
            if type(value) is int
            and name not in rules.fields.by_id
            and (rules.library.plain or not name.endswith("mod"))
        }
        for key, stat in game.stats.items():
            with suppress(Refusal):
                ratings |= {stat.name: values.rating(key)} if stat.rolled else {}
        best = sorted(ratings, key=lambda name: -ratings[name])
        elsewhere = [*[*game.rolls][:1], game.combat.attack, game.combat.dying] if best else []
        rolls = [roll for key, roll in game.rolls.items() if key not in elsewhere]
        others = [f"{roll.name} {name}".strip() for roll in rolls for name in roll.uses or [""]]
        urgent = [game.rolls[game.combat.dying].name] if sheet and fights.is_dying(rules, sheet) else []
        return [*urgent, *best[:3], *others, *best[3:]]

    def difficulties(self, book: Rulebook) -> list[str]:
        return [each.name for each in self.rules.file.difficulties.values()]

    def attack(
        self, ctx: GameContext[FileRules], attacker: Sheet, targets: Targets, weapon: str | None, mods: str | None
    ) -> Reply:
        checks.require_game(ctx)
        if not ctx.rules.library.plain and (self.attacks or weapon):
            order = Live(ctx, [attacker]).play.order(attacker, using.weapon_named(ctx, attacker, weapon), mods)
            return using.play_at(ctx, attacker, order, targets)
        super().require_able(ctx, attacker)
        if not self.attacks:
            return super().attack(ctx, attacker, targets, weapon, mods)
        return fights.attack(ctx, attacker, targets, weapon, mods)

    def shape(self, ctx: GameContext[FileRules], attacker: Sheet, weapon: str | None, mods: str | None) -> Shape | None:
        if ctx.rules.library.plain:
            return super().shape(ctx, attacker, weapon, mods)
        live = Live(ctx, [attacker])
        return using.shape_of(ctx, live, live.play.order(attacker, using.weapon_named(ctx, attacker, weapon), mods))

    def abilities(self, ctx: GameContext[FileRules], sheet: Sheet, typed: str = "") -> list[Ability]:
        return [] if ctx.rules.library.plain else using.abilities(ctx, sheet, typed)

    def has_actions(self, ctx: GameContext[FileRules]) -> bool:
        return not ctx.rules.library.plain

    def traits(self, ctx: GameContext[FileRules], sheet: Sheet) -> list[str]:
        if ctx.rules.library.plain:
            return []
        borne = (each.condition for each in ctx.rules.values(sheet).borne if not each.effect)
        own = (each for each in borne if each.when and each.when.constant is None)  # the others are everyone's
        automatic = (each.name for each in own if each.key not in self.rules.file.states)
        return list(dict.fromkeys([*repertoire.traits(ctx.rules.library, sheet), *automatic]))

    def aim(self, ctx: GameContext[FileRules], sheet: Sheet, what: str, mods: str | None) -> Aim:
        checks.require_game(ctx)
        return using.aim(ctx, sheet, what, mods)

    def use(self, ctx: GameContext[FileRules], sheet: Sheet, what: str, target: str | None, mods: str | None) -> Reply:
        checks.require_game(ctx)
        if ctx.rules.library.plain and (usable := repertoire.find(ctx.rules.values(sheet), what)[0]).weapon:
            weapon = what if usable.item else None
            return ctx.become(calls.attack(target or "", weapon, mods, ref(sheet)))
        return using.use(ctx, sheet, what, target, mods)

    def action_odds(
        self, ctx: GameContext[FileRules], sheet: Sheet, what: str, target: Sheet | None, mods: str | None
    ) -> SlowOdds:
        return using.odds(ctx, sheet, what, target, mods)

    def rests(self) -> list[str]:
        return [each.name for each in self.rules.file.rests.values()]

    def rest(self, ctx: GameContext[FileRules], sheets: list[Sheet], kind: str | None) -> Reply:
        return using.rest(ctx, sheets, kind) if self.rests() else super().rest(ctx, sheets, kind)

    def conditions(self, ctx: GameContext[FileRules], typed: str) -> list[str]:
        return [] if ctx.rules.library.plain else ctx.rules.library.names(packs.CONDITIONS).complete(typed)

    def add_effect(self, ctx: GameContext[FileRules], sheet: Sheet, effect: Effect) -> Results | None:
        library, (stem, _, number) = ctx.rules.library, effect.name.rpartition(" ")
        valued = number.isdecimal() and len(number) < 5 and not library.condition(fold(effect.name))
        if library.plain or not (condition := library.condition(fold(stem if valued else effect.name))):
            return None
        live, effect.name = Live(ctx, [sheet], buttons=False), condition.name
        if condition.key in live.play.wards(sheet)[action_model.IMMUNE]:
            raise Refusal(f"{sheet.name} is immune to being {condition.name}.")
        old = sheet.effects.pop(condition.key, None)  # what is typed replaces it, and with no value raises it by one
        effect.data = dict(old.data) if old and not effect.duration else {}
        effect.data[action_model.VALUE] = (
            int(number) if valued else int(old.data.get(action_model.VALUE, 0)) + 1 if old else 1
        )
        live.play.give(sheet, effect)
        return [
            *filter(None, [condition.text, condition.judge and f"GM to judge: {condition.judge}"]),
            Aside(live.said),
        ]

    def effect_removed(self, ctx: GameContext[FileRules], sheet: Sheet, key: str, effect: Effect) -> Results:
        live = Live(ctx, [sheet], buttons=False)
        live.play.after_end(sheet, key, effect)
        return [Aside(live.said)]

    def entries(self, ctx: GameContext[FileRules]) -> dict[str, Mapping[str, str]]:
        return {part: ctx.rules.library.catalogue(part) for part in entries.parts(ctx)}

    def entry(self, ctx: GameContext[FileRules], part: str, key: str) -> Table:
        return entries.entry_table(ctx, part, key)

    def rate_scene(self, ctx: GameContext[FileRules], party: Sequence[Sheet], foes: Sequence[Sheet]) -> str | None:
        game, values = self.rules.file, ctx.rules.values
        if not (game.worth and game.budgets and party and foes):
            return None
        worth, levels = sum(game.worth(values(each)) for each in foes), list(game.budgets.values())
        covering = (name for name, budget in levels if worth <= sum(budget(values(each)) for each in party))
        return next(covering, f"beyond {levels[-1].name}")

    def turns(self, ctx: GameContext[FileRules], combat: Combat) -> list[Turn]:
        return ordering.reordered(ctx, combat, super().turns(ctx, combat))

    def may_act(self, ctx: GameContext[FileRules], combat: Combat, sheet: Sheet) -> bool:
        return self.rules.file.combat.order == "none" or super().may_act(ctx, combat, sheet)

    def start_round(self, ctx: GameContext[FileRules], combat: Combat, reply: Reply) -> None:
        reply.say(*ordering.new_round(ctx, combat))

    def start_turn(self, ctx: GameContext[FileRules], sheet: Sheet, reply: Reply) -> None:
        self._turn_edge(ctx, sheet, action_model.TURN_START, reply)

    def end_turn(self, ctx: GameContext[FileRules], sheet: Sheet, reply: Reply) -> None:
        self._turn_edge(ctx, sheet, action_model.TURN_END, reply)

    def _turn_edge(self, ctx: GameContext[FileRules], sheet: Sheet, edge: str, reply: Reply) -> None:
        live = Live(ctx, [sheet], buttons=False)
        with live.forgiving(sheet):
            live.play.turn_edge(sheet, edge, list(ctx.characters.fighters().values()))
        reply.say(Aside(live.said))

    def leave(self, ctx: GameContext[FileRules], sheet: Sheet) -> None:
        Live(ctx, [sheet], buttons=False).play.leave(sheet)

    def hits_several(self, ctx: GameContext[FileRules], attacker: Sheet, weapon: str | None) -> bool:
        if not ctx.rules.library.plain:
            return self.shape(ctx, attacker, weapon, None) is not None
        with suppress(Refusal):
            item = ctx.rules.weapon(attacker, weapon)
            return bool(item and ctx.rules.item_stats(item).keys() & {targets.RADIUS, targets.CONE})
        return False

    def damage(self, ctx: GameContext[FileRules], target: Sheet, amount: int, mods: Mods, *, direct: bool) -> Results:
        checks.require_game(ctx)
        if not ctx.rules.library.plain:
            live, kind = Live(ctx, [target]), mods.of_group("type")
            inputs = {fold(each.modifier.id): each.number for each in mods if each is not kind}
            if not (self.rules.file.damage and self.rules.file.damage.results):
                self._health(ctx, target)
            live.play.harm(target, [Blow(amount, fold(kind.modifier.id) if kind else "", direct, inputs)])
            return live.said
        stopped = 0 if direct else min(amount, ctx.rules.armour(target))
        harm = super().damage(ctx, target, amount - stopped, mods, direct=direct)
        return [about(target, f"Armour stops {stopped}" if stopped else ""), *harm]

    def refuses_healing(self, ctx: GameContext[FileRules], target: Sheet) -> str:
        return Live(ctx, [target]).play.past_healing(target)

    def heal(self, ctx: GameContext[FileRules], target: Sheet, amount: int) -> Results:
        checks.require_game(ctx)
        if not ctx.rules.library.plain:
            live = Live(ctx, [target], buttons=False)
            if reason := self.refuses_healing(ctx, target):
                raise Refusal(reason)
            if not (self.rules.file.damage and self.rules.file.damage.healing):
                self._health(ctx, target)
            live.play.heal(target, amount)
            return live.said
        results, game = super().heal(ctx, target, amount), self.rules.file
        for gauge in (ctx.rules.pool(target, game.pools[key].name) for key in game.combat.healing_clears):
            if amount and gauge.lose(gauge.value):
                results.append(about(target, f"{gauge.rule.name} cleared"))
        return results

    def join(self, ctx: GameContext[FileRules], sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
        return fights.join(ctx, sheet, fighter, mods)

    def keeps_turn(self, ctx: GameContext[FileRules], sheet: Sheet) -> bool:
        return super().keeps_turn(ctx, sheet) or ctx.rules.keeps_turn(sheet) or fights.is_dying(ctx.rules, sheet)

    def tracker_notes(self, ctx: GameContext[FileRules], sheet: Sheet, fighter: Fighter) -> list[str | TrackerNote]:
        *initiative, health = super().tracker_notes(ctx, sheet, fighter)
        combat = self.rules.file.combat
        if combat.order == "cards":
            initiative = [ordering.initiative_words(ctx.rules, each) for each in fighter.initiative]
        notes = initiative if combat.initiative or any(fighter.initiative) else []
        # An NPC's note has its state already. A player's has figures, which do not tell the dying from the dead.
        state = ctx.rules.condition(sheet) if not sheet.npc and ctx.rules.states(sheet) else ""
        return [*notes, health, state] if combat.health else notes

    def tracker_buttons(self, ctx: GameContext[FileRules], combat: Combat) -> list[Button]:
        game, buttons = self.rules.file, []
        for key, sheet in ctx.characters.fighters().items():
            if key in combat.up and fights.is_dying(ctx.rules, sheet):
                name = game.rolls[game.combat.dying].name
                buttons.append(Button(name.capitalize(), calls.check(name, who=ref(sheet))))
        return buttons if game.combat.initiative or game.combat.order else [*buttons, fights.initiative_button()]


@lru_cache(maxsize=256)
def _playing(rules: type[FileRules]) -> FileGame:
    game = rules.file
    return FileGame(loading.Title(rules.game, game.name, game.suits, game.variants), lambda: rules)


def _with_links(credit: str) -> str:
    """Only the addresses in the shipped files open, since any other is a user's text."""
    return _ADDRESS.sub(lambda match: link(match[0]) if match[0] in _shipped_addresses() else match[0], credit)


@cache
def _shipped_addresses() -> set[str]:
    return {address for text in loading.shipped().values() for address in _ADDRESS.findall(text)}
