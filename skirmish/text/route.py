"""Moves in words: a route as a tape finds it on a real table, where to attack from, and who can attack."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from skirmish.analysis.candidates import CONTACT_SPACING
from skirmish.analysis.position_search import FiringSpot, SpotSearch, Threat, ThreatSearch, VantageSearch
from skirmish.geometry.pathfinding import Way
from skirmish.tabletop import landmarks
from skirmish.tabletop.climbing import find_climbing
from skirmish.tabletop.landmarks import Climb, Part, Stretch
from skirmish.tabletop.model import USUAL_MOVE, WINDS, Model
from skirmish.tabletop.movement import Journey, NoWay, find_pieces_crossed, get_stated_move, list_holding_statuses
from skirmish.tabletop.position import Table
from skirmish.text import figures, rules
from skirmish.text.explanation import Explanation, Rule, Step, Tone
from skirmish.text.figures import counted, degrees, either, format_against, inches, listed, named, odds, point
from skirmish.text.measurement import NAMES_IN_A_VERDICT, MeasurementWords, describe_footing
from skirmish.text.shot import explain, name_statuses, status_name


def _give_directions(table: Table, model: Model, way: Way) -> list[str]:
    """Returns a sentence for each stretch and climb. Their lengths are rounded so that they add up."""
    legs = list(landmarks.split_into_legs(table, model, way))
    level = way.length - sum(round(abs(it), figures.USUAL_PLACES) for it in way.climbs)
    sums = list(accumulate((it.length if isinstance(it, Stretch) else 0 for it in legs), initial=0.0))
    rounded = pairwise(round(each * level / (sums[-1] or 1), figures.USUAL_PLACES) for each in sums)
    spans = zip(legs, rounded, strict=True)
    lengths = [after - before if isinstance(it, Stretch) else it.length for it, (before, after) in spans]
    return [f"{inches(length)} {_describe_leg(it)}." for length, it in zip(lengths, legs, strict=True) if length]


def describe_climbs(way: Way) -> str:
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
    return way.cost - way.length >= 0.1**figures.USUAL_PLACES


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


def _describe_place(table: Table, model: Model) -> str:
    """Returns the model's point, and on a table with heights its floor."""
    floor = f", {describe_footing(table.find_piece_under(model), model.feet)}" if table.has_heights else ""
    return point(model.at) + floor


def _describe_whereabouts(table: Table, model: Model) -> list[str]:
    """Returns a sentence by which to set the model down there, if there is anything to measure from."""
    told = []
    if board := table.board:
        x, y = model.at
        edges = min((x, "west"), (board.width - x, "east")), min((y, "south"), (board.depth - y, "north"))
        told.append("its centre is " + listed([f"{inches(far)} from the {edge} edge" for far, edge in edges]))
    if (floor := table.find_piece_under(model)) and landmarks.is_on_the_rim(floor, model):
        told.append(f"only the rim of its base is on {floor.id}")
    if (landmark := landmarks.find_landmark(table, model)) and landmark.touched:
        told.append(f"its base touches {_name_part(landmark.touched)}")
    elif landmark:
        far = inches(landmark.distance, table.conventions.contact)
        told.append(f"from its base it is {far} {landmark.wind} to {landmark.id}")
    sentence = "; ".join(told)
    return [f"{sentence[0].upper()}{sentence[1:]}."] if told else []


def explain_route(journey: Journey) -> Explanation:
    table, model, way = journey.table, journey.model, journey.way
    held = name_statuses(list_holding_statuses(model))
    steps = [Step("Note", "doubt", f"{model.id} is {held}.", rules=[rules.WHO_MAY_MOVE])] if held else []
    if way is None:
        return _explain_no_way(journey, steps)
    verdict, tone = _give_verdict(journey, way)
    if held:
        verdict, tone = f"{model.id} is {held}, and may not move. Measured all the same, {verdict}", "doubt"
    cited = [rules.SHORTEST_ROUTE, *cite_ground(table, way), *([rules.VEHICLE_ROUTE] if model.is_vehicle else [])]
    route = Step("Route", "plain", f"From {_describe_place(table, model)}:", _give_directions(table, model, way), cited)
    steps += [_explain_length(journey), route]
    if crosses := journey.route.crosses:
        is_free = table.conventions.rough == 1 and any(table.terrain[it].movement == "rough" for it in crosses)
        cited = [rules.rough(table.conventions)] if is_free else []
        steps.append(Step("Crosses", "plain", f"{_describe_crossings(crosses)}.", rules=cited))
    return Explanation(verdict, tone, [*steps, *_explain_end(journey)])


