"""Whether a table is fair, in words."""

from collections.abc import Mapping
from itertools import combinations

from skirmish.analysis.fairness import Reviewing, Unfairness
from skirmish.tabletop.movement import GRACE
from skirmish.text import rules
from skirmish.text.explanation import Explanation, Rule, Step, Tone
from skirmish.text.figures import USUAL_PLACES, Rounding, counted, inches, listed, point

MAY_BE_MISSED = "Each ruling is exact, but the ground between spots is not ruled on."

_RANKS = ("nearest", "second nearest", "third nearest")
_TONES: dict[bool | None, Tone] = {True: "yes", False: "no", None: "doubt"}
_MOST_TOLD = 6  # differences of one kind


def explain_review(reviewing: Reviewing) -> Explanation:
    """Returns the review in words. The first steps are the sides, one each and in their order."""
    words = ReviewWords(reviewing)
    steps = [*map(words.explain_side, words.sides), words.explain_exposure(), *words.explain_distances()]
    tone = _TONES[None if reviewing.review.too_close_to_call else reviewing.review.fair]
    spots = Step("Spots", "plain", f'One every {reviewing.step:g}". {MAY_BE_MISSED}', rules=[rules.REVIEW_SPOTS])
    return Explanation(words.give_verdict(), tone, [*steps, spots])


