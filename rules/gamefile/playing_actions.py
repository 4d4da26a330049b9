"""Playing an action from its cost to its last follow-up."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple

from typing_extensions import override

from rules.gamefile import action_model as am
from rules.gamefile import model, repertoire, requests
from rules.gamefile.action_model import Action, RollSpec
from rules.gamefile.playing_rolls import Typed
from rules.gamefile.playing_turns import PlayingTurns
from rules.gamefile.repertoire import Usable
from rules.gamefile.requests import RollRequest
from rules.gamefile.stage import Frame, Thrown
from rules.markup import bold, counted
from rules.modifiers import MAX_BONUS, Modifier, Mods, ModSet
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Sheet

QUANTITY = "quantity"


class Order(NamedTuple):
    """An action, with what was typed for it."""

    usable: Usable
    frame: Frame
    typed: Typed


def _modifiers_of(action: Action) -> dict[str, Modifier]:
    """An input of several values is a group, so that a form gives it a list of its own."""
    found = []
    for each in action.inputs.values():
        found += [Modifier(word, group=each.name) for word in each.choices] or [
            Modifier(each.name, takes=each.limits, bare=True, group=each.name if each.limits[1] > 1 else "")
        ]
    return {each.id: each for each in found}


class Play(PlayingTurns):
    """All of one command's play."""

    reacting = 0  # while above 0, the rolls are a follow-up's
    stopped: Order | None = None  # the last action that one cancelled

    def accepted(self, action: Action) -> ModSet:
        """What `mods` takes for an action: its inputs, `vs`, and what its rolls take."""
        kind = type(self.rules)
        keys = [spec.roll for spec in (*action.attack, *action.roll, *action.resist)]
        rolls: list[model.Roll | None] = [*(self.game.rolls[key] for key in keys), *([None] if action.use else [])]
        found = {name: each for roll in rolls for name, each in requests.modifiers(kind, roll).by_id.items()}
        for name in (model.VS, model.DISTANCE):
            found.setdefault(name, Modifier(name, takes=(-MAX_BONUS, MAX_BONUS), offered=False))
        own = _modifiers_of(action)
        return ModSet([*own.values(), *(each for name, each in found.items() if name not in own)])

    def order(self, actor: Sheet, usable: Usable, mods: str | None = None, stat: str = "") -> Order:
        """Reads what was typed for an action."""
        rest, dice = requests.without_dice(mods)
        chosen = self.accepted(usable.action).parse(rest) if rest else Mods()
        return self._ordered(
            actor, usable, Typed(chosen, dice, stat, chosen.number(model.VS) if model.VS in chosen else None)
        )

    def _ordered(self, actor: Sheet, usable: Usable, typed: Typed) -> Order:
        action, mods = usable.action, typed.mods
        tags = {
            action.key,
            fold(usable.name),
            *action.tags,
            *(key for key, value in usable.weapon.items() if value is True),
        }
        frame = Frame(actor, name=usable.name, weapon=usable.weapon, action=action, tags=frozenset(tags))
        frame.distance = mods.number(model.DISTANCE) if model.DISTANCE in mods else None
        for key, each in action.inputs.items():
            if picked := [at for at, word in enumerate(each.choices, 1) if word in mods]:
                frame.given[key] = picked[0]
            else:
                frame.given[key] = mods.number(each.name) if each.name in mods else self.number(each.default, frame)
        if self.number(action.reach, frame):
            frame.tags |= {"melee"}
        if action.attack:
            frame.tags |= {"attack", "melee" if "melee" in frame.tags else "ranged"}
        self.let(action.let, frame)
        own = _modifiers_of(action)
        for_rolls = Mods({name: each for name, each in mods.chosen.items() if name not in own}, mods.bonuses)
        return Order(usable, frame, typed._replace(mods=for_rolls))

    def unable(self, sheet: Sheet, tags: frozenset[str]) -> str:
        """Why a state or a condition keeps a character from doing something with these tags, if one does."""
        if self.rules.is_out(sheet) and "always" not in tags:
            return f"{sheet.name} is {self.rules.condition(sheet).lower()}, and cannot act."
        tags |= {"always"} if "always" in tags else {"actions"}
        for borne in self.rules.values(sheet).borne:
            if forbidden := borne.condition.forbids & tags:
                name = borne.effect.name if borne.effect else borne.condition.name
                return f"{sheet.name} is {name.lower()}, and cannot {'act' if 'actions' in forbidden else 'do that'}."
        return ""

    def why_not(self, order: Order, *, paying: bool = True) -> str:
        """Why an action cannot be used now, if it cannot."""
        (usable, frame, _), sheet, action = order, order.frame.own, order.usable.action
        if reason := self.unable(sheet, frame.tags):
            return reason
        if action.uses and self.spent(sheet, usable) >= self.number(action.uses, frame) and self._counted(order):
            if action.recharge:
                return f"{usable.name} has yet to recharge."
            times = (f"a {self.game.rests[key].name} rest" if key in self.game.rests else key for key in action.recover)
            back = " or ".join(times)
            return f"{sheet.name} has no use of {usable.name} left." + (f" It comes back with: {back}." if back else "")
        if (name := self.words(action.consumes, frame)) and fold(name) not in sheet.items:
            return f"{sheet.name} has no {name}."
        return self.obstacle(sheet, self.amounts(action.cost, frame)) if paying else ""

    def _counted(self, order: Order) -> bool:
        return self.counts(order.usable.action.recover, order.frame.own)

    def refusal(self, order: Order, target: Sheet | None) -> str:
        """The first of the action's own refusals that holds."""
        frame = order.frame.but(other=target)
        return next((text for when, text in order.usable.action.refuse if self.holds(when, frame)), "")

    def spend(self, order: Order, *, paying: bool = True) -> None:
        """Takes an action's cost, use and item, or refuses."""
        if reason := self.why_not(order, paying=paying):
            raise Refusal(reason)
        (usable, frame, _), sheet, action = order, order.frame.own, order.usable.action
        self.pay(sheet, self.amounts(action.cost, frame) if paying else {})
        if action.uses and self._counted(order):
            sheet.state[usable.counter] = spent = self.spent(sheet, usable) + 1
            left = counted(self.number(action.uses, frame) - spent, "use")
            self.stage.tell(sheet, f"{usable.name}: {left} left", figures=True)
        if item := sheet.items.get(key := fold(self.words(action.consumes, frame))):
            held = item.stats.get(QUANTITY, 1)
            item.stats[QUANTITY] = count = (held if type(held) is int else 1) - 1
            if count <= 0:
                del sheet.items[key]
            self.stage.tell(sheet, f"{item.name}: {max(0, count):,} left", figures=True)

    def most_targets(self, order: Order) -> int:
        """How many targets an action takes. With 0, it is for the actor."""
        action, frame = order.usable.action, order.frame
        usual = am.MAX_TARGETS if action.area else len(action.use) or self.number(action.times, frame, 1)
        return max(0, min(self.number(action.targets, frame, usual), am.MAX_TARGETS))

    def strikes(self, order: Order, targets: Sequence[Sheet]) -> Iterator[tuple[Order, list[Sheet]]]:
        """The parts of an action, each with its targets. Several attacks go round the targets in turn."""
        action, frame = order.usable.action, order.frame
        for at, key in enumerate(action.use if targets else ()):
            part = self._ordered(frame.own, repertoire.part_of(self.rules.values(frame.own), key), order.typed)
            aimed = list(targets) if part.usable.action.area else [targets[at % len(targets)]]
            yield part, aimed if self.most_targets(part) else [frame.own]
        if action.times and targets:
            for at in range(min(self.number(action.times, frame), am.MAX_REPEATS)):
                yield order, [targets[at % len(targets)]]
        elif not action.use or action.results:
            yield order, list(targets)

    def use(self, order: Order, targets: Sequence[Sheet], *, paying: bool = True) -> None:
        """Plays an action at its targets."""
        action, frame, actor = order.usable.action, order.frame, order.frame.own
        for target in list[Sheet | None](targets) or [None]:
            if reason := self.refusal(order, target):
                raise Refusal(reason)
        if self._is_cancelled(order, targets):
            soft = {key: each for key, each in self.amounts(action.cost, frame).items() if self.game.pools[key].soft}
            self.spend(order, paying=False)
            self.pay(actor, soft if paying else {})
            self.stopped = order
            return
        self.spend(order, paying=paying)
        self.hold(frame, action)
        for part, aimed in self.strikes(order, targets):
            if part is order:
                self.strike(part, aimed)
            else:
                self._use_part(part, aimed)
        self.run(action.after, frame.but(blows=[]))
        self.leave_to_judge(actor, action.judge)
        self.fire(am.ACTED, Frame(actor, tags=frame.tags, weapon=frame.weapon))

    def _is_cancelled(self, order: Order, targets: Sequence[Sheet]) -> bool:
        """Lets others answer an action as it begins."""
        frame, actor = order.frame, order.frame.own
        if frame.tags.isdisjoint(self.game.combat.interrupts) or self.is_stand_in(actor):
            return False
        around = {each.id: each for each in (*targets, *self.stage.onlookers(actor)) if each.id != actor.id}
        outer, self.cancelled, key = self.cancelled, False, self.key(am.ACTION, actor)
        for each in around.values():
            if not (self.cancelled or self.is_stand_in(each)):
                self.reactions(
                    am.ACTION, Frame(each, actor, tags=frame.tags, distance=frame.distance), f"{key} {each.id}"
                )
        cancelled, self.cancelled = self.cancelled, outer
        return cancelled

    def _use_part(self, part: Order, targets: Sequence[Sheet]) -> None:
        self.work()
        with self.deeper(part.usable.name):
            refusals = (self.refusal(part, each) for each in targets)
            if reason := self.why_not(part, paying=False) or next(filter(None, refusals), ""):
                self.stage.tell(part.frame.own, reason, figures=True)
            else:
                self.use(part, targets, paying=False)

    @override
    def use_at_once(self, key: str, actor: Sheet, target: Sheet) -> None:
        part = self.order(actor, repertoire.part_of(self.rules.values(actor), key))
        area = part.usable.action.area
        if not (area and area[0] == "aura" and target.id == actor.id):
            self._use_part(part, [target if self.most_targets(part) else actor])
        elif self.is_stand_in(actor):
            return  # it happens when the offer is applied
        elif (near := self.stage.within(actor, self.number(area[1], part.frame))) is None:
            if not self.why_not(part, paying=False):
                self.stage.tell(actor, f"{actor.name}: use {bold(part.usable.name)} on whoever is near enough.")
        elif near:
            self._use_part(part, near[: am.MAX_TARGETS])

    def strike(self, order: Order, targets: Sequence[Sheet]) -> None:
        """An attack is played out at each target in turn. Otherwise all roll first, and share the action's dice."""
        action, start = order.usable.action, order.frame
        shared: dict[tuple[str, str, int], int] | None = None if action.attack and not action.area else {}
        dice_key = self.key(f"{action.key} roll", start.own) if shared is not None else ""
        frames = []
        for target in map(self._stood_in, [start.own] * len(targets), targets):
            frame = start.but(other=target, usual=target, given=dict(start.given), rolls={}, blows=[], amounts=shared)
            if self.holds(action.affects, frame):
                self._make_rolls(order, frame, dice_key)
                frames.append(frame)
                if shared is None:
                    self._conclude(action, frames.pop())
        for frame in frames:
            self._conclude(action, frame)

    def _stood_in(self, actor: Sheet, target: Sheet) -> Sheet:
        if target.id not in self.stand_ins and target is not actor and self.stage.guards(actor, target):
            self.stand_ins[target.id], self.deeds[target.id] = deepcopy(target), []
        return self.stand_ins.get(target.id, target)

    def _make_rolls(self, order: Order, frame: Frame, dice_key: str) -> None:
        action, typed, target = order.usable.action, order.typed, frame.other
        assert target
        self.let(action.let, frame)
        self.run(action.before, frame)
        if own := self.spec_of(action.attack or action.roll, frame):
            thrown, vs = self._begin_own(own, order, frame, dice_key), None
            if spec := self.spec_of(action.oppose, frame):
                frame.rolls["resist"] = self.begin_for(spec, frame, target, "oppose")[0](None)
                # The result is read only if it is needed, since odds branch on each figure that is read.
                vs = self.number(own.vs, frame) if own.vs else frame.rolls["resist"]("result")
            frame.rolls["roll"], frame.last = thrown(vs), "roll"
            frame.landed = bool(frame.rolls["roll"]("success"))
        if frame.landed and (spec := self.spec_of(action.resist, frame)):
            vs = frame.rolls["roll"]("result") if own else None
            thrown, stat = self.begin_for(spec, frame, target, "resist", None if own else typed, vs)
            frame.rolls["resist"], frame.last, frame.resisted = thrown(None), "resist", (spec, stat)
            frame.landed = not frame.rolls["resist"]("success")

    def _begin_own(self, spec: RollSpec, order: Order, frame: Frame, dice_key: str) -> Thrown:
        action, defence, target = order.usable.action, self.game.combat.defence, frame.other
        assert target

        def make() -> RollRequest:
            asked, _ = self.ask(spec, frame, frame, order.typed)
            if action.attack:
                asked.around.circumstances = asked.around.circumstances | {model.ATTACKING: 1}
            if order.typed.vs is not None:
                asked.given[model.VS] = order.typed.vs
            elif action.attack and defence and not spec.vs:
                asked.given[model.VS] = self.number(defence, frame.but(own=target, other=frame.own, given={}))
            return asked

        lead = frame.name if target is frame.own else f"{frame.name} at {target.name}"
        return self.begin(make, frame, self.key(spec.place, target), "own", lead, dice_key)

    def _conclude(self, action: Action, frame: Frame) -> None:
        target = frame.other
        assert target

        def on_hit() -> None:
            joined = frame.but(joined=True, on_hit=None)
            self.fire(am.HIT, joined)
            self.reactions(am.HIT, joined, self.key("hit", target))
            self.fire(am.WAS_HIT, joined.but(own=target, other=frame.own, given={}))

        if frame.landed and action.hostile and target is not frame.own:
            frame.on_hit = on_hit
        self.run(action.results, frame)
        if action.attack and "roll" in frame.rolls and not frame.rolls["roll"]("success"):
            self.fire(am.MISS, frame)

    @override
    def reactions(self, event: str, frame: Frame, key: str, *, take: bool = True, offer: bool = True) -> None:
        sheet = frame.own
        if self.library.plain or self.depth > 2:
            return
        pressed = self.stage.chosen(key := f"{event} {key}")
        for usable in repertoire.follow_ups(self.rules.values(sheet), event) if offer or pressed else ():
            self.work()
            order, option = self.order(sheet, usable), str(self.number_of(usable))
            if option in pressed:
                if take:
                    self._react(order, frame)
            elif offer and usable.action.offer:
                seen = frame.but(given=frame.given | order.frame.given)
                if self.holds(usable.action.offer.when, seen) and not self.why_not(order):
                    cost = self.amounts(usable.action.cost, order.frame)
                    if not (self.refusal(order, frame.other) or self._overdrawn(sheet, cost)):
                        self.stage.offer(sheet, usable.name, key, option)

    @staticmethod
    def number_of(usable: Usable) -> int:
        """A number that stands for an action on a button."""
        return int.from_bytes(fold(usable.name).encode()) % 1_000_000_007

    def _overdrawn(self, sheet: Sheet, cost: dict[str, int]) -> bool:
        values = self.rules.values(sheet)
        return any(self.game.pools[key].soft and values[key] < each for key, each in cost.items() if each > 0)

    def _react(self, order: Order, event: Frame) -> None:
        """One with no roll of its own shares the event's figures, and adds its damage to a hit."""
        action, sheet = order.usable.action, order.frame.own
        target = (event.other if self.most_targets(order) else None) or sheet
        self.stage.tell(sheet, f"{sheet.name}: {bold(order.usable.name)}")
        with self.deeper(order.usable.name):
            if action.attack or action.roll or action.resist or action.use:
                self.reacting += 1
                self.use(order, [target])
                self.reacting -= 1
                return
            self.spend(order)
            self.hold(order.frame, action)
            own = order.frame.given
            frame = event.but(usual=target, name=order.usable.name, action=action, landed=True, on_hit=None)
            frame.given, frame.blows = event.given | own, frame.blows if frame.joined else []
            self.run([*action.results, *action.after], frame)
            event.given |= {key: value for key, value in frame.given.items() if key not in own}
            self.leave_to_judge(sheet, action.judge)