def _describe_usual_move(table: Table, model: Model) -> list[str]:
    """Returns a sentence on why the usual move is used, if it is."""
    move, used = get_stated_move(table, model), f"so {inches(USUAL_MOVE)} is used."
    if move is None:
        return [f"The file gives {model.id} no 'move', {used}"]
    return [f"{model.id} has an unlimited move in play, {used}"] if move == math.inf else []


def _describe_crossings(crosses: dict[str, float]) -> str:
    return listed([f"{inches(length)} of {name}" for name, length in crosses.items()])


def _format_lengths(journey: Journey) -> tuple[str, str, str]:
    """Returns the cost, the move and their difference. One over by less than it is measured to reads as within."""
    cost, moves = journey.route.cost or 0.0, journey.route.moves or 0
    return format_against(min(cost, max(moves, 1) * journey.move), journey.move)


def _give_verdict(journey: Journey, way: Way) -> tuple[str, Tone]:
    who, where, (cost, move, over) = journey.model.id, named(journey.to), _format_lengths(journey)
    slowed = f" It is {describe_cost(journey.table, journey.model, way)}." if is_slowed(way) else ""
    if (journey.route.moves or 0) > 1:
        return f"{who} cannot reach {where} in one move: {over} too far{describe_climbs(way)}.{slowed}", "no"
    if len(way.points) == 1:
        return f"{who} {'already touches' if journey.thing else 'is already at'} {where}.", "yes"
    return f"{who} can reach {where}: {cost} of {move}{describe_climbs(way)}.{slowed}", "yes"


def _explain_length(journey: Journey) -> Step:
    (cost, move, difference), moves = _format_lengths(journey), journey.route.moves or 0
    finding = f"{cost} of {move}, with {difference} to spare."
    if moves > 1:
        finding = f"{cost}, which takes {counted(moves, 'move')} of {move}."
    details = _describe_usual_move(journey.table, journey.model)
    return Step("Move", "no" if moves > 1 else "yes", finding, details, [rules.move(journey.move)])


def describe_other_floors(journey: Journey) -> list[str]:
    """Returns a sentence on what else a point with two numbers could have meant, and how to say so."""
    ends, others = journey.ends, journey.other_floors
    if ends is None or not others:
        return []
    how = f"add the height, as in {point(ends.at).strip('()').replace(' ', '')},{round(others[-1][0], 4):g}"
    if journey.model.elevation is not None:
        return [f"{ends.id} keeps its elevation of {inches(ends.feet)}. To land, {how}."]
    floors = either([describe_footing(piece, feet) for feet, piece in others])
    return [f"It could also stand there {floors}. For that, {how}."]


def _explain_end(journey: Journey) -> list[Step]:
    floors = describe_other_floors(journey)
    if journey.ends is None or not (journey.route.length or floors):
        return []
    finding = f"At {_describe_place(journey.table, journey.ends)}"
    if journey.objective:
        finding += f", with {journey.objective.id} under its base"
    finding += f", touching {journey.thing.id}." if journey.thing else "."
    details = _describe_whereabouts(journey.table, journey.ends) + floors
    return [Step("Ends", "plain", finding, details, [rules.WHICH_FLOOR] if floors else _cite_how_it_ends(journey))]


def _cite_how_it_ends(journey: Journey) -> list[Rule]:
    return [rules.ENDS_ON_AN_OBJECTIVE] if journey.objective else [rules.ENDS_TOUCHING] if journey.thing else []


def explain_why_no_way(journey: Journey) -> tuple[str, list[Rule]]:
    """Returns a clause on why the journey has no route, and the rules that say so."""
    who, conventions, no_way = journey.model.id, journey.table.conventions, journey.no_way
    assert no_way
    names, are = listed(no_way.names, NAMES_IN_A_VERDICT), "are" if no_way.names[1:] else "is"
    if no_way.kind == "gap":
        narrow = f"{_name_gap(journey, no_way)} is {inches(no_way.too_narrow_by)} too narrow"
        return narrow, [rules.SHORTEST_ROUTE, rules.squeeze(conventions)]
    no_room = f"nowhere that {who} can get to has room to stand {'on' if journey.objective else 'touching'} it"
    no_ladder = f"no ladder or stairs that {who} can get to lead up or down {names}"
    return {
        "out_of_action": (f"{names} {are} out of action", [rules.LEAVES_THE_TABLE]),
        "illegal": (f"there, {no_way.fault}", [rules.LEGAL_END]),
        "too_steep": ('every way has a climb of 1" or more, which a vehicle cannot make', [rules.VEHICLE_ROUTE]),
        "no_ladder": (no_ladder, [rules.ladders(conventions)]),
        "doors": (f"{names} {are} closed", [rules.SHORTEST_ROUTE, rules.NO_CLIMB]),
        "foes": (f"{names} {are} in the way", [rules.PAST_MODELS]),
        "too_low": (f"{who} is too tall to pass under {names}", [rules.SHORTEST_ROUTE]),
        "no_room": (no_room, [*_cite_how_it_ends(journey), rules.LEGAL_END]),
        "stairs": (f"{names} has no stairs with room for the base of {who}", [rules.SHORTEST_ROUTE]),
        "walled_off": ("it is shut off on every side", [rules.SHORTEST_ROUTE, rules.NO_CLIMB]),
    }[no_way.kind]


