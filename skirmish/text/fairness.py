"""Whether a table is fair, in words."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from skirmish.analysis.fairness import Reviewing, Unfairness
from skirmish.tabletop.movement import GRACE
from skirmish.text import rules
from skirmish.text.explanation import Explanation, Step
from skirmish.text.figures import USUAL_PLACES, Rounding, counted, inches, listed, point

MAY_BE_MISSED = "Each ruling is exact, but a line between spots may be missed."

_RANKS = ("nearest", "second nearest", "third nearest")
_MOST_TOLD = 6  # differences of one kind


def explain_review(reviewing: Reviewing) -> Explanation:
    """The first steps are the sides, one each and in their order."""
    words = ReviewWords(reviewing)
    steps = [*map(words.side_step, words.sides), words.exposure_step(), *words.distance_step(), words.spots_step()]
    return Explanation(words.verdict(), "yes" if reviewing.review.fair else "no", steps)


class ReviewWords:
    """All the shares are rounded alike, and all the distances, so that any two differ as the verdict says."""

    def __init__(self, reviewing: Reviewing) -> None:
        self._reviewing, self._conventions = reviewing, reviewing.table.conventions
        self.sides = reviewing.review.sides
        self._exposures = [it for it in reviewing.unfair if it.kind == "exposure"]
        self._distances = [it for it in reviewing.unfair if it.kind == "distance"]
        shares = [100 * side.exposed for side in self.sides.values()]
        self._share_pairs, self._length_pairs = list(combinations(shares, 2)), list(self._matched_lengths())
        over = [(100 * a, 100 * b) for a, b in _figures(self._exposures)]
        self._shares = Rounding.telling(self._share_pairs, over, 100 * self._conventions.fair_exposure, 0, (0, 100))
        over = _figures(self._distances)
        self._lengths = Rounding.telling(self._length_pairs, over, self._conventions.fair_distance, USUAL_PLACES)

    def _matched_lengths(self) -> Iterator[tuple[float, float]]:
        ranked = ([side.objectives[it] for it in _nearest_first(side.objectives)] for side in self.sides.values())
        for ours, theirs in combinations(ranked, 2):
            yield from ((a, b) for a, b in zip(ours, theirs, strict=True) if a is not None and b is not None)

    def share(self, side: str) -> str:
        return f"{self._shares(100 * self.sides[side].exposed)}%"

    def length(self, length: float) -> str:
        return f'{self._lengths(length)}"'

    def verdict(self) -> str:
        """A pack shows nothing else, so it tells of objectives that are out of everyone's reach."""
        lost = [it for it in self._reviewing.table.objectives if not any(self._has(side, it) for side in self.sides)]
        which = listed(lost) if 0 < len(lost) <= _MOST_TOLD else counted(len(lost), "objective")
        return self._fairness() + f" No side has a route to {which}." * bool(lost)

    def _fairness(self) -> str:
        """Of a table that is not fair, it tells the worst difference of each kind."""
        if self._reviewing.review.fair:
            has_routes = bool(self._length_pairs)
            near = f" The distances to the objectives match to within {self._allowed_length}." * has_routes
            return f"Fair: {self._seen(*self.sides)}.{near}"
        worst = [self._seen(*it.sides) for it in self._exposures[:1]] + [*map(self._farther, self._distances[:1])]
        return f"Not fair: {'. Also, '.join(worst)}."

    def _seen(self, first: str, *others: str) -> str:
        if not any(side.exposed for side in self.sides.values()):
            return "no side's zone was seen from another's"
        watcher = _of(others[0]) if len(self.sides) == 2 else "another side's"
        *middle, last = (f"{self.share(side)} of {_of(side)}" for side in others)
        return ", ".join(
            [f"{self.share(first)} of {_of(first)} zone can be seen from {watcher}", *middle, f"and {last}"]
        )

    def _farther(self, unfair: Unfairness) -> str:
        (worse, better), (far, near) = unfair.sides, unfair.figures
        assert unfair.objectives
        assert near is not None
        ours, theirs = unfair.objectives
        if far is None:
            lost = next(it for it, way in self.sides[worse].objectives.items() if way is None and self._has(better, it))
            return f"there is no route to {lost} for {worse}, and there is one for {better}"
        if ours == theirs:
            return f"the route to {ours} is {self.length(far)} for {worse}, and {self.length(near)} for {better}"
        ranked = _nearest_first(self.sides[worse].objectives)
        place = ranked.index(ours)
        rank = "farthest" if ours == ranked[-1] else _RANKS[place] if place < len(_RANKS) else ""
        which = f"the {rank} objective" if rank else f"objective {place + 1} in order of distance"
        return (
            f"{which} is {self.length(far)} away for {worse} ({ours}), and {self.length(near)} for {better} ({theirs})"
        )

    def _has(self, side: str, objective: str) -> bool:
        return self.sides[side].objectives[objective] is not None

    @property
    def _allowed_length(self) -> str:
        return f'{self._lengths.limit}"'

    def side_step(self, name: str) -> Step:
        side, exposed = self.sides[name], int(self._reviewing.exposed[name].sum())
        finding = f"{self.share(name)} exposed: {exposed} of {counted(side.spots, 'spot')}."
        details = ["No firing lane into its zone was found."]
        if lane := side.lane:
            ends = f"from {self._spot(lane.from_)} to {self._spot(lane.to)}"
            details = [f"The longest firing lane into its zone is {inches(lane.distance)}, {ends}."]
        ranked = {it: side.objectives[it] for it in _nearest_first(side.objectives)}
        if reached := [f"{self.length(far)} from {it}" for it, far in ranked.items() if far is not None]:
            details.append(f"It is {listed(reached)}.")
        if lost := [it for it, far in ranked.items() if far is None]:
            details.append(f"It has no route to {listed(lost)}.")
        return Step(name, "plain", finding, details)

    @staticmethod
    def _spot(spot: tuple[float, float, float]) -> str:
        return point(spot[:2]) + (f" at {inches(spot[2])} up" if spot[2] else "")

    def exposure_step(self) -> Step:
        most = self._shares.widest(self._share_pairs)
        finding = f"The shares differ by {'up to ' * (len(self.sides) > 2)}{_points(most)}."
        if len({side.exposed for side in self.sides.values()}) == 1:
            finding = "The shares are the same."
        elif most == "0":
            finding = "The shares are all but the same."
        told = [f"{self._seen(*it.sides)}." for it in self._exposures] if len(self.sides) > 2 else []
        cited = [rules.EXPOSED, rules.fair_exposure(self._conventions, _points(self._shares.limit))]
        if self._conventions.sight_from == "base":
            cited.append(rules.FROM_ALL_OVER if self._reviewing.table.has_heights else rules.FROM_THE_BASE)
        return Step("Exposure", "no" if self._exposures else "yes", finding, _the_first(told), cited)

    def distance_step(self) -> list[Step]:
        if not self._reviewing.table.objectives:
            return []
        clauses = dict.fromkeys(map(self._farther, self._distances))
        told = _the_first([f"{clause[0].upper()}{clause[1:]}." for clause in clauses])
        cited = [rules.TO_AN_OBJECTIVE, rules.fair_distance(self._conventions, self._allowed_length)]
        if any(None in side.objectives.values() for side in self.sides.values()):
            cited.append(rules.NO_ROUTE_MATCHES)
        if any(None in it.figures for it in self._distances):
            return [Step("Distance", "no", "The sides cannot reach as many objectives as each other.", told, cited)]
        if not self._length_pairs:
            return [Step("Distance", "doubt", "No side has a route to any objective.", rules=cited)]
        most = self._lengths.widest(self._length_pairs)
        finding = f'The distances differ by {"up to " * (len(self._length_pairs) > 1)}{most}".'
        if not self._distances and float(most) > float(self._lengths.limit):
            told.append(f'Routes are measured to {GRACE:g}", so that counts as {self._allowed_length}.')
        if most == "0":
            finding = "The distances are the same."
        return [Step("Distance", "no" if self._distances else "yes", finding, told, cited)]

    def spots_step(self) -> Step:
        finding = f'One every {self._reviewing.step:g}". {MAY_BE_MISSED}'
        return Step("Spots", "plain", finding, rules=[rules.REVIEW_SPOTS])


def _of(side: str) -> str:
    """Many a side has a plural for its name."""
    return f"{side}'" if side.endswith("s") else f"{side}'s"


def _nearest_first(distances: Mapping[str, float | None]) -> list[str]:
    return sorted(distances, key=lambda name: (distances[name] is None, distances[name] or 0))


def _figures(unfair: list[Unfairness]) -> list[tuple[float, float]]:
    return [(a, b) for a, b in (it.figures for it in unfair) if a is not None and b is not None]


def _points(figure: str) -> str:
    return f"{figure} percentage point{'s' * (figure != '1')}"


def _the_first(told: list[str]) -> list[str]:
    return told if len(told) <= _MOST_TOLD else [*told[: _MOST_TOLD - 1], f"And {len(told) - _MOST_TOLD + 1} more."]
