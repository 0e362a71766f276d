"""The five rules by which a hostile chooses whom to go for, and where to end a run of Moves."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from skirmish.dungeon import position as positions
from skirmish.dungeon.board import NO_ROUTE
from skirmish.dungeon.model import Hero, Hostile
from skirmish.dungeon.position import BarredAttack, BarredWay, Position


class Route(NamedTuple):
    """The last step of a route, which leads back to all the others. `move` says which Move takes it, from 1."""

    end: str
    steps: int = 0
    move: int = 0
    before: "Route | None" = None

    def list_legs(self) -> list[list[str]]:
        """Returns the spaces entered in each Move that takes a step."""
        legs: dict[int, list[str]] = {}
        step = self
        while step.before is not None:
            legs.setdefault(step.move, []).append(step.end)
            step = step.before
        return [leg[::-1] for leg in reversed(legs.values())]


# Why a hostile could not attack a hero from anywhere that it could end.
Hindrance = Literal[
    "no_route",  # a melee weapon, and no route at all
    "too_far",  # a melee weapon, and too few steps even on an empty board
    "no_sight",  # no space within its steps sees the hero
    "too_close",  # a ranged weapon, and those that do are adjacent
    "surrounded",  # a melee weapon, and no space beside the hero has room
    "no_room",  # the spaces within its steps that allow the attack are full
    "heroes_in_the_way",  # some are free, and every short enough route enters a hero's space
    "no_room_between_moves",  # or has nowhere to end an earlier Move
    "halted",  # or enters a space beside a hero too soon
]


@dataclass(frozen=True)
class PassedOver:
    """`spaces` are those that would have allowed the attack, and `filled_by` whoever leaves no room in them."""

    hero: str
    why: Hindrance
    spaces: Sequence[str] = ()
    filled_by: Sequence[str] = ()
    barred: BarredAttack | None = None


class Mover:
    """The board as one hostile finds it, for so many Moves in a row. `routes` lead to wherever they can end."""

    def __init__(self, position: Position, hostile: Hostile, moves: int) -> None:
        self.position, self.board, self.hostile, self.moves = position, position.board, hostile, moves
        self.allowance = hostile.move * moves  # steps in all
        self._others = positions.group_by_space(position.models.values())
        self._others[hostile.at] = [model for model in self._others[hostile.at] if model.id != hostile.id]
        self._with_heroes = {hero.at for hero in position.in_action}
        halts = position.conventions.stop_beside_heroes
        halting = {beside for space in self._with_heroes for beside in self.board.neighbours[space]} if halts else ()
        self.routes = self._find_ends(hostile.move, moves, halting)

    def list_small_hostiles(self, space: str) -> list[str]:
        return [it.id for it in self._others.get(space, ()) if not isinstance(it, Hero) and it.size == "small"]

    def _filter_full(self, spaces: Set[str]) -> set[str]:
        """Returns those of the spaces where it cannot end a Move."""
        holds, occupied = self.position.conventions.space_holds, self._others.keys() & spaces
        crowded = {it for it in occupied if not positions.can_fit_together([self.hostile, *self._others[it]], holds)}
        return crowded | (occupied & self._with_heroes)

    def _find_ends(self, move: int, moves: int, halting: Container[str] = ()) -> dict[str, Route]:
        """Returns each space where the Moves could end, by its fewest steps. Entering a `halting` space ends a Move."""
        ends = {self.hostile.at: Route(self.hostile.at)}
        for number in range(1, moves + 1):
            ends = self._extend_by_a_move(ends, move, number, halting)
            for space in self._filter_full(ends.keys()):
                del ends[space]
        return ends

    def _extend_by_a_move(
        self, starts: dict[str, Route], move: int, number: int, halting: Container[str]
    ) -> dict[str, Route]:
        """Returns the routes a Move on. A space is re-entered only by fewer steps, as the first visit had more left."""
        neighbours, best, walking = self.board.neighbours, dict(starts), list(starts.values())
        for _ in range(move):
            entered = {}
            for route in walking:
                steps = route.steps + 1
                for space in neighbours[route.end]:
                    known = best.get(space)
                    if (known is None or steps < known.steps) and space not in self._with_heroes:
                        best[space] = entered[space] = Route(space, steps, number, route)
            if not (walking := [route for space, route in entered.items() if space not in halting]):
                break
        return best

    def find_hindrance(self, hero: Hero) -> PassedOver:
        """Returns why it cannot attack the hero, by emptying the board and putting back one rule at a time."""
        board, weapon = self.board, self.hostile.weapon
        distance = board.distance(self.hostile.at, hero.at)
        if weapon.type == "melee" and distance - 1 > self.allowance:
            return PassedOver(hero.id, "no_route" if distance == NO_ROUTE else "too_far")
        if weapon.type == "melee" and (beside := set(board.neighbours[hero.at])) == self._filter_full(beside):
            return self._pass_over_as_full(hero, "surrounded", beside)
        spaces = self.position.filter_attacking(weapon, self._on_an_empty_board, hero)
        if not spaces:
            barred = positions.find_barred_attack(self.position, weapon, self._on_an_empty_board, hero)
            return PassedOver(hero.id, "too_close" if distance - 1 <= self.allowance else "no_sight", barred=barred)
        if not (free := board.in_order(spaces - self._filter_full(spaces))):
            return self._pass_over_as_full(hero, "no_room", spaces)
        if self._in_one_long_move.isdisjoint(free):
            return PassedOver(hero.id, "heroes_in_the_way", free)
        return PassedOver(hero.id, "no_room_between_moves" if self._unhalted.isdisjoint(free) else "halted", free)

    def _pass_over_as_full(self, hero: Hero, why: Hindrance, full: Iterable[str]) -> PassedOver:
        spaces = self.board.in_order(full)
        return PassedOver(hero.id, why, spaces, [model.id for space in spaces for model in self._others[space]])

    @cached_property
    def _on_an_empty_board(self) -> Set[str]:
        return self.board.find_within(self.hostile.at, self.allowance)

    @cached_property
    def _in_one_long_move(self) -> Set[str]:
        return self._find_ends(self.allowance, 1).keys()

    @cached_property
    def _unhalted(self) -> Set[str]:
        return self._find_ends(self.hostile.move, self.moves).keys()


# The heroes that are still in question, in the file's order, each with the spaces that are.
Options = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Plan:
    """What the rules leave to the leader, and how they came to it."""

    moves: int
    distances: Mapping[str, float]  # from where it starts to each hero in action, nearest first
    passed_over: Sequence[PassedOver]  # those as near as the one that it goes for, or all if it can attack nobody
    nearest: Sequence[str]  # who is left by rule 1; empty if it can attack nobody
    closes: bool  # whether rule 2 struck out any space for not being beside the hero
    joins: Mapping[str, Sequence[str]]  # the small hostiles in each legal end, if rule 2 has it join them
    options: Options  # empty if it stays because no hero has a route
    routes: Mapping[str, Route]  # to each legal end, in the board's order
    barred: Mapping[str, BarredWay]  # to each hero that would be as near as the one that it goes for, nearest first

    @property
    def ends(self) -> list[str]:
        return list(self.routes)


def plan_moves(position: Position, hostile: Hostile, moves: int) -> Plan:
    """Returns what rules 1 to 4 leave, for so many Moves in a row. Rule 5, the leader's choice, is among `options`."""
    mover, board = Mover(position, hostile, moves), position.board
    distances = {hero.id: board.distance(hostile.at, hero.at) for hero in position.in_action}
    distances = dict(sorted(distances.items(), key=lambda entry: entry[1]))
    nearest, passed_over = _find_nearest_targets(mover, distances)
    beside, joining = _keep_beside_and_joining(mover, nearest)
    attacking = joining or beside or nearest
    options = _keep_most_direct(mover, attacking) if attacking else _find_nearest_ends(mover, distances)
    ends = board.in_order({space for spaces in options.values() for space in spaces} or {hostile.at})
    at_most = max((distances[hero] for hero in options), default=NO_ROUTE)
    ways = [
        (it.id, way)
        for it in position.in_action
        if (way := positions.find_barred_way(board, hostile.at, it.at, at_most))
    ]
    return Plan(
        moves,
        distances,
        passed_over,
        list(nearest),
        closes=bool(beside) and beside != nearest,
        joins={space: mover.list_small_hostiles(space) for space in ends} if joining else {},
        options={hero: board.in_order(spaces) for hero, spaces in options.items()},
        routes={space: mover.routes[space] for space in ends},
        barred=dict(sorted(ways, key=lambda entry: entry[1].steps)),
    )


