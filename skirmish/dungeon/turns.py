"""The hostiles' turns, the leader's choices, and the record of both."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import groupby, takewhile
from typing import ClassVar, NamedTuple

from skirmish.dice import D12, Dice
from skirmish.dungeon import model
from skirmish.dungeon.model import Condition, Hero, Hostile, Odds, Result
from skirmish.dungeon.planner import Plan, plan_moves
from skirmish.dungeon.position import BarredAttack, Position, find_barred_attack
from skirmish.errors import SkirmishError, suggest_name
from skirmish.files.yaml_tree import as_id
from skirmish.text.figures import counted

# What the hostiles did. Text, JSON and pictures are views of these records.


@dataclass(frozen=True)
class Attack:
    """A weapon action that had a target. `chances` and `chance_out` are as they stood before its roll."""

    target: str
    chances: dict[int, Fraction]
    chance_out: Fraction
    weapon_dice: list[Result]
    defence_die: Result | None
    damage: int | None


@dataclass(frozen=True)
class Movement:
    """One run of Moves. `targets` holds, for each legal end, whom a weapon action straight after it could attack.

    `choices` are those ends and targets, as the leader would type them.
    """

    plan: Plan
    start: str
    end: str
    goes_for: str | None
    targets: Mapping[str, Sequence[str]]
    choices: Sequence[str]
    chosen: bool  # by the leader, and not by default


@dataclass(frozen=True)
class WeaponAction:
    """`attack` is None if there was nobody to attack. The hero's condition is `before` it and `after` it."""

    at: str
    targets: Sequence[str]
    choices: Sequence[str] = ()
    attack: Attack | None = None
    chosen: bool = False
    before: Condition = field(default_factory=Condition)
    after: Condition = field(default_factory=Condition)
    # On the first of several in a row against one hero: how many they are, and their odds in all.
    in_a_row: tuple[int, Odds] | None = None
    barred: Mapping[str, BarredAttack] = field(default_factory=dict)  # by hero, if it attacks nobody and has not moved


class Order(NamedTuple):
    """A hostile's action, and what settled it."""

    action: str
    given: bool = False  # by the players
    roll: int | None = None
    rolled_by: str | None = None  # the hostile that made the behaviour roll, which may be another of its group


@dataclass(frozen=True)
class Working:
    """How a turn came about, for the words and the picture. It is no part of the API."""

    before: Position
    after: Position
    deeds: Sequence[Movement | WeaponAction]
    order: Order

    @property
    def movements(self) -> list[Movement]:
        return [deed for deed in self.deeds if isinstance(deed, Movement)]

    @property
    def legs(self) -> list[list[str]]:
        """The spaces entered in each Move that takes a step."""
        return [leg for run in self.movements for leg in run.plan.routes[run.end].list_legs()]


@dataclass(frozen=True)
class Turn:
    """One hostile's action.

    `chances` and `chance_out` are for `target`: of the first weapon action together with any that directly follow
    it against the same hero.
    """

    hostile: str
    action: str
    behaviour_roll: int | None
    ends: list[str]
    targets: list[str]
    route: list[str]
    target: str | None
    chances: dict[int, Fraction]
    chance_out: Fraction | None
    attacks: list[Attack]
    damage: int | None
    working: Working = field(repr=False, compare=False)


@dataclass(frozen=True)
class HostileTurns:
    """The turns in the order taken, every hero's condition after them, and the hostiles that are off the board."""

    turns: list[Turn]
    heroes: dict[str, Condition]
    seed: int | None
    unused_dice: list[str]
    slain: list[str] = field(default_factory=list)
    first_json_keys: ClassVar = ("turns", "heroes", "slain")


# The leader's choices, as they are typed: `e1`, `e1:hunter` or `:hunter`.
#
# For an action with several runs of Moves or weapon actions, commas divide them: `c1,e1:hunter,knight`.

Names = tuple[str | None, ...]  # None leaves that one to the default


@dataclass(frozen=True)
class Choice:
    """Like `ends` and `targets`, `spaces` are for the last runs of Moves and `heroes` for the first weapon actions."""

    spaces: Names = ()
    heroes: Names = ()

    def __str__(self) -> str:
        spaces, heroes = (",".join(name or "" for name in names) for names in (self.spaces, self.heroes))
        return f"{spaces}:{heroes}" if heroes else spaces


