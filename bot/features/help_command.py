"""/help, which leads to a first roll, a first character and a first fight."""

from typing import Annotated, Any

from bot.engine.commands import GROUPS, Command, Option, Options, command
from bot.engine.reply import MAX_CHOICES, Button, Choice, Menu, Reply, menus
from bot.engine.use_case import reads, writes
from bot.features.checks import checking
from bot.features.combat import roster
from bot.features.context import Context
from bot.features.sheets import blank, making
from bot.kit.game import Game
from bot.store.kinds import CHARACTER
from rules.combat import MAX_FIGHTERS
from rules.markup import bold, code
from rules.names import Names, fold
from rules.refusal import Refusal

DICE = "dice"
_DICE_GUIDE = (
    ("1d20+5 vs 15", "a check, with its margin"),
    ("1d20+5 adv", "the better of two d20"),
    ("4d6kh3", "keep the highest 3"),
    ("3d6!", "explode on the top face"),
    ("2d6r1", "reroll 1s"),
    ("10d10>=8", "count successes"),
    ("6x4d6kh3", "six times"),
    ("1d20+@athletics", "a value from your sheet"),
    ("2d6 # fire", "a comment"),
)


def topics(ctx: Context) -> Names[str]:
    commands = [command.name for command in ctx.installed.commands.values()]
    plain = dict.fromkeys([DICE, *(name.partition(" ")[0] for name in commands), *commands])
    games = {game.id: (game.id, game.name) for game in ctx.installed.games.values()}
    games.setdefault(ctx.game.id, (ctx.game.id, ctx.game.id))
    spellings = games | {key: (key,) for key in plain if key not in games}
    return Names("help topic", ((names, key) for key, names in spellings.items()))


def _topic_names(ctx: Context, typed: str, options: Options) -> list[str]:
    return topics(ctx).complete(typed)


@command()
@reads("help", facts="game topic")
def show_help(
    ctx: Context, topic: Annotated[str | None, Option("A command, a game, or dice", _topic_names)] = None
) -> Reply:
    """Get started, or read about a command or a game

    /help topic=attack
    """
    if not topic:
        return _first_steps(ctx)
    key = topics(ctx).find(topic.lstrip("/"))
    commands = [command for command in ctx.installed.commands.values() if key in (command.name, command.top)]
    reply = Reply(f"/{key}", facts={"topic": key})
    if key == DICE:
        reply.headline = "Dice for /roll and /odds"
        reply.parts = [f"{code(dice)} {meaning}" for dice, meaning in _DICE_GUIDE]
    elif game := ctx.game if key == ctx.game.id else ctx.installed.games.get(key):
        reply.headline, reply.parts = game.name, [line for advice in game.guide for line in (advice, "")]
        reply.parts += [_by_typing(game), ""]
    if len(commands) == 1 and commands[0].name == key:
        reply.parts += _in_full(commands[0])
    elif commands:
        reply.parts += [f"{code('/' + command.name)} {command.description}" for command in commands]
        reply.menus.append(
            Menu("More on a command", show_help(), "topic", [Choice(f"/{each.name}", each.name) for each in commands])
        )
    return reply


def _in_full(command: Command) -> list[str]:
    options = [
        f"{bold(option.name)}{'' if option.required else ' (optional)'}: {option.description}"
        for option in command.parameters
    ]
    return [command.description, *([code(command.example)] if command.example else []), *options]


def _first_steps(ctx: Context) -> Reply:
    game = ctx.game
    check = game.sample_check
    against = f" vs:{check.vs}" if check.vs else ""
    typed = code(f"/check what:{check.what}{against}")
    reply = Reply(
        f"Drama Die · this channel plays {game.name}", facts={"topic": None, "game": game.id}, footer=ctx.campaign.name
    )
    reply.parts = [
        f"{bold('1. Roll.')} Tap First roll, or type {typed} or {code('/roll 2d6')}.",
        f"{bold('2. Take a character')} below.",
        f"{bold('3. Fight.')} The GM picks a foe below, or uses {code('/combat start')}.",
        f"Also {code('/undo')}, {code('/table')}, {code('/map new')}, {code('/say')} and {code('/campaign start')}.",
    ]
    reply.other_tabs = [*_what_it_plays(ctx), _by_typing(game)]
    reply.buttons = [
        Button("First roll", first_roll(), "primary"),
        blank.button(),
        Button(f"How to play {game.name}", show_help(game.id)),
    ]
    reply.menus += character_menus(ctx)
    if ctx.is_gm:
        reply.menus += menus("Start a fight against…", first_fight(""), "like", _models(ctx, making.FOES))
    subjects = _main_topics(ctx)
    reply.menus.append(Menu("Help on…", show_help(), "topic", subjects[:MAX_CHOICES]))
    reply.menus += menus("More help…", show_help(), "topic", subjects[MAX_CHOICES:])
    return reply


def _what_it_plays(ctx: Context) -> list[str]:
    """The game's own commands, and its first piece of advice."""
    game, lines = ctx.game, list(ctx.game.guide[:1])
    own = [each.name.split()[-1] for each in ctx.installed.commands.values() if each.top == game.id]
    if own:
        lines = [f"{GROUPS[game.id].description}.", f"{code('/' + game.id)} {' · '.join(own)}", *lines]
    return lines


def _by_typing(game: Game[Any]) -> str:
    return f"To make a character by typing: {code(f'/sheet new name:Ash stats:{game.sample_stats}')}."


def character_menus(ctx: Context) -> list[Menu]:
    return menus("Take a ready-made character", take_character(""), "like", _models(ctx, making.HEROES))


def _models(ctx: Context, table_id: str) -> list[Choice]:
    return [Choice(f"{row.name} · {row.prose}", row.id) for row in ctx.book.tables.get(table_id, ())][:MAX_CHOICES]


def _main_topics(ctx: Context) -> list[Choice]:
    groups = dict.fromkeys(command.top for command in ctx.installed.commands.values())
    names = [name for name in groups if name != "help" and (name == ctx.game.id or name not in ctx.installed.games)]
    return [Choice("Dice notation", DICE), *(Choice(f"/{name}", name) for name in names)]


@writes("help.roll")
def first_roll(ctx: Context) -> Reply:
    return ctx.become(checking.check(ctx.game.sample_check.what, ctx.game.sample_check.vs))


@writes("help.character")
def take_character(ctx: Context, like: str) -> Reply:
    model = ctx.rules.ready_made([making.HEROES]).find(like)
    return ctx.run(making.new(_unused(ctx, model.name), like=model.name))


def _unused(ctx: Context, name: str) -> str:
    taken = {fold(each.name) for each in ctx.documents.listing(CHARACTER, name)}
    return making.numbered(ctx, name, 1, first=2)[0] if fold(name) in taken else name


@writes("help.fight")
def first_fight(ctx: Context, like: str) -> Reply:
    """One foe for each character of the party."""
    combat = roster.begin(ctx)
    model = ctx.rules.ready_made([making.FOES]).find(like)
    party = ctx.characters.party(MAX_FIGHTERS // 2)
    if not party:
        raise Refusal(f"No one has a character yet. Each player takes one from {code('/help')} first.")
    name = _unused(ctx, model.name) if len(party) == 1 else model.name
    foes, _ = making.make_npcs(ctx, name, None, len(party), model.name)
    events = Reply()
    events.for_gms(*roster.add_fighters(ctx, combat, [*party, *foes]).gm_lines)
    events.say("Everyone has taken initiative. The GM taps Next turn to begin.")
    return roster.tracker_with_joining(ctx, combat, events)
