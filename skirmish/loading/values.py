"""The values of the open table, and how much it may hold."""

import math
import re
from collections.abc import Sequence
from itertools import chain, pairwise

from skirmish.dice import MOST_DICE
from skirmish.errors import Check
from skirmish.files import values
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.schema import WRONG_TYPE, Needs
from skirmish.files.values import Reader
from skirmish.files.yaml_parser import Mistake
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, SequenceNode, as_id, as_snake, as_word, get_values
from skirmish.geometry.shapes import Disc, Footprint, Point
from skirmish.geometry.tolerances import LENGTH, MILLIMETRE
from skirmish.tabletop.model import WINDS, Board, Spot
from skirmish.tabletop.position import FARTHEST

# How much a table may hold. It is counted in the bare tree, so that a refusal is quick.

MOST_MODELS = 5_000
MOST_VERTICES = 200_000


def check_limits(root: Node) -> None:
    if len(models := _list_entries(root, "models")) > MOST_MODELS:
        message = f"a scenario holds at most {MOST_MODELS:,} models, and this has {len(models):,}"
        raise Mistake(models[MOST_MODELS][0], values.TOO_MANY, message, "split it")
    for key, noun in (("terrain", "piece"), ("zones", "zone")):
        vertices = 0
        for label, piece in _list_entries(root, key):
            holes = [ring for rings in get_values(piece, "holes") for ring in _get_items_if_list(rings)]
            vertices += sum(len(_get_items_if_list(ring)) for ring in [*get_values(piece, "polygon", "line"), *holes])
            if vertices > MOST_VERTICES:
                raise make_vertex_limit_mistake(label, noun)


def make_vertex_limit_mistake(label: Node, noun: str) -> Mistake:
    all_of_it = "the terrain has" if noun == "piece" else f"the {noun}s have"
    message = f"with this {noun} {all_of_it} over {MOST_VERTICES:,} vertices"
    return Mistake(label, values.TOO_MANY, message, "simplify it")


def _list_entries(root: Node, key: str) -> list[tuple[Node, Node]]:
    sections = (it for it in get_values(root, key) if isinstance(it, MappingNode))
    return [pair for section in sections for pair in section.entries() if pair[0].text != "note"]


def _get_items_if_list(node: Node) -> list[Node]:
    return node.items if isinstance(node, SequenceNode) else []


# Lengths, points, angles and facings.

SMALLEST_BARE_BASE = 10  # millimetres
TALLEST_BARE = 24  # inches, of terrain; from there on, millimetres are likelier
LONGEST_BARE_MOVE = 30
LONGEST_IN_FEET = 8  # of a board
UNLIMITED = "unlimited"

COMPASS = {as_word(wind): 45.0 * turn for turn, wind in enumerate(WINDS)}
COMPASS |= {"".join(part[0] for part in wind.split("-")): COMPASS[as_word(wind)] for wind in WINDS}

_LENGTH = 'a length, such as 6, 6" or 32mm'
_PAIR = "two numbers in brackets, such as [4, 12]"
_BASES = "a base such as 25 (millimetres), 60x35mm for an oval, or 25mm square"
_BASE = re.compile(r"(?P<sizes>.+?)\s*(?P<form>square|rect(?:angle|angular)?|oval|round)?", re.IGNORECASE)
_TIMES = r"(?i:(?<=[^a-z])[x×]|(?<=[mnt])\s*[x×])"


def _read_measure(node: Node, what: str = _LENGTH) -> tuple[Scalar, float, str]:
    """Returns the scalar, its number and its unit. Otherwise raises Needs, with `what`."""
    text = values.require_scalar(node, what)
    if (found := values.read_quantity(text)) is None:
        raise Needs(node, what)
    return text, *found


TOO_FAR = Check(
    "too-far",
    'A coordinate or a length is beyond 100,000".',
    topic="limits",
    example="models: {spy: {at: [«412000→4», 12]}}",
)


def read_coordinate(node: Node, report: Report, bare: str = "") -> float:
    text, value, unit = _read_measure(node)
    if unit or bare:
        value = values.in_inches(text, value, unit or bare)
    if abs(value) > FARTHEST:
        raise Mistake(node, TOO_FAR, f'{quoted(text.text)} is beyond {FARTHEST:,}"', "check the number and its unit")
    return value


def read_length(node: Node, report: Report) -> float:
    if (value := read_coordinate(node, report)) < 0:
        raise Mistake(node, values.OUT_OF_RANGE, "a length cannot be negative", "drop the minus sign")
    return value


def read_size(node: Node, report: Report, bare: str = "") -> float:
    if (value := read_coordinate(node, report, bare)) <= LENGTH:
        raise Mistake(node, values.OUT_OF_RANGE, "a size must be more than 0")
    return value


