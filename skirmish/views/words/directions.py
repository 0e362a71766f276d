"""Places and routes as a tape finds them on a real table, each told by what is near it."""

from itertools import accumulate, pairwise

from skirmish.geometry.routes import Way
from skirmish.table.landmarks import Climb, Part, Stretch, find_landmark, is_on_the_rim, split_into_legs
from skirmish.table.position import Table
from skirmish.table.things import WINDS, Model
from skirmish.views.words.figures import USUAL_PLACES, degrees, inches, listed, point
from skirmish.views.words.heights import footing


def directions(table: Table, model: Model, way: Way) -> list[str]:
    """A sentence for each stretch and climb. Their lengths are rounded so that they add up."""
    legs = [(leg.length, _describe_leg(leg)) for leg in split_into_legs(table, model, way)]
    sums = list(accumulate((length for length, _ in legs), initial=0.0))
    # The route's points cut its arcs short.
    rounded = [round(each * way.length / (sums[-1] or 1), USUAL_PLACES) for each in sums]
    lengths = [after - before for before, after in pairwise(rounded)]
    return [f"{inches(length)} {words}." for length, (_, words) in zip(lengths, legs, strict=True) if length]


def climbing(way: Way) -> str:
    """A clause to follow a length, or nothing if the route is level."""
    up, down = sum(it for it in way.climbs if it > 0), -sum(it for it in way.climbs if it < 0)
    if up and down:
        return f", climbing {inches(up)} up and {inches(down)} down"
    return f", climbing {inches(up or down)}{' down' if down else ''}" if way.climbs else ""


def _describe_leg(leg: Climb | Stretch) -> str:
    if isinstance(leg, Climb):
        level = f"{inches(leg.feet)} above the table" if leg.feet else "the table"
        return f"{'up' if leg.is_up else 'down'}, to {f'the top of {leg.piece.id}' if leg.piece else level}"
    passed = _name_part(leg.part) if leg.part else "the edge of its floor"
    manners = {"straight": "to", "round": f"round {passed}, to", "passing": f"to pass {passed} at"}
    return f"{leg.wind}, {manners[leg.manner]} {point(leg.to)}"


def _name_part(part: Part) -> str:
    return f"the {part.wind} {part.kind} of {part.id}"


def facing_words(angle: float) -> str:
    whole = round(angle) % 360
    nearest = WINDS[round(whole / 45) % len(WINDS)]
    return f"roughly {nearest} ({degrees(whole)})" if whole % 45 else nearest


def place_words(table: Table, model: Model) -> str:
    """Its point, and on a table with heights its floor."""
    return f"{point(model.at)}, {footing(table.under(model), model.feet)}" if table.has_heights else point(model.at)


def whereabouts(table: Table, model: Model) -> str:
    """A sentence by which to set the model down there."""
    told = []
    if board := table.board:
        x, y = model.at
        edges = min((x, "west"), (board.width - x, "east")), min((y, "south"), (board.depth - y, "north"))
        told.append("its centre is " + listed([f"{inches(far)} from the {edge} edge" for far, edge in edges]))
    if (floor := table.under(model)) and is_on_the_rim(floor, model):
        told.append(f"only the rim of its base is on {floor.id}")
    if (landmark := find_landmark(table, model)) and landmark.touched:
        told.append(f"its base touches {_name_part(landmark.touched)}")
    elif landmark:
        far = inches(landmark.distance, table.conventions.contact)
        told.append(f"from its base it is {far} {landmark.wind} to {landmark.id}")
    sentence = "; ".join(told)
    return sentence and f"{sentence[0].upper()}{sentence[1:]}."
