"""What a page may ask about the table: a preview of a drag, a ruling, a map of sight, or a question."""

import threading
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, JsonValue, TypeAdapter

from skirmish.analysis.candidates import Roaming
from skirmish.analysis.deployment import list_sides_with_zones
from skirmish.analysis.fairness import Reviewing
from skirmish.analysis.position_search import FiringSpot, SpotSearch, ThreatSearch, VantageSearch
from skirmish.analysis.sight_map import FieldOfFire, Lattice, Prospect, map_field_of_fire
from skirmish.errors import SkirmishError
from skirmish.geometry.arrays import Points
from skirmish.geometry.pathfinding import Way
from skirmish.questions import QUESTIONS, Question, ReviewQuestion
from skirmish.scenario import MISPLACED, Scenario
from skirmish.svg.ruling import draw_heights, draw_overlay
from skirmish.svg.sight_map import get_surveyed_area
from skirmish.tabletop.model import Model, is_foe
from skirmish.tabletop.movement import Journey
from skirmish.tabletop.placement import is_legal
from skirmish.tabletop.position import Table
from skirmish.tabletop.ruling import Ruling
from skirmish.text.explanation import SOURCES, Explanation
from skirmish.text.figures import point
from skirmish.text.measurement import storey_heading
from skirmish.text.route import read_tape, tell_move
from skirmish.text.shot import explain
from skirmish.web.board import Json, serialise_table, serialise_terrain
from skirmish.web.editing import AnyChange, apply_change
from skirmish.web.editing.models import MoveModel
from skirmish.web.messages import NO_DICE, Dispute, Message, Zoom
from skirmish.web.shot import fit_to_table, needs_dice, rule

_OUT_OF_PLACE = ("out_of_arc", "no_sight")


class Query(Message):
    """A question about the scenario that a page showed. `revision` is that at which its text last changed."""

    revision: int

    def answer(self, scenario: Scenario) -> dict[str, object]:
        """Returns what the page is sent."""
        raise NotImplementedError


class Preview(Query):
    """A step of a drag. `scale` is the page's pixels to the inch."""

    change: Annotated[AnyChange, Field(discriminator="do")] | None = None
    dispute: Dispute = Dispute()
    scale: Zoom = 20

    def answer(self, scenario: Scenario) -> Json:
        """Returns the table and the ruling that there would be. The terrain is None if the page has it already."""
        after, dispute, is_same_terrain = scenario, self.dispute, True
        if self.change:
            dispute = dispute.model_copy(update=NO_DICE)  # they were rolled for another table
            if shown := None if scenario.table_errors else self.change.preview(scenario):
                shown.cache["drawn"] = scenario.cache.setdefault("drawn", {})
                after, is_same_terrain = shown, shown.table.ground is scenario.table.ground
            else:
                after = apply_change(scenario, self.change).scenario
                is_same_terrain = after.terrain_stamp == scenario.terrain_stamp
        if not after.broken:
            dispute = fit_to_table(dispute, after.table)
        return {
            "table": serialise_table(after),
            "terrain": None if is_same_terrain else serialise_terrain(after),
            "problems": serialise_problems(after),
            "dispute": dispute.model_dump(),
            "ruling": present_ruling(after, dispute, [self.scale]).serialise(self.scale),
        }


def serialise_problems(scenario: Scenario) -> list[Json]:
    """Returns the problems for the page, without a file's advice where the thing is put right by dragging it."""
    found: list[Json] = []
    for problem in scenario.file.problems:
        kind = "stale" if problem.level == "error" else "warning"
        if problem in scenario.table_errors:
            kind = "misplaced" if problem.code in MISPLACED else "broken"
        message = problem.what if kind == "misplaced" else problem.message
        found.append({"line": problem.line, "spot": problem.spot, "message": message, "kind": kind})
    return found


@dataclass(frozen=True)
class DrawnRuling:
    """`overlays` are by scale. One that is not whole lacks what is slow: a traced shadow, and the views of heights."""

    facts: Json | None = None
    overlays: dict[float, str] = field(default_factory=dict)
    is_whole: bool = True

    def serialise(self, scale: float) -> Json | None:
        """Returns it with its overlay at that scale, or failing that at any."""
        overlay = self.overlays.get(scale) or next(iter(self.overlays.values()), None)
        return self.facts and self.facts | {"overlay": overlay, "is_whole": self.is_whole}


