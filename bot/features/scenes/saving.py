"""/scene save and /scene start."""

import re
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Annotated

from bot.engine.blocks import GmOnly, Note, Prose
from bot.engine.characters import numbering
from bot.engine.commands import Option, Options, command
from bot.engine.reply import Button, RefusalWithButtons, Reply
from bot.engine.use_case import Call, writes
from bot.features.combat import roster
from bot.features.combat.effects import brief
from bot.features.context import Context
from bot.features.scenes import cards, shelf, stage
from bot.features.sheets import making
from bot.kit import autocomplete, map_view
from bot.store.kinds import CHARACTER, SAVED_SCENE, SavedScene
from rules.combat import MAX_FIGHTERS
from rules.fields import split_items
from rules.markup import channel, code, quoted
from rules.names import Names, fold, new_name, singulars, unused_name
from rules.refusal import Refusal

MAX_KINDS_OF_FOE = 20
_COUNTED = re.compile(r"(?P<before>\d{1,9}) ?[x×]? (?P<of>.+)|(?P<name>.+?) [x×]? ?(?P<after>\d{1,9})", re.ASCII)


def _new_or_saved(ctx: Context, typed: str, options: Options) -> list[str]:
    here = stage.scene_here(ctx) if ctx.is_gm and not typed else None
    return autocomplete.or_new(typed, [*([here.name] if here else []), *shelf.names(ctx, typed, options)])


@autocomplete.listing
def _foes(ctx: Context, typed: str, options: Options) -> list[str]:
    return autocomplete.or_new(typed, making.foe_models(ctx, typed, options) if ctx.is_gm else [])


@command()
@writes("scene.save", private=True, facts=cards.FACTS)
def save(
    ctx: Context,
    name: Annotated[str, Option("A new name, or a scene to add to", _new_or_saved)],
    foes: Annotated[str | None, Option("Foes to make, such as: goblin 3, ogre. They need no map", _foes)] = None,
    text: Annotated[str | None, Option("What is read aloud when it starts", longest=shelf.MAX_WORDS_LENGTH)] = None,
    notes: Annotated[str | None, Option("Notes for the GMs", longest=shelf.MAX_WORDS_LENGTH)] = None,
) -> Reply:
    """Take this channel's map, NPCs, fight and effects off stage, to start later (GM)

    /scene save name=Ambush foes="Guard 2" text="The lamps go out."
    """
    ctx.require_gm("save a scene")
    name = new_name(name)
    if name.startswith("#"):
        raise Refusal("A scene's name cannot start with #.")
    known = ctx.documents.get(SAVED_SCENE, shelf.key_of(name))
    scene, staged = known or SavedScene(name), bool(stage.board_here(ctx) or ctx.combat or ctx.scene.effects)
    only_adding = bool(known and (foes or text or notes))
    # Foes that are made in the middle of a fight are for a later one.
    taking = staged and not only_adding and not (foes and ctx.combat)
    if not (taking or foes or text or notes):
        raise Refusal(f"There is nothing here to save. Lay out a map with {code('/map new')}, or give {code('foes')}.")
    running = shelf.running_in(ctx, scene) if known else None
    if running and (foes or (taking and running != ctx.place.channel_id)):
        raise Refusal(f"{scene.name} is running in {channel(running)}. Save it there first, or pick another name.")
    if taking:
        _require_nothing_lost(ctx, scene)
        stage.take_off(ctx, scene)
    scene.npcs += _made(ctx, foes or "")
    scene.text, scene.notes = text or scene.text, notes or scene.notes
    if taking or foes or not known:
        stage.shelve(ctx, scene)
    reply = cards.card(ctx, scene, f"Saved {scene.name}", running=None if taking else running)
    if staged:
        reply.say(Note("This channel is clear for the next one." if taking else "What is in this channel stays here."))
    return reply


def _require_nothing_lost(ctx: Context, scene: SavedScene) -> None:
    replaces = (scene.board and stage.board_here(ctx)) or (scene.combat and ctx.combat)
    if replaces and stage.scene_here(ctx) is not scene:
        raise Refusal(
            f"{scene.name} has another {'map' if scene.board else 'fight'} already. "
            f"Pick a new name, or use {code('/scene remove')} first."
        )


