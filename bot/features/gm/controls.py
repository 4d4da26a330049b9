"""The buttons of the GM's screen. Each opens one form, which asks whom and how much."""

from enum import Enum

from bot.engine.reply import MAX_CHOICES, Choice, Form, Input, Reply
from bot.engine.use_case import Call, opens_form, reads, writes
from bot.features.combat import attack_commands, effects, healing, roster
from bot.features.combat.attack_form import MAX_VALUE_LENGTH
from bot.features.combat.tracker import in_order
from bot.features.context import Context
from bot.kit.fighting import require_combat
from bot.kit.turn_buttons import choices
from bot.store.kinds import CHARACTER
from rules.fields import typed_number
from rules.markup import quoted
from rules.refusal import Refusal
from rules.sheet import Sheet

PAGE = 12
_PROTECTED, _DIRECT = "protected", "direct"


class GmAction(Enum):
    """Posted buttons hold these names."""

    HURT = "Hurt"
    HEAL = "Heal"
    AFFECT = "Add effect"
    CURE = "End effect"
    GRANT = "Extra action"
    REMOVE = "Remove"
    HIDE = "Hide"
    REVEAL = "Reveal"
    SIDE = "Side"

    def fits(self, ctx: Context) -> bool:
        combat = ctx.combat
        if self is GmAction.REVEAL:
            return bool(combat and not all(map(ctx.characters.in_view, combat.fighters)))
        if self is GmAction.GRANT:
            return bool(combat and combat.round)
        return combat is not None or self not in (GmAction.REMOVE, GmAction.HIDE, GmAction.SIDE)

    def suits(self, ctx: Context, sheet: Sheet) -> bool:
        match self:
            case GmAction.CURE:
                return bool(sheet.effects)
            case GmAction.GRANT:
                return not ctx.rules.is_out(sheet)
            case GmAction.HIDE:
                return sheet.npc and ctx.characters.in_view(sheet.id)
            case GmAction.REVEAL:
                return not ctx.characters.in_view(sheet.id)
        return True


def on_screen(ctx: Context) -> list[str]:
    """The ids of the fighters in order. Outside a combat they are everyone's, the party first."""
    if ctx.combat:
        return [sheet.id for sheet in in_order(ctx, ctx.combat, ctx.characters.fighters())]
    everyone = ctx.characters.on_stage(ctx.characters.known())
    return [each.key for each in sorted(everyone, key=lambda each: each.owner is None)]


@opens_form()
@reads("gm.ask")
def ask(ctx: Context, deed: str, page: int) -> Reply:
    """It offers those of the page that it was pressed on first."""
    ctx.require_gm("use the GM's screen")
    doing, everyone, start = GmAction[deed], on_screen(ctx), (page - 1) * PAGE
    keys = [*everyone[start:], *everyone[:start]][: None if ctx.combat else MAX_CHOICES]
    sheets = [sheet for sheet in ctx.documents.many(CHARACTER, keys).values() if doing.suits(ctx, sheet)][:MAX_CHOICES]
    if not sheets:
        raise Refusal(f"{quoted(doing.value)} applies to no one here.")
    who = Input("who", "Who", choices=choices(sheets), several=True, required=True)
    call, inputs = _asking(doing, sheets)
    return Reply(doing.value, form=Form(doing.value, call, [who, *inputs]))


def _asking(deed: GmAction, sheets: list[Sheet]) -> tuple[Call, list[Input]]:
    amount = Input("amount", "Amount", required=True, hint="A number or dice")
    match deed:
        case GmAction.HURT:
            ways = [Choice("It counts", _PROTECTED), Choice("Skip it", _DIRECT)]
            return hurt(), [amount, Input("protection", "Protection", _PROTECTED, choices=ways)]
        case GmAction.HEAL:
            return healing.heal("", ""), [amount._replace(hint="A number or dice, or all")]
        case GmAction.AFFECT:
            return affect(), [
                Input("name", "Effect", required=True),
                Input("duration", "Turns", hint="By default, until removed"),
                Input("damage", "Damage each turn", hint="A number or dice"),
                Input("modifier", "Modifier", hint="To every check and attack, such as -2"),
            ]
        case GmAction.CURE:
            names = list(dict.fromkeys(each.name for sheet in sheets for each in sheet.effects.values()))
            held = [Choice(name, name[:MAX_VALUE_LENGTH]) for name in names[:MAX_CHOICES]]
            held = list({each.value: each for each in held}.values())
            return effects.remove(""), [Input("name", "Effect", held[0].value, choices=held, required=True)]
        case GmAction.GRANT:
            return grant(), []
        case GmAction.REMOVE:
            return roster.remove(""), []
        case GmAction.SIDE:
            return roster.join(), [Input("side", "Side", required=True, hint="Party, foes or any other name")]
    return roster.join(hidden=deed is GmAction.HIDE), []


@writes("gm.hurt")
def hurt(ctx: Context, who: str = "", amount: str = "", protection: str = "") -> Reply:
    return ctx.become(attack_commands.damage(who, amount, direct=protection == _DIRECT))


@writes("gm.affect")
def affect(
    ctx: Context, who: str = "", name: str = "", duration: str = "", damage: str = "", modifier: str = ""
) -> Reply:
    return ctx.become(effects.add(name, who, typed_number(duration), damage or None, typed_number(modifier) or 0))


@writes("gm.grant")
def grant(ctx: Context, who: str = "") -> Reply:
    ctx.require_gm("grant an extra action")
    combat, sheets = require_combat(ctx), ctx.characters.several(who)
    if not combat.round:
        raise Refusal("No action is counted before the first round.")
    for sheet in sheets:
        if sheet.id not in combat.fighters:
            raise Refusal(f"{sheet.name} is not in this combat.")
        ctx.game.require_able(ctx, sheet)
        ctx.game.grant_action(ctx, sheet, combat.fighters[sheet.id])
    headline = f"{roster.names_of(sheets)} {'has' if len(sheets) == 1 else 'each have'} an extra action"
    reply = Reply(headline, ["It lasts until the round ends."], {"names": [sheet.name for sheet in sheets]}, "good")
    reply.ping(*sheets, but=ctx.user.id)
    return reply
