"""What one character does to another, applied at once or offered to those who may apply it."""

from copy import deepcopy
from typing import Any

import msgspec

from bot.engine.cast import ref
from bot.engine.context import Context
from bot.engine.reply import Button, Reply
from bot.engine.use_case import writes
from rules.sheet import Sheet


class Blow(msgspec.Struct, tag=True, tag_field="blow"):
    """Subclass it directly, with a `tag` such as "icon.hit". Posted buttons hold it, so keep its tag and fields."""

    def land(self, ctx: Context, target: Sheet, reply: Reply) -> None:
        """Changes only the target and its fighter, and adds lines and facts. Its dice need purposes of their own,
        which name the target where one command hits several.
        """
        raise NotImplementedError


def may_harm(ctx: Context, attacker: Sheet | None, target: Sheet) -> bool:
    return ctx.cast.may_change(target) or bool(ctx.fighter(attacker) and ctx.fighter(target))


def deliver(ctx: Context, attacker: Sheet | None, target: Sheet, blow: Blow, reply: Reply) -> None:
    """Lands the blow, or shows what it would do and offers Apply. Gives the fact `applied`."""
    if may_harm(ctx, attacker, target):
        reply.facts["applied"] = True
        blow.land(ctx, target, reply)
        return
    fighters = ctx.combat.fighters if ctx.combat else {}
    untouched = {key: deepcopy(fighter) for key, fighter in fighters.items() if key == target.id}
    buttons, menus = list(reply.buttons), list(reply.menus)
    blow.land(ctx, deepcopy(target), reply)
    fighters |= untouched
    reply.facts["applied"] = False
    reply.lines.append(
        f"Not applied yet: that is for {'a GM' if target.npc else f'the player of {target.name}, or a GM'}."
    )
    earlier = sum(button.call.use_case is apply for button in buttons)
    label = f"Apply to {target.name}" if earlier else "Apply"
    button = Button(label, apply(ref(target), msgspec.to_builtins(blow), earlier), "primary")
    reply.buttons, reply.menus = [*buttons, button], menus


@writes("apply")
def apply(ctx: Context, who: str, blow: dict[str, Any], place: int = 0) -> Reply:
    """Meets the target as it is now, so blows may be applied in any order."""
    target = ctx.cast.actor(who)
    origin = ctx.claim(f"apply {place}", "That has been applied already.")
    ctx.dice.reuse(draw for version in reversed(ctx.journal.versions(origin)) for draw in version.dice)
    kinds = {kind.__struct_config__.tag: kind for kind in Blow.__subclasses__()}
    reply = Reply(f"Applied to {target.name}", facts={"applied": True})
    msgspec.convert(blow, kinds[blow["blow"]]).land(ctx, target, reply)
    return reply
