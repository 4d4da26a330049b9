"""What one character does to another, applied at once or offered to those who may apply it."""

from copy import deepcopy
from typing import Any

import msgspec

from bot.engine.blocks import Note
from bot.engine.cast import ref
from bot.engine.play import Play
from bot.engine.reply import Button, Reply
from bot.engine.use_case import writes
from bot.kit.fighting import unveil
from rules.sheet import Sheet


class Blow(msgspec.Struct, tag=True, tag_field="blow"):
    """Subclass it directly, with a `tag` such as "GAME.hit". Posted buttons hold it, so keep its tag and fields."""

    def land(self, play: Play[Any], target: Sheet, reply: Reply) -> None:
        """Changes only the target and its fighter, and adds lines and facts. Its dice need purposes of their own,
        which name the target where one command hits several.
        """
        raise NotImplementedError


def may_harm(play: Play[Any], attacker: Sheet | None, target: Sheet) -> bool:
    return play.cast.may_change(target) or bool(play.fighter(attacker) and play.fighter(target))


def deliver(play: Play[Any], attacker: Sheet | None, target: Sheet, blow: Blow, reply: Reply) -> None:
    """Lands the blow, or shows what it would do and offers Apply. Gives the fact `applied`."""
    reply.say(*(unveil(play, attacker) if play.cast.in_view(target.id) else ()))
    if play.supplied.spread:
        play.supplied.blows.append((target, deepcopy(blow)))
    if may_harm(play, attacker, target):
        reply.facts["applied"] = True
        blow.land(play, target, reply)
        return
    combat = play.combat
    fighters = {} if not combat else combat.fighters if target.id in combat.fighters else combat.absent or {}
    untouched = {key: deepcopy(fighter) for key, fighter in fighters.items() if key == target.id}
    buttons, menus = list(reply.buttons), list(reply.menus)
    blow.land(play, deepcopy(target), reply)
    fighters |= untouched
    reply.facts["applied"] = False
    whose = "a GM" if target.npc else f"the player of {target.name}, or a GM"
    reply.say(Note(f"Not applied yet: that is for {whose}."))
    earlier = sum(button.call.use_case is apply for button in buttons)
    label = f"Apply to {target.name}" if earlier else "Apply"
    button = Button(label, apply(ref(target), msgspec.to_builtins(blow), earlier), "primary")
    reply.buttons, reply.menus = [*buttons, button], menus


@writes("apply")
def apply(play: Play[Any], who: str, blow: dict[str, Any], place: int = 0) -> Reply:
    """Meets the target as it is now, so blows may be applied in any order."""
    target = play.cast.actor(who)
    origin = play.claim(f"apply {place}", "That has been applied already.")
    play.reuse_dice(origin)
    kinds = {kind.__struct_config__.tag: kind for kind in Blow.__subclasses__()}
    reply = Reply(f"Applied to {target.name}", facts={"applied": True})
    msgspec.convert(blow, kinds[blow["blow"]]).land(play, target, reply)
    return reply