def _name_gap(journey: Journey, gap: NoWay) -> str:
    first, second = [*gap.names, "the board's edge"][:2]
    if first != second:
        return f"the gap between {first} and {second}"
    opening = gap.ends and landmarks.find_opening(journey.table, first, gap.ends[0])
    return opening.id if opening else f"the gap in {first}"


def _explain_no_way(journey: Journey, notes: list[Step]) -> Explanation:
    no_way, details = journey.no_way, describe_other_floors(journey)
    assert no_way
    if no_way.ends:
        details.append(f"The gap runs from {point(no_way.ends[0])} to {point(no_way.ends[1])}.")
    if no_way.kind == "doors":
        details.append("To open a door, give it 'open: true' in the file.")
    why, cited = explain_why_no_way(journey)
    how = ", as there is no way through" if no_way.kind in ("gap", "too_low", "doors", "foes", "walled_off") else ""
    verdict = f"{journey.model.id} cannot reach {named(journey.to)}{how}: {why}."
    return Explanation(verdict, "no", [*notes, Step("Route", "no", f"None: {why}.", details, cited)])


def read_tape(journey: Journey) -> tuple[str, Tone]:
    """Returns a route in as few words as fit beside a model, and its tone."""
    if (way := journey.way) is None:
        return f"no route, as {explain_why_no_way(journey)[0]}", "no"
    (cost, move, _), breach, how = _format_lengths(journey), _name_breach(journey), _describe_climbs_and_rough(way)
    of = f" of {move}" if journey.route.moves in (0, 1) else ""  # its move may be unlimited
    return (f"{cost}: {breach}{how}", "no") if breach else (f"{cost}{of}{how}", "yes")


def tell_move(journey: Journey, to: str) -> str:
    """Returns a move that has been made, with its cost and its verdict, to follow a player's name."""
    if (way := journey.way) is None:
        return f"moved {journey.model.id} to {to}: {read_tape(journey)[0]}"
    verdict = _name_breach(journey) or "within its move"
    return f"moved {journey.model.id} {_format_lengths(journey)[0]} to {to}{_describe_climbs_and_rough(way)}: {verdict}"


def _describe_climbs_and_rough(way: Way) -> str:
    """Returns clauses on why a route costs more than it looks from above."""
    return describe_climbs(way) + (f", {inches(way.length)} by the tape" if is_slowed(way) else "")


def _name_breach(journey: Journey) -> str | None:
    """Returns why a route is no legal move, if it is not."""
    if held := list_holding_statuses(journey.model):
        return f"it may not move while {status_name(held[0])}"
    is_too_far = (journey.route.moves or 0) > 1 and get_stated_move(journey.table, journey.model) != math.inf
    return f"{_format_lengths(journey)[2]} too far" if is_too_far else None


# What `vantage` and `threats` both say: where a spot is, the way there, and how fine the search for it was.

MOST_NAMED = 12


def _describe_barred(names: Sequence[str], reason: str) -> str:
    """Returns a sentence on why these cannot strike."""
    is_, has = ("are", "have") if names[1:] else ("is", "has")
    why = f"{has} no attacks" if reason == "no_attacks" else f"{is_} {status_name(reason)}"
    return f"{listed(names, MOST_NAMED)} {why}."


def _format_moves(moves: int) -> str:
    return "one move" if moves == 1 else f"{moves} moves"


def _describe_approach(search: SpotSearch, spot: FiringSpot) -> str:
    """Returns a clause on the move and the aim. A cost that is over by less than it is measured to reads as within."""
    way, allowed = search.find_way(spot), search.total_move
    aim = f", aiming at {named(spot.aim)}" if spot.aim else ""
    if not way.points[1:]:
        return ("from where it stands" if spot.facing == search.model.facing else "after turning on the spot") + aim
    cost = inches(min(way.cost, allowed), allowed)
    moving = f"{inches(way.length)} by the tape, {cost} of its move" if is_slowed(way) else cost
    return f"after moving {moving}{describe_climbs(way)}{aim}"


