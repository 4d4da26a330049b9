"""/suns find, /suns xp and /suns armour."""

from typing import Annotated, Any, Literal

from bot.engine.stored_replies import rebuild_reply
from bot.games.suns import completers, rolls
from bot.kit import (
    Button,
    CheckMods,
    GameContext,
    Option,
    Reply,
    Who,
    autocomplete,
    command,
    reads,
    ref,
    subject,
    writes,
)
from rules.editing import apply_entries, custom_fields
from rules.markup import code, shorten
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.suns import experience
from rules.suns.experience import KEEP_ALLY, KEEP_CONTACT, Order
from rules.suns.sheet import MAX_SCORE, SunsRules
from rules.suns.state import SheetState
from rules.tables import Value, reached

Source = Literal["streetwise", "contact", "ally"]
_SETTLED = "That has been settled already."
_AGREED = "The GM agrees, and an ally gets it."


@command()
@writes("suns.find", facts="critical dice found fumble goal map margin success")
def find(
    ctx: GameContext[SunsRules],
    item_tech: Annotated[int, Option("The item's tech level")],
    planet_tech: Annotated[int, Option("The planet's tech level")],
    access: Annotated[
        str, Option("Common (the default), restricted or rare", autocomplete.rows_of("finding equipment"))
    ] = "common",
    through: Annotated[Source, Option("A Streetwise check (the default), a contact or an ally")] = "streetwise",
    item: Annotated[str | None, Option("What you are looking for")] = None,
    mods: CheckMods = None,
    goal: Annotated[int | None, Option("A goal to roll instead of Wits + Streetwise, with no sheet needed")] = None,
    who: Who = None,
) -> Reply:
    """See whether a piece of equipment can be had on this planet

    /suns find item_tech=5 planet_tech=6 access=restricted
    """
    rules, sheet = ctx.rules, ctx.characters.optional_actor(who)
    row = rules.book["finding equipment"].by_name.find(access)
    illegal = (each for each in rules.book["accessories"] if each.values.get("illegal"))
    if row.id == "common" and any(fold(each.id) in fold(item or "") for each in illegal):
        row = rules.book["finding equipment"]["restricted"]
    if not (0 <= item_tech <= MAX_SCORE and 0 <= planet_tech <= MAX_SCORE):
        raise Refusal(f"A tech level goes from 0 to {MAX_SCORE}.")
    ties = "allies" if through == "ally" else "contacts"
    if sheet:
        rolls.actor_of(ctx, sheet).require_able()
        needed = through != "streetwise" and planet_tech >= item_tech and row.id != "common"
        if needed and not sheet.stats.get(ties):
            raise Refusal(f"{sheet.name} has no {ties}. {code(f'/suns xp buy:{through}')} gives the price of one.")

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
        reply.say(asked := rolls.perform(ctx, sheet, streetwise, which="Streetwise"))
        found = asked.success
        why = "" if found else "A contact or an ally could still get it."
    reply.parts += filter(None, [why])
    outcome = "Waiting for the GM" if found is None else "Found" if found else "Not found"
    reply.subject, reply.headline = subject(ctx, sheet, f"Looking for {wanted}"), outcome
    reply.facts |= {"found": bool(found), "success": bool(found)}
    reply.tone = "plain" if found is None else "good" if found else "bad"
    return reply


@writes("suns.agree")
def agree(ctx: GameContext[SunsRules]) -> Reply:
    ctx.require_gm("agree to a rare find")
    search = ctx.claim("agree", _SETTLED)
    return Reply(
        "Found", [_AGREED], {"found": True}, "good", subject=rebuild_reply(search.title, search.detail).subject
    )


