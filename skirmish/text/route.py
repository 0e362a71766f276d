"""Whether a model can get there, and by what way: as a tape finds it on a real table, by what is near it."""

import math
from itertools import accumulate, pairwise

from skirmish.geometry.pathfinding import Way
from skirmish.tabletop.climbing import find_climbing
from skirmish.tabletop.landmarks import (
    Climb,
    Part,
    Stretch,
    find_landmark,
    find_opening,
    is_on_the_rim,
    split_into_legs,
)
from skirmish.tabletop.model import USUAL_MOVE, WINDS, Model
from skirmish.tabletop.movement import Journey, NoWay, find_pieces_crossed, get_stated_move, list_holding_statuses
from skirmish.tabletop.position import Table
from skirmish.text import rules
from skirmish.text.explanation import Explanation, Rule, Step, Tone
from skirmish.text.figures import USUAL_PLACES, counted, degrees, either, format_against, inches, listed, named, point
from skirmish.text.measurement import NAMES_IN_A_VERDICT, footing
from skirmish.text.shot import status_name


def give_directions(table: Table, model: Model, way: Way) -> list[str]:
    """Returns a sentence for each stretch and climb. Their lengths are rounded so that they add up."""
    legs = list(split_into_legs(table, model, way))
    level = way.length - sum(round(abs(it), USUAL_PLACES) for it in way.climbs)
    sums = list(accumulate((it.length if isinstance(it, Stretch) else 0 for it in legs), initial=0.0))
    rounded = pairwise(round(each * level / (sums[-1] or 1), USUAL_PLACES) for each in sums)
    lengths = [
        after - before if isinstance(it, Stretch) else it.length
        for it, (before, after) in zip(legs, rounded, strict=True)
    ]
    return [f"{inches(length)} {_describe_leg(it)}." for length, it in zip(lengths, legs, strict=True) if length]


def climb_clause(way: Way) -> str:
    """Returns a clause on the climbs, to follow a length, or nothing if the route is level."""
    up, down = sum(it for it in way.climbs if it > 0), -sum(it for it in way.climbs if it < 0)
    if up and down:
        return f", climbing {inches(up)} up and {inches(down)} down"
    return f", climbing {inches(up or down)}{' down' if down else ''}" if way.climbs else ""


def describe_cost(table: Table, model: Model, way: Way) -> str:
    """Returns the route's length; and where rough ground makes its cost another figure, both, and why."""
    if not is_slowed(way):
        return inches(way.cost)
    rough = [name for name in find_pieces_crossed(table, model, way) if table.terrain[name].movement == "rough"]
    slowed = (way.cost - way.length) / (table.conventions.rough - 1)
    through = f"{inches(slowed)} of it is through {listed(rough, NAMES_IN_A_VERDICT)}"
    return f"{inches(way.length)} by the tape, {inches(way.cost)} of its move: {through}"


def is_slowed(way: Way) -> bool:
    return way.cost - way.length >= 0.1**USUAL_PLACES


def cite_ground(table: Table, way: Way) -> list[Rule]:
    """Returns the rules for climbs and for rough ground, where the route meets either."""
    cited = [rules.CLIMBS] if way.climbs else []
    if way.climbs and find_climbing(table.ground, table.conventions).is_sheer.any():
        cited.append(rules.ladders(table.conventions))
    return [*cited, rules.rough(table.conventions)] if way.meets_rough else cited


def _describe_leg(leg: Climb | Stretch) -> str:
    if isinstance(leg, Climb):
        level = f"{inches(leg.feet)} above the table" if leg.feet else "the table"
        by = "" if leg.by is None else " the stairs" if leg.by.stairs else f" {leg.by.id}"
        return f"{'up' if leg.is_up else 'down'}{by}, to {f'the top of {leg.piece.id}' if leg.piece else level}"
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
    """Returns the model's point, and on a table with heights its floor."""
    return (
        f"{point(model.at)}, {footing(table.find_piece_under(model), model.feet)}"
        if table.has_heights
        else point(model.at)
    )


def describe_whereabouts(table: Table, model: Model) -> str:
    """Returns a sentence by which to set the model down there."""
    told = []
    if board := table.board:
        x, y = model.at
        edges = min((x, "west"), (board.width - x, "east")), min((y, "south"), (board.depth - y, "north"))
        told.append("its centre is " + listed([f"{inches(far)} from the {edge} edge" for far, edge in edges]))
    if (floor := table.find_piece_under(model)) and is_on_the_rim(floor, model):
        told.append(f"only the rim of its base is on {floor.id}")
    if (landmark := find_landmark(table, model)) and landmark.touched:
        told.append(f"its base touches {_name_part(landmark.touched)}")
    elif landmark:
        far = inches(landmark.distance, table.conventions.contact)
        told.append(f"from its base it is {far} {landmark.wind} to {landmark.id}")
    sentence = "; ".join(told)
    return sentence and f"{sentence[0].upper()}{sentence[1:]}."


