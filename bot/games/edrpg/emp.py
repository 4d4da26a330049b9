"""/edrpg emp: what a pulse does to implants."""

from bot.engine.context import Context
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from bot.kit import blows
from rules.dice import roll_amount
from rules.edrpg.conditions import Condition
from rules.edrpg.sheet import EdrpgRules, implant_stat
from rules.edrpg.weapons import drop, held
from rules.markup import bold, counted
from rules.names import Names, listed
from rules.sheet import Sheet
from rules.tables import Row

FATAL, INJURY = "fatal", "injury"
_LASTING = {"legs": Condition.DOWN, "eyes": Condition.BLIND, "stealth": Condition.STEALTH_OFF}


@writes("edrpg.emp")
def emp(ctx: Context, radius: str, who: str | None = None) -> Reply:
    ctx.require_game(EdrpgRules)
    typed = Names("radius", ((ctx.book["emp"][each].names, each) for each in (FATAL, INJURY))).find(radius)
    victims = ctx.cast.several(who) if who else [ctx.cast.actor(None)]
    for victim in victims:
        if not blows.may_harm(ctx, ctx.cast.active(), victim):
            ctx.cast.require_control(victim)
    reply = Reply()
    failed = [implant for victim in victims for implant in _pulse(ctx, victim, typed, reply)]
    outcome = counted(len(failed), "implant fails", "implants fail") if failed else "Nothing fails"
    reply.title = f"EMP on {listed([each.name for each in victims], 'and', most=2)}, {typed} radius: {outcome}"
    reply.facts, reply.tone = {"radius": typed, "malfunctions": failed}, "bad" if failed else "good"
    return reply


def _pulse(ctx: Context, sheet: Sheet, radius: str, reply: Reply) -> list[str]:
    """Returns the implants that fail."""
    implants = [row for row in ctx.book["implants"] if implant_stat(row) in sheet.stats]
    if not implants:
        reply.about(sheet, f"{sheet.name} has no implants.")
        return []
    if ctx.rules.number(sheet, "carapace") >= ctx.book.number("emp", "carapace", "tier"):
        reply.about(sheet, f"The carapace of {sheet.name} {'lowers it to injury' if radius == FATAL else 'stops it'}.")
        if radius == INJURY:
            return []
        radius = INJURY
    if radius == INJURY:
        die = ctx.book["emp"][INJURY].words("die")
        faces = [(row, roll_amount(die, ctx.dice, f"{row.id} of {sheet.id}").total) for row in implants]
        shown = ", ".join(f"{row.id} {bold(face) if face % 2 else face}" for row, face in faces)
        reply.about(sheet, f"{sheet.name}, odd fails: {shown}")
        implants = [row for row, face in faces if face % 2]
    reply.lines += [f"{sheet.name} · {bold(row.name)}: {_fail(ctx, sheet, row, radius)}" for row in implants]
    return [row.id for row in implants]


def _fail(ctx: Context, sheet: Sheet, implant: Row, radius: str) -> str:
    """Plays the malfunction, and says what it did."""
    if implant.id == "arms":
        return f"{drop(weapon)}." if (weapon := held(sheet)) else "They hold nothing to drop."
    if implant.id == "internals":
        fatal = radius == FATAL or bool(Condition.INTERNALS_FATAL.on(sheet))
        Condition.INTERNALS_INJURY.end(sheet)
        (Condition.INTERNALS_FATAL if fatal else Condition.INTERNALS_INJURY).give(sheet)
        row = ctx.book["emp"][FATAL if fatal else INJURY]
        return (
            f"Bleeding {row.words('damage')} a turn, until {'an odd roll or ' * fatal}Cyber {row.number('difficulty')}."
        )
    if implant.id in _LASTING:
        _LASTING[implant.id].give(sheet)
    else:
        Condition.REBOOTING.give(sheet, implant.number("turns"))
    return implant.prose