def _made(ctx: Context, foes: str) -> list[str]:
    """The ids of the NPCs that a list such as "goblin 3, 2 wolves, ogre" makes."""
    items, made = split_items(foes), list[str]()
    if len(items) > MAX_KINDS_OF_FOE:
        raise Refusal(f"One command makes at most {MAX_KINDS_OF_FOE} kinds of foe.")
    for item in items:
        match = _COUNTED.fullmatch(item)
        like, count = (match["of"] or match["name"], int(match["before"] or match["after"])) if match else (item, 1)
        if len(made) + count > MAX_FIGHTERS:
            raise Refusal(f"One command makes at most {MAX_FIGHTERS} foes, which is what a combat holds.")
        model = _model(ctx, like)
        name = numbering(model)[0]
        if count == 1 and any(fold(each.name) == fold(name) for each in ctx.documents.listing(CHARACTER, name, most=1)):
            [name] = making.numbered(ctx, name, 1, first=2)
        made += [sheet.id for sheet in making.make_npcs(ctx, name, None, count, model)[0]]
        if sum(numbering(sheet.name)[0] == name for sheet in ctx.characters.some(made).values()) > count:
            raise Refusal(f"{model} is in that list twice. Give it once, with a count.")
    return made


def _model(ctx: Context, like: str) -> str:
    """The full name of what `like` would start from. A plural finds it too."""
    forms = [like, *singulars(like)]
    offered = (each for form in forms for each in making.foe_models(ctx, form, {}))
    models = Names.of("ready-made foe or character", dict.fromkeys(offered))
    if found := next(filter(None, chain(map(models.exact, forms), map(models.get, forms))), None):
        return found
    unknown = Names.of(models.what, dict.fromkeys(making.foe_models(ctx, "", {}))).unknown(like)
    raise Refusal(f"{unknown} {code('/npc add')} makes a foe of your own, whose name then works here.")


@command()
@writes("scene.start", facts="difficulty name order round turn up")
def start(
    ctx: Context,
    name: shelf.SceneName,
    as_one: Annotated[bool, Option("Give like foes one turn", name="together")] = False,
    combat: Annotated[bool, Option("False opens no combat, for a scene of talk")] = True,
    here: str = "",
) -> Reply:
    """Bring a saved scene to this channel, and open a combat with its foes (GM)

    /scene start name=Ambush

    `here` is the answer to what becomes of a map or a fight that is in the way: "save" or "keep".
    """
    ctx.require_gm("start a scene")
    scene = shelf.find(ctx, name)
    if running := shelf.running_in(ctx, scene):
        raise Refusal(
            f"{scene.name} is running in {channel(running)} already. To move it, use {code('/scene save')} there."
        )
    answered = partial(start, shelf.ref_to(scene), as_one, combat)
    ctx.record_as(answered(here))  # by which the button for its notes finds it
    events, rating = Reply(), shelf.difficulty(ctx, scene)
    told = [
        f"Started {scene.name}",
        *_make_way(ctx, scene, here, answered),
        *stage.bring_on(ctx, scene, as_one=as_one, fighting=combat),
    ]
    events.say(*(GmOnly(line, hidden=True) for line in told), *([Prose(scene.text)] if scene.text else []))
    reply = roster.tracker_with_joining(ctx, ctx.combat, events) if ctx.combat else _without_a_fight(ctx, events)
    reply.gm_facts |= {"name": scene.name, "difficulty": rating}
    reply.buttons.append(Button("GM's notes", cards.of_this_start()))
    return reply


def _without_a_fight(ctx: Context, reply: Reply) -> Reply:
    reply.headline, reply.footer = "A new scene", ctx.campaign.name
    if ctx.scene.effects:
        reply.say(f"Scene: {brief(ctx.scene.effects)}")
    reply.say(*map_view.placing_hint(ctx))
    reply.picture = map_view.picture(ctx) if ctx.map else None
    return reply


def _make_way(ctx: Context, scene: SavedScene, here: str, answered: Callable[[str], Call]) -> list[str]:
    board, may_stay = stage.board_here(ctx), not (scene.board or ctx.combat)
    if not (board or ctx.combat) or (here == "keep" and may_stay):
        return []
    taken = (each.name for each in ctx.documents.listing(SAVED_SCENE))
    old = stage.scene_here(ctx) or SavedScene(unused_name(f"Before {scene.name}", taken))
    if here != "save":
        what = " and ".join(filter(None, ["a map" if board else "", "a fight" if ctx.combat else ""]))
        buttons = [Button("Save it, and start", answered("save"), "primary")]
        buttons += [Button("Keep this map", answered("keep"))] if may_stay else []
        raise RefusalWithButtons(
            f"This channel has {what}. Save that first, as {quoted(old.name)}? It can be started again as it is now.",
            *buttons,
        )
    stage.take_off(ctx, old)
    stage.shelve(ctx, old)
    return [f"Saved {old.name}"]
