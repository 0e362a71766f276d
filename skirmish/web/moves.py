"""The page's questions about moving: a dragged model's route and reach, where its shot is, and who can hit it."""

from functools import singledispatch
from typing import Any

import numpy as np
from pydantic import JsonValue, TypeAdapter

from skirmish.analysis.review import Reviewing
from skirmish.analysis.stances import Roaming
from skirmish.analysis.survey import Lattice
from skirmish.analysis.threats import ThreatSearch
from skirmish.analysis.vantage import VantageSearch
from skirmish.geometry.arrays import Points
from skirmish.geometry.routes import Way
from skirmish.geometry.shapes import Point
from skirmish.problems import SkirmishError
from skirmish.questions import QUESTIONS, Question, ReviewQuestion
from skirmish.scenario import Scenario
from skirmish.table.journey import Journey
from skirmish.table.position import Table
from skirmish.table.things import Model
from skirmish.views.words.tape import tape_reading
from skirmish.web.answers import explanation_json
from skirmish.web.board import Json
from skirmish.web.editing.models import MoveModel
from skirmish.web.messages import Request
from skirmish.web.sight_map import squares_path

_MOST_SQUARES = 3000
# A shot is the shared table's, and is no one player's to ask.
_QUESTIONS: dict[str, TypeAdapter[Question[Any, Any]]] = {
    name: TypeAdapter(kind) for name, kind in {**QUESTIONS, "review": ReviewQuestion}.items() if name != "shot"
}


class Tape(Request):
    """The route of a model that is being dragged."""

    change: MoveModel

    def answer(self, scenario: Scenario) -> Json:
        table = legal_table(scenario)
        ends = self.change.drag(scenario).models[self.change.id]
        journey = Journey(table, table.model(self.change.id), (*ends.at, ends.feet) if table.has_heights else ends.at)
        words, tone = tape_reading(journey)
        return {"at": ends.at, "route": journey.route.route, "words": words, "tone": tone}


class Reach(Request):
    """Where its centre can get to in one move, on any floor."""

    change: MoveModel

    def answer(self, scenario: Scenario) -> Json:
        table = legal_table(scenario)
        roaming = Roaming(table, table.model(self.change.id), 1)
        spacing = Lattice.over(area := roaming.area(), _MOST_SQUARES).spacing
        reached = roaming.reached(roaming.lattice(area, spacing), roaming.longest)
        return {"reach": shading(reached.at, spacing)}


class Ask(Request):
    """One of the questions that the commands ask. The page shows its words, and any marks that it has for the board."""

    name: str
    options: dict[str, JsonValue]

    def answer(self, scenario: Scenario) -> Json:
        if (kind := _QUESTIONS.get(self.name)) is None:
            raise SkirmishError(f"there is no question '{self.name}'")
        answer = kind.validate_python(self.options).ask(legal_table(scenario))
        return explanation_json(answer.explain()) | {"areas": [], "spots": []} | _mark_answer(answer.working)


@singledispatch
def _mark_answer(working: object) -> Json:
    """Returns the areas, spots and lines with which the board shows an answer."""
    return {}


@_mark_answer.register
def _mark_vantage(search: VantageSearch) -> Json:
    found, spots = search.vantage, []
    named = {"nearest": found.nearest, "best": found.best} if found.nearest != found.best else {"spot": found.best}
    for name, spot in named.items():
        if spot:
            feet = spot.feet if search.table.has_heights else None
            change = {"do": "move", "id": found.from_, "at": spot.at, "feet": feet, "facing": spot.facing}
            mark = _mark(search.placed(spot), search.way_to(spot), search.target.footprint.centre)
            spots.append(mark | {"name": name, "change": change})
    chances = np.unique(search.chances[search.chances >= 0]).tolist()
    areas = [
        {"path": shading(search.reachable[search.chances == it], search.spacing), "share": it / (chances[-1] or 1)}
        for it in chances
    ]
    return {"areas": areas, "spots": spots}


@_mark_answer.register
def _mark_threats(search: ThreatSearch) -> Json:
    return {"spots": [_mark(search.placed(it), search.way_to(it), search.model.at) for it in search.threats.threats]}


@_mark_answer.register
def _mark_review(found: Reviewing) -> Json:
    exposed = [shading(spots[found.exposed[side]], found.step) for side, spots in found.spots.items()]
    return {
        "areas": [{"path": path, "share": 0.5, "look": "exposed"} for path in exposed],
        "routes": [way.points for ways in found.ways.values() for way in ways.values() if way],
        "lanes": [found.lane_line(side) for side, it in found.review.sides.items() if it.lane],
    }


def legal_table(scenario: Scenario) -> Table:
    if errors := scenario.table_errors:
        raise SkirmishError(f"there is no answer while {errors[0].what}")
    return scenario.table


def _mark(model: Model, way: Way, aim: Point) -> Json:
    return {"model": model.id, "at": model.at, "radius": model.footprint.width / 2, "aim": aim, "route": way.points}


def shading(spots: Points, spacing: float) -> str:
    if not len(spots):
        return ""
    grid, row, column = Lattice.holding(spots, spacing)
    squares = np.zeros((grid.rows, grid.columns), bool)
    squares[row, column] = True
    return squares_path(grid, squares)
