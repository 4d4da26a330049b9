"""ICON behind the shared verbs."""

from bot.games.icon import attacks, buttons, harm, initiative, moving, own_skills, reactions, tests
from bot.games.icon.costs import actor_of
from bot.kit import Button, Check, CheckOdds, Entry, Game, GameContext, Reply, Results, TrackerNote, group
from rules.battle_map import BattleMap
from rules.combat import Combat, Fighter, Turn
from rules.icon.damage import cover_rating
from rules.icon.difficulty import named_difficulties
from rules.icon.modifiers import STUN, accepted
from rules.icon.rounds import first_phase, phase_of
from rules.icon.sheet import IconRules
from rules.markup import code
from rules.modifiers import Modifier, Mods, ModSet
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.sheet import Item, Sheet

group(
    "icon", "ICON: opposed tests, movement, defence and action points", "oppose move defend initiative recover aim act"
)


class Icon(Game[IconRules]):
    rules = IconRules
    place = 0
    name = "ICON"
    recovery = f"Heal wounds with {code('/heal')}, and restore Courage with {code('/pool refill pool:courage')}."
    sample_stats = "fitness 3, vitality +1, athletics 2"
    sample_check = Check("3+2", "moderate")
    cover_hint = f"To make it count, give the attack {code('mods:half cover')} or {code('through solid wooden door')}."
    facts = {
        "odds.check": "difficulty",
        "attack": "actions_left ap ap_spent braced chance condition courage damage dice difficulty dodge "
        "dodge_needs dodged dramatic hit margin phase success taken total weapon wounds",
        "check": "actions_left ap ap_spent chance courage dice difficulty dramatic margin phase total",
        "damage": "braced wounds",
        "heal": "stun wounds",
        "map.move": "actions_left ap ap_spent applied braced chance condition courage damage dice difficulty "
        "dodge dodge_needs dodged dramatic floored height hit margin metres phase prone stun "
        "success taken total wounds",
        "combat.join": "ap dice phases",
        "gear.equip": "actions_left ap ap_spent phase",
    }
    guide = (
        f"{code('/test attr:3 edge:1 skill:4 diff:moderate')} rolls attribute + edge dice, and adds the skill to the "
        "highest. The first die is the Drama Die.",
        f"With a sheet, {code('/check what:athletics vs:moderate')} does the same. Courage is a button on the result.",
        "In a combat, each initiative die that you keep is one action, and each action costs action points (AP). "
        "The tracker has Attack, Dodge, More and Done.",
        f"{code('/attack target:Guard mods:medium range, all-out attack')} pays, rolls and wounds in one go.",
    )

    attack = staticmethod(attacks.attack)
    attack_odds = staticmethod(attacks.odds)
    heal = staticmethod(harm.heal)
    move = staticmethod(moving.on_map)

    def modifiers(self, book: Rulebook, roll: str) -> ModSet:
        return accepted(book, roll)

    def checks(self, ctx: GameContext[IconRules], sheet: Sheet | None) -> list[str]:
        stats = sheet.stats if sheet else {}
        own = ctx.rules.own_skills(sheet) if sheet else []
        skills = sorted(
            [*(row.id for row in ctx.book["skills"] if row.id in stats), *own], key=lambda key: -int(stats[key])
        )
        return [*skills, *(row.id for table in ("attributes", "edges") for row in ctx.book[table])]

    def difficulties(self, book: Rulebook) -> list[str]:
        return named_difficulties(book).complete("")

    def check(self, ctx: GameContext[IconRules], sheet: Sheet | None, check: Check) -> Reply:
        rolled = own_skills.traits_of(ctx, sheet, check, buttons=True)
        return tests.simple_test(ctx, sheet, rolled, check.vs, check.mods, check.label)

    def odds(self, ctx: GameContext[IconRules], sheet: Sheet | None, check: Check) -> CheckOdds:
        rolled = own_skills.traits_of(ctx, sheet, check, buttons=False)
        return tests.odds(tests.planned(ctx, sheet, rolled, check.vs, check.mods))

    def move_modifiers(self, book: Rulebook) -> ModSet:
        ways = (row for table in ("movement", "manoeuvres") for row in book[table] if row.values.get("metres"))
        return ModSet([*Modifier.of(ways), *accepted(book, "move").by_id.values()])

    def stride(self, ctx: GameContext[IconRules], sheet: Sheet, board: BattleMap) -> float:
        return float(ctx.book.number("movement", "walk", "metres") / board.side)

    def damage(self, ctx: GameContext[IconRules], target: Sheet, amount: int, mods: Mods, *, direct: bool) -> Results:
        if STUN in mods:
            return harm.stun(ctx, target, amount)
        return (
            [*harm.wound(ctx, target, amount)] if direct else harm.Hit(amount, cover_rating(mods)).apply_to(ctx, target)
        )

    def choose_late(self, ctx: GameContext[IconRules], roll: Entry, choice: str, chooser: Sheet) -> Reply | None:
        late = {reactions.DODGE: reactions.dodge_late, harm.PUNCH: harm.brace_late}.get(
            choice.removesuffix(f" {chooser.id}")
        )
        return late(ctx, roll, choice, chooser) if late else None

    def require_able(self, ctx: GameContext[IconRules], sheet: Sheet) -> None:
        actor_of(ctx, sheet).require_able()

    def join(self, ctx: GameContext[IconRules], sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
        return initiative.join(ctx, sheet, mods)

    def set_initiative(self, ctx: GameContext[IconRules], sheet: Sheet, fighter: Fighter, value: int) -> None:
        """It is the phase of their next action."""
        if not 1 <= value <= first_phase(ctx.book):
            raise Refusal(f"Initiative is the phase of a fighter's next action, from 1 to {first_phase(ctx.book)}.")
        if not fighter.initiative:
            raise Refusal(f"{sheet.name} has no action left this round, or has yet to roll initiative.")
        fighter.initiative = sorted([value, *fighter.initiative[1:]], reverse=True)

    def leave(self, ctx: GameContext[IconRules], sheet: Sheet) -> None:
        initiative.leave(ctx, sheet)

    def turns(self, ctx: GameContext[IconRules], combat: Combat) -> list[Turn]:
        return initiative.turns(ctx, combat)

    def may_act(self, ctx: GameContext[IconRules], combat: Combat, sheet: Sheet) -> bool:
        return actor_of(ctx, sheet).ready

    def shares_turn(self, ctx: GameContext[IconRules], combat: Combat) -> bool:
        return phase_of(combat) is not None and any(map(ctx.characters.in_view, combat.up))

    def grant_action(self, ctx: GameContext[IconRules], sheet: Sheet, fighter: Fighter) -> None:
        initiative.grant_action(actor_of(ctx, sheet))

    def start_round(self, ctx: GameContext[IconRules], combat: Combat, reply: Reply) -> None:
        initiative.start_round(ctx, combat, reply)

    def end_turn(self, ctx: GameContext[IconRules], sheet: Sheet, reply: Reply) -> None:
        initiative.end_turn(ctx, sheet, reply)

    def equipped(self, ctx: GameContext[IconRules], sheet: Sheet, item: Item, reply: Reply) -> None:
        attacks.equipped(ctx, sheet, reply)

    def tracker_notes(self, ctx: GameContext[IconRules], sheet: Sheet, fighter: Fighter) -> list[str | TrackerNote]:
        return buttons.tracker_notes(actor_of(ctx, sheet))

    def tracker_buttons(self, ctx: GameContext[IconRules], combat: Combat) -> list[Button]:
        return buttons.tracker_buttons(ctx, combat)