def _find_nearest_targets(mover: Mover, distances: Mapping[str, float]) -> tuple[Options, list[PassedOver]]:
    """Returns, by rule 1, the options on the nearest heroes that it could attack, and those passed over."""
    options, passed_over = {}, []
    for _, equally_near in groupby(distances, distances.__getitem__):
        for hero in (mover.position.heroes[name] for name in equally_near):
            if spaces := mover.position.filter_attacking(mover.hostile.weapon, mover.routes.keys(), hero):
                options[hero.id] = mover.board.in_order(spaces)
            else:
                passed_over.append(mover.find_hindrance(hero))
        if options:
            break
    return options, passed_over


def _keep_beside_and_joining(mover: Mover, options: Options) -> tuple[Options, Options]:
    """Returns, by rule 2, the options adjacent to the hero, and those of them that join another small hostile."""
    if mover.hostile.size != "small":
        return {}, {}
    beside = _filter_options(options, lambda hero, space: mover.board.adjacent(space, mover.position.heroes[hero].at))
    return beside, _filter_options(beside, lambda _, space: bool(mover.list_small_hostiles(space)))


def _keep_most_direct(mover: Mover, options: Options) -> Options:
    """Returns, by rule 3, the options with the fewest steps, for each hero separately."""
    fewest = {hero: min(mover.routes[space].steps for space in spaces) for hero, spaces in options.items()}
    return _filter_options(options, lambda hero, space: mover.routes[space].steps == fewest[hero])


def _find_nearest_ends(mover: Mover, distances: Mapping[str, float]) -> Options:
    """Returns, by rule 4, the ends nearest a hero. One over all its steps farther than the nearest cannot win."""
    farthest, routes = min(distances.values(), default=0) + mover.allowance, mover.routes
    near = [it for it in mover.position.in_action if distances[it.id] != NO_ROUTE and distances[it.id] <= farthest]
    ranks = {it.id: {end: (mover.board.distance(end, it.at), routes[end].steps) for end in routes} for it in near}
    best = min((min(its.values()) for its in ranks.values()), default=None)
    return _filter_options(ranks, lambda hero, space: ranks[hero][space] == best)


def _filter_options(options: Mapping[str, Iterable[str]], keep: Callable[[str, str], bool]) -> Options:
    kept = {hero: [space for space in spaces if keep(hero, space)] for hero, spaces in options.items()}
    return {hero: spaces for hero, spaces in kept.items() if spaces}