def present_ruling(scenario: Scenario, dispute: Dispute, scales: Iterable[float], whole: bool = False) -> DrawnRuling:
    """Returns the ruling, which has no facts until there is a pair on a legal table."""
    if scenario.table_errors or dispute.attacker is None or dispute.target is None:
        return DrawnRuling()
    try:
        ruling, next_die = rule(scenario, dispute)
    except SkirmishError as error:
        return present_refusal(error)
    facts, shadow = _serialise_ruling(ruling, next_die), whole or ruling.plan_view.shadow_is_exact
    overlays = {scale: draw_overlay(ruling, scale, shadow=shadow) for scale in scales}
    if whole:
        facts["heights"] = draw_heights(ruling)
    return DrawnRuling(facts, overlays, whole or (shadow and ruling.levels is None))


def present_refusal(why: object) -> DrawnRuling:
    return DrawnRuling({"verdict": f"No ruling: {why}.", "tone": "plain", "steps": []})


def _serialise_explanation(told: Explanation) -> Json:
    rules = ([{"source": SOURCES[it.source], "text": it.text} for it in step.rules] for step in told.steps)
    steps = [asdict(step) | {"rules": its} for step, its in zip(told.steps, rules, strict=True)]
    return {"verdict": told.verdict, "tone": told.tone, "steps": steps}


def _serialise_ruling(ruling: Ruling, next_die: str | None) -> Json:
    told, shot = explain(ruling, pending=True), ruling.shot
    is_a_friend = bool(shot and ruling.target.model and not is_foe(ruling.attacker, ruling.target.model))
    return {
        **_serialise_explanation(told),
        "attack": shot and shot.attack,
        "is_a_friend": is_a_friend,
        **({"tone": "doubt"} if is_a_friend and told.tone == "yes" else {}),
        "named": [*(shot.targets if shot else ()), *ruling.hidden_by, *ruling.giving_cover],
        "has_heights": ruling.levels is not None,
        "next_die": next_die,
        "needs_dice": needs_dice(ruling),
        "needs_a_move": bool(shot and (shot.reason in _OUT_OF_PLACE or not (shot.reason or shot.in_range))),
        "is_rolled": bool(shot and (shot.rolls or shot.working.doubt_die)),
        "has_effect": bool(shot and shot.hits),
    }


# Where the attacker can see and shoot, as a path for each sort of spot.


class SightMap(Query):
    dispute: Dispute

    def answer(self, scenario: Scenario) -> Json:
        table, dispute = scenario.table, fit_to_table(self.dispute, scenario.table)
        if scenario.table_errors or dispute.attacker is None:
            raise SkirmishError("pick an attacker on a legal table first")
        fire = map_field_of_fire(table, table.model(dispute.attacker), get_surveyed_area(table), dispute.attack_id)
        ground, *upstairs = (_serialise_storey(fire, storey) for storey in range(len(fire.prospects)))
        return ground | {"upstairs": upstairs}


def _serialise_storey(fire: FieldOfFire, storey: int) -> Json:
    squares, contacts = fire.prospects[storey], fire.contact_prospects[storey]
    in_cover = (Prospect.SOFT_COVER, Prospect.HARD_COVER)
    sorts = (it for it in Prospect if it != Prospect.NO_FLOOR)
    areas = {it.name.lower(): write_squares_path(fire.grid, squares == it) for it in sorts}
    spots = {it.name.lower(): fire.contacts[contacts == it].round(3).tolist() for it in in_cover}
    return {"name": storey_heading(storey), "areas": areas, "spots": spots}


def write_squares_path(grid: Lattice, chosen: NDArray[np.bool_]) -> str:
    return "".join(f"M{w:g} {s:g}H{e:g}v{grid.spacing:g}H{w:g}Z" for w, s, e, _ in grid.list_strips(chosen).tolist())


# The page's questions about moving: a dragged model's route and reach, where its shot is, and who can hit it.

_MOST_SQUARES, _MOST_MOVES_KEPT = 3000, 8
# A shot is the shared table's, and is no one player's to ask.
_QUESTIONS: dict[str, TypeAdapter[Question[Any, Any]]] = {
    name: TypeAdapter(kind) for name, kind in {**QUESTIONS, "review": ReviewQuestion}.items() if name != "shot"
}


class Tape(Query):
    """The route of a model that is being dragged."""

    change: MoveModel

    def answer(self, scenario: Scenario) -> Json:
        return measure_move(scenario, self.change.drag(scenario).model(self.change.id))[1]


@lru_cache(_MOST_MOVES_KEPT)
def _get_cached_move(text: str, model: str, to: tuple[float, ...]) -> tuple[threading.Lock, list[tuple[str, Json]]]:
    """Returns a lock, and a list that holds this move once it is measured, so that no two threads measure it."""
    return threading.Lock(), []