def _describe_stance(table: Table, there: Model) -> str:
    """Returns where the model stands, and which way it faces."""
    if there.facing is None:
        return _describe_place(table, there)
    whole = round(there.facing) % 360
    wind = WINDS[round(whole / 45) % len(WINDS)]
    return f"{_describe_place(table, there)}, facing {f'roughly {wind} ({degrees(whole)})' if whole % 45 else wind}"


def _describe_spacing(spacing: float) -> str:
    near = f"every {inches(CONTACT_SPACING)} in contact with the target, with cover and at firing positions"
    every = f"every {inches(spacing)} in the open, and {near}"
    return f"Spots come from a search, {every}. A smaller place could be missed."


# Where a model can move to make an attack.


def explain_vantage(search: VantageSearch) -> Explanation:
    who, whom, nearest, best = search.model.id, named(search.vantage.to), search.vantage.nearest, search.vantage.best
    if search.bar:
        why = _explain_why_barred(search)
        return Explanation(f"{who} cannot attack {whom} from anywhere: {why.finding}", "no", [why])
    attack = f"attack {whom} with {search.attack.id}"
    if nearest is None or best is None:
        return _explain_no_spot(search, attack)
    verdict = f"{who} can {attack} {_describe_approach(search, nearest)}: {_describe_chance(search, nearest)}"
    if best == nearest:
        steps = [_explain_spot(search, "Spot", nearest)]
    else:
        gain = _describe_chance(search, best) if best.chance != nearest.chance else f"{who} {best.cover} cover too"
        verdict += f". The best spot, {inches(min(best.cost, search.total_move))} away, gives {gain}"
        steps = [_explain_spot(search, "Nearest", nearest), _explain_spot(search, "Best", best)]
    return Explanation(f"{verdict}.", "yes", [*_explain_off_the_board(search), *steps, _explain_move(search)])


def _explain_why_barred(search: VantageSearch) -> Step:
    model, bar = search.model, search.bar or ""
    if bar == "needs_template":
        return Step("Attack", "no", f"{search.attack.id} has no template.", rules=[rules.NEEDS_TEMPLATE])
    if bar == "out_of_action":
        gone = model.id if model.out_of_action else named(search.vantage.to)
        return Step("Note", "no", _describe_barred([gone], bar), rules=[rules.LEAVES_THE_TABLE])
    return Step("Attacker", "no", _describe_barred([model.id], bar), rules=[rules.WHO_MAY_STRIKE, rules.WHO_MAY_MOVE])


def _explain_no_spot(search: VantageSearch, attack: str) -> Explanation:
    who, now = search.model.id, explain(search.shoot_in_place())
    steps = [*_explain_off_the_board(search), Step("Now", now.tone, now.verdict)]
    is_in_doubt = now.tone == "doubt" or search.is_in_doubt
    unless = ", unless it wins the doubt roll" if is_in_doubt else ""
    verdict = f"{who} cannot {attack} from where it stands{unless}."
    if search.moves:
        within = inches(search.total_move)
        verdict = f"No spot was found within {within} from which {who} can {attack}{unless}."
        steps.append(Step("Search", "no", _describe_spacing(search.spacing)))
    return Explanation(verdict, "doubt" if is_in_doubt else "no", [*steps, _explain_move(search)])


def _explain_off_the_board(search: VantageSearch) -> list[Step]:
    return [] if search.target.model else MeasurementWords(search.ruling_in_place).explain_off_the_board()


def _describe_chance(search: VantageSearch, spot: FiringSpot) -> str:
    if search.target.model:
        return f"{odds(spot.chance)} to hit"
    return f"at best {odds(spot.chance)} to hit a foe" if spot.chance else "no chance to hit a foe"


def _explain_spot(search: VantageSearch, title: str, spot: FiringSpot) -> Step:
    table, model, there, way = search.table, search.model, search.place_mover(spot), search.find_way(spot)
    aim = f", aiming at {named(spot.aim)}" if spot.aim else ""
    finding, details = f"At {_describe_stance(table, there)}{aim}: {_describe_chance(search, spot)}.", []
    if way.points[1:]:
        directions = " ".join(_give_directions(table, model, way))
        details += [*_describe_whereabouts(table, there), f"The way there: {directions}"]
        if crosses := find_pieces_crossed(table, model, way):
            details.append(f"It crosses {_describe_crossings(crosses)}.")
    if target := search.target.model:
        source = "" if spot.cover == "none" else f" from {listed(search.find_cover_from(spot))}"
        details.append(f"Against {target.id}, {model.id} has {spot.cover if source else 'no'} cover{source} there.")
    return Step(title, "yes", finding, details, cite_ground(table, way))


