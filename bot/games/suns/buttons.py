"""What Fading Suns adds to the tracker: a note on each fighter, and menus that play a round without typing."""

from bot.games.suns import fencing, moving, psi, rolls
from bot.kit import (
    MAX_CHOICES,
    Button,
    Call,
    Choice,
    GameContext,
    Menu,
    Reply,
    TrackerNote,
    calls,
    map_queries,
    menus,
    more_menu,
    others,
    ref,
    up_in_view,
    writes,
)
from rules.combat import Combat, Fighter
from rules.markup import counted
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.sheet_rules import UNHURT
from rules.suns import effects, powers, rounds, stances, wounds
from rules.suns.power_effects import AIMED
from rules.suns.sheet import SunsRules


def tracker_notes(ctx: GameContext[SunsRules], sheet: Sheet, fighter: Fighter) -> list[str | TrackerNote]:
    rules = ctx.rules
    condition = rules.condition(sheet)
    if rules.is_out(sheet):
        return [condition]
    return [
        *(f"initiative {each}" for each in fighter.initiative),
        TrackerNote(str(rules.health(sheet)), instead=condition if condition == wounds.HURT else ""),
        "" if condition in (UNHURT, wounds.HURT) else condition,
        *(row.id for row in stances.in_force(rules, sheet)),
        "disarmed" if fencing.dropped_weapon(sheet) else "",
    ]


def tracker_buttons(ctx: GameContext[SunsRules], combat: Combat) -> list[Button]:
    disarmed = (sheet for sheet in up_in_view(ctx, combat) if fencing.dropped_weapon(sheet))
    buttons = [Button("Pick it up", fencing.pick_up(ref(sheet))) for sheet in disarmed if not ctx.rules.is_out(sheet)]
    return [*buttons[:1], Button("More", more())] if ctx.characters.fighters_in_view() else []


@more_menu("suns.more")
def more(ctx: GameContext[SunsRules], sheet: Sheet, reply: Reply) -> None:
    rules, actor, who = ctx.rules, rolls.actor_of(ctx, sheet), ref(sheet)
    left = counted(actor.actions_left, "action")
    reply.say(f"{left} left · Defence {stances.defence(rules, sheet)}")
    schools = [row.name for row in ctx.book["fencing schools"] if sheet.stats.get(row.id)]
    offers = [
        ("Stance", fencing.stance("", who), "name", [*schools, *(row.name for row in ctx.book["stances"]), "Neutral"]),
        ("Fencing move", aim(who, ""), "choice", fencing.known_moves(rules, sheet)),
        ("Power", aim(who, ""), "choice", [row.name for row in powers.known(rules, sheet)]),
    ]
    for label, call, option, names in (offer for offer in offers if offer[-1]):
        reply.menus.append(Menu(label, call, option, [Choice(name, name) for name in names[:MAX_CHOICES]]))
    farthest = rounds.movement_score(rules, sheet) + ctx.book["success margins"].rows[-1].number("margin")
    if not map_queries.square_of(ctx, sheet):  # a map has its own Move
        reply.buttons = [Button("One tile", moving.move(tiles=1, who=who)), Button("Move", moving.move(who=who))]
    reply.buttons.append(Button("Run", moving.move(distance=max(1, farthest - rounds.moved(sheet).distance), who=who)))
    reply.buttons += [Button("Break free", moving.escape(who=who))] if effects.held(sheet, effects.GRIPPED) else []


@writes("suns.aim")
def aim(ctx: GameContext[SunsRules], who: str, choice: str) -> Reply:
    """Asks for a target, where the move or power takes one."""
    sheet, power = ctx.characters.actor(who), powers.powers(ctx.book).exact(choice)
    call: Call = psi.power(choice, who=who) if power else calls.attack("", mods=choice, who=who)
    if power and power.row.id not in AIMED:
        return ctx.become(call)
    if not (targets := others(ctx, sheet, None if power or effects.held(sheet, effects.DUELLIST) else 0)):
        raise Refusal(f"No one else in this combat is within {sheet.name}'s reach.")
    return Reply(f"{choice} on whom?", menus=menus("Target", call, "target", targets), private=True)
