"""Modern d20 behind the shared verbs."""

from bot.games.modern import attacks, buttons, checks, harm, initiative, inspiration, moving, reloading
from bot.games.modern.acting import actor_of, left_words
from bot.kit import Check, Game, GameContext, Reply, TrackerNote, group
from rules.battle_map import BattleMap, Path
from rules.combat import Combat, Fighter
from rules.markup import code
from rules.modern.modifiers import accepted
from rules.modern.sheet import ModernRules, SheetState
from rules.rulebook import Rulebook
from rules.sheet import Sheet

group(
    "modern",
    "Modern d20: reloading, facing, blasts and vehicles",
    "reload cycle face ready act extinguish area cone deploy pack aim vehicle tie",
)


class Modern(Game[ModernRules]):
    rules = ModernRules
    place = 2
    blasts_catch_attacker = True
    square = (5.0, "ft")
    name = "Modern d20"
    recovery = f"Heal wounds with {code('/heal')}, and give inspiration with {code('/pool gain')}."
    sample_stats = "dexterity 16, stealth, hp 24"
    sample_check = Check("3", "12")
    cover_hint = f"Cover is a minimum hit roll, so give its figure, as in {code('mhr 12')}."
    facts = {
        "odds.check": "difficulty",
        "attack": "actions_left ammo bonus_actions_left condition critical damage damages each hit hp "
        "magazines malfunction natural outcomes rolls taken targets total weapon",
        "check": "chance dice difficulty inspiration margin natural total",
        "damage": "hp",
        "heal": "hp",
        "map.move": "distance feet_left",
        "combat.join": "tied",
        "roll": "inspiration",
        "gear.equip": "actions_left bonus_actions_left",
    }
    guide = (
        f"{code('/check what:stealth vs:15')} rolls d20 + the skill. Inspiration is a button on the result.",
        f"{code('/gear add name:patrol rifle')} arms you, and {code('/gear add name:long rounds')} feeds it.",
        f"{code('/attack target:Guard mods:shots 3, from east')} fires a burst. Each shot is lower by the recoil, and "
        "lands on cover, shield, armour or health.",
        "Initiative is fixed. A turn has an action and a bonus action, and the tracker has Attack, Reload and More.",
    )

    modifiers = staticmethod(accepted)
    check = staticmethod(checks.check)
    odds = staticmethod(checks.odds)
    attack_odds = staticmethod(attacks.odds)
    roll_bonuses = staticmethod(inspiration.on_plain_roll)
    attack = staticmethod(attacks.attack)
    shape = staticmethod(attacks.shape)
    hits_several = staticmethod(attacks.hits_several)
    damage = staticmethod(harm.damage)
    heal = staticmethod(harm.heal)
    join = staticmethod(initiative.join)
    set_initiative = staticmethod(initiative.set_initiative)
    equipped = staticmethod(reloading.switched)
    tracker_buttons = staticmethod(buttons.tracker_buttons)

    def checks(self, ctx: GameContext[ModernRules], sheet: Sheet | None) -> list[str]:
        skills = list(ctx.book["skills"].by_id)
        if sheet:
            skills.sort(key=lambda skill: (skill not in sheet.stats, -ctx.rules.number(sheet, skill)))
        return [*skills, *ctx.book["abilities"].by_id]

    def difficulties(self, book: Rulebook) -> list[str]:
        return list(book["modern difficulties"].by_id)

    def move(self, ctx: GameContext[ModernRules], sheet: Sheet, path: Path, mods: str | None) -> Reply:
        self.refuse_mods(mods)
        return moving.walk(ctx, sheet, path)

    def stride(self, ctx: GameContext[ModernRules], sheet: Sheet, board: BattleMap) -> float:
        return moving.stride(actor_of(ctx, sheet), board)

    def facing(self, ctx: GameContext[ModernRules], sheet: Sheet) -> int:
        return ctx.rules.facing(sheet)

    def face(self, ctx: GameContext[ModernRules], sheet: Sheet, bearing: int) -> None:
        SheetState(sheet.state).facing = bearing

    def require_able(self, ctx: GameContext[ModernRules], sheet: Sheet) -> None:
        actor_of(ctx, sheet).require_able()

    def may_act(self, ctx: GameContext[ModernRules], combat: Combat, sheet: Sheet) -> bool:
        actor = actor_of(ctx, sheet)
        return sheet.id in combat.up or actor.state.ready or actor.state.extra_actions > 0

    def grant_action(self, ctx: GameContext[ModernRules], sheet: Sheet, fighter: Fighter) -> None:
        actor_of(ctx, sheet).state.extra_actions += 1

    def actions_left(self, ctx: GameContext[ModernRules], sheet: Sheet, fighter: Fighter) -> str:
        return left_words(actor_of(ctx, sheet))

    def start_round(self, ctx: GameContext[ModernRules], combat: Combat, reply: Reply) -> None:
        initiative.start_round(ctx, combat)

    def start_turn(self, ctx: GameContext[ModernRules], sheet: Sheet, reply: Reply) -> None:
        actor_of(ctx, sheet).start_turn()

    def end_turn(self, ctx: GameContext[ModernRules], sheet: Sheet, reply: Reply) -> None:
        if actor_of(ctx, sheet).end_turn():
            reply.say(f"{sheet.name} held fire for a turn, and may roll afresh.")

    def tracker_notes(self, ctx: GameContext[ModernRules], sheet: Sheet, fighter: Fighter) -> list[str | TrackerNote]:
        return buttons.tracker_notes(actor_of(ctx, sheet), fighter)
