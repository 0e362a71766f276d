"""Why a hostile went where it did: whom it passed over, whom it went for, and by what route."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from skirmish.dungeon.board import NO_ROUTE
from skirmish.dungeon.grid import Grid
from skirmish.dungeon.hindrances import PassedOver
from skirmish.dungeon.position import Position
from skirmish.dungeon.rulings import Movement
from skirmish.dungeon.things import Hostile
from skirmish.views.words.dungeon import rules
from skirmish.views.words.dungeon.barriers import MOST_NAMED, barred_sentences, barring_rules
from skirmish.views.words.explanation import Rule, Step
from skirmish.views.words.figures import counted, either, listed


class MoveWords:
    def __init__(self, position: Position, hostile: Hostile, movement: Movement) -> None:
        self.position, self.hostile, self.movement, self.plan = position, hostile, movement, movement.plan
        self.allowance = counted(hostile.move * self.plan.moves, "step")

    def hero_step(self) -> Step:
        step, plan = self._hero_step(), self.plan
        attacks = {passed.hero: passed.barred for passed in plan.passed_over if passed.barred}
        cited = barring_rules(self.position.board, [*attacks.values(), *plan.barred.values()])
        details = [*step.details, *barred_sentences(attacks, plan.barred)]
        return replace(step, details=details, rules=[*step.rules, *cited])

    def _hero_step(self) -> Step:
        plan, hero = self.plan, self.movement.goes_for
        details = list(self._passed_over())
        cited = [rule for passed in plan.passed_over for rule in self._hindrance_rules(passed)]
        if plan.nearest:
            details.append(self._nearest())
            return Step("Hero", "plain", f"It goes for {hero}.", details, [rules.NEAREST, *cited, *self._rule_two()])
        if hero:
            if others := [name for name in plan.options if name != hero]:
                details.append(f"It could get as near to {either(others, MOST_NAMED)}, by as few steps.")
            finding = f"It can attack nobody, so it heads for {hero}."
            return Step("Hero", "no", finding, details, [*cited, rules.CLOSES_IN])
        finding = "It can attack nobody, and has no route to any hero." if details else "No hero is in action."
        return Step("Hero", "no", finding, details, [*cited, rules.STAYS])

    def route_step(self) -> Step:
        movement, plan = self.movement, self.plan
        route, details = plan.routes[movement.end], []
        legs = route.legs()
        if len(legs) > 1:
            finding = f"From {movement.start} to {movement.end}: {route.steps} of its {self.allowance}."
            details = [f"Move {number}: {', '.join(leg)}." for number, leg in enumerate(legs, 1)]
        elif legs:
            through = f", through {', '.join(legs[0][:-1])}" if route.steps > 1 else ""
            finding = f"From {movement.start} to {movement.end}{through}: {route.steps} of its {self.allowance}."
        else:
            finding = f"It stays in {movement.end}."
        if plan.nearest:
            steps = {plan.routes[spaces[0]].steps for spaces in plan.options.values()}
            return Step("Move", "plain", finding, details, [rules.DIRECT, *[rules.STILL_TIED] * (len(steps) > 1)])
        if movement.goes_for is None:
            return Step("Move", "plain", finding, details)
        left = self.position.board.distance(movement.end, self.position.heroes[movement.goes_for].at)
        details.append(f"That is {counted(int(left), 'space')} from {movement.goes_for}, and it can end no nearer.")
        return Step("Move", "plain", finding, details, [rules.FEWEST_STEPS])

    def _passed_over(self) -> Iterator[str]:
        """A sentence for each hero, except that all who are simply too far, out of sight, or cut off share one."""
        cut_off = [passed.hero for passed in self.plan.passed_over if passed.why == "no_route"]
        alike = [passed.hero for passed in self.plan.passed_over if passed.why in ("too_far", "no_sight")]
        for passed in self.plan.passed_over:
            if passed.hero in cut_off[1:]:
                continue
            if passed.hero in cut_off and cut_off[1:]:
                yield f"{self._how_far(cut_off)}."
            elif passed.hero not in alike or len(alike) == 1:
                yield f"{self._how_far([passed.hero])}, {self._hindrance(passed)}."
            elif passed.hero == alike[0]:
                heroes = listed([f"{hero} ({self._away(hero)})" for hero in alike], MOST_NAMED)
                why = "too far to get beside in" if passed.why == "too_far" else "out of sight of every space within"
                yield f"{heroes} are {why} {self.allowance}."

    def _away(self, hero: str) -> str:
        return "no route" if self.plan.distances[hero] == NO_ROUTE else f"{self.plan.distances[hero]} away"

    def _how_far(self, heroes: Sequence[str]) -> str:
        """For heroes that are equally near."""
        distances, several = list(self.plan.distances.values()), len(heroes) > 1
        distance, names = self.plan.distances[heroes[0]], listed(heroes, MOST_NAMED)
        if distance == NO_ROUTE:
            return f"{names} {'have' if several else 'has'} no route"
        away = f"{counted(int(distance), 'space')} away"
        if several:
            return f"{names} are {'both' if len(heroes) == 2 else 'all'} {away}"
        is_nearest = distance == distances[0] and distances.count(distance) == 1
        return f"{names} is nearest, {away}" if is_nearest else f"{names} is {away}"

    def _hindrance(self, passed: PassedOver) -> str:
        hero, spaces = passed.hero, either(passed.spaces, MOST_NAMED)
        filled = f"{listed(passed.filled_by, MOST_NAMED)} {'fill' if passed.filled_by[1:] else 'fills'}"
        filled += f" {listed(passed.spaces, MOST_NAMED)}"
        free = f"but the way to {spaces}, where it could attack,"
        return {
            "no_route": "so it cannot get beside that hero",
            "too_far": f"too far to get beside in {self.allowance}",
            "no_sight": f"{'and' if self.plan.distances[hero] == NO_ROUTE else 'but'} no space within "
            f"{self.allowance} sees {hero}",
            "too_close": f"but within {self.allowance} it sees {hero} only from too close for a ranged weapon",
            "surrounded": f"but there is no room beside {hero}: {filled}",
            "no_room": f"but there is no room to attack from within {self.allowance}: {filled}",
            "heroes_in_the_way": f"{free} is barred by a hero, and {self.allowance} will not go round",
            "no_room_between_moves": f"{free} has no room for it to end an earlier Move",
            "halted": f"{free} first enters a space beside a hero, which ends a Move",
        }[passed.why]

    def _hindrance_rules(self, passed: PassedOver) -> list[Rule]:
        weapon, room = rules.WEAPONS[self.hostile.weapon.type], rules.room(self.position.conventions)
        return {
            "no_route": [rules.NO_ROUTE],
            "too_far": [rules.DISTANCE],
            "no_sight": [weapon, *[rules.GRID_SIGHT] * isinstance(self.position.board, Grid)],
            "too_close": [weapon],
            "surrounded": [room],
            "no_room": [room],
            "heroes_in_the_way": [rules.NOT_THROUGH_HEROES],
            "no_room_between_moves": [rules.EACH_MOVE_ENDS, room],
            "halted": [rules.HALTS],
        }[passed.why]

    def _nearest(self) -> str:
        plan, name, left = self.plan, self.hostile.id, list(self.plan.options)
        start = self._how_far(plan.nearest)
        if plan.joins:
            joined = list(dict.fromkeys(other for others in plan.joins.values() for other in others))
            verb, whom = ("are", "one of them") if joined[1:] else ("is", "it")
            must = "stays with" if plan.ends == [self.movement.start] else "must join"
            beside = f"{listed(joined, MOST_NAMED)} {verb} beside {either(left, MOST_NAMED)}"
            return f"{start}; {beside}, so {name} {must} {whom}."
        if len(left) < len(plan.nearest):
            return f"{start}; {name} is small, and can end beside only {either(left, MOST_NAMED)}."
        could = f"{start}, and it can attack {'either' if len(left) == 2 else 'any of them'}" if left[1:] else start
        if not left[1:] and plan.passed_over:
            could += f"{', but' if plan.distances[left[0]] == NO_ROUTE else ', and'} can be attacked"
        return f"{could}; {name} is small, so it must end adjacent." if plan.closes else f"{could}."

    def _rule_two(self) -> list[Rule]:
        plan = self.plan
        settled = len(plan.options) < len(plan.nearest)
        return [*[rules.BESIDE] * plan.closes, *[rules.JOINS] * bool(plan.joins), *[rules.SETTLES_TIES] * settled]