@command()
@writes("suns.xp", facts="cost")
def xp(
    ctx: GameContext[SunsRules],
    buy: Annotated[str, Option("Knowledge, contact, ally, keep contact, keep ally, power or thrust", completers.ware)],
    level: Annotated[int | None, Option("The level of knowledge or power to be reached")] = None,
    known: Annotated[int | None, Option("The level that is known already; by default the sheet's")] = None,
    points: Annotated[int | None, Option("An ally's cost in creation points")] = None,
    scenarios: Annotated[int, Option("Scenarios in which the party gave that ally real help")] = 0,
    psychic: Annotated[
        bool | None,
        Option("Whether the contact or ally knows you for a psychic and minds; by default as the sheet says"),
    ] = None,
    name: Annotated[
        str | None, Option("Which knowledge skill, power, thrust, contact or ally", completers.ware_name)
    ] = None,
    who: Who = None,
) -> Reply:
    """Price something in experience, with a button to pay

    /suns xp buy=knowledge level=5

    Gives the price. A character pays it with a button.
    """
    rules, sheet = ctx.rules, ctx.characters.optional_actor(who)
    order = Order(experience.purchasables(rules).find(buy).id, level, known, points, scenarios, psychic, name)
    purchase = experience.price(rules, sheet, order)
    reply = Reply(f"{purchase.what} costs {purchase.cost} XP", [purchase.working], {"cost": purchase.cost})
    if sheet:
        reply.private = sheet.npc
        reply.say(purchase.obstacle or f"{sheet.name} has {rules.pool(sheet, 'xp').value} XP.")
        if not purchase.obstacle:
            reply.buttons.append(
                Button(f"Pay {purchase.cost} XP", pay(ref(sheet), purchase.cost, order._asdict()), "primary")
            )
        if order.buy in (KEEP_ALLY, KEEP_CONTACT):
            reply.buttons.append(Button("Let them go", part(ref(sheet), order.buy == KEEP_ALLY), "danger"))
    return reply


@writes("suns.pay")
def pay(ctx: GameContext[SunsRules], who: str, cost: int, order: dict[str, Any]) -> Reply:
    sheet = ctx.characters.actor(who)
    ctx.claim("settle", _SETTLED)
    purchase, pool = experience.price(ctx.rules, sheet, Order(**order)), ctx.rules.pool(sheet, "xp")
    if purchase.obstacle or purchase.cost != cost:
        raise Refusal(purchase.obstacle or f"The price has changed since. Ask again with {code('/suns xp')}.")
    if pool.value < cost:
        raise Refusal(
            f"That takes {cost} XP, and {sheet.name} has {pool.value}. Add some with {code('/sheet set xp 10')}."
        )
    pool.spend(cost)
    if order["buy"] == "thrust":
        SheetState(sheet.state).thrusts_bought += 1
    lines = [*_changed(ctx, sheet, purchase.stats), f"{pool.value} XP left"]
    title = f"{sheet.name} pays {cost} XP: {purchase.what}"
    return Reply(title, lines, {"cost": cost, "xp": pool.value}, "good", private=sheet.npc)


@writes("suns.part")
def part(ctx: GameContext[SunsRules], who: str, ally: bool) -> Reply:
    sheet = ctx.characters.actor(who)
    ctx.claim("settle", _SETTLED)
    lines = _changed(ctx, sheet, experience.parting(ctx.rules, sheet, ally=ally))
    title = f"{sheet.name}'s ally is now only a contact" if ally else f"{sheet.name} loses a contact"
    return Reply(title, lines, {"cost": 0}, private=sheet.npc)


def _changed(ctx: GameContext[SunsRules], sheet: Sheet, stats: dict[str, Value]) -> list[str]:
    """Through the sheet's own checks, which hold each stat to its limits."""
    fields = ctx.rules.fields
    typed = [fields.typed(name, value) for name, value in stats.items()]
    apply_entries(ctx.rules, sheet, fields.parse("\n".join(typed), custom_fields(ctx.rules, sheet)))
    return [f"On the sheet: {name if value is True else f'{name} {value}'}" for name, value in stats.items()]


@command()
@reads("suns.armour", private=False, facts="armour")
def armour(ctx: GameContext[SunsRules], book: Annotated[int, Option("The protection printed in the book")]) -> Reply:
    """Convert an armour value from the base game's books

    /suns armour book=4
    """
    if not 0 <= book <= MAX_SCORE:
        raise Refusal(f"Book armour goes from 0 to {MAX_SCORE}.")
    row = reached(ctx.book["armour conversion"], book)
    converted = max(0, book + row.number("change")) if row else book
    lines = [f"Put it on a sheet with {code(f'/sheet set armour {converted}')}."]
    return Reply(f"Book armour {book} protects {converted}", lines, {"armour": converted})