class ReviewWords:
    """A review's words. Shares are rounded alike, as are distances, so that any two differ as the verdict says."""

    def __init__(self, reviewing: Reviewing) -> None:
        self._reviewing, self._conventions = reviewing, reviewing.table.conventions
        self.sides = reviewing.review.sides
        self._exposures = [it for it in reviewing.unfair if it.kind == "exposure"]
        self._distances = [it for it in reviewing.unfair if it.kind == "distance"]
        self._reached = {name: _sort_reached(side.objectives) for name, side in self.sides.items()}
        self._lost = {name: _list_unreached(side.objectives) for name, side in self.sides.items()}
        self._share_pairs = list(combinations([100 * side.exposed for side in self.sides.values()], 2))
        ranked = combinations([reached.values() for reached in self._reached.values()], 2)
        self._length_pairs = [pair for ours, theirs in ranked for pair in zip(ours, theirs, strict=False)]
        over = [(100 * a, 100 * b) for a, b in _list_figure_pairs(self._exposures)]
        self._shares = Rounding.choose(self._share_pairs, over, 100 * self._conventions.fair_exposure, 0, (0, 100))
        over = _list_figure_pairs(self._distances)
        self._lengths = Rounding.choose(self._length_pairs, over, self._conventions.fair_distance, USUAL_PLACES)
        self._allowed_length = f'{self._lengths.limit}"'

    def share(self, side: str) -> str:
        return f"{self._shares(100 * self.sides[side].exposed)}%"

    def length(self, length: float) -> str:
        return f'{self._lengths(length)}"'

    def give_verdict(self) -> str:
        """Returns the verdict. A pack shows nothing else, so it tells of objectives that no side can reach."""
        lost = [it for it in self._reviewing.table.objectives if all(it in each for each in self._lost.values())]
        which = listed(lost) if 0 < len(lost) <= _MOST_TOLD else counted(len(lost), "objective")
        return self._describe_fairness() + (f" No side has a route to {which}." if lost else "")

    def _describe_fairness(self) -> str:
        """Returns that the table is fair, or else the worst difference of each kind."""
        review, verdicts = self._reviewing.review, self._reviewing.verdicts
        if review.too_close_to_call:
            distance = f"the distances differ by about {self._allowed_length}"
            clauses = {"exposure": self._describe_exposure(*self.sides), "distance": distance}
            which = ", and ".join(clauses[kind] for kind, verdict in verdicts.items() if verdict is None)
            return f'Too close to call at a step of {review.step:g}": {which}. A smaller step may settle it.'
        if review.fair:
            near = f" The distances to the objectives match to within {self._allowed_length}."
            but = ", but there is nowhere to hide" if all(it.exposed == 1 for it in self.sides.values()) else ""
            return f"Fair{but}: {self._describe_exposure(*self.sides)}.{near if self._length_pairs else ''}"
        worst = [self._describe_exposure(*it.sides) for it in self._exposures[:1] if verdicts["exposure"] is False]
        worst += [self._describe_longer_route(it) for it in self._distances[:1] if verdicts["distance"] is False]
        return f"Not fair: {'. Also, '.join(worst)}."

    def _describe_exposure(self, first: str, *others: str) -> str:
        if not any(side.exposed for side in self.sides.values()):
            return "no side's zone was seen from another's"
        watcher = _possessive(others[0]) if len(self.sides) == 2 else "another side's"
        *middle, last = (f"{self.share(side)} of {_possessive(side)}" for side in others)
        opening = f"{self.share(first)} of {_possessive(first)} zone can be seen from {watcher}"
        return ", ".join([opening, *middle, f"and {last}"])

    def _describe_longer_route(self, unfair: Unfairness) -> str:
        (worse, better), (far, near) = unfair.sides, unfair.figures
        assert unfair.objectives and near is not None
        ours, theirs = unfair.objectives
        if far is None:
            lost = next(it for it in self._lost[worse] if it in self._reached[better])
            return f"there is no route to {lost} for {worse}, and there is one for {better}"
        if ours == theirs:
            return f"the route to {ours} is {self.length(far)} for {worse}, and {self.length(near)} for {better}"
        ranked = [*self._reached[worse], *self._lost[worse]]
        place = ranked.index(ours)
        rank = "farthest" if ours == ranked[-1] else _RANKS[place] if place < len(_RANKS) else ""
        which = f"the {rank} objective" if rank else f"objective {place + 1} in order of distance"
        farther = f"{self.length(far)} away for {worse} ({ours})"
        return f"{which} is {farther}, and {self.length(near)} for {better} ({theirs})"

    def explain_side(self, name: str) -> Step:
        side, exposed = self.sides[name], int(self._reviewing.exposed[name].sum())
        finding = f"{self.share(name)} exposed: {exposed} of {counted(side.spots, 'spot')}."
        details = ["No firing lane into its zone was found."]
        if lane := side.lane:
            start, end = (point(it[:2]) + (f" at {inches(it[2])} up" if it[2] else "") for it in (lane.from_, lane.to))
            details = [f"The longest firing lane into its zone is {inches(lane.distance)}, from {start} to {end}."]
        if reached := [f"{self.length(far)} from {it}" for it, far in self._reached[name].items()]:
            details.append(f"It is {listed(reached)}.")
        if lost := self._lost[name]:
            details.append(f"It has no route to {listed(lost)}.")
        return Step(name, "plain", finding, details)

    def explain_exposure(self) -> Step:
        most = self._shares.format_widest_gap(self._share_pairs)
        finding = f"The shares differ by {'up to ' if len(self.sides) > 2 else ''}{_percentage_points(most)}."
        if len({side.exposed for side in self.sides.values()}) == 1:
            finding = "The shares are the same."
        elif most == "0":
            finding = "The shares are all but the same."
        told = [f"{self._describe_exposure(*it.sides)}." for it in self._exposures] if len(self.sides) > 2 else []
        cited = [rules.EXPOSED, rules.fair_exposure(self._conventions, _percentage_points(self._shares.limit))]
        if self._conventions.sight_from == "base":
            cited.append(rules.FROM_ALL_OVER if self._reviewing.table.has_heights else rules.FROM_THE_BASE)
        return self._make_step("exposure", finding, told, cited)

    def _make_step(self, kind: str, finding: str, told: list[str], cited: list[Rule]) -> Step:
        if len(told) > _MOST_TOLD:
            told = [*told[: _MOST_TOLD - 1], f"And {len(told) - _MOST_TOLD + 1} more."]
        tone = _TONES[self._reviewing.verdicts[kind]]
        return Step(kind.title(), tone, finding, told, [*cited, rules.TOO_CLOSE] if tone == "doubt" else cited)

    def explain_distances(self) -> list[Step]:
        if not self._reviewing.table.objectives:
            return []
        clauses = dict.fromkeys(map(self._describe_longer_route, self._distances))
        told = [f"{clause[0].upper()}{clause[1:]}." for clause in clauses]
        cited = [rules.TO_AN_OBJECTIVE, rules.fair_distance(self._conventions, self._allowed_length)]
        if any(self._lost.values()):
            cited.append(rules.NO_ROUTE_MATCHES)
        if any(None in it.figures for it in self._distances):
            finding = "The sides cannot reach as many objectives as each other."
            return [self._make_step("distance", finding, told, cited)]
        if not self._length_pairs:
            return [Step("Distance", "doubt", "No side has a route to any objective.", rules=cited)]
        most = self._lengths.format_widest_gap(self._length_pairs)
        finding = f'The distances differ by {"up to " if len(self._length_pairs) > 1 else ""}{most}".'
        if not self._distances and float(most) > float(self._lengths.limit):
            told.append(f'Routes are measured to {GRACE:g}", so that counts as {self._allowed_length}.')
        if most == "0":
            finding = "The distances are the same."
        return [self._make_step("distance", finding, told, cited)]


def _possessive(side: str) -> str:
    """Returns the side's name as an owner. Many a side has a plural for its name."""
    return f"{side}'" if side.endswith("s") else f"{side}'s"


def _sort_reached(distances: Mapping[str, float | None]) -> dict[str, float]:
    """Returns the distance to each objective that has a route, nearest first."""
    return dict(sorted(((name, far) for name, far in distances.items() if far is not None), key=lambda it: it[1]))


def _list_unreached(distances: Mapping[str, float | None]) -> list[str]:
    return [name for name, far in distances.items() if far is None]


def _list_figure_pairs(unfair: list[Unfairness]) -> list[tuple[float, float]]:
    return [(a, b) for a, b in (it.figures for it in unfair) if a is not None and b is not None]


def _percentage_points(figure: str) -> str:
    return f"{figure} percentage point{'' if figure == '1' else 's'}"
