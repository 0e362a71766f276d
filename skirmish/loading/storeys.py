"""A building with storeys, as the walls, openings, floors, roof and parapet that one could write by hand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import shapely

from skirmish.errors import Check, format_length
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.schema import CONFLICTING_KEYS
from skirmish.files.yaml_tree import Node
from skirmish.geometry.shapes import Point
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.openings import Openings, do_heights_overlap, do_openings_meet, find_spans
from skirmish.loading.schema import STOREY_KEYS, OpeningForm, PieceForm
from skirmish.loading.shapes import Drawing, measure_distances_along
from skirmish.tabletop.model import FLOOR_THICKNESS

STOREY_HEIGHT = 2.5
WINDOW_EVERY = 3.0  # inches of a wall's outer length
WINDOW_WIDTH = 1.0
USUAL_OPENINGS = {"window": (0.6, 1.0), "door": (0.0, 1.75)}  # the sill and the height


class Part(NamedTuple):
    """A floor, the roof or the parapet. `elevation` is above the foot of the building."""

    kind: str
    drawing: Drawing
    elevation: float
    height: float


@dataclass(frozen=True)
class Building:
    """`drawing` is of its walls. Its marks are those of the listed `openings`, and then that of any stairs."""

    id: str
    drawing: Drawing
    openings: Openings
    height: float
    storeys: int
    roof: bool = True
    parapet: float | None = None
    windows: bool = False
    stairs: Point | None = None

    @property
    def storey_height(self) -> float:
        return self.height / self.storeys

    def list_parts(self) -> dict[str, Part]:
        """Returns its floors, its roof and its parapet, by id."""
        tops = {f"storey-{number + 1}": number * self.storey_height for number in range(1, self.storeys)}
        if self.roof:
            tops["roof"] = self.height
        slab = replace(self.drawing, walls=0.0)
        parts = {name: Part("floor", slab, top - FLOOR_THICKNESS, FLOOR_THICKNESS) for name, top in tops.items()}
        if self.parapet:
            parts["parapet"] = Part("wall", self.drawing, self.height, self.parapet)
        return {f"{self.id}.{name}": part for name, part in parts.items()}

    def lay_out_openings(self) -> tuple[Drawing, dict[str, OpeningForm]]:
        """Returns its walls with a mark for each opening, and the openings, with sills from the foot of the wall."""
        listed = {name: self._raise_to_its_storey(opening) for name, opening in self.openings.items()}
        marks = self.drawing.marks[: sum(opening.at is not None for opening in listed.values())].tolist()
        names = (name for number in count(1) if (name := f"{self.id}.window-{number}") not in listed)
        windows = {next(names): window for window in (self._generate_windows(listed) if self.windows else ())}
        marks += [window.at for window in windows.values()]
        return replace(self.drawing, marks=np.array(marks).reshape(-1, 2)), listed | windows

    def _raise_to_its_storey(self, opening: OpeningForm) -> OpeningForm:
        """Returns the opening with its sill and its height. A usual height stops at a low ceiling."""
        sill, height = USUAL_OPENINGS[opening.kind]
        sill = sill if opening.sill is None else opening.sill
        height = opening.height or min(height, self.storey_height - FLOOR_THICKNESS - sill)
        floor = ((opening.storey or 1) - 1) * self.storey_height
        return opening.model_copy(update={"sill": floor + sill, "height": height})

    def _generate_windows(self, listed: Openings) -> Iterator[OpeningForm]:
        """Yields the windows storey by storey, less any that would meet another opening."""
        lengths = [measure_distances_along(track)[-1] for track in self.drawing.tracks]
        keys: dict[str, Any] = {"kind": "window", "width": WINDOW_WIDTH, "origin": None}
        row = [OpeningForm.model_construct(at=at, **keys) for at in self._list_window_middles()]
        marked = replace(self.drawing, marks=np.array([window.at for window in row]).reshape(-1, 2))
        spans = list(find_spans(marked, {str(number): window for number, window in enumerate(row)}))
        for storey in range(1, self.storeys + 1):
            taken = [(span, listed[span.name]) for span in find_spans(self.drawing, listed)]
            for span, window in zip(spans, row, strict=True):
                raised = self._raise_to_its_storey(window.model_copy(update={"storey": storey}))
                beside = (other for where, other in taken if do_openings_meet(span, where, lengths[span.track]))
                if not any(do_heights_overlap(raised, other) for other in beside):
                    taken.append((span, raised))
                    yield raised

    def _list_window_middles(self) -> list[Point]:
        """Returns the middles of equal stretches of each wall. A round building has one wall."""
        walls: list[Any] = [shapely.get_exterior_ring(self.drawing.inside(0))]
        if self.drawing.form == "polygon":
            ends = (np.stack([ring, np.roll(ring, -1, axis=0)], axis=1) for ring in self.drawing.rings)
            walls = list(np.asarray(shapely.linestrings(np.concatenate(list(ends)))))
        counts = (int(wall.length / WINDOW_EVERY + LENGTH) for wall in walls)
        return [
            wall.interpolate((number + 0.5) / windows, normalized=True).coords[0]
            for wall, windows in zip(walls, counts, strict=True)
            for number in range(windows)
        ]


BAD_STOREYS = Check(
    "bad-storeys",
    "Something does not fit a building with `storeys`: an opening is on a storey that it lacks or runs into the "
    "ceiling, its `stairs` are not inside, or its storeys are too low or have too many windows.",
    topic="table",
    example="terrain: {inn: {kind: building, rect: {at: [9, 9], size: [8, 6]}, storeys: 2, stairs: [«14→12», 9]}}",
)
MOST_WINDOWS = 1_000  # of one building


def check_storeys(form: PieceForm, label: Node, kind: str, building: Building | None, report: Report) -> None:
    """Reports what does not fit a piece's storeys, or its having none. A copy answers for all that it inherits."""

    def locate(*keys: str) -> Node:
        return next((form.node(key) for key in keys if key in form.given()), label)

    if building is None:
        if key := next((key for key in form.given() if key in STOREY_KEYS), None):
            report.tell(form.key(key), CONFLICTING_KEYS, f"'{key}' goes with 'storeys'", "add 'storeys', or delete it")
        for _, opening in form.openings.readable() if form.openings else ():
            if opening.storey:
                advice = "give the building its 'storeys', or give the opening a 'sill' instead"
                report.tell(opening.key("storey"), CONFLICTING_KEYS, "this piece has no storeys", advice)
        return
    name, each = quoted(building.id), building.storey_height
    lowest = FLOOR_THICKNESS + (USUAL_OPENINGS["window"][0] if building.windows else 0)
    if kind != "building" or form.hollow is False or not building.drawing.walls:
        advice = "write 'kind: building' and a shape of its own, with no 'hollow'; or delete 'storeys'"
        report.tell(locate("storeys", "kind"), CONFLICTING_KEYS, "only a hollow building has storeys", advice)
    elif building.parapet and not building.roof:
        report.tell(locate("parapet", "roof"), CONFLICTING_KEYS, "a parapet goes round a roof", "delete one of the two")
    elif each <= lowest + 2 * LENGTH:
        message = f"each storey of {name} is only {format_length(each)} high"
        report.tell(locate("height", "storeys"), BAD_STOREYS, message, "give the 'height' of the whole building")
    elif building.windows and building.drawing.inside(0).length / WINDOW_EVERY * building.storeys > MOST_WINDOWS:
        message = f"{name} would have over {MOST_WINDOWS:,} windows"
        report.tell(locate("windows"), BAD_STOREYS, message, "check that its size is in inches")
    elif (at := building.stairs) and not building.drawing.inside(building.drawing.walls).contains(shapely.Point(at)):
        x, y = building.drawing.inside(building.drawing.walls).point_on_surface().coords[0]
        advice = f"give a point on the board that is within its walls, such as [{round(x, 2):g}, {round(y, 2):g}]"
        report.tell(locate("stairs"), BAD_STOREYS, f"the stairs are not inside {name}", advice, spot=at)
    else:
        for called, opening in building.openings.items():
            _check_opening_fits(called, opening, building, locate("storeys", "height") if form.copy_ else None, report)


def _check_opening_fits(
    name: str, opening: OpeningForm, building: Building, blame: Node | None, report: Report
) -> None:
    sill = USUAL_OPENINGS[opening.kind][0] if opening.sill is None else opening.sill
    top, each = sill + (opening.height or FLOOR_THICKNESS + 2 * LENGTH), building.storey_height
    if (opening.storey or 1) > building.storeys:
        message = f"{quoted(name)} is on storey {opening.storey}, and {quoted(building.id)} has {building.storeys}"
        advice = f"count from 1 for the ground up to {building.storeys}, or give the building more 'storeys'"
        report.tell(blame or opening.node("storey"), BAD_STOREYS, message, advice)
    elif top > each + LENGTH:
        message = f"{quoted(name)} runs into the ceiling of its storey, which is {format_length(each)} high"
        node = opening.node(next(key for key in ("height", "sill", "kind") if key in opening.given()))
        report.tell(blame or node, BAD_STOREYS, message, "lessen its 'sill' or its 'height', or give its 'storey'")
