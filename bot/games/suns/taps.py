"""What Fading Suns adds to the tracker: a note on each fighter, and menus that play a round without typing."""

from bot.engine.cast import ref
from bot.engine.play import Play
from bot.engine.reply import MOST_CHOICES, Button, Choice, Menu, Reply, menus
from bot.engine.use_case import Call, reads, writes
from bot.features.combat import verbs
from bot.games.suns import fencing, moving, psi, rolls
from bot.kit.fighting import running
from bot.kit.tapping import for_whom, others, tappers
from rules.combat import Fighter
from rules.markup import counted
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.suns import effects, powers, rounds, stances, wounds
from rules.suns.sheet import SunsRules
from rules.suns.workings import AIMED


def tracker_note(play: Play[SunsRules], sheet: Sheet, fighter: Fighter) -> str:
    rules = play.rules
    condition = rules.condition(sheet)
    if wounds.is_out(rules, sheet):
        return condition
    words = [
        *(f"initiative {each}" for each in fighter.initiative),
        "" if sheet.npc else str(rules.pool(sheet, "vitality")),
        "" if condition == "Unhurt" or (condition == "Hurt" and not sheet.npc) else condition,
        *(row.id for row in stances.in_force(rules, sheet)),
    ]
    return " · ".join(filter(None, words))


@reads("suns.more")
def more(play: Play[SunsRules], who: str | None = None) -> Reply:
    combat = running(play)
    sheets = [play.cast.actor(who)] if who else tappers(play, combat)
    if len(sheets) > 1:
        return for_whom(sheets, more())
    actor, who = rolls.acting(play, sheets[0]), ref(sheets[0])
    rules, sheet = actor.rules, actor.sheet
    left = counted(rounds.MOST_ACTIONS - actor.noted(rounds.ACTIONS), "action")
    reply = Reply(f"What does {sheet.name} do?", [f"{left} left · Defence {stances.defence(rules, sheet)}"])
    schools = [row.name for row in play.book["fencing schools"] if sheet.stats.get(row.id)]
    offers = [
        ("Stance", fencing.stance("", who), "name", [*schools, *(row.name for row in play.book["stances"]), "Neutral"]),
        ("Fencing move", aim(who, ""), "choice", fencing.known_moves(rules, sheet)),
        ("Power", aim(who, ""), "choice", [row.name for row in powers.known(rules, sheet)]),
    ]
    for label, call, option, names in (offer for offer in offers if offer[-1]):
        reply.menus.append(Menu(label, call, option, [Choice(name, name) for name in names[:MOST_CHOICES]]))
    farthest = rounds.movement_score(rules, sheet) + play.book["success margins"].rows[-1].number("margin")
    reply.buttons = [
        Button("One tile", moving.move(tiles=1, who=who)),
        Button("Move", moving.move(who=who)),
        Button("Run", moving.move(distance=max(1, farthest - rounds.moved(sheet).distance), who=who)),
        *([Button("Break free", moving.escape(who=who))] if effects.held(sheet, effects.GRIPPED) else []),
    ]
    return reply


@writes("suns.aim")
def aim(play: Play[SunsRules], who: str, choice: str) -> Reply:
    """Asks for a target, where the move or power takes one."""
    sheet, power = play.cast.actor(who), powers.powers(play.book).exact(choice)
    call: Call = psi.power(choice, who=who) if power else verbs.attack("", mods=choice, who=who)
    if power and power.row.id not in AIMED:
        return play.become(call)
    if not (targets := others(play, sheet)):
        raise Refusal("There is no one else in this combat.")
    return Reply(f"{choice} on whom?", menus=menus("Target", call, "target", targets), private=True)