def measure_move(start: Scenario, there: Model) -> tuple[str, Json]:
    """Returns a move as the log tells it, and as the board shows it. A drop reuses what its drag has found.

    Raises SkirmishError if it is not from one legal spot to another, or the table is past the limits of a route.
    """
    table, to = start.table, (*there.at, there.feet)
    if there.out_of_action or not (is_legal(table, table.model(there.id)) and is_legal(table, there)):
        raise SkirmishError(f"{there.id} cannot stand there")
    lock, found = _get_cached_move(start.text, there.id, tuple(round(it, 4) for it in to))
    with lock:
        if not found:
            journey = Journey(table, table.model(there.id), to if table.has_heights else there.at)
            (words, tone), way = read_tape(journey), journey.way and serialise_way(journey.way)
            tape: Json = {"model": there.id, "at": to, "route": way, "words": words, "tone": tone}
            found.append((tell_move(journey, point(there.at)), tape))
    return found[0]


class Reach(Query):
    """Where its centre can get to in one move, on any floor."""

    change: MoveModel

    def answer(self, scenario: Scenario) -> Json:
        table = require_legal_table(scenario)
        roaming = Roaming(table, table.model(self.change.id), 1)
        spacing = Lattice.over(area := roaming.area(), _MOST_SQUARES).spacing
        reached = roaming.keep_reachable(roaming.lay_lattice(area, spacing), roaming.allowance)
        return {"reach": shade_spots(reached.at, spacing)}


class Ask(Query):
    """One of the questions that the commands ask. The page shows its words, and any marks that it has for the board."""

    name: str
    options: dict[str, JsonValue]

    def answer(self, scenario: Scenario) -> Json:
        if (kind := _QUESTIONS.get(self.name)) is None:
            raise SkirmishError(f"there is no question '{self.name}'")
        if self.name == "review" and len(list_sides_with_zones(scenario.table)) < 2:  # a file's advice is no use here
            raise SkirmishError("a review needs a zone for each of two sides; draw one, or add a strip under Table")
        answer = kind.validate_python(self.options).ask(require_legal_table(scenario))
        return _serialise_explanation(answer.explain()) | {"areas": [], "spots": []} | _mark_answer(answer.working)


def _mark_answer(working: object) -> Json:
    """Returns the areas, spots and lines with which the board shows an answer."""
    match working:
        case VantageSearch():
            return _mark_vantage(working)
        case ThreatSearch():
            threats = working.threats.threats
            return {"spots": [_mark_spot(working.get_search(it), working.get_spot(it)) for it in threats]}
        case Reviewing():
            exposed = [shade_spots(spots[working.exposed[side]], working.step) for side, spots in working.spots.items()]
            return {
                "areas": [{"path": path, "share": 0.5, "look": "exposed"} for path in exposed],
                "routes": [serialise_way(way) for ways in working.ways.values() for way in ways.values() if way],
                "lanes": [*filter(None, map(working.find_lane_line, working.review.sides))],
            }
    return {}


def _mark_vantage(search: VantageSearch) -> Json:
    found, spots = search.vantage, []
    named = {"nearest": found.nearest, "best": found.best} if found.nearest != found.best else {"spot": found.best}
    for name, spot in named.items():
        if spot:
            feet = spot.feet if search.table.has_heights else None
            change = {"do": "move", "id": found.from_, "at": spot.at, "feet": feet, "facing": spot.facing}
            spots.append(_mark_spot(search, spot) | {"name": name, "change": change})
    chances = np.unique(search.chances[search.chances >= 0]).tolist()
    paths = {it: shade_spots(search.reachable[search.chances == it], search.spacing) for it in chances}
    areas = [{"path": path, "share": it / (chances[-1] or 1)} for it, path in paths.items()]
    return {"areas": areas, "spots": spots}


def require_legal_table(scenario: Scenario) -> Table:
    if errors := scenario.table_errors:
        raise SkirmishError(f"there is no answer while {errors[0].what}")
    return scenario.table


def _mark_spot(search: SpotSearch, spot: FiringSpot) -> Json:
    model, way, aim = search.place_mover(spot), search.find_way(spot), search.get_aim(spot).footprint.centre
    radius = model.footprint.width / 2
    return {"model": model.id, "at": model.at, "radius": radius, "aim": aim, "route": serialise_way(way)}


def serialise_way(way: Way) -> Json:
    return {"points": np.round(way.points, 4).tolist(), "rough": way.rough}


def shade_spots(spots: Points, spacing: float) -> str:
    """Returns an SVG path of a square round each spot."""
    if not len(spots):
        return ""
    grid, row, column = Lattice.holding(spots, spacing)
    squares = np.zeros((grid.rows, grid.columns), bool)
    squares[row, column] = True
    return write_squares_path(grid, squares)