@dataclass(frozen=True)
class Tie:
    """What the leader is asked: the legal ends of a run of Moves, each with the heroes that it could then attack.

    With just one end, the choice is of a hero. The first end, or the first hero, is what it takes by default.
    """

    position: Position
    hostile: str
    ends: Mapping[str, Sequence[str]]

    def allows(self, space: str | None, hero: str | None) -> bool:
        return any(space in (None, end) and hero in (None, *heroes) for end, heroes in self.ends.items())


# Gives a space and a hero that the tie allows. Either may be None.
Leader = Callable[[Tie], tuple[str | None, str | None]]


def read_choice(position: Position, text: str) -> Choice:
    """Returns the choice that was typed. A name may hold a colon or a comma, so each way of dividing it is tried."""
    board, heroes = position.board, position.heroes
    for before, after in [(text, ""), *list_divisions(text, ":"), ("", text)]:
        spaces, chosen = _read_names(before, board.spaces, board.spell), _read_names(after, heroes, str)
        if spaces is not None and chosen is not None and any(spaces + chosen):
            return Choice(spaces, chosen)
    before, _, after = text.partition(":")
    for name in map(as_id, after.split(",")):
        if name and name not in heroes:
            raise SkirmishError(f"there is no hero '{name}' to choose; {suggest_name(name, heroes)}")
    spaces_typed = [board.spell(as_id(name)) or None for name in before.split(",")]
    if not any(spaces_typed):
        raise SkirmishError("a choice is SPACE, SPACE:HERO or :HERO, and cannot be empty")
    # A space that the board lacks is refused along with any other illegal end, where the legal ones are known.
    return Choice(tuple(spaces_typed), _read_names(after, heroes, str) or ())


