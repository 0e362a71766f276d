"""From the `zones` section to zones."""

from dataclasses import dataclass, field

from skirmish.loading.keys import MISSING_KEY
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import Named, is_whole, section
from skirmish.loading.table import outlines
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.drafting import Drafter
from skirmish.loading.table.forms import ZoneForm
from skirmish.loading.table.outlines import Drawing
from skirmish.table.things import Zone


@dataclass
class Deployment:
    """The zones that could be built, in the file's order."""

    zones: dict[str, Zone] = field(default_factory=dict)
    drawings: dict[str, Drawing] = field(default_factory=dict)
    misshapen: dict[str, Zone] = field(default_factory=dict)  # only to be shown: nothing is checked against them


def build_zones(scenario: TableForm, report: Report) -> Deployment:
    forms: Named[ZoneForm] = section(scenario, "zones")
    drafter, built = Drafter(scenario, forms, "zone", report), Deployment()
    for name, form in drafter.originals_first():
        original = built.zones.get(form.copy_ or "")
        drawing = _drawing(name, form, drafter, built.drawings.get(form.copy_ or ""))
        side = original.side if original and form.side is None else form.side
        if side is None:
            continue
        if drawing and (shape := drafter.shape(name, drawing)):
            built.zones[name], built.drawings[name] = Zone(name, side, shape), drawing
        elif likeness := drafter.likenesses.get(name):
            built.misshapen[name] = Zone(name, side, likeness)
    built.zones = {name: built.zones[name] for name in forms if name in built.zones}
    return built


def _drawing(name: str, form: ZoneForm, drafter: Drafter[ZoneForm], original: Drawing | None) -> Drawing | None:
    report, failures = drafter.report, drafter.report.failures
    shapes = drafter.shapes_of(name, form)
    if shapes and form.side is None and "copy" not in shapes:
        report.tell(drafter.forms.ids[name], MISSING_KEY, f"{quoted(name)} needs a 'side', as in {form.example}")
    if len(shapes) != 1:
        return None
    if form.copy_:
        drawing = drafter.copied(form, original)
    else:
        drawing = drafter.drawn(name, form, _strip(name, form, drafter.scenario, report) if form.edge else None)
    if drawing is None or report.failures > failures:
        return None
    return drawing if drafter.is_within_limits(name, drawing) else None


def _strip(name: str, form: ZoneForm, scenario: TableForm, report: Report) -> Drawing | None:
    if form.depth is None and form.width is None:
        report.tell(form.key("edge"), MISSING_KEY, f"with 'edge', {quoted(name)} needs a 'depth' too")
    if scenario.board is None and is_whole(scenario, "board"):
        report.tell(form.node("edge"), MISSING_KEY, "with no board there is no edge", "add a 'board', or use 'rect'")
    if (board := scenario.board) is None or (depth := form.depth) is None:
        return None
    size = (board.width, depth) if form.edge in ("north", "south") else (depth, board.depth)
    corner = (board.width - depth if form.edge == "east" else 0, board.depth - depth if form.edge == "north" else 0)
    return outlines.rectangle(corner, size, 0, by_corner=True)