def _explain_move(search: VantageSearch) -> Step:
    cited = [rules.FACES_ANY_WAY, rules.ONE_STRIKE]
    if not search.moves:
        return Step("Move", "plain", "None.", rules=cited)
    finding = f"Up to {_format_moves(search.moves)} of {inches(search.move)}."
    details = _describe_usual_move(search.table, search.model)
    return Step("Move", "plain", finding, details, [rules.move(search.move), rules.SHORTEST_ROUTE, *cited])


# Who can attack a model.


def explain_threats(search: ThreatSearch) -> Explanation:
    """Returns the threats in words. The first steps are the threats, one each and in their order."""
    whom, threats, in_doubt = search.model.id, search.threats.threats, search.threats.in_doubt
    steps = [
        *(_explain_threat(search, it) for it in threats),
        *_explain_other_foes(search),
        _explain_foes_moves(search),
    ]
    when = f"after {_format_moves(search.moves)}" if search.moves else "without moving"
    if not threats:
        nobody = "Nobody was found who" if search.moves and search.searches else "Nobody"
        verdict = f"{nobody} can attack {whom} {when}{', unless a doubt roll is won' if in_doubt else ''}."
        return Explanation(verdict, "doubt" if in_doubt else "yes", steps)
    worst = f"{threats[0].from_}, with {odds(threats[0].chance)} to hit"
    likeliest = "the likeliest is " if len(threats) > 1 else ""
    return Explanation(f"{counted(len(threats), 'model')} can attack {whom} {when}: {likeliest}{worst}.", "no", steps)


def _explain_threat(search: ThreatSearch, threat: Threat) -> Step:
    own, spot, details = search.get_search(threat), search.get_spot(threat), []
    table, foe, there, way = own.table, own.model, own.place_mover(spot), own.find_way(spot)
    if (there.at, there.feet, there.facing) != (foe.at, foe.feet, foe.facing):
        details.append(f"At {_describe_stance(table, there)}.")
    if way.points[1:]:
        details += _describe_whereabouts(table, there)
        if crosses := find_pieces_crossed(table, foe, way):
            details.append(f"On the way it crosses {_describe_crossings(crosses)}.")
    finding = f"{odds(threat.chance)} to hit with {threat.attack}, {_describe_approach(own, spot)}."
    return Step(foe.id, "plain", finding, details)


def _explain_other_foes(search: ThreatSearch) -> Iterator[Step]:
    if search.threats.in_doubt:
        when = f"within {_format_moves(search.moves)}" if search.moves else "without moving"
        finding = f"{listed(search.threats.in_doubt, MOST_NAMED)} could attack {when}, by winning the doubt roll."
        yield Step("In doubt", "doubt", finding, rules=[rules.DOUBT])
    harmless = listed(search.harmless, MOST_NAMED)
    if harmless and search.moves:
        spacing = max(search.searches[it][0].spacing for it in search.harmless)
        yield Step("No threat", "plain", f"No spot was found for {harmless}.", [_describe_spacing(spacing)])
    elif harmless:
        yield Step("No threat", "plain", f"Out of arc, sight or range: {harmless}.")
    if barred := search.barred:
        cited = [rules.WHO_MAY_STRIKE] if {"knocked_down", "stunned"} & set(barred.values()) else []
        reasons = {reason: [it for it, why in barred.items() if why == reason] for reason in barred.values()}
        first, *rest = (_describe_barred(names, reason) for reason, names in reasons.items())
        yield Step("Left out", "plain", first, rest, cited)
    if not (search.searches or search.barred):
        yield Step("Foes", "plain", f"Every other model is of {search.model.id}'s side.")


def _explain_foes_moves(search: ThreatSearch) -> Step:
    cited = [rules.FACES_ANY_WAY, rules.ONE_STRIKE]
    if not search.moves:
        return Step("Move", "plain", "None: each attacks as it stands and faces.", rules=cited)
    is_usual = any(get_stated_move(search.table, search.table.models[it]) in (None, math.inf) for it in search.searches)
    details = [f"Where the file gives no 'move', {inches(USUAL_MOVE)} is used."] if is_usual else []
    finding = f"Up to {_format_moves(search.moves)} each, to the nearest spot that gives its best chance."
    usual = [rules.move(USUAL_MOVE)] if is_usual else []
    return Step("Move", "plain", finding, details, [*usual, rules.SHORTEST_ROUTE, *cited])
