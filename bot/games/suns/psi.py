"""/suns power and /suns urge."""

from typing import Annotated, Literal

from bot.games.suns import completers, harm, moving, purchases, resting, rolls
from bot.kit import (
    Button,
    CheckMods,
    Cost,
    GameContext,
    Option,
    Reply,
    Results,
    Who,
    amend,
    autocomplete,
    calls,
    characters,
    command,
    consequences,
    map_queries,
    modifiers,
    out_of_turn,
    ref,
    subject,
    writes,
)
from rules.fields import whole_number
from rules.markup import bold, code, counted
from rules.modifiers import Bonus, total
from rules.refusal import Refusal
from rules.sheet import UNSEEN, Sheet
from rules.suns import effects, goals, power_effects, powers, wounds
from rules.suns.checks import Goal, Roll
from rules.suns.experience import KEEP_ALLY, KEEP_CONTACT
from rules.suns.modifiers import HURL
from rules.suns.powers import AIR_DANCE, AIR_WALKING, SLOWING, Casting, PowerRequest
from rules.suns.sheet import DARK_DOUBLE, KNOWN_PSYCHIC, MAX_SCORE, SunsRules
from rules.suns.weapons import column

REROLL = "reroll"
MAX_NAMED = 10


@command()
@writes(
    "suns.power",
    facts="anima applied armour bonus condition cost courses critical damage dark_double days dice features "
    "field field_down fumble goal healing hostility kilograms lower map margin metres paid percent power "
    "rounds shock stunned success taken upper visible vitality wound_penalty",
)
def power(
    ctx: GameContext[SunsRules],
    name: Annotated[str, Option("The power", completers.power)],
    target: Annotated[
        str | None, characters("Who it is used on, with commas between; by default yourself, or an object")
    ] = None,
    targets: Annotated[int | None, Option("How many targets, where they are not all named")] = None,
    reach: Annotated[
        str | None, Option("A longer reach, from 1 km to the solar system", autocomplete.rows_of("psi reach"))
    ] = None,
    duration: Annotated[
        str | None,
        Option("Longer than a scene: day, week or month, or 1 to 3 steps", autocomplete.rows_of("psi durations")),
    ] = None,
    extra: Annotated[
        int, Option("Anima added for weight, for longer air walking, or for more courses of an air dance")
    ] = 0,
    size: Annotated[Literal["grow", "shrink"] | None, Option("For Change of size; by default it grows")] = None,
    also: Annotated[
        str | None,
        Option("For Change of size: the powers that share its check, with commas between", completers.joined_powers),
    ] = None,
    mods: Annotated[str | None, modifiers("power")] = None,
    who: Who = None,
) -> Reply:
    """Use a psychic power, and pay its anima

    /suns power name="hand of the porter" reach=1km
    """
    actor = rolls.actor_of(ctx, ctx.characters.actor(who))
    sheet, named = actor.sheet, ctx.characters.several(target) if target else []
    if len(named) > min(MAX_NAMED, len(named) if targets is None else max(targets, 0)):
        raise Refusal(f"Name at most {MAX_NAMED} characters, and no more than {code('targets')} says.")
    steps = powers.steps_of(ctx.book, duration)
    wish = PowerRequest(max(1, len(named)) if targets is None else targets, reach, steps, extra, size, also)
    casting = powers.prepare(actor.rules, sheet, name, wish)
    if powers.is_personal(casting.row) and any(each is not sheet for each in named):
        raise Refusal(powers.only_on_self(casting.row, sheet))
    if casting.row.id == AIR_WALKING and steps and whole_number(duration or "") is None:
        more = counted(casting.row.number("rounds"), "round")
        raise Refusal(f"Air walking lasts no days. Each point of {code('extra')} anima adds {more}.")
    if not reach:  # its range is sensory
        for line in filter(None, (map_queries.line(ctx, sheet, each) for each in named)):
            map_queries.require_open(ctx, line.entered[:-1], "that power")
    chosen = rolls.modifiers_for(ctx, "power", mods, sheet)
    cheats_death = casting.row.id == SLOWING and actor.rules.condition(sheet) == wounds.DYING
    if not cheats_death:
        actor.require_able()
    actor.act(chosen)
    rolled = (casting.row.words("attribute"), casting.row.words("skill"))
    goal = goals.goal(actor.rules, sheet, rolled, chosen).plus(*casting.harder)

    reply = Reply(facts={**harm.UNHARMED, "power": casting.row.name, "cost": casting.cost, "applied": False})
    reply.facts |= {**power_effects.NO_FIGURES, "days": casting.days}
    late = out_of_turn(ctx, sheet)
    attempts = _attempts(ctx, casting, goal, reply)
    roll = attempts[-1]
    if roll.success:
        _take_effect(ctx, casting, roll.margin, named, reply)
    _pay(ctx, casting, attempts, reply)
    reply.subject = f"{sheet.name} · {casting.row.name}"
    reply.headline, reply.tone = rolls.verdict(roll), rolls.tone(roll)
    reply.parts += late
    if casting.is_soma:
        reply.facts["visible"], reply.private = (
            bool(roll.success and casting.visible),
            sheet.npc and not casting.visible,
        )
        if roll.success and casting.visible and not sheet.npc and not sheet.stats.get(KNOWN_PSYCHIC):
            reply.buttons.append(Button("Seen by others", unmask(ref(sheet))))
    return reply


