"""How a hostile chooses whom to go for, and where to end its Moves."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple, Self

from skirmish.dungeon.board import NO_ROUTE, Board
from skirmish.dungeon.model import Hero, Hostile
from skirmish.dungeon.position import (
    BarredAttack,
    BarredWay,
    Model,
    Position,
    can_fit_together,
    find_barred_attack,
    find_barred_way,
)

# Where a run of Moves can end, and the most direct way there.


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


@dataclass(frozen=True)
class Going:
    """The board as one hostile finds it. `others` holds everyone else, by space."""

    board: Board
    hostile: Hostile
    holds: int
    others: dict[str, list[Model]]
    barred: Set[str]  # it cannot enter these
    halting: Set[str]  # entering one of these ends a Move

    @classmethod
    def of(cls, position: Position, hostile: Hostile) -> Self:
        board, others = position.board, position.occupants()
        others[hostile.at] = [model for model in others[hostile.at] if model.id != hostile.id]
        barred = {hero.at for hero in position.in_action}
        holds, stops = position.conventions.space_holds, position.conventions.stop_beside_heroes
        halting = {beside for space in barred for beside in board.neighbours[space]} if stops else set()
        return cls(board, hostile, holds, others, barred, halting)

    def filter_full(self, spaces: Set[str]) -> set[str]:
        """Returns those of the spaces where it cannot end a Move."""
        return {
            space
            for space in self.others.keys() & spaces
            if space in self.barred or not can_fit_together([self.hostile, *self.others[space]], self.holds)
        }

    def list_small_hostiles(self, space: str) -> list[str]:
        return [it.id for it in self.others.get(space, ()) if not isinstance(it, Hero) and it.size == "small"]

    def find_ends(self, start: str, move: int, moves: int) -> dict[str, Route]:
        """Returns every space where so many Moves in a row could end, `start` included, each by its fewest steps."""
        ends = {start: Route(start)}
        for number in range(1, moves + 1):
            ends = self._extend_by_a_move(ends, move, number)
            for space in self.filter_full(ends.keys()):
                del ends[space]
        return ends

    def _extend_by_a_move(self, starts: dict[str, Route], move: int, number: int) -> dict[str, Route]:
        """Returns the routes a Move on. A space is re-entered only by fewer steps, as the first visit had more left."""
        neighbours, best, walking = self.board.neighbours, dict(starts), list(starts.values())
        for _ in range(move):
            entered = {}
            for route in walking:
                steps = route.steps + 1
                for space in neighbours[route.end]:
                    known = best.get(space)
                    if (known is None or steps < known.steps) and space not in self.barred:
                        best[space] = entered[space] = Route(space, steps, number, route)
            if not (walking := [route for space, route in entered.items() if space not in self.halting]):
                break
        return best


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


@dataclass
class Hindrances:
    """Finds the reason by starting from an empty board, and putting back one rule of movement at a time."""

    position: Position
    going: Going
    hostile: Hostile
    moves: int

    def find_reason(self, hero: Hero) -> PassedOver:
        board, weapon = self.position.board, self.hostile.weapon
        distance = board.distance(self.hostile.at, hero.at)
        if weapon.type == "melee" and distance - 1 > self._allowance:
            return PassedOver(hero.id, "no_route" if distance == NO_ROUTE else "too_far")
        if weapon.type == "melee" and (beside := set(board.neighbours[hero.at])) == self.going.filter_full(beside):
            return self._blame_occupants(hero, "surrounded", beside)
        spaces = self.position.filter_attacking(weapon, self._on_an_empty_board.keys(), hero)
        if not spaces:
            barred = find_barred_attack(self.position, weapon, self._on_an_empty_board.keys(), hero)
            return PassedOver(hero.id, "too_close" if distance - 1 <= self._allowance else "no_sight", barred=barred)
        if not (free := board.in_order(spaces - self.going.filter_full(spaces))):
            return self._blame_occupants(hero, "no_room", spaces)
        if self._in_one_long_move.keys().isdisjoint(free):
            return PassedOver(hero.id, "heroes_in_the_way", free)
        why: Hindrance = "no_room_between_moves" if self._unhalted.keys().isdisjoint(free) else "halted"
        return PassedOver(hero.id, why, free)

    def _blame_occupants(self, hero: Hero, why: Hindrance, full: Iterable[str]) -> PassedOver:
        spaces = self.position.board.in_order(full)
        return PassedOver(hero.id, why, spaces, [model.id for space in spaces for model in self.going.others[space]])

    @property
    def _allowance(self) -> int:
        return self.hostile.move * self.moves

    @cached_property
    def _on_an_empty_board(self) -> dict[str, int]:
        return self.position.board.find_within(self.hostile.at, self._allowance)

    @cached_property
    def _in_one_long_move(self) -> dict[str, Route]:
        return replace(self.going, halting=set()).find_ends(self.hostile.at, self._allowance, 1)

    @cached_property
    def _unhalted(self) -> dict[str, Route]:
        return replace(self.going, halting=set()).find_ends(self.hostile.at, self.hostile.move, self.moves)


# The five rules by which a hostile chooses whom to go for, and where to end a run of Moves.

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
    return _Planner(position, hostile, moves).plan()


class _Planner:
    def __init__(self, position: Position, hostile: Hostile, moves: int) -> None:
        self.position, self.board, self.hostile, self.moves = position, position.board, hostile, moves
        self.going = Going.of(position, hostile)
        self.reach = self.going.find_ends(hostile.at, hostile.move, moves)
        distances = {hero.id: self.board.distance(hostile.at, hero.at) for hero in position.in_action}
        self.distances = dict(sorted(distances.items(), key=lambda entry: entry[1]))

    def plan(self) -> Plan:
        nearest, passed_over = self.find_nearest_targets()
        beside, joining = self.keep_beside_and_joining(nearest)
        options = self.keep_most_direct(joining or beside or nearest) if nearest else self.close_in()
        ends = self.board.in_order({space for spaces in options.values() for space in spaces} or {self.hostile.at})
        return Plan(
            self.moves,
            self.distances,
            passed_over,
            list(nearest),
            closes=bool(beside) and beside != nearest,
            joins={space: self.going.list_small_hostiles(space) for space in ends} if joining else {},
            options={hero: self.board.in_order(spaces) for hero, spaces in options.items()},
            routes={space: self.reach[space] for space in ends},
            barred=self.find_barred_ways(max((self.distances[hero] for hero in options), default=NO_ROUTE)),
        )

    def find_barred_ways(self, at_most: float) -> dict[str, BarredWay]:
        ways = {it.id: find_barred_way(self.board, self.hostile.at, it.at, at_most) for it in self.position.in_action}
        return dict(sorted(((hero, way) for hero, way in ways.items() if way), key=lambda entry: entry[1].steps))

    def find_nearest_targets(self) -> tuple[Options, list[PassedOver]]:
        """Returns, by rule 1, the options on the nearest heroes that it could attack, and those passed over."""
        hindrances = Hindrances(self.position, self.going, self.hostile, self.moves)
        passed_over = []
        for _, equally_near in groupby(self.distances, self.distances.__getitem__):
            options = {}
            for name in equally_near:
                hero = self.position.heroes[name]
                if spaces := self.position.filter_attacking(self.hostile.weapon, self.reach.keys(), hero):
                    options[name] = self.board.in_order(spaces)
                else:
                    passed_over.append(hindrances.find_reason(hero))
            if options:
                return options, passed_over
        return {}, passed_over

    def keep_beside_and_joining(self, options: Options) -> tuple[Options, Options]:
        """Returns, by rule 2, the options adjacent to the hero, and those of them that join another small hostile."""
        if self.hostile.size != "small":
            return {}, {}
        beside = _filter_options(options, lambda hero, space: self.board.adjacent(space, self.position.heroes[hero].at))
        return beside, _filter_options(beside, lambda _, space: bool(self.going.list_small_hostiles(space)))

    def keep_most_direct(self, options: Options) -> Options:
        """Returns, by rule 3, the options with the fewest steps, for each hero separately."""
        fewest = {hero: min(self.reach[space].steps for space in spaces) for hero, spaces in options.items()}
        return _filter_options(options, lambda hero, space: self.reach[space].steps == fewest[hero])

    def close_in(self) -> Options:
        """Returns, by rule 4, the ends nearest a hero. One over all its steps farther than the nearest cannot win."""
        ranks, farthest = {}, min(self.distances.values(), default=0) + self.hostile.move * self.moves
        for hero in self.position.in_action:
            if self.distances[hero.id] != NO_ROUTE and self.distances[hero.id] <= farthest:
                distances = self.board.distances_to(hero.at)
                ranks[hero.id] = {space: (distances[space], route.steps) for space, route in self.reach.items()}
        best = min((min(its.values()) for its in ranks.values()), default=None)
        options = {hero: [space for space, rank in its.items() if rank == best] for hero, its in ranks.items()}
        return {hero: spaces for hero, spaces in options.items() if spaces}


def _filter_options(options: Options, keep: Callable[[str, str], bool]) -> Options:
    kept = {hero: [space for space in spaces if keep(hero, space)] for hero, spaces in options.items()}
    return {hero: spaces for hero, spaces in kept.items() if spaces}
