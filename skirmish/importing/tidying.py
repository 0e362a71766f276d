"""From what a map holds to the pieces of a board, with a note of all that was changed on the way."""

from collections.abc import Iterable
from itertools import pairwise

from skirmish.geometry.shapes import Point
from skirmish.importing.bands import as_pieces
from skirmish.importing.doors import joined_doors
from skirmish.importing.doorways import with_doorways_cut
from skirmish.importing.export import Export
from skirmish.importing.hairlines import with_hairlines_plugged
from skirmish.importing.joints import with_joints_closed
from skirmish.importing.lines import (
    REACH,
    Door,
    FloorPlan,
    Line,
    cropped,
    either_way,
    rounded,
    span_on_board,
    without_repeats,
)
from skirmish.importing.neighbours import refuse_a_tangle
from skirmish.loading.table.limits import MOST_VERTICES
from skirmish.problems import SkirmishError

_MAP_PLACES = 8  # more than any editor writes, and fewer than show the rounding in taking away the origin
_WINDOWS = "Dungeondraft marks windows as open doors. For a window, write 'kind: window' and delete its 'open'."


def board_of(export: Export, square: float) -> Point:
    return rounded(export.size[0] * square, export.size[1] * square)


def tidied(export: Export, square: float) -> tuple[FloorPlan, list[str]]:
    board = board_of(export, square)
    plan, blanks = _on_the_board(export, square)
    remarks = [*blanks, *_what_the_crop_takes(plan, board)]
    # A wall just off the board may be what one on it was meant to meet, so the last of the cropping waits.
    plan = cropped(plan, board, margin=square)
    if (vertices := sum(map(len, plan.lines))) > MOST_VERTICES:
        raise SkirmishError(f"it has {vertices:,} vertices, and a scenario holds at most {MOST_VERTICES:,}")
    refuse_a_tangle(plan.lines)
    doors, joined = joined_doors(plan.doors, square)
    plan, doorways = with_doorways_cut(plan._replace(doors=doors), REACH * square)
    plan, bridges = with_joints_closed(plan, board, REACH * square)
    walls, objects, doors = cropped(plan, board)
    (walls, objects, doors), plugs = with_hairlines_plugged(
        FloorPlan(as_pieces(walls), as_pieces(objects), doors), REACH * square
    )
    plan = FloorPlan(
        sorted(walls, key=_reading_order),
        sorted(objects, key=_reading_order),
        sorted(doors, key=lambda door: _reading_order(door.line)),
    )
    joints = len(plugs) + sum(span_on_board(bridge, board) is not None for bridge in bridges)
    closed = f"Closed {_counted(joints, 'joint')} that missed by under a tenth of a square."
    remarks += _remark("Joined the parts of {} that the map outlines, or draws more than once.", door=joined)
    remarks += _remark("Took out the wall that ran under {}.", door=doorways)
    for key, count in export.other_walls.items():
        remarks.append(f"Left out {_counted(count, 'wall')} under '{key}', which is no part of Universal VTT.")
    if open_doors := [f"door-{number}" for number, door in enumerate(plan.doors, 1) if not door.closed]:
        remarks += [f"Open, so sight and moves pass: {', '.join(open_doors)}.", _WINDOWS]
    if export.picture_name:
        advice = "To use it, put it beside the scenario and make it the board's 'background'."
        remarks += [f"The map does not hold its picture, but only names it: '{export.picture_name}'.", advice]
    return plan, [_summary(plan), closed if joints else "No joint needed closing.", *remarks]


def _on_the_board(export: Export, square: float) -> tuple[FloorPlan, list[str]]:
    """In inches with y up, and with nothing that has no length."""
    (left, top), (_, depth) = export.origin, export.size

    def placed(points: Iterable[Point]) -> Line:
        squares = ((round(x - left, _MAP_PLACES), round(top + depth - y, _MAP_PLACES)) for x, y in points)
        return without_repeats(rounded(x * square, y * square) for x, y in squares)

    walls, objects = ([placed(line) for line in lines] for lines in (export.walls, export.objects))
    repeats = sum(map(len, export.walls + export.objects)) - sum(map(len, walls + objects))
    dots = sum(len(line) < 2 for line in walls + objects)
    doors: dict[Line, bool] = {}
    for portal in export.portals:
        if len(line := either_way(placed(portal.ends))) == 2:
            doors[line] = doors.get(line, False) or portal.closed is not False
    walls, objects = ([line for line in lines if len(line) > 1] for lines in (walls, objects))
    return FloorPlan(walls, objects, [Door(*door) for door in doors.items()]), [
        *_remark("Dropped {}.", repeated_point=repeats),
        *_remark("Dropped {} with no length.", line=dots),
        *_remark("Dropped {} that had no width or repeated another.", door=len(export.portals) - len(doors)),
        *_remark(
            "Shut {} that the map calls neither open nor closed.", door=[it.closed for it in export.portals].count(None)
        ),
    ]


def _what_the_crop_takes(plan: FloorPlan, board: Point) -> list[str]:
    walls = [span_on_board(segment, board) for line in plan.walls + plan.objects for segment in pairwise(line)]
    doors = [span_on_board((door.line[0], door.line[1]), board) for door in plan.doors]
    cut_walls, cut_doors = (sum(span not in (None, (0, 1)) for span in spans) for spans in (walls, doors))
    return [
        *_remark("Dropped {} outside the map.", wall_segment=walls.count(None), door=doors.count(None)),
        *_remark("Cut {} short at the map's edge.", wall_segment=cut_walls, door=cut_doors),
    ]


def _reading_order(line: Line) -> tuple[float, float, Line]:
    return -max(y for _, y in line), min(x for x, _ in line), line


def _summary(plan: FloorPlan) -> str:
    closed = sum(door.closed for door in plan.doors)
    counts = {"closed_door": closed, "open_door": len(plan.doors) - closed}
    made = _remark("Made {}.", wall=len(plan.walls), object_outline=len(plan.objects), **counts)
    return made[0] if made else "The map has no walls or doors on it, so nothing blocks sight."


def _remark(sentence: str, **counts: int) -> list[str]:
    """The sentence about those of the things that there are, if there are any."""
    *most, last = [_counted(count, thing.replace("_", " ")) for thing, count in counts.items() if count] or [""]
    return [sentence.format(f"{', '.join(most)} and {last}" if most else last)] if last else []


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
