"""Whether a model can get there, in words."""

from skirmish.geometry.routes import Way
from skirmish.table.journey import Journey, NoWay
from skirmish.table.landmarks import find_opening
from skirmish.table.things import Model
from skirmish.table.walking import holding_statuses
from skirmish.views.words import rules
from skirmish.views.words.directions import climbing, directions, place_words, whereabouts
from skirmish.views.words.explanation import Explanation, Rule, Step, Tone
from skirmish.views.words.figures import against, counted, inches, listed, named, point
from skirmish.views.words.measurement import NAMES_IN_A_VERDICT
from skirmish.views.words.rolls import status_name


def explain_route(journey: Journey) -> Explanation:
    model = journey.model
    if journey.way is None:
        return Explanation(_refusal(journey), "no", [*_grounded_step(model), _no_way_step(journey)])
    verdict, tone = _verdict(journey, journey.way)
    if state := _grounded(model):
        verdict, tone = f"{model.id} is {state}, and may not move. Measured all the same, {verdict}", "doubt"
    steps = [*_grounded_step(model), _length_step(journey), _route_step(journey, journey.way)]
    return Explanation(verdict, tone, [*steps, *_crossing_step(journey.route.crosses), *_end_step(journey)])


def _grounded(model: Model) -> str:
    """The statuses that keep it from moving, if it has any."""
    return listed([status_name(status) for status in holding_statuses(model)])


def _grounded_step(model: Model) -> list[Step]:
    state = _grounded(model)
    return [Step("Note", "doubt", f"{model.id} is {state}.", rules=[rules.WHO_MAY_MOVE])] if state else []


def usual_move(who: str, move: float) -> str:
    return f"The file gives {who} no 'move', so {inches(move)} is used."


def crossed(crosses: dict[str, float]) -> str:
    return listed([f"{inches(length)} of {name}" for name, length in crosses.items()])


def _crossing_step(crosses: dict[str, float]) -> list[Step]:
    return [Step("Crosses", "plain", f"{crossed(crosses)}.", rules=[rules.ROUGH_GROUND])] if crosses else []


def figures(journey: Journey) -> tuple[str, str, str]:
    """A route that is over by less than it is measured to is not too far, and must not read so."""
    length, moves = journey.route.length or 0.0, journey.route.moves or 0
    return against(min(length, max(moves, 1) * journey.move), journey.move)


def _verdict(journey: Journey, way: Way) -> tuple[str, Tone]:
    who, where, (length, move, over) = journey.model.id, named(journey.to), figures(journey)
    if (journey.route.moves or 0) > 1:
        return f"{who} cannot reach {where} in one move: {over} too far{climbing(way)}.", "no"
    if len(way.points) == 1:
        return f"{who} {'already touches' if journey.thing else 'is already at'} {where}.", "yes"
    return f"{who} can reach {where}: {length} of {move}{climbing(way)}.", "yes"


def _length_step(journey: Journey) -> Step:
    (length, move, difference), moves = figures(journey), journey.route.moves or 0
    finding = f"{length} of {move}, with {difference} to spare."
    if moves > 1:
        finding = f"{length}, which takes {counted(moves, 'move')} of {move}."
    details = [] if journey.is_move_stated else [usual_move(journey.model.id, journey.move)]
    return Step("Move", "no" if moves > 1 else "yes", finding, details, [rules.move(journey.move)])


def _route_step(journey: Journey, way: Way) -> Step:
    table, model = journey.table, journey.model
    cited = [rules.SHORTEST_ROUTE, *[rules.CLIMBS] * bool(way.climbs)]
    cited += [rules.VEHICLE_ROUTE] if model.is_vehicle else []
    return Step("Route", "plain", f"From {place_words(table, model)}:", directions(table, model, way), cited)


def _end_step(journey: Journey) -> list[Step]:
    if journey.ends is None or not journey.route.length:
        return []
    finding = f"At {place_words(journey.table, journey.ends)}"
    if journey.objective:
        finding += f", with {journey.objective.id} under its base"
    finding += f", touching {journey.thing.id}." if journey.thing else "."
    details = [*filter(None, [whereabouts(journey.table, journey.ends)])]
    return [Step("Ends", "plain", finding, details, _how_it_ends(journey))]


def _how_it_ends(journey: Journey) -> list[Rule]:
    return [rules.ENDS_ON_AN_OBJECTIVE] if journey.objective else [rules.ENDS_TOUCHING] if journey.thing else []


def _refusal(journey: Journey) -> str:
    is_barred = journey.no_way and journey.no_way.kind in ("gap", "too_low", "doors", "foes", "walled_off")
    how = ", as there is no way through" if is_barred else ""
    return f"{journey.model.id} cannot reach {named(journey.to)}{how}: {why_no_way(journey)}."


def why_no_way(journey: Journey) -> str:
    """A clause, for a journey that has no route."""
    no_way, who = journey.no_way, journey.model.id
    assert no_way
    names, are = listed(no_way.names, NAMES_IN_A_VERDICT), "are" if no_way.names[1:] else "is"
    if no_way.kind == "gap":
        return f"{_gap(journey, no_way)} is {inches(no_way.too_narrow_by)} too narrow"
    return {
        "out_of_action": f"{names} {are} out of action",
        "illegal": f"there, {no_way.fault}",
        "too_steep": 'every way has a climb of 1" or more, which a vehicle cannot make',
        "doors": f"{names} {are} closed",
        "foes": f"{names} {are} in the way",
        "too_low": f"{who} is too tall to pass under {names}",
        "no_room": f"nowhere that {who} can get to has room to stand {'on' if journey.objective else 'touching'} it",
        "walled_off": "it is shut off on every side",
    }[no_way.kind]


def _gap(journey: Journey, gap: NoWay) -> str:
    first, second = [*gap.names, "the board's edge"][:2]
    if first != second:
        return f"the gap between {first} and {second}"
    opening = gap.ends and find_opening(journey.table, first, gap.ends[0])
    return opening.id if opening else f"the gap in {first}"


def _no_way_step(journey: Journey) -> Step:
    no_way, details = journey.no_way, []
    assert no_way
    if no_way.ends:
        details.append(f"The gap runs from {point(no_way.ends[0])} to {point(no_way.ends[1])}.")
    if no_way.kind == "doors":
        details.append("To open a door, give it 'open: true' in the file.")
    cited: dict[str, list[Rule]] = {
        "out_of_action": [rules.LEAVES_THE_TABLE],
        "illegal": [rules.LEGAL_END],
        "too_steep": [rules.VEHICLE_ROUTE],
        "foes": [rules.PAST_MODELS],
        "too_low": [rules.SHORTEST_ROUTE],
        "gap": [rules.SHORTEST_ROUTE, rules.squeeze(journey.table.conventions)],
        "no_room": [*_how_it_ends(journey), rules.LEGAL_END],
    }
    walls = [rules.SHORTEST_ROUTE, rules.NO_CLIMB]
    return Step("Route", "no", f"None: {why_no_way(journey)}.", details, cited.get(no_way.kind, walls))