def list_divisions(text: str, divider: str) -> Iterator[tuple[str, str]]:
    """Returns the text before and after the divider, for each place where it occurs."""
    return ((text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == divider)


def _read_names(text: str, known: Collection[str], spelt: Callable[[str], str]) -> Names | None:
    if not text.strip():
        return ()
    for parts in ([text], text.split(",")):
        names = [spelt(as_id(part)) for part in parts]
        if all(not name or name in known for name in names):
            return tuple(name or None for name in names)
    return None


def format_choice(spaces: Sequence[str | None], heroes: Sequence[str | None]) -> str:
    """Returns the shortest text for these choices, given one for each run of Moves and each weapon action."""
    first = next((index for index, space in enumerate(spaces) if space), len(spaces))
    last = max((index + 1 for index, hero in enumerate(heroes) if hero), default=0)
    return str(Choice(tuple(spaces[first:]), tuple(heroes[:last])))


# One hostile's action: each run of Moves and each weapon action, decided afresh.

Deed = Movement | WeaponAction
Watcher = Callable[[Turn, bool], None]  # is shown a turn, and told whether it is over


@dataclass
class TurnInProgress:
    """Carries out an action. `position` follows it. The other fields are as for `take_turns`."""

    position: Position
    name: str
    order: Order
    choice: Choice
    dice: Dice | None
    leader: Leader | None
    watch: Watcher | None

    def __post_init__(self) -> None:
        self._before = self.position
        self._deeds: list[Deed] = []
        self._goes_for: str | None = None  # whom it went for, or last attacked
        # The action as runs: so many Moves, or so many weapon actions, in a row.
        self._runs = [(part, len(list(same))) for part, same in groupby(self.hostile.actions[self.order.action])]
        self._spaces, self._heroes = self._spread_choice()

    @property
    def hostile(self) -> Hostile:
        return self.position.hostiles[self.name]

    def finish(self) -> Turn:
        for index, (part, count) in enumerate(self._runs):
            if part == "move":
                self._deeds.append(self._move(count, then_attacks=index + 1 < len(self._runs)))
                continue
            for left in range(count, 0, -1):
                self._deeds.append(declared := self._declare_attack(left))
                if declared.attack and self.dice:
                    self._show_so_far()
                    self._deeds[-1] = self._resolve_attack(declared, declared.attack, self.dice)
        return self._record_turn(rolled=self.dice is not None)

    def _show_so_far(self) -> None:
        if self.watch:
            self.watch(self._record_turn(rolled=False), False)

    def _record_turn(self, rolled: bool) -> Turn:
        working = Working(self._before, self.position, list(self._deeds), self.order)
        start = self._before.hostiles[self.name].at
        weapon_actions = [deed for deed in self._deeds if isinstance(deed, WeaponAction)]
        attacks = [deed.attack for deed in weapon_actions if deed.attack]
        first = weapon_actions[0].attack if weapon_actions else None
        together = weapon_actions[0].in_a_row if weapon_actions else None
        return Turn(
            hostile=self.name,
            action=self.order.action,
            behaviour_roll=self.order.roll,
            ends=working.movements[-1].plan.ends if working.movements else [start],
            targets=_list_first_targets(self._deeds[0], self._before) if self._deeds else [],
            route=[start, *(space for leg in working.legs for space in leg)],
            target=first.target if first else None,
            chances=together[1].damage if together else first.chances if first else {},
            chance_out=together[1].out if together else first.chance_out if first else None,
            attacks=attacks,
            damage=sum(attack.damage or 0 for attack in attacks) if rolled else None,
            working=working,
        )

    def _spread_choice(self) -> tuple[list[str | None], list[str | None]]:
        """Returns the leader's space for each run of Moves, and hero for each weapon action."""
        choice, runs = self.choice, sum(part == "move" for part, _ in self._runs)
        weapon_actions = sum(count for part, count in self._runs if part == "weapon")
        spaces = () if not runs and choice.spaces == (self.hostile.at,) else choice.spaces
        if len(spaces) > runs:
            raise self._refuse(f"it has only {counted(runs, 'run')} of Moves" if runs else "it does not move")
        if len(choice.heroes) > weapon_actions:
            has = f"only {counted(weapon_actions, 'weapon action')}" if weapon_actions else "no weapon action"
            raise self._refuse(f"it has {has}")
        open_runs, open_actions = [None] * (runs - len(spaces)), [None] * (weapon_actions - len(choice.heroes))
        return [*open_runs, *spaces], [*choice.heroes, *open_actions]

    def _move(self, moves: int, then_attacks: bool) -> Movement:
        hostile, planned = self.hostile, plan_moves(self.position, self.hostile, moves)
        run, number = self._count_done(Movement), self._count_done(WeaponAction)
        targets = {end: self.position.list_targets(hostile.weapon, end) if then_attacks else [] for end in planned.ends}
        earlier, later = self._spaces[:run], [None] * (len(self._spaces) - run - 1)
        allowed = [(end, target) for end in targets for target in targets[end] or [""]]
        legal = [format_choice([*earlier, end, *later], [*self._heroes[:number], target]) for end, target in allowed]
        space, hero = self._spaces[run], self._heroes[number] if then_attacks else None
        # Rule 5: the first hero, and the first space for that hero, of those that fit what the leader has said.
        pairs: list[tuple[str | None, str]] = [(name, end) for name, ends in planned.options.items() for end in ends]
        pairs = pairs or [(None, hostile.at)]

        def list_fitting() -> list[tuple[str | None, str]]:
            fitting = (it for it in pairs if space in (None, it[1]) and hero in (None, *targets[it[1]]))
            return sorted(fitting, key=lambda pair: pair[0] != hero)

        if not list_fitting():
            raise self._refuse(self._describe_choices(legal))
        while self.leader and len(ends := {end: [hero] if hero else targets[end] for _, end in list_fitting()}) > 1:
            self._show_so_far()
            space, named = self.leader(Tie(self.position, hostile.id, ends))
            self._spaces[run] = space
            if named is None:
                break
            hero = self._heroes[number] = named
        self._goes_for, end = list_fitting()[0]
        self.position = self.position.with_models(replace(hostile, at=end))
        return Movement(planned, hostile.at, end, self._goes_for, targets, legal, chosen=bool(space or hero))

    def _declare_attack(self, left: int) -> WeaponAction:
        """Returns the weapon action before any roll. `left` counts this one and those that directly follow it."""
        hostile, heroes, number = self.hostile, self.position.heroes, self._count_done(WeaponAction)
        targets, chosen = self.position.list_targets(hostile.weapon, hostile.at), self._heroes[number]
        legal = [format_choice(self._spaces, [*self._heroes[:number], target]) for target in targets]
        if chosen and chosen not in targets:
            raise self._refuse(self._describe_choices(legal) if legal else f"it can attack nobody from {hostile.at}")
        if not targets:
            return WeaponAction(hostile.at, targets, barred=self._find_barred_attacks())
        nearest = min(targets, key=lambda name: self.position.board.distance(hostile.at, heroes[name].at))
        usual = self._goes_for if self._goes_for in targets else nearest
        if self.leader and not chosen and targets[1:]:
            self._show_so_far()
            offered = sorted(targets, key=lambda name: name != usual)
            _, chosen = self.leader(Tie(self.position, hostile.id, {hostile.at: offered}))
        hero = heroes[chosen or usual]
        self._goes_for, in_a_row = hero.id, self._compute_run_odds(hero, self._heroes[number + 1 : number + left])
        odds = model.compute_odds(hostile.weapon, hero, self.position.conventions.activation_spaces)
        attack = Attack(hero.id, odds.damage, odds.out, [], None, None)
        return WeaponAction(hostile.at, targets, legal, attack, bool(chosen), hero.condition, hero.condition, in_a_row)

    def _find_barred_attacks(self) -> dict[str, BarredAttack]:
        """Returns the attacks that partitions bar, by hero; none after Moves, whose plan has told it."""
        position, hostile = self.position, self.hostile
        heroes = [] if self._deeds else position.in_action
        found = {hero.id: find_barred_attack(position, hostile.weapon, {hostile.at}, hero) for hero in heroes}
        return {name: barred for name, barred in found.items() if barred}

    def _compute_run_odds(self, hero: Hero, following: Sequence[str | None]) -> tuple[int, Odds] | None:
        """Returns the number and the odds of several attacks in a row on the hero, if this is the first of them."""
        last = self._deeds[-1] if self._deeds else None
        times = 1 + len(list(takewhile(lambda chosen: chosen in (None, hero.id), following)))
        if times == 1 or (isinstance(last, WeaponAction) and last.attack and last.attack.target == hero.id):
            return None
        return times, model.compute_odds(self.hostile.weapon, hero, self.position.conventions.activation_spaces, times)

    def _resolve_attack(self, declared: WeaponAction, attack: Attack, dice: Dice) -> WeaponAction:
        """Returns the weapon action with its dice rolled, and wounds the hero."""
        weapon, hero = self.hostile.weapon, self.position.heroes[attack.target]
        scored = [dice.roll(die.faces, f"{self.name}'s weapon {die.name} against {hero.id}") for die in weapon.dice]
        defence: Result | None = None
        if damage := weapon.damage_on(model.pick_best_result(scored)):
            defence = dice.roll(hero.defence.faces, f"{hero.id}'s defence {hero.defence.name}")
            damage = model.subtract_defence(damage, defence)
        after = model.apply_damage(hero.condition, damage, self.position.conventions.activation_spaces)
        self.position = self.position.with_models(replace(hero, condition=after))
        if after.out:  # the leader chose before the dice fell, and any later choice of this hero lapses
            done = self._count_done(WeaponAction)
            self._heroes[done:] = [None if name == hero.id else name for name in self._heroes[done:]]
        rolled = replace(attack, weapon_dice=scored, defence_die=defence, damage=damage)
        return replace(declared, attack=rolled, after=after)

    def _count_done(self, kind: type[Deed]) -> int:
        return sum(isinstance(deed, kind) for deed in self._deeds)

    def _describe_choices(self, legal: Sequence[str]) -> str:
        typed = ", ".join(f"{self.name}={choice}" for choice in legal)
        return f"choose from {typed}" if len(legal) > 1 else f"the only one is {typed}"

    def _refuse(self, why: str) -> SkirmishError:
        """Returns the error for an illegal choice, with the seed, since what is legal can depend on earlier rolls."""
        seed = f" (with seed {self.dice.seed})" if self.dice and self.dice.seed is not None else ""
        return SkirmishError(f"{self.name}={self.choice} is no legal choice for its {self.order.action}{seed}; {why}")


# The hostiles' turns, one after another: who acts, and the behaviour rolls that say what they do.

_SAY_WHICH = "say what it does with --action"


def take_turns(
    position: Position,
    ids: Iterable[str] | None = None,
    action: str | None = None,
    choose: Mapping[str, str] | None = None,
    dice: Dice | None = None,
    watch: Watcher | None = None,
    leader: Leader | None = None,
) -> HostileTurns:
    """Returns the turns as taken. With no dice the hostiles move and give their odds, and nobody is hurt.

    The `leader` is asked whatever `choose` leaves open. `watch` is shown the turn so far before each such question
    and each attack's roll, and once more when it is over, and is told which. A slain hostile takes no turn.
    """
    acting = [hostile for hostile in _find_hostiles(position, ids) if not hostile.off_board]
    choices = _read_choices(position, acting, choose or {})
    orders = {hostile.id: _find_action_without_a_roll(hostile, action, dice) for hostile in acting}
    rolls: dict[str, tuple[int, str]] = {}  # each behaviour roll and who made it, by what it was for
    turns = []
    for hostile in acting:
        order = orders[hostile.id] or _roll_behaviour(hostile, rolls, dice)
        choice = choices.get(hostile.id, Choice())
        turn = TurnInProgress(position, hostile.id, order, choice, dice, leader, watch).finish()
        if watch:
            watch(turn, True)
        turns.append(turn)
        position = turn.working.after
    heroes = {name: hero.condition for name, hero in position.heroes.items()}
    return HostileTurns(turns, heroes, dice.seed if dice else None, dice.left_over if dice else [], position.slain)


def find_named_in_vain(position: Position, ids: Iterable[str]) -> set[str]:
    """Returns the slain hostiles of each name that leaves nobody to take a turn."""
    named = (_find_hostile_or_group(position, as_id(name)) for name in ids)
    return {it.id for hostiles in named if all(it.off_board for it in hostiles) for it in hostiles}


def _find_hostiles(position: Position, ids: Iterable[str] | None) -> list[Hostile]:
    if ids is None:
        return list(position.hostiles.values())
    acting = [hostile for name in ids for hostile in _find_hostile_or_group(position, as_id(name))]
    if twice := [name for name, times in Counter(hostile.id for hostile in acting).items() if times > 1]:
        raise SkirmishError(f"'{twice[0]}' is named twice, and a hostile takes one turn; name it once")
    return acting


def _find_hostile_or_group(position: Position, name: str) -> list[Hostile]:
    hostiles = position.hostiles
    if found := [hostiles[name]] if name in hostiles else [it for it in hostiles.values() if it.group == name]:
        return found
    raise _refuse_name(position, name, [*hostiles, *dict.fromkeys(it.group for it in hostiles.values() if it.group)])


def _refuse_name(position: Position, name: str, choices: Collection[str]) -> SkirmishError:
    what = f"'{name}' is a hero, and not a hostile" if name in position.heroes else f"there is no hostile '{name}'"
    return SkirmishError(f"{what}; {suggest_name(name, choices)}")


def _read_choices(position: Position, acting: Sequence[Hostile], choose: Mapping[str, str]) -> dict[str, Choice]:
    choices = {as_id(name): text for name, text in choose.items()}
    for name in choices:
        if name not in position.hostiles:
            raise _refuse_name(position, name, position.hostiles)
        if position.hostiles[name].off_board:
            raise SkirmishError(f"there is a choice for '{name}', which is slain; drop that")
        if position.hostiles[name] not in acting:
            raise SkirmishError(f"there is a choice for '{name}', which is not taking a turn; name it, or drop that")
    return {name: read_choice(position, text) for name, text in choices.items()}


def _find_action_without_a_roll(hostile: Hostile, action: str | None, dice: Dice | None) -> Order | None:
    """Returns the action, or None if the behaviour roll decides. Each hostile's is settled before any die is thrown."""
    if action is not None:
        if (named := model.find_action(action, hostile.actions)) is None:
            raise SkirmishError(f"'{hostile.id}' has no action '{action}'; {suggest_name(action, hostile.actions)}")
        return Order(named, given=True)
    if not hostile.behaviour:
        raise SkirmishError(f"'{hostile.id}' has no behaviour table; {_SAY_WHICH}: {', '.join(hostile.actions)}")
    if dice:
        return None
    if hostile.only_action is None:
        table = ", ".join(f"{name} on {hostile.format_faces(name)}" for name in dict.fromkeys(hostile.behaviour))
        what = f"the action of '{hostile.id}' depends on its behaviour roll ({table}), and nothing is being rolled"
        raise SkirmishError(f"{what}; {_SAY_WHICH}, or give dice or a seed")
    return Order(hostile.only_action)


def _roll_behaviour(hostile: Hostile, rolls: dict[str, tuple[int, str]], dice: Dice | None) -> Order:
    """Returns the action that the D12 gives. It is rolled once for all the hostiles of a group."""
    assert dice is not None
    purpose = f"the behaviour D12 of the group {hostile.group}" if hostile.group else f"{hostile.id}'s behaviour D12"
    if (whose := f"group {hostile.group}" if hostile.group else f"hostile {hostile.id}") not in rolls:
        rolls[whose] = dice.roll(D12, purpose), hostile.id
    roll, rolled_by = rolls[whose]
    return Order(hostile.behaviour[roll - 1], roll=roll, rolled_by=rolled_by)


def _list_first_targets(first: Deed, position: Position) -> list[str]:
    """Returns whom the first weapon action could attack: from any legal end, if Moves come before it."""
    found = set(first.targets) if isinstance(first, WeaponAction) else set().union(*first.targets.values())
    return [name for name in position.heroes if name in found]