NEEDS_UNIT = Check(
    "needs-unit",
    "A bare `base` or `body` is millimetres, so one under 10 was probably meant as inches. `contact` always has a "
    "unit. A bare `height` is inches, so a model's of 15 or more was probably meant as millimetres.",
    topic="keys",
    example='models: {spy: {at: [4, 12], base: 1«→"»}}',
)


def read_diameter(node: Node, report: Report) -> float:
    text, value, unit = _read_measure(node, 'a diameter, such as 25 (millimetres) or 1"')
    if not unit and 0 < value < SMALLEST_BARE_BASE:
        advice = f'write {text.text}" for inches, or {text.text}mm if it is really so small'
        raise Mistake(node, NEEDS_UNIT, f"a bare {text.text} is millimetres here", advice)
    return read_size(node, report, bare="mm")


def read_base(node: Node, report: Report) -> Footprint:
    """Returns the base at the origin: round for one length, oval for two, and with corners if it says `square`."""
    if isinstance(node, SequenceNode) or not (typed := _BASE.fullmatch(values.require_scalar(node, _BASES).text)):
        raise Needs(node, _BASES)
    sizes = values.split(Scalar(node.start, node.end, typed["sizes"]), _TIMES)
    if len(sizes) > 2 or not all(map(values.read_quantity, sizes)):
        raise Needs(node, _BASES)
    if (unit := _read_measure(sizes[-1])[2]) and not _read_measure(sizes[0])[2]:  # as in 60x35mm
        sizes[0] = Scalar(node.start, node.end, sizes[0].text + unit)
    length, width = (read_diameter(it, report) for it in (sizes[0], sizes[-1]))
    form = (typed["form"] or "").lower()
    if form.startswith(("square", "rect")):
        return Footprint.rectangle((0, 0), (length, width), 0)
    if form == ("round" if length != width else "oval" if len(sizes) == 1 else None):
        raise Mistake(node, WRONG_TYPE, "a round base has one length, and an oval two", "write 32mm, or 60x35mm")
    if length == width and sizes[1:] and not form:
        advice = f"write '{sizes[-1].text} square' if it has corners, or else just {sizes[-1].text}"
        report.tell(node, values.AMBIGUOUS_NUMBER.as_warning, "an oval that is as long as it is wide is round", advice)
    return Disc((0, 0), length / 2) if length == width else Footprint.oval((0, 0), (length, width), 0)


def format_base(base: Footprint) -> float | str:
    """Returns a base as a file would give it."""
    length, width = (round(it / MILLIMETRE, 6) for it in (base.length, base.width))
    sizes = f"{length:g}mm" if length == width else f"{length:g}x{width:g}mm"
    return length if base.is_round else f"{sizes} square" if base.sides == 4 else sizes


def read_contact(node: Node, report: Report) -> float:
    text, value, unit = _read_measure(node)
    if value > 0 and not unit:
        raise Mistake(node, NEEDS_UNIT, "'contact' must have a unit", f'write {text.text}mm or {text.text}"')
    return read_length(node, report)


def _split_in_two(node: Node) -> list[Node]:
    """Returns the two numbers of a point or a size, wherever the commas leave no doubt of them."""
    if isinstance(node, SequenceNode) and len(node.items) == 2:
        first, second = node.items
        if not (isinstance(first, Scalar) and isinstance(second, Scalar) and ";" in first.text + second.text):
            return node.items
    parts = node.items if isinstance(node, SequenceNode) else [node]
    texts = [part for part in parts if isinstance(part, Scalar)]
    if not texts or len(texts) < len(parts):
        raise Needs(node, _PAIR)
    typed = texts[0].text + "".join(("," if b.start == a.end + 1 else ", ") + b.text for a, b in pairwise(texts))
    whole_text = Scalar(node.start, node.end, typed.strip("()[] "))
    for divider in (";", _TIMES, r",\s", ","):
        if len(halves := values.split(whole_text, divider)) == 2:
            commas = [bool(re.search(r"\d,\d", half.text)) for half in halves]
            if divider != r",\s" or commas[0] == commas[1]:
                return list(halves)
    if re.search(r"\d,\d", typed):
        message = "with a decimal comma it is not clear where one number ends"
        raise Mistake(node, values.AMBIGUOUS_NUMBER, message, "use a point, as in [12.5, 3]")
    if isinstance(node, SequenceNode):
        count = "one" if len(parts) == 1 else len(parts)
        raise Mistake(node, WRONG_TYPE, f"this needs two numbers with a comma between, such as [4, 12], not {count}")
    raise Needs(node, _PAIR)


def read_point(node: Node, report: Report, read: Reader[float] = read_coordinate) -> Point:
    first, second = values.read_each(read, _split_in_two(node), report)
    return first, second