def explain_route(journey: Journey) -> Explanation:
    model = journey.model
    if journey.way is None:
        return Explanation(_describe_refusal(journey), "no", [*_explain_grounded(model), _explain_no_way(journey)])
    verdict, tone = _give_verdict(journey, journey.way)
    if state := _name_holding_statuses(model):
        verdict, tone = f"{model.id} is {state}, and may not move. Measured all the same, {verdict}", "doubt"
    steps = [*_explain_grounded(model), _explain_length(journey), _explain_way(journey, journey.way)]
    return Explanation(verdict, tone, [*steps, *_explain_crossings(journey), *_explain_end(journey)])


def _name_holding_statuses(model: Model) -> str:
    """Returns the statuses that keep it from moving, if it has any."""
    return listed([status_name(status) for status in list_holding_statuses(model)])


def _explain_grounded(model: Model) -> list[Step]:
    state = _name_holding_statuses(model)
    return [Step("Note", "doubt", f"{model.id} is {state}.", rules=[rules.WHO_MAY_MOVE])] if state else []


def describe_usual_move(table: Table, model: Model) -> list[str]:
    """Returns a sentence on why the usual move is used, if it is."""
    move, used = get_stated_move(table, model), f"so {inches(USUAL_MOVE)} is used."
    if move is None:
        return [f"The file gives {model.id} no 'move', {used}"]
    return [f"{model.id} has an unlimited move in play, {used}"] if move == math.inf else []


def describe_crossings(crosses: dict[str, float]) -> str:
    return listed([f"{inches(length)} of {name}" for name, length in crosses.items()])


def _explain_crossings(journey: Journey) -> list[Step]:
    if not (crosses := journey.route.crosses):
        return []
    is_free = journey.table.conventions.rough == 1 and any(
        journey.table.terrain[it].movement == "rough" for it in crosses
    )
    cited = [rules.rough(journey.table.conventions)] if is_free else []
    return [Step("Crosses", "plain", f"{describe_crossings(crosses)}.", rules=cited)]


def format_lengths(journey: Journey) -> tuple[str, str, str]:
    """Returns the cost, the move and their difference. One over by less than it is measured to reads as within."""
    cost, moves = journey.route.cost or 0.0, journey.route.moves or 0
    return format_against(min(cost, max(moves, 1) * journey.move), journey.move)


def _give_verdict(journey: Journey, way: Way) -> tuple[str, Tone]:
    who, where, (cost, move, over) = journey.model.id, named(journey.to), format_lengths(journey)
    slowed = f" It is {describe_cost(journey.table, journey.model, way)}." if is_slowed(way) else ""
    if (journey.route.moves or 0) > 1:
        return f"{who} cannot reach {where} in one move: {over} too far{climb_clause(way)}.{slowed}", "no"
    if len(way.points) == 1:
        return f"{who} {'already touches' if journey.thing else 'is already at'} {where}.", "yes"
    return f"{who} can reach {where}: {cost} of {move}{climb_clause(way)}.{slowed}", "yes"


def _explain_length(journey: Journey) -> Step:
    (cost, move, difference), moves = format_lengths(journey), journey.route.moves or 0
    finding = f"{cost} of {move}, with {difference} to spare."
    if moves > 1:
        finding = f"{cost}, which takes {counted(moves, 'move')} of {move}."
    details = describe_usual_move(journey.table, journey.model)
    return Step("Move", "no" if moves > 1 else "yes", finding, details, [rules.move(journey.move)])


def _explain_way(journey: Journey, way: Way) -> Step:
    table, model = journey.table, journey.model
    cited = [rules.SHORTEST_ROUTE, *cite_ground(table, way), *([rules.VEHICLE_ROUTE] if model.is_vehicle else [])]
    return Step("Route", "plain", f"From {place_words(table, model)}:", give_directions(table, model, way), cited)


def describe_other_floors(journey: Journey) -> list[str]:
    """Returns a sentence on what else a point with two numbers could have meant, and how to say so."""
    ends, others = journey.ends, journey.other_floors
    if ends is None or not others:
        return []
    how = f"add the height, as in {point(ends.at).strip('()').replace(' ', '')},{round(others[-1][0], 4):g}"
    if journey.model.elevation is not None:
        return [f"{ends.id} keeps its elevation of {inches(ends.feet)}. To land, {how}."]
    return [f"It could also stand there {either([footing(piece, feet) for feet, piece in others])}. For that, {how}."]


def _explain_end(journey: Journey) -> list[Step]:
    floors = describe_other_floors(journey)
    if journey.ends is None or not (journey.route.length or floors):
        return []
    finding = f"At {place_words(journey.table, journey.ends)}"
    if journey.objective:
        finding += f", with {journey.objective.id} under its base"
    finding += f", touching {journey.thing.id}." if journey.thing else "."
    details = [*filter(None, [describe_whereabouts(journey.table, journey.ends)]), *floors]
    return [Step("Ends", "plain", finding, details, [rules.WHICH_FLOOR] if floors else _cite_how_it_ends(journey))]