@writes("suns.unmask")
def unmask(ctx: GameContext[SunsRules], who: str) -> Reply:
    """A power that shows has given a psychic away."""
    sheet = ctx.characters.actor(who)
    if sheet.stats.get(KNOWN_PSYCHIC):
        raise Refusal(f"{sheet.name} is known for a psychic already.")
    sheet.stats[KNOWN_PSYCHIC] = True
    reply = Reply(f"{sheet.name} is now known for a psychic", ["Contacts and allies who mind cost more from now on."])
    for ties, keep in (("contacts", KEEP_CONTACT), ("allies", KEEP_ALLY)):
        if sheet.stats.get(ties):
            reply.buttons.append(Button(f"Keep one of the {ties}", purchases.xp(keep, who=who)))
    return reply


def _attempts(ctx: GameContext[SunsRules], casting: Casting, goal: Goal, reply: Reply) -> list[Roll]:
    rerolls, price = ctx.amended(REROLL), ctx.book.number("psi rules", REROLL, "cost")
    anima = ctx.rules.pool(casting.sheet, "anima")
    psi = ctx.rules.number(casting.sheet, "psi")
    if casting.cost + rerolls * price > psi:
        raise Refusal(f"With its rerolls, a power takes no more anima than Psi, which is {psi}.")
    anima.require(casting.cost + rerolls * price)
    attempts: list[Roll] = []
    for number in range(rerolls + 1):
        if attempts and attempts[-1].success:
            raise Refusal("That power has worked, so there is nothing to reroll.")
        which = "" if not rerolls else f"Reroll {number}" if number else "First roll"
        reply.say(made := rolls.perform(ctx, casting.sheet, goal, f"power {number}", which))
        attempts.append(made.roll)
    if not attempts[-1].success and (
        casting.sheet.npc or min(psi, anima.value) >= casting.cost + (rerolls + 1) * price
    ):
        reply.say(amend.button(f"Reroll ({price} anima)", REROLL, casting.sheet))
    return attempts


def _pay(ctx: GameContext[SunsRules], casting: Casting, attempts: list[Roll], reply: Reply) -> None:
    """The power itself is paid for once, if any roll succeeded or fumbled."""
    sheet, row = casting.sheet, ctx.book["psi rules"][REROLL]
    anima, double = ctx.rules.pool(sheet, "anima"), ctx.rules.pool(sheet, DARK_DOUBLE)
    costs = list(casting.costs) if any(roll.success or roll.fumble for roll in attempts) else []
    costs.append(Bonus("rerolling", (len(attempts) - 1) * row.number("cost")))
    paid, fed = total(costs), sum(row.number("fumble" if roll.fumble else "double") for roll in attempts[:-1])
    anima.spend(paid)
    parts = [part for part in costs if part.amount]
    spent = f"Spent {paid} anima" if paid else "No anima spent"
    spent += f" ({rolls.summed(parts)})" if len(parts) > 1 else ""
    reply.about(sheet, Cost(f"{spent} · {anima}"), paid=paid, anima=anima.value)
    if fed:
        double.gain(fed)
        reply.about(sheet, f"The dark double gains {fed} anima, and has {double.value}.")
    reply.about(sheet, dark_double=double.value)


