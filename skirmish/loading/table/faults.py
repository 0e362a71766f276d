"""Telling of a model that has no room where it stands, with the key that would give it some."""

from skirmish.loading.table.arranging import Arrangement
from skirmish.problems import Check
from skirmish.table.placement import Fault
from skirmish.table.standing import is_under

OVERLAP = Check(
    "overlap",
    "Two footprints overlap by more than `contact`.",
    topic="table",
    wrong='models: {spy: {at: [4, 12], base: 1"}, guard: {at: [4.75, 12], base: 1"}}',
    mend=("}}", ", touching: spy}}"),
)
IN_TERRAIN = Check(
    "in-terrain",
    "A footprint reaches more than `contact` into a piece that blocks. Or the piece, however thin, cuts a footprint "
    "in two or passes between the centres of two that meet. With heights, a model may also be too tall for a "
    "ceiling; where it could stand on top instead, the message says so. An objective is more than `contact` inside a "
    "piece that blocks.",
    topic="table",
    wrong='terrain: {hut: {kind: building, rect: {at: [5, 5], size: [4, 4]}}}\nmodels: {spy: {at: [7.2, 5], base: 1"}}',
    mend=('1"', '1", touching: hut'),
)
OFF_BOARD = Check(
    "off-board",
    "A footprint, a zone or an objective is more than `contact` over the edge of the board. Of a round zone, only "
    "the centre counts. Where one slip of units explains all the models or all the objectives, as a board in feet "
    "can, it is told once.",
    topic="table",
    wrong='board: {width: 36, depth: 24}\nmodels: {spy: {at: [0, 12], base: 1"}}',
    mend=("[0,", "[0.5,"),
)


def report_fault(arrangement: Arrangement, fault: Fault) -> None:
    listing, model, report = arrangement.listings[fault.model], arrangement.models[fault.model], arrangement.report
    node = listing.entry.where("at", "base", "hull", "facing", "height", "elevation", "stands_on")
    if fault.kind == "off_board":
        report.tell(node, OFF_BOARD, str(fault), "move it in, remembering to give its centre", spot=model.at)
        return
    may_slide = fault.kind != "wall_between" and "touching" not in listing.values
    slide = f"slide it into contact with 'touching: {fault.other}'" if may_slide and fault.depth <= 1 else ""
    piece = arrangement.table.terrain.get(fault.other or "")
    if piece and fault.kind in ("in_ceiling", "sunk"):
        slide = "" if piece.remains else f"stand it on top with 'stands_on: {piece.id}'"
    elif piece and piece.top < model.top and is_under(piece, model):
        slide = ", or ".join(filter(None, [f"stand it on top with 'stands_on: {piece.id}'", slide]))
    if fault.kind == "on_model":
        report.tell(node, OVERLAP, str(fault), "move it", spot=model.at, or_in_a_file=slide)
    else:
        report.tell(node, IN_TERRAIN, str(fault), "move it", spot=model.at, or_in_a_file=slide)
