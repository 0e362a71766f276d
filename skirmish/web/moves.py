"""The page's questions about moving: a dragged model's route and reach, where its shot is, and who can hit it."""

import math

import numpy as np

from skirmish.analysis.stances import Roaming
from skirmish.analysis.survey import Lattice
from skirmish.analysis.threats import ThreatSearch
from skirmish.analysis.vantage import VantageSearch
from skirmish.geometry.arrays import Points
from skirmish.geometry.routes import Way
from skirmish.geometry.shapes import Point
from skirmish.problems import SkirmishError
from skirmish.table.journey import Journey
from skirmish.table.position import Table
from skirmish.table.things import Model
from skirmish.views.words.moves import explain_threats, explain_vantage
from skirmish.views.words.tape import tape_reading
from skirmish.web.answers import explanation_json
from skirmish.web.board import Json
from skirmish.web.desks import remembered
from skirmish.web.editing.models import dragged_to
from skirmish.web.messages import Dragging, Enquiry
from skirmish.web.sight_map import squares_path

_MOST_SQUARES = 3000


def tape(question: Dragging) -> Json:
    table, change = legal_table(question.text), question.change
    ends = dragged_to(remembered(question.text).loaded, change).models[change.id]
    journey = Journey(table, table.model(change.id), (*ends.at, ends.feet) if table.has_heights else ends.at)
    words, tone = tape_reading(journey)
    return {"at": ends.at, "route": journey.route.route, "words": words, "tone": tone}


def reach(question: Dragging) -> Json:
    """Where its centre can get to in one move, on any floor."""
    table = legal_table(question.text)
    roaming = Roaming(table, table.model(question.change.id), 1)
    spacing = Lattice.over(area := roaming.area(), _MOST_SQUARES).spacing
    reached = roaming.reached(roaming.lattice(area, spacing), roaming.longest)
    return {"reach": shading(reached.at, spacing)}


def vantage(question: Enquiry) -> Json:
    table = legal_table(question.text)
    search = VantageSearch(table, table.model(question.model), question.to or "", question.attack, question.moves)
    found, spots = search.vantage, []
    named = {"nearest": found.nearest, "best": found.best} if found.nearest != found.best else {"spot": found.best}
    for name, spot in named.items():
        if spot:
            feet = spot.feet if table.has_heights else None
            change = {"do": "move", "id": found.from_, "at": spot.at, "feet": feet, "facing": spot.facing}
            mark = _mark(search.placed(spot), search.way_to(spot), search.target.footprint.centre)
            spots.append(mark | {"name": name, "change": change})
    chances = np.unique(search.chances[search.chances >= 0]).tolist()
    areas = [
        {"path": shading(search.reachable[search.chances == it], search.spacing), "share": it / (chances[-1] or 1)}
        for it in chances
    ]
    return explanation_json(explain_vantage(search)) | {"areas": areas, "spots": spots}


def threats(question: Enquiry) -> Json:
    table = legal_table(question.text)
    search = ThreatSearch(table, table.model(question.model), question.moves)
    spots = [_mark(search.placed(it), search.way_to(it), search.model.at) for it in search.threats.threats]
    return explanation_json(explain_threats(search)) | {"areas": [], "spots": spots}


def legal_table(text: str) -> Table:
    if errors := (draft := remembered(text)).table_errors:
        raise SkirmishError(f"there is no answer while {errors[0].what}")
    return draft.table


def _mark(model: Model, way: Way, aim: Point) -> Json:
    radius = model.footprint.rim_distance(math.radians((model.facing or 0) + 90))  # half a hull's width
    return {"model": model.id, "at": model.at, "radius": radius, "aim": aim, "route": way.points}


def shading(spots: Points, spacing: float) -> str:
    if not len(spots):
        return ""
    grid, row, column = Lattice.holding(spots, spacing)
    squares = np.zeros((grid.rows, grid.columns), bool)
    squares[row, column] = True
    return squares_path(grid, squares)