def read_spot(node: Node, report: Report) -> Spot:
    """Returns a point, which may have its feet for a third number. Three are read only where divided alike."""
    parts = node.items if isinstance(node, SequenceNode) else [node]
    if len(parts) == 1 and isinstance(text := parts[0], Scalar):
        typed = Scalar(text.start, text.end, text.text.strip("()[] "))
        parts = list(values.split(typed, ";" if ";" in typed.text else r",\s" if ", " in typed.text else ","))
    elif len({after.start == before.end + 1 for before, after in pairwise(parts)}) > 1:
        parts = []
    if len(parts) != 3 or not all(isinstance(part, Scalar) and ";" not in part.text for part in parts):
        return read_point(node, report)
    x, y = values.read_each(read_coordinate, parts[:2], report)
    return x, y, read_height(parts[2], report, read_length)


MILLIMETRES = Check(
    "millimetres",
    'The table is over 150" long and nearly empty, a hull or a height is 24" or more, or a `move` is over 30". To '
    "say that it really is, give the number its unit.",
    level="warning",
    example="board: {width: «1200, depth: 900→1200mm, depth: 900mm»}",
)


def read_height(node: Node, report: Report, read: Reader[float] = read_size) -> float:
    if read_coordinate(node, report) < 0:
        advice = "for a pit or a trench, raise the ground round it instead: a hill as high as the pit is deep"
        raise Mistake(node, values.OUT_OF_RANGE, "nothing can be below the table", advice)
    if (inches := read(node, report)) >= TALLEST_BARE and not _read_measure(node)[2]:
        report.tell(node, MILLIMETRES, f"this is {inches:g} inches", advise_millimetres(inches))
    return inches


def advise_millimetres(number: float, how: str = "high") -> str:
    return f'write {number:g}mm if it is millimetres, or {number:g}" if it really is so {how}'


def format_move(move: float | None) -> float | str | None:
    """Returns it as a file has it."""
    return UNLIMITED if move == math.inf else move


def read_move(node: Node, report: Report) -> float:
    if not isinstance(node, Scalar):
        advice = "give a length, such as 6; to move a model, put {move: {at: [x, y]}} among an activation's 'actions'"
        raise Mistake(node, WRONG_TYPE, "here 'move' is how far a model goes in one move", advice)
    if node.text.strip().lower() == UNLIMITED:
        return math.inf
    if (inches := read_coordinate(node, report)) <= LENGTH:
        raise Mistake(node, values.OUT_OF_RANGE, "a move must be more than 0", "give how far it goes, such as 6")
    if inches > LONGEST_BARE_MOVE and not _read_measure(node)[2]:
        report.tell(node, MILLIMETRES, f"this is {inches:g} inches", advise_millimetres(inches, "far"))
    return inches


def read_waypoints(node: Node, report: Report) -> tuple[tuple[float, ...], ...]:
    """Returns a route's points, each with its feet. One with no third number is on the table."""
    if not isinstance(node, SequenceNode) or not all(isinstance(item, SequenceNode) for item in node.items):
        raise Mistake(node, WRONG_TYPE, "this needs a list of points, each in brackets: [[0, 0, 0], [4, 3, 0]]")
    return tuple((*spot, 0.0)[:3] for spot in values.read_each(read_spot, node.items, report))


def read_points(node: Node, report: Report) -> tuple[Point, ...]:
    if not isinstance(node, SequenceNode) or (node.flow and any(isinstance(item, Scalar) for item in node.items)):
        raise Mistake(node, WRONG_TYPE, "this needs a list of points, each in brackets: [[0, 0], [4, 0], [4, 3]]")
    return values.read_each(read_point, node.items, report)


def read_rings(node: Node, report: Report) -> tuple[tuple[Point, ...], ...]:
    rings = node.items if isinstance(node, SequenceNode) else [node]
    points = (it for ring in rings for it in _get_items_if_list(ring))
    if not all(isinstance(it, SequenceNode) for it in chain(rings, points)):
        raise Mistake(node, WRONG_TYPE, "this needs a list of polygons, so three brackets: [[[1, 1], [2, 1], [2, 2]]]")
    return values.read_each(read_points, rings, report)


def read_angle(node: Node, report: Report) -> float:
    _, value, unit = _read_measure(node, "an angle in degrees, such as 90")
    if unit not in values.DEGREES:
        raise Mistake(node, values.UNKNOWN_UNIT, f"{quoted(unit)} is no unit of angle", "give degrees, as in 90 or 90°")
    if abs(value) > FARTHEST:
        raise Mistake(node, values.OUT_OF_RANGE, "this angle is far too many turns", "give it from 0 to 360")
    return value


