"""/attack, /damage and /heal, which each game answers in its own way."""

from typing import Annotated

from bot.engine.commands import LONGEST_LIST, Option, command
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from bot.features.context import Context
from bot.kit import suggest
from bot.kit.options import Attacker, modifiers
from bot.kit.tapping import out_of_turn
from rules.dice import amount_bounds, check_amount, is_flat, roll_amount
from rules.fields import LARGEST
from rules.markup import code
from rules.modifiers import itemised, total
from rules.refusal import Refusal

_Amount = Annotated[str, Option("A number or dice")]


@command()
@writes("attack")
def attack(
    ctx: Context,
    target: Annotated[str, Option("Who is attacked", suggest.any_character, longest=LONGEST_LIST)],
    weapon: Annotated[str | None, Option("By default the one equipped", suggest.weapon)] = None,
    mods: Annotated[str | None, modifiers("attack")] = None,
    who: Attacker = None,
) -> Reply:
    """Attack: to hit, criticals, damage, protection and costs in one message

    /attack target=Guard
    """
    attacker, victims = ctx.cast.actor(who), ctx.cast.several(target)
    if attacker in victims and (len(victims) == 1 or not ctx.game.blasts_catch_attacker):
        raise Refusal(f"{attacker.name} is both attacker and target. Name the attacker with {code('who')}.")
    ctx.game.require_able(ctx, attacker)
    note = out_of_turn(ctx, attacker)
    reply = ctx.game.attack(ctx, attacker, victims, weapon, mods)
    reply.facts.setdefault("applied", False)
    reply.parts += [line for line in note if line not in reply.parts]
    return reply


@command()
@writes("damage")
def damage(
    ctx: Context,
    who: Annotated[str, Option("Who takes it", suggest.own_character)],
    amount: _Amount,
    mods: Annotated[str | None, modifiers("damage")] = None,
    direct: Annotated[bool, Option("Skip armour, shields and all other protection")] = False,
) -> Reply:
    """Deal damage, which passes through the target's protection

    /damage who=Guard amount=2d6
    """
    target = ctx.cast.actor(who)
    chosen = ctx.game.modifiers(ctx.book, "damage").parse(mods)
    reply = Reply(tone="bad")
    rolled = _amount(ctx, amount, "damage", reply)
    dealt = max(0, rolled + total(chosen.bonuses))
    if chosen.bonuses:
        reply.say(f"{rolled}{itemised(chosen.bonuses)} = {dealt}")
    reply.headline, reply.facts["damage"] = f"{target.name} is hit for {dealt}{' direct' * direct} damage", dealt
    ctx.game.damage(ctx, target, dealt, chosen, reply, direct=direct)
    return reply


@command()
@writes("heal")
def heal(ctx: Context, who: Annotated[str, Option("Who is healed", suggest.own_character)], amount: _Amount) -> Reply:
    """Heal damage

    /heal who=Guard amount=3
    """
    target = ctx.cast.actor(who)
    reply = Reply(tone="good")
    rolled = _amount(ctx, amount, "healing", reply)
    reply.headline, reply.facts["amount"] = f"{target.name} is healed for {rolled}", rolled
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
        reply.say(rolled.shown)
    return max(0, rolled.total)
