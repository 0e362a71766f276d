"""Where a model can attack from, and who can attack it, in words."""

import math
from collections.abc import Iterator, Sequence

from skirmish.analysis.candidates import CONTACT_SPACING
from skirmish.analysis.position_search import FiringSpot, SpotSearch, Threat, ThreatSearch, VantageSearch
from skirmish.tabletop.model import USUAL_MOVE, Model
from skirmish.tabletop.movement import find_pieces_crossed, get_stated_move
from skirmish.tabletop.position import Table
from skirmish.text import rules
from skirmish.text.explanation import Explanation, Step
from skirmish.text.figures import counted, inches, listed, named, odds
from skirmish.text.measurement import MeasurementWords
from skirmish.text.route import (
    cite_ground,
    climb_clause,
    describe_crossings,
    describe_usual_move,
    describe_whereabouts,
    facing_words,
    give_directions,
    is_slowed,
    place_words,
)
from skirmish.text.shot import explain_shot, status_name

# What `vantage` and `threats` both say: where a spot is, the way there, and how fine the search for it was.

MOST_NAMED = 12


def describe_barred(names: Sequence[str], reason: str) -> str:
    """Returns a sentence on why these cannot strike."""
    is_, has = ("are", "have") if names[1:] else ("is", "has")
    why = f"{has} no attacks" if reason == "no_attacks" else f"{is_} {status_name(reason)}"
    return f"{listed(names, MOST_NAMED)} {why}."


def in_moves(moves: int) -> str:
    return "one move" if moves == 1 else f"{moves} moves"


def how_it_gets_there(search: SpotSearch, spot: FiringSpot) -> str:
    """Returns a clause on the move and the aim. A cost that is over by less than it is measured to reads as within."""
    way, allowed = search.find_way(spot), _get_move_allowance(search)
    aim = f", aiming at {named(spot.aim)}" if spot.aim else ""
    if not way.points[1:]:
        return ("from where it stands" if spot.facing == search.model.facing else "after turning on the spot") + aim
    cost = inches(min(way.cost, allowed), allowed)
    moving = f"{inches(way.length)} by the tape, {cost} of its move" if is_slowed(way) else cost
    return f"after moving {moving}{climb_clause(way)}{aim}"


def describe_stance(table: Table, there: Model) -> str:
    return place_words(table, there) + ("" if there.facing is None else f", facing {facing_words(there.facing)}")


def describe_spacing(spacing: float) -> str:
    return (
        f"Spots come from a search, every {inches(spacing)} in the open, and every {inches(CONTACT_SPACING)} "
        "in contact with the target, with cover and at firing positions. A smaller place could be missed."
    )


# Where a model can move to make an attack.


def explain_vantage(search: VantageSearch) -> Explanation:
    who, whom, nearest, best = search.model.id, named(search.vantage.to), search.vantage.nearest, search.vantage.best
    if search.bar:
        why = _explain_bar(search)
        return Explanation(f"{who} cannot attack {whom} from anywhere: {why.finding}", "no", [why])
    attack = f"attack {whom} with {search.attack.id}"
    if nearest is None or best is None:
        return _explain_no_spot(search, attack)
    verdict = f"{who} can {attack} {how_it_gets_there(search, nearest)}: {_describe_chance(search, nearest)}"
    if best == nearest:
        steps = [_explain_spot(search, "Spot", nearest)]
    else:
        gain = _describe_chance(search, best) if best.chance != nearest.chance else f"{best.cover} cover too"
        verdict += f". The best spot, {inches(min(best.cost, _get_move_allowance(search)))} away, gives {gain}"
        steps = [_explain_spot(search, "Nearest", nearest), _explain_spot(search, "Best", best)]
    return Explanation(f"{verdict}.", "yes", [*_explain_off_the_board(search), *steps, _explain_move(search)])


def _get_move_allowance(search: SpotSearch) -> float:
    return search.moves * search.move


def _explain_bar(search: VantageSearch) -> Step:
    model, bar = search.model, search.bar or ""
    if bar == "needs_template":
        return Step("Attack", "no", f"{search.attack.id} has no template.", rules=[rules.NEEDS_TEMPLATE])
    if bar == "out_of_action":
        gone = model.id if model.out_of_action else named(search.vantage.to)
        return Step("Note", "no", describe_barred([gone], bar), rules=[rules.LEAVES_THE_TABLE])
    return Step("Attacker", "no", describe_barred([model.id], bar), rules=[rules.WHO_MAY_STRIKE, rules.WHO_MAY_MOVE])


def _explain_no_spot(search: VantageSearch, attack: str) -> Explanation:
    who, now = search.model.id, explain_shot(search.shoot_in_place())
    steps = [*_explain_off_the_board(search), Step("Now", now.tone, now.verdict)]
    is_in_doubt = now.tone == "doubt" or search.is_in_doubt
    unless = ", unless it wins the doubt roll" if is_in_doubt else ""
    verdict = f"{who} cannot {attack} from where it stands{unless}."
    if search.moves:
        verdict = (
            f"No spot was found within {inches(_get_move_allowance(search))} from which {who} can {attack}{unless}."
        )
        steps.append(Step("Search", "no", describe_spacing(search.spacing)))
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
    finding, details = f"At {describe_stance(table, there)}{aim}: {_describe_chance(search, spot)}.", []
    if way.points[1:]:
        details += [
            describe_whereabouts(table, there),
            f"The way there: {' '.join(give_directions(table, model, way))}",
        ]
        if crosses := find_pieces_crossed(table, model, way):
            details.append(f"It crosses {describe_crossings(crosses)}.")
    if target := search.target.model:
        cover = (
            "no cover" if spot.cover == "none" else f"{spot.cover} cover from {listed(search.find_cover_from(spot))}"
        )
        details.append(f"Against {target.id}, {model.id} has {cover} there.")
    return Step(title, "yes", finding, [*filter(None, details)], cite_ground(table, way))