def read_arc(node: Node, report: Report) -> float:
    if not 0 < (value := read_angle(node, report)) <= 360:
        raise Mistake(node, values.OUT_OF_RANGE, "an arc is more than 0 degrees and at most 360")
    return value


def read_facing(node: Node, report: Report) -> float | str:
    text = values.require_scalar(node, "degrees, a compass word or the id of a model")
    found = None if text.text.isalpha() else values.read_quantity(text)  # `inf` may be infantry
    if found and found[1] in values.DEGREES:
        return read_angle(node, report)
    return COMPASS.get(as_word(text.text), as_id(text.text))


def read_bearing(node: Node, report: Report) -> float:
    if isinstance(bearing := read_facing(node, report), str):
        near = report.nearest(bearing, WINDS)
        advice = f"did you mean '{near}'?" if near else "give degrees, or a compass word such as north-east"
        raise Mistake(node, values.UNKNOWN_WORD, f"{quoted(bearing)} is no bearing", advice)
    return bearing


def read_id_or_point(node: Node, report: Report) -> str | tuple[float, ...]:
    if isinstance(node, MappingNode):
        raise Needs(node, "an id, or a point such as [4, 12]")
    return read_spot(node, report) if isinstance(node, SequenceNode) else values.read_id(node, report)


def read_dice_count(node: Node, report: Report) -> object:
    if (count := values.whole(0).read(node, report)) in range(MOST_DICE + 1):
        return count
    raise Mistake(node, values.TOO_MANY, f"a roll has at most {MOST_DICE} dice", "give fewer")


def read_share(node: Node, report: Report) -> float:
    _, value, unit = _read_measure(node, "a number from 0 to 1")
    if unit not in ("", "%") or not 0 <= (value := value / 100 if unit else value) <= 1:
        raise Needs(node, "a number from 0 to 1")
    return value


def read_rough_cost(node: Node, report: Report) -> float:
    _, value, unit = _read_measure(node, what := "a number from 1 to 10, such as 2 for double")
    if unit or not 1 <= value <= 10:
        raise Needs(node, what)
    return value


def read_damage(node: Node, report: Report) -> object:
    text = values.require_scalar(node, what := "a whole number, D3 or D6").text.upper().replace(" ", "")
    if text.removeprefix("1") in ("D3", "D6"):
        return text[-2:]
    try:
        return values.whole(0).read(node, report)
    except Needs:
        raise Needs(node, what) from None


def read_clauses(node: Node, report: Report) -> str:
    """Returns a card's effects as one text. They may also be given as a list."""
    items = node.items if isinstance(node, SequenceNode) else [node]
    return ", ".join(values.require_scalar(it, "text, as the card prints it").text for it in items)


def guess_wrong_unit(off: Sequence[Point], board: Board) -> str | None:
    """Returns advice, if one slip of units would put all of these points off the board."""
    in_feet = all(0 < x < 12 * board.width and 0 < y < 12 * board.depth for x, y in off)
    if in_feet and max(board.width, board.depth) <= LONGEST_IN_FEET:
        return f"a bare number is inches, so if the board is in feet, write its size as in {board.width:g} ft"
    if all(_fits_as_millimetres(point, board) for point in off):
        return "a bare number is inches, so if these are millimetres, write each as in 300mm"
    return None


def _fits_as_millimetres(point: Point, board: Board) -> bool:
    """Returns whether it is far off the board, and would be on it if its coordinates were millimetres."""
    across, up = point[0] / board.width, point[1] / board.depth
    return min(across, up) > 0 and 2 < max(across, up) < 1 / MILLIMETRE


# A model's statuses: any words, of which a few have rules.

RULED_STATUSES = ("stunned", "knocked_down", "prone", "weakened")

NEAR_STATUS = Check(
    "near-status",
    "Any word is a status, but this one is a slip away from `stunned`, `knocked_down`, `prone` or `weakened`, which "
    "have rules.",
    level="warning",
    example="models: {spy: {at: [4, 12], statuses: [«stuned→stunned»]}}",
)


def read_status(node: Node, report: Report) -> str:
    text = values.require_scalar(node, "a status, such as stunned").text
    word = as_word(text)
    for ruled in RULED_STATUSES:
        if word == as_word(ruled):
            return ruled
        if _is_one_slip_apart(word, as_word(ruled)) or as_snake(text).startswith(ruled + "_"):
            report.tell(node, NEAR_STATUS, f"the status {quoted(text)} has no rules", f"did you mean '{ruled}'?")
    return as_snake(text)


def _is_one_slip_apart(typed: str, word: str) -> bool:
    """Returns whether the two differ by one letter added, dropped or changed, or by two swapped."""
    same = next((index for index, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), None)
    if same is None:
        return abs(len(typed) - len(word)) == 1
    a, b = typed[same:], word[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b