def _take_effect(ctx: GameContext[SunsRules], casting: Casting, margin: int, named: list[Sheet], reply: Reply) -> None:
    psychic, row, said, landed = casting.sheet, casting.row, set[str](), Results()
    for recipient in named or [psychic]:
        working = power_effects.work(casting, margin, recipient)
        words = f"{recipient.name}: {working.words}" if named and working.on_subject else working.words
        if words not in said:
            said.add(words)
            reply.about(recipient if recipient.npc and working.on_subject else psychic, f"{words}.", **working.figures)
        for effect in working.on_subject if casting.is_soma and recipient.npc and not casting.visible else ():
            effect.data[UNSEEN] = True
        for effect in working.on_psychic:
            effects.put(psychic, effect)
        imposed = working.on_subject + (working.on_target if named else [])
        for grip in working.on_target:
            grip.data["rounds"] = int(bool(ctx.combat and ctx.combat.round))
        if row.id == AIR_DANCE and recipient is not psychic and _resists(ctx, recipient, margin, reply):
            continue
        if imposed:
            reply.say(consequences.deliver(ctx, psychic, recipient, harm.Imposed(imposed)))
        if named and working.hit:
            landed.append(consequences.deliver(ctx, psychic, recipient, harm.Hits([working.hit])))
            reply.say(landed[-1], *harm.in_all(landed))
        reply.buttons += _next_steps(casting, recipient, bool(named))
    if row.words("duration") != "immediate":
        reply.say(f"It lasts {bold(counted(casting.days, 'day') if casting.days else 'the scene')}.")


def _resists(ctx: GameContext[SunsRules], sheet: Sheet, margin: int, reply: Reply) -> bool:
    choice = f"resist {sheet.id}"
    if not ctx.amended(choice):
        reply.say(amend.button(f"Resist ({sheet.name})", choice, sheet))
        return False
    goal = rolls.goal_of(ctx, sheet, ("dexterity", "vigor"))
    resisted = rolls.resistance(ctx, sheet, goal, "resists")
    free = resisted.margin > margin
    reply.say(resisted, f"{sheet.name} {'stays on the ground' if free else 'is carried off'}.")
    return free


def _next_steps(casting: Casting, recipient: Sheet, named: bool) -> list[Button]:
    if casting.row.name == effects.REGENERATING:
        return [Button("Rest", resting.rest(who=ref(recipient)))]
    if named and casting.row.name == effects.PUGILIST:
        return [Button(f"Break free ({recipient.name})", moving.escape(who=ref(recipient)))]
    if named and casting.row.name == effects.THROWER and recipient is not casting.sheet:
        hurl = calls.attack(ref(recipient), mods=HURL, who=ref(casting.sheet))
        return [Button(f"Hurl at {recipient.name}", hurl, "primary")]
    return []


@command()
@writes("suns.urge", facts="critical dice fumble gained goal map margin success urge")
def urge(
    ctx: GameContext[SunsRules],
    points: Annotated[int, Option("How many points of Urge the deed is worth; by default 1")] = 1,
    role: Annotated[
        str, Option("Deed (done knowingly, the default), accomplice or witness", autocomplete.rows_of("urge"))
    ] = "deed",
    mods: CheckMods = None,
    goal: Annotated[int | None, Option("A goal to roll instead of Will + Self Control, with no sheet needed")] = None,
    who: Who = None,
) -> Reply:
    """Resist the Urge that a dark deed brings

    /suns urge points=3 role=witness
    """
    rules, sheet = ctx.rules, ctx.characters.optional_actor(who)
    row = rules.book["urge"].by_name.find(role)
    if not 1 <= points <= MAX_SCORE:
        raise Refusal(f"A deed is worth 1 to {MAX_SCORE} points of Urge.")
    automatic = min(points, int(row.values.get("automatic", 0))) if points > 1 else 0
    resisting = rolls.goal_of(ctx, sheet, rolls.usual_or_bare(ctx, sheet, "self control", goal), mods)
    reply = Reply(facts={"urge": None})
    reply.say(made := rolls.perform(ctx, sheet, resisting.plus(*column([row], "goal")), which="Resisting"))
    roll = made.roll
    reply.facts["gained"] = gained = automatic if roll.success else points
    if automatic:
        reply.say(f"A knowing deed gives {automatic} at once, and the roll is for the other {points - automatic}.")
    if sheet:
        before = rules.number(sheet, "urge")
        after = min(MAX_SCORE, before + gained)
        sheet.stats.update({"urge": after} if gained else {})
        reply.about(sheet, f"Urge {before} → {after}" if gained else f"Urge stays {before}", urge=after)
    reply.subject, reply.headline = subject(ctx, sheet), f"Gains {gained} Urge" if gained else "Resists the Urge"
    reply.tone = rolls.tone(roll)
    return reply
