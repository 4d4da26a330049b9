"""/attack and /damage, which each game answers in its own way."""

from typing import Annotated

from bot.engine.blocks import Note, Part
from bot.engine.characters import ref
from bot.engine.commands import MAX_LIST_LENGTH, Option, command
from bot.engine.reply import Headline, Reply, last_of
from bot.engine.use_case import writes
from bot.features.combat import together
from bot.features.context import Context
from bot.kit import autocomplete, map_view
from bot.kit.faces import checked_amount, with_faces
from bot.kit.fighting import change_granted_actions, granted_actions, require_combat, reveal_fighter
from bot.kit.group_commands import for_each
from bot.kit.map_queries import names_square
from bot.kit.options import modifiers
from bot.kit.results import Damaged
from bot.kit.targets import find_targets
from bot.kit.turn_buttons import out_of_turn
from rules.dice import is_flat, roll_amount
from rules.markup import code
from rules.modifiers import Mods, itemised, total
from rules.refusal import Refusal
from rules.sheet import Sheet


@command()
@writes("attack", facts="applied caught map names")
def attack(
    ctx: Context,
    target: Annotated[
        str,
        Option(
            "Who is attacked; on a map, a blast or a cone may take a square",
            autocomplete.any_character,
            longest=MAX_LIST_LENGTH,
        ),
    ],
    weapon: Annotated[str | None, Option("By default the one equipped", autocomplete.weapon)] = None,
    mods: Annotated[str | None, modifiers("attack")] = None,
    who: Annotated[
        str | None,
        Option("The attacker; by default your active character. A GM may name a group", autocomplete.own_characters),
    ] = None,
) -> Reply:
    """Attack: to hit, criticals, damage, protection and costs in one message

    /attack target=Guard
    """
    attacker, *others = together.acting(ctx, who)
    if others:
        return _attack_together(ctx, [attacker, *others], target, weapon, mods)
    shape, groups = ctx.game.shape(ctx, attacker, weapon, mods), ctx.game.hits_several(ctx, attacker, weapon)
    targets = find_targets(ctx, attacker, target, shape, groups=groups)
    named = [] if targets.shape else targets.sheets
    if not who and named == [attacker] and len(up := ctx.characters.npcs_up()) == 1 and up[0] is not attacker:
        return ctx.become(attack(target, weapon, mods, ref(up[0])))
    if attacker in named and (len(named) == 1 or not ctx.game.blasts_catch_attacker):
        raise Refusal(f"{attacker.name} is both attacker and target. Name the attacker with {code('who')}.")
    ctx.game.require_able(ctx, attacker)
    note = out_of_turn(ctx, attacker)
    if granted_actions(ctx, attacker) and attacker.id not in require_combat(ctx).up:
        change_granted_actions(ctx, attacker, -1)
    emerging = reveal_fighter(ctx, attacker) if all(ctx.characters.in_view(sheet.id) for sheet in named) else []
    reply = ctx.game.attack(ctx, attacker, targets, weapon, mods)
    if targets.shape:
        reply.results.insert(0, targets.from_map)
        reply.facts["caught"], reply.picture = [sheet.name for sheet in targets.sheets], map_view.picture(ctx)
    reply.parts[:0] = emerging
    reply.facts = {"applied": False} | reply.facts
    end = max((at for at, part in enumerate(reply.parts, 1) if isinstance(part, Note)), default=len(reply.parts))
    reply.parts[end:end] = map(Note, note)  # it shares their small print
    return reply


def _attack_together(ctx: Context, attackers: list[Sheet], target: str, weapon: str | None, mods: str | None) -> Reply:
    """They stop when the one whom they all attack goes down."""
    aimed = [] if ctx.map and names_square(ctx, target) else ctx.characters.several(target, "target")
    standing = [sheet.id for sheet in aimed if not ctx.rules.is_out(sheet)]

    def strike(sheet: Sheet) -> Reply:
        if standing and all(map(ctx.rules.is_out, ctx.characters.some(standing).values())):
            raise Refusal("The target is down already.")
        return ctx.run(attack(target, weapon, mods, ref(sheet)))

    reply = together.one_by_one(ctx, attackers, strike)
    if reply.each:
        reply.subject, reply.headline = reply.headline, f"{len(reply.each)} attacks"
        reply.each = {}  # where one of them is hidden, the table is told what befell the target
    return reply


@command()
@writes("damage", facts="condition damage names taken")
def damage(
    ctx: Context,
    who: Annotated[
        str, Option("Who takes it: names, party, foes or a group", autocomplete.own_characters, longest=MAX_LIST_LENGTH)
    ],
    amount: Annotated[str, Option("A number or dice")],
    mods: Annotated[str | None, modifiers("damage")] = None,
    direct: Annotated[bool, Option("Skip armour, shields and all other protection")] = False,
) -> Reply:
    """Deal damage, which passes through the target's protection

    /damage who=Guard amount=2d6
    """
    targets = ctx.characters.controlled(who)
    chosen = ctx.game.modifiers(ctx.book, "damage").parse(mods)
    rolled, working = rolled_amount(ctx, amount, "damage")
    dealt = max(0, rolled + total(chosen.bonuses))
    if chosen.bonuses:
        working.append(f"{rolled}{itemised(chosen.bonuses)} = {dealt}")
    reply = for_each(targets, lambda target: _hurt(ctx, target, dealt, chosen, direct=direct))
    if len(targets) > 1:
        reply.subject, reply.headline = reply.headline, f"{dealt} damage dealt to each"
    reply.parts[:0] = working
    reply.facts["damage"] = dealt
    return reply


def _hurt(ctx: Context, target: Sheet, dealt: int, mods: Mods, *, direct: bool) -> Reply:
    """What reached an NPC would give its protection away, so its headline may have only what was dealt."""
    fallen = ctx.rules.condition(target) if ctx.rules.is_out(target) else None
    results, kind = ctx.game.damage(ctx, target, dealt, mods, direct=direct), "direct damage" if direct else "damage"
    harm = last_of(Damaged, results)
    if fallen == ctx.rules.condition(target):
        headline = Headline(f"{target.name} was {ctx.rules.condition(target).lower()} already", "bad")
    elif not (harm and harm.taken):
        headline = Headline(f"{target.name} takes no harm")
    elif harm.secret:
        headline = Headline(f"{target.name} is hit for {dealt} {kind}", "bad")
    else:
        headline = Headline(f"{target.name} takes {harm.taken} {kind}", "bad")
    return Reply(said=[*results, headline], facts={"damage": dealt})


def rolled_amount(ctx: Context, text: str, purpose: str) -> tuple[int, list[Part]]:
    """One roll for all whom it reaches, and the line that shows its dice."""
    rolled = roll_amount(checked_amount(text), ctx.dice, purpose)
    return max(0, rolled.total), [] if is_flat(text) else [with_faces("", rolled)]
