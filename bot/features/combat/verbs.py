"""/check, /attack, /damage and /heal, which each game answers in its own way."""

from bot.engine.context import Context
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from bot.kit.game import Check
from rules.dice import amount_bounds, check_amount, is_flat, roll_amount
from rules.fields import LARGEST
from rules.markup import code
from rules.modifiers import itemised, total
from rules.refusal import Refusal
from rules.sheet import Sheet


@writes("check")
def check(
    ctx: Context,
    what: str,
    vs: str | None = None,
    mods: str | None = None,
    who: str | None = None,
    label: str | None = None,
    secret: bool = False,
) -> Reply:
    return ctx.game.check(ctx, ctx.cast.optional_actor(who), Check(what, vs, mods, label))


@writes("attack")
def attack(
    ctx: Context, target: str, weapon: str | None = None, mods: str | None = None, who: str | None = None
) -> Reply:
    attacker, victims = ctx.cast.actor(who), ctx.cast.several(target)
    if attacker in victims:
        raise Refusal(f"{attacker.name} is both attacker and target. Name the attacker with {code('who')}.")
    note = out_of_turn(ctx, attacker)
    if len(victims) == 1:
        reply = ctx.game.attack(ctx, attacker, victims[0], weapon, mods)
    else:
        reply = ctx.game.attack_several(ctx, attacker, victims, weapon, mods)
    reply.facts.setdefault("applied", False)
    reply.lines += note
    return reply


def out_of_turn(ctx: Context, sheet: Sheet | None) -> list[str]:
    """The line that notes it, if there is anything to note."""
    combat = ctx.combat
    late = sheet and combat and combat.round and ctx.fighter(sheet) and not ctx.game.may_act(ctx, combat, sheet)
    return [f"{sheet.name} acts out of turn."] if sheet and late else []


@writes("damage")
def damage(ctx: Context, who: str, amount: str, mods: str | None = None, direct: bool = False) -> Reply:
    target = ctx.cast.actor(who)
    chosen = ctx.game.modifiers(ctx.book, "damage").parse(mods)
    reply = Reply(tone="bad")
    rolled = _amount(ctx, amount, "damage", reply)
    dealt = max(0, rolled + total(chosen.bonuses))
    if chosen.bonuses:
        reply.lines.append(f"{rolled}{itemised(chosen.bonuses)} = {dealt}")
    reply.title, reply.facts["damage"] = f"{target.name} is hit for {dealt}{' direct' * direct} damage", dealt
    ctx.game.damage(ctx, target, dealt, chosen, reply, direct=direct)
    return reply


@writes("heal")
def heal(ctx: Context, who: str, amount: str) -> Reply:
    target = ctx.cast.actor(who)
    reply = Reply(tone="good")
    rolled = _amount(ctx, amount, "healing", reply)
    reply.title, reply.facts["amount"] = f"{target.name} is healed for {rolled}", rolled
    ctx.game.heal(ctx, target, rolled, reply)
    return reply


def checked_amount(text: str) -> str:
    check_amount(text)
    lowest, highest = amount_bounds(text)
    if lowest < 0 and highest <= 0:
        raise Refusal(f"The amount cannot be negative. Use {code('/damage')} to hurt and {code('/heal')} to heal.")
    if highest > LARGEST:
        raise Refusal(f"An amount is at most {LARGEST:,}.")
    return text


def _amount(ctx: Context, text: str, purpose: str, reply: Reply) -> int:
    rolled = roll_amount(checked_amount(text), ctx.dice, purpose)
    if not is_flat(text):
        reply.lines.append(rolled.shown)
    return max(0, rolled.total)