def _cite_how_it_ends(journey: Journey) -> list[Rule]:
    return [rules.ENDS_ON_AN_OBJECTIVE] if journey.objective else [rules.ENDS_TOUCHING] if journey.thing else []


def _describe_refusal(journey: Journey) -> str:
    is_barred = journey.no_way and journey.no_way.kind in ("gap", "too_low", "doors", "foes", "walled_off")
    how = ", as there is no way through" if is_barred else ""
    return f"{journey.model.id} cannot reach {named(journey.to)}{how}: {why_no_way(journey)}."


def why_no_way(journey: Journey) -> str:
    """Returns a clause on why the journey has no route."""
    no_way, who = journey.no_way, journey.model.id
    assert no_way
    names, are = listed(no_way.names, NAMES_IN_A_VERDICT), "are" if no_way.names[1:] else "is"
    if no_way.kind == "gap":
        return f"{_name_gap(journey, no_way)} is {inches(no_way.too_narrow_by)} too narrow"
    return {
        "out_of_action": f"{names} {are} out of action",
        "illegal": f"there, {no_way.fault}",
        "too_steep": 'every way has a climb of 1" or more, which a vehicle cannot make',
        "no_ladder": f"no ladder or stairs that {who} can get to lead up or down {names}",
        "doors": f"{names} {are} closed",
        "foes": f"{names} {are} in the way",
        "too_low": f"{who} is too tall to pass under {names}",
        "no_room": f"nowhere that {who} can get to has room to stand {'on' if journey.objective else 'touching'} it",
        "stairs": f"{names} has no stairs with room for the base of {who}",
        "walled_off": "it is shut off on every side",
    }[no_way.kind]


def _name_gap(journey: Journey, gap: NoWay) -> str:
    first, second = [*gap.names, "the board's edge"][:2]
    if first != second:
        return f"the gap between {first} and {second}"
    opening = gap.ends and find_opening(journey.table, first, gap.ends[0])
    return opening.id if opening else f"the gap in {first}"


def _explain_no_way(journey: Journey) -> Step:
    no_way, details = journey.no_way, describe_other_floors(journey)
    assert no_way
    if no_way.ends:
        details.append(f"The gap runs from {point(no_way.ends[0])} to {point(no_way.ends[1])}.")
    if no_way.kind == "doors":
        details.append("To open a door, give it 'open: true' in the file.")
    cited: dict[str, list[Rule]] = {
        "out_of_action": [rules.LEAVES_THE_TABLE],
        "illegal": [rules.LEGAL_END],
        "too_steep": [rules.VEHICLE_ROUTE],
        "no_ladder": [rules.ladders(journey.table.conventions)],
        "foes": [rules.PAST_MODELS],
        "too_low": [rules.SHORTEST_ROUTE],
        "stairs": [rules.SHORTEST_ROUTE],
        "gap": [rules.SHORTEST_ROUTE, rules.squeeze(journey.table.conventions)],
        "no_room": [*_cite_how_it_ends(journey), rules.LEGAL_END],
    }
    walls = [rules.SHORTEST_ROUTE, rules.NO_CLIMB]
    return Step("Route", "no", f"None: {why_no_way(journey)}.", details, cited.get(no_way.kind, walls))


def read_tape(journey: Journey) -> tuple[str, Tone]:
    """Returns a route in as few words as fit beside a model, and its tone."""
    if (way := journey.way) is None:
        return "no route", "no"
    (cost, move, _), breach = format_lengths(journey), _name_breach(journey)
    how = climb_clause(way) + (f", {inches(way.length)} by the tape" if is_slowed(way) else "")
    of = f" of {move}" if journey.route.moves in (0, 1) else ""  # its move may be unlimited
    return (f"{cost}: {breach}{how}", "no") if breach else (f"{cost}{of}{how}", "yes")


def tell_move(journey: Journey, to: str) -> str:
    """Returns a move that has been made, with its cost and its verdict, to follow a player's name."""
    if (way := journey.way) is None:
        return f"moved {journey.model.id} to {to}: there is no route"
    verdict = _name_breach(journey) or "within its move"
    return f"moved {journey.model.id} {format_lengths(journey)[0]} to {to}{climb_clause(way)}: {verdict}"


def _name_breach(journey: Journey) -> str | None:
    """Returns why a route is no legal move, if it is not."""
    if held := list_holding_statuses(journey.model):
        return f"it may not move while {status_name(held[0])}"
    is_too_far = (journey.route.moves or 0) > 1 and get_stated_move(journey.table, journey.model) != math.inf
    return f"{format_lengths(journey)[2]} too far" if is_too_far else None
