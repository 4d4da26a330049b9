"""/suns find, /suns xp and /suns armour."""

from typing import Any, Literal

from bot.engine.cast import ref
from bot.engine.context import Context
from bot.engine.reply import Button, Reply
from bot.engine.use_case import reads, writes
from bot.games.suns import rolls
from rules.editing import apply_entries, custom_fields
from rules.markup import code, shorten
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.suns import experience
from rules.suns.checks import reached
from rules.suns.experience import KEEP_ALLY, KEEP_CONTACT, Order
from rules.suns.sheet import HIGHEST_SCORE, SunsRules
from rules.tables import Value

Source = Literal["streetwise", "contact", "ally"]
_SETTLED = "That has been settled already."
_AGREED = "The GM agrees, and an ally gets it."


@writes("suns.find")
def find(
    ctx: Context,
    item_tech: int,
    planet_tech: int,
    access: str = "common",
    through: Source = "streetwise",
    item: str | None = None,
    mods: str | None = None,
    goal: int | None = None,
    who: str | None = None,
) -> Reply:
    rules, sheet = ctx.rules_of(SunsRules), ctx.cast.optional_actor(who, SunsRules)
    row = rules.book["finding equipment"].by_name.find(access)
    if not (0 <= item_tech <= HIGHEST_SCORE and 0 <= planet_tech <= HIGHEST_SCORE):
        raise Refusal(f"A tech level goes from 0 to {HIGHEST_SCORE}.")
    ties = "allies" if through == "ally" else "contacts"
    if through != "streetwise" and sheet and sheet.stats.get(ties) == 0:
        raise Refusal(f"{sheet.name} has no {ties} left. {code(f'/suns xp buy:{through}')} gives the price of one.")

    reply, wanted = Reply(facts=dict(rolls.UNROLLED)), shorten(item or "equipment", 64)
    found: bool | None = True
    if planet_tech < item_tech:
        found, why = False, f"It needs tech level {item_tech}, and the planet has {planet_tech}."
    elif row.id == "common":
        why = f"It is on open sale at tech level {planet_tech}."
    elif row.id == "rare" and through != "ally":
        found, why = False, f"Only an ally can get what is rare, and only if the GM agrees: {code('through:ally')}."
    elif row.id == "rare" and not ctx.is_gm:
        found, why = None, "An ally may have it, if the GM agrees."
        reply.buttons.append(Button("GM agrees", agree(), "primary"))
    elif row.id == "rare":
        why = _AGREED
    elif through != "streetwise":
        why = f"{'An ally' if through == 'ally' else 'A contact'} gets it, with no roll."
    else:
        streetwise = rolls.goal_of(ctx, sheet, rolls.usual_or_bare(ctx, sheet, "streetwise", goal), mods)
        found = rolls.perform(ctx, sheet, streetwise, reply, which="Streetwise").success
        why = "" if found else "A contact or an ally could still get it."
    reply.lines += filter(None, [why])
    outcome = "Waiting for the GM" if found is None else "Found" if found else "Not found"
    reply.title = f"{rolls.subject(ctx, sheet, f'Looking for {wanted}')}: {outcome}"
    reply.facts |= {"found": bool(found), "success": bool(found)}
    reply.tone = "plain" if found is None else "good" if found else "bad"
    return reply


@writes("suns.agree")
def agree(ctx: Context) -> Reply:
    ctx.require_gm("agree to a rare find")
    search = ctx.claim("agree", _SETTLED).title.rpartition(":")[0]
    return Reply(f"{search}: Found", [_AGREED], {"found": True}, "good")


@writes("suns.xp")
def xp(
    ctx: Context,
    buy: str,
    level: int | None = None,
    known: int | None = None,
    points: int | None = None,
    scenarios: int = 0,
    psychic: bool | None = None,
    name: str | None = None,
    who: str | None = None,
) -> Reply:
    """Gives the price. A character pays it with a button."""
    rules, sheet = ctx.rules_of(SunsRules), ctx.cast.optional_actor(who, SunsRules)
    order = Order(experience.wares(rules).find(buy).id, level, known, points, scenarios, psychic, name)
    purchase = experience.price(rules, sheet, order)
    reply = Reply(f"{purchase.what} costs {purchase.cost} XP", [purchase.working], {"cost": purchase.cost})
    if sheet:
        reply.private = sheet.npc
        reply.lines.append(purchase.obstacle or f"{sheet.name} has {rules.pool(sheet, 'xp').value} XP.")
        if not purchase.obstacle:
            reply.buttons.append(
                Button(f"Pay {purchase.cost} XP", pay(ref(sheet), purchase.cost, order._asdict()), "primary")
            )
        if order.buy in (KEEP_ALLY, KEEP_CONTACT):
            reply.buttons.append(Button("Let them go", part(ref(sheet), order.buy == KEEP_ALLY), "danger"))
    return reply


@writes("suns.pay")
def pay(ctx: Context, who: str, cost: int, order: dict[str, Any]) -> Reply:
    sheet = ctx.cast.actor(who, SunsRules)
    ctx.claim("settle", _SETTLED)
    purchase, pool = experience.price(ctx.rules_of(SunsRules), sheet, Order(**order)), ctx.rules.pool(sheet, "xp")
    if purchase.obstacle or purchase.cost != cost:
        raise Refusal(purchase.obstacle or f"The price has changed since. Ask again with {code('/suns xp')}.")
    if pool.value < cost:
        raise Refusal(
            f"That takes {cost} XP, and {sheet.name} has {pool.value}. Add some with {code('/sheet set xp 10')}."
        )
    pool.spend(cost)
    lines = [*_changed(ctx, sheet, purchase.stats), f"{pool.value} XP left"]
    title = f"{sheet.name} pays {cost} XP: {purchase.what}"
    return Reply(title, lines, {"cost": cost, "xp": pool.value}, "good", private=sheet.npc)


@writes("suns.part")
def part(ctx: Context, who: str, ally: bool) -> Reply:
    sheet = ctx.cast.actor(who, SunsRules)
    ctx.claim("settle", _SETTLED)
    lines = _changed(ctx, sheet, experience.parting(ctx.rules_of(SunsRules), sheet, ally=ally))
    title = f"{sheet.name}'s ally is now only a contact" if ally else f"{sheet.name} loses a contact"
    return Reply(title, lines, {"cost": 0}, private=sheet.npc)


def _changed(ctx: Context, sheet: Sheet, stats: dict[str, Value]) -> list[str]:
    """Through the sheet's own checks, which hold each stat to its limits."""
    fields = ctx.rules.fields
    typed = [fields.typed(name, value) for name, value in stats.items()]
    apply_entries(ctx.rules, sheet, fields.parse("\n".join(typed), custom_fields(ctx.rules, sheet)))
    return [f"On the sheet: {name}" + f" {value}" * (value is not True) for name, value in stats.items()]


@reads("suns.armour", private=False)
def armour(ctx: Context, book: int) -> Reply:
    if not 0 <= book <= HIGHEST_SCORE:
        raise Refusal(f"Book armour goes from 0 to {HIGHEST_SCORE}.")
    row = reached(ctx.rules_of(SunsRules).book["armour conversion"], book)
    converted = max(0, book + row.number("change")) if row else book
    lines = [f"Put it on a sheet with {code(f'/sheet set armour {converted}')}."]
    return Reply(f"Book armour {book} protects {converted}", lines, {"armour": converted})
