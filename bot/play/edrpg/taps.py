"""What EDRPG adds to the tracker: a note on each fighter, and taps that play a turn without typing."""

from bot.play import verbs
from bot.play.combat.tracker import running, tappers
from bot.play.core.cast import ref
from bot.play.core.context import Context
from bot.play.core.reply import MOST_CHOICES, Button, Choice, Menu, Reply
from bot.play.core.use_case import Call, reads
from bot.play.edrpg import actions, treating
from rules.combat import Combat, Fighter
from rules.edrpg.sheet import DROPPED, JAMMED, RANGES, SHIELDS, EdrpgRules, is_ship, noted
from rules.edrpg.treatment import ailments
from rules.edrpg.weapons import part_spent
from rules.sheet import Sheet


def tracker_note(ctx: Context, sheet: Sheet, fighter: Fighter) -> str:
    rules = ctx.rules_of(EdrpgRules)
    if rules.is_dead(sheet):
        return rules.condition(sheet)
    pools = [rules.pool(sheet, SHIELDS)] * is_ship(sheet) + [rules.life(sheet)]
    components = (rules.pool(sheet, row.id) for row in ctx.book["ship components"])
    return " · ".join(
        [
            *(f"init {each}" for each in fighter.initiative),
            *([] if sheet.npc else map(str, pools)),
            *([rules.condition(sheet)] if sheet.npc or rules.is_out(sheet) else []),
            *(f"weapon {note}" for note in (JAMMED, DROPPED) if noted(sheet, note)),
            *(f"{gauge.rule.id} out" for gauge in components if gauge.max and not gauge.value),
        ]
    )


def tracker_buttons(ctx: Context, combat: Combat) -> list[Button]:
    if not combat.round:
        return []
    up = [sheet for key, sheet in ctx.cast.fighters().items() if key in combat.up]
    awake = (sheet for sheet in up if not ctx.rules_of(EdrpgRules).is_out(sheet))
    return [*(button for sheet in awake for button in actions.remedies(ctx, sheet)), Button("More", more())]


@reads("edrpg.more")
def more(ctx: Context) -> Reply:
    """For whoever is up, if the caller runs them, and else for the caller's first fighter."""
    ctx.require_game(EdrpgRules)
    sheet = tappers(ctx, running(ctx))[0]
    actor, who, fighters = actions.acting(ctx, sheet), ref(sheet), list(ctx.cast.fighters().values())
    actor.require_awake()
    others = [each for each in fighters if each is not sheet and not actor.rules.is_dead(each)]
    reply = Reply(f"What does {sheet.name} do?", buttons=[Button("Aim", actions.aim(who))])
    reply.buttons += [
        actions.remedy("Reload", actions.reload, sheet, item) for item in part_spent(actor.rules, sheet)[:1]
    ]
    shots = (
        _on(f"{reach.capitalize()} range shot at", verbs.attack("", mods=reach, who=who), others)
        for reach in RANGES[1:]
    )
    reply.menus = list(shots)
    if not is_ship(sheet):
        action = "An action" if actor.has_action and not actor.in_agony else "No action"
        patients = [each for each in fighters if ailments(ctx.book, each) and not actor.rules.is_dead(each)]
        reply.lines = [f"{action} and {actor.metres_left} m left"]
        reply.buttons += [Button("Move", actions.move(who=who)), Button("Other action", actions.act(who=who))]
        reply.menus.append(_on("Two punches at", verbs.attack("", "fists", "twice", who), others))
        reply.menus.append(_on("Treat", treating.treat(who=who), patients))
    reply.menus = [menu for menu in reply.menus if menu.choices]
    return reply


def _on(doing: str, call: Call, sheets: list[Sheet]) -> Menu:
    choices = [Choice(f"{doing} {sheet.name}", ref(sheet)) for sheet in sheets[:MOST_CHOICES]]
    return Menu(f"{doing}…", call, "target", choices)