def _explain_move(search: VantageSearch) -> Step:
    cited = [rules.FACES_ANY_WAY, rules.ONE_STRIKE]
    if not search.moves:
        return Step("Move", "plain", "None.", rules=cited)
    finding = f"Up to {in_moves(search.moves)} of {inches(search.move)}."
    details = describe_usual_move(search.table, search.model)
    return Step("Move", "plain", finding, details, [rules.move(search.move), rules.SHORTEST_ROUTE, *cited])


# Who can attack a model, in words.


def explain_threats(search: ThreatSearch) -> Explanation:
    """Returns the threats in words. The first steps are the threats, one each and in their order."""
    threats = search.threats.threats
    steps = [
        *(_explain_threat(search, threat) for threat in threats),
        *_explain_the_rest(search),
        _explain_foes_moves(search),
    ]
    return Explanation(
        _give_threats_verdict(search), "no" if threats else "doubt" if search.threats.in_doubt else "yes", steps
    )


def _give_threats_verdict(search: ThreatSearch) -> str:
    whom, threats = search.model.id, search.threats.threats
    when = f"after {in_moves(search.moves)}" if search.moves else "without moving"
    if not threats:
        nobody = "Nobody was found who" if search.moves and search.searches else "Nobody"
        return f"{nobody} can attack {whom} {when}{', unless a doubt roll is won' if search.threats.in_doubt else ''}."
    worst = f"{threats[0].from_}, with {odds(threats[0].chance)} to hit"
    likeliest = "the likeliest is " if len(threats) > 1 else ""
    return f"{counted(len(threats), 'model')} can attack {whom} {when}: {likeliest}{worst}."


def _explain_threat(search: ThreatSearch, threat: Threat) -> Step:
    own, spot, details = search.get_search(threat), search.get_spot(threat), []
    table, foe, there, way, how = (
        own.table,
        own.model,
        own.place_mover(spot),
        own.find_way(spot),
        how_it_gets_there(own, spot),
    )
    if (there.at, there.feet, there.facing) != (foe.at, foe.feet, foe.facing):
        details.append(f"At {describe_stance(table, there)}.")
    if way.points[1:]:
        details.append(describe_whereabouts(table, there))
        if crosses := find_pieces_crossed(table, foe, way):
            details.append(f"On the way it crosses {describe_crossings(crosses)}.")
    return Step(foe.id, "plain", f"{odds(threat.chance)} to hit with {threat.attack}, {how}.", [*filter(None, details)])


def _explain_the_rest(search: ThreatSearch) -> Iterator[Step]:
    if search.threats.in_doubt:
        when = f"within {in_moves(search.moves)}" if search.moves else "without moving"
        finding = f"{listed(search.threats.in_doubt, MOST_NAMED)} could attack {when}, by winning the doubt roll."
        yield Step("In doubt", "doubt", finding, rules=[rules.DOUBT])
    if harmless := listed(search.harmless, MOST_NAMED):
        if search.moves:
            yield Step(
                "No threat",
                "plain",
                f"No spot was found for {harmless}.",
                [describe_spacing(max(search.searches[it][0].spacing for it in search.harmless))],
            )
        else:
            yield Step("No threat", "plain", f"Out of arc, sight or range: {harmless}.")
    if search.barred:
        cited = [rules.WHO_MAY_STRIKE] if {"knocked_down", "stunned"} & set(search.barred.values()) else []
        reasons = {
            reason: [it for it, why in search.barred.items() if why == reason] for reason in search.barred.values()
        }
        first, *rest = (describe_barred(names, reason) for reason, names in reasons.items())
        yield Step("Left out", "plain", first, rest, cited)
    if not (search.searches or search.barred):
        yield Step("Foes", "plain", f"Every other model is of {search.model.id}'s side.")


def _explain_foes_moves(search: ThreatSearch) -> Step:
    cited = [rules.FACES_ANY_WAY, rules.ONE_STRIKE]
    if not search.moves:
        return Step("Move", "plain", "None: each attacks as it stands and faces.", rules=cited)
    is_usual = any(get_stated_move(search.table, search.table.models[it]) in (None, math.inf) for it in search.searches)
    details = [f"Where the file gives no 'move', {inches(USUAL_MOVE)} is used."] if is_usual else []
    finding = f"Up to {in_moves(search.moves)} each, to the nearest spot that gives its best chance."
    usual = [rules.move(USUAL_MOVE)] if is_usual else []
    return Step("Move", "plain", finding, details, [*usual, rules.SHORTEST_ROUTE, *cited])
