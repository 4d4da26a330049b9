"""Spending a hit's margin, and changing the split once the dice have been seen."""

import re
from copy import deepcopy
from functools import partial

from msgspec.structs import replace

from bot.play import amend, blows
from bot.play.core.cast import ref
from bot.play.core.context import Context
from bot.play.core.reply import MOST_CHOICES, Button, Choice, Form, Input, Menu, Reply
from bot.play.core.use_case import reads, writes
from bot.play.suns import rolls
from bot.play.suns.harm import Hits
from rules.markup import bold, code
from rules.modifiers import Bonus, Mods
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.suns import margins, protection
from rules.suns.attacks import FAST, Attack, Swing
from rules.suns.margins import DAMAGE, Split
from rules.suns.modifiers import SHARES, accepted
from rules.suns.protection import SHOCK, Hit

_SPLIT, _BEST = "split ", "best"


class Spender:
    """Turns one command's margins into hits. Each meets the target as the earlier ones have left it."""

    def __init__(self, ctx: Context, attack: Attack, reply: Reply) -> None:
        self._ctx, self._attack, self._reply, self._rules = ctx, attack, reply, attack.actor.rules
        self._wishes = _wishes(ctx, attack.mods)
        self._spends = [(each.modifier.id, each.number) for each in self._wishes if each.modifier.id in Split._fields]
        self._struck: dict[str, tuple[Sheet, Sheet, list[Hit]]] = {}  # the target, a copy to try hits on, the hits
        self._alternatives: list[Split] = []
        self._shares = [int(share) for share in re.findall(r"[0-9]{1,3}", self._wishes.words(SHARES))]
        if SHARES in self._wishes and len(self._shares) != attack.mods.number(FAST):
            raise Refusal(f"Shares are for a fast attack, one each: {code('fast attack 3, shares 4/1/1')}.")
        if DAMAGE in self._wishes and SHOCK in attack.swing().properties:
            raise Refusal(f"With shock, the margin is the target's penalty, and cannot go to {code(DAMAGE)}.")

    def shares(self, swing: Swing, margin: int, critical: bool, targets: list[tuple[Sheet, int]]) -> tuple[int, ...]:
        """`targets` has each attack's target and Defence."""
        least = self._attack.move(FAST).number("least margin")
        if self._shares:
            return margins.named_shares(margin, least, self._shares)

        def harm(target: Sheet, defence: int, share: int) -> int:
            if share < defence:
                return 0
            hit = self._spent(swing, target, share - defence, critical)[1]
            return protection.against(self._rules, target, hit).meet(hit.damage).taken + hit.shock

        return margins.best_shares(margin, least, [partial(harm, *each) for each in targets])

    def strike(self, swing: Swing, target: Sheet, margin: int, critical: bool) -> None:
        """`margin` is what Defence has left."""
        _, trial, hits = self._struck.setdefault(target.id, (target, deepcopy(target), []))
        split, hit = self._spent(swing, trial, margin, critical)
        protection.suffer(self._rules, trial, hit)
        hits.append(hit)
        reply, spent = self._reply, Bonus("margin", split.effects(swing.prices)[0])
        words = ", ".join(filter(None, [str(split), f"shock {hit.shock}" * bool(hit.shock)]))
        if margin:
            reply.lines.append(f"{'Split' if self._spends or hit.shock else 'Best split'}: {bold(words)}")
            usual = margins.usual_splits(margin, swing.prices)
            self._alternatives += [each for each in usual if not (each.damage and SHOCK in hit.properties)]
        properties = f" ({', '.join(hit.properties)})" if hit.properties else ""
        working = f"Damage {bold(hit.damage)} = {rolls.summed([*swing.damage, spent])}{properties}"
        reply.about(self._attack.actor.sheet, working)
        reply.facts |= {"hit": True, "split": words, "damages": [*reply.facts["damages"], hit.damage]}
        reply.facts["margins"] = [*reply.facts["margins"], margin]

    def deliver(self) -> None:
        attacker = self._attack.actor.sheet
        for target, _, hits in self._struck.values():
            blows.deliver(self._ctx, attacker, target, Hits(hits), self._reply)
        if self._alternatives:
            named = [str(split) for split in dict.fromkeys(self._alternatives)]
            choices = [
                Choice("Best split", _SPLIT + _BEST),
                *(Choice(each.capitalize(), _SPLIT + each) for each in named),
            ]
            self._reply.buttons.append(Button("Change split", ask(ref(attacker))))
            menu = Menu("Spend the margin on…", amend.amend("", ref(attacker)), "choice", choices[:MOST_CHOICES])
            self._reply.menus.append(menu)

    def _spent(self, swing: Swing, target: Sheet, margin: int, critical: bool) -> tuple[Split, Hit]:
        hit = swing.hit(critical)
        if SHOCK in hit.properties:
            split, left = margins.named_spends(
                margin, (each for each in self._spends if each[0] != DAMAGE), swing.prices
            )
            hit = replace(hit, shock=left)
        elif self._spends:
            split = margins.named_split(margin, self._spends, swing.prices)
        else:
            split = margins.best_split(margin, hit.damage, protection.against(self._rules, target, hit), swing.prices)
        return split, split.spent_on(hit, swing.prices)


def _wishes(ctx: Context, typed: Mods) -> Mods:
    """The latest change of mind, else what was typed with the attack."""
    changes = [choice.removeprefix(_SPLIT) for choice in ctx.entry.detail.choices if choice.startswith(_SPLIT)]
    if not changes:
        return typed
    wishes = accepted(ctx.book, "split").parse("" if changes[-1].casefold() == _BEST else changes[-1])
    if wishes.bonuses:
        raise Refusal(f"Say what each number buys, as in {code('pierce 4, activation +1')}.")
    return wishes


@reads("suns.split")
def ask(ctx: Context, by: str) -> Reply:
    ctx.cast.actor(by)
    inputs = [Input("split", "Such as pierce 4, activation +1")]
    return Reply(form=Form("Spend the margin", respend(ctx.origin().id, by), inputs))


@writes("suns.respend")
def respend(ctx: Context, roll: int, by: str, split: str = "") -> Reply:
    """The form comes from a read, so it has to name the roll itself."""
    ctx.cast.actor(by)
    ctx.origin_id = roll
    return amend.replay(ctx, ctx.origin(), _SPLIT + (split or _BEST))
