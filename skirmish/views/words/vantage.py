"""Where a model can move to make an attack, in words."""

from skirmish.analysis.vantage import FiringSpot, VantageSearch
from skirmish.views.words import rules, spots
from skirmish.views.words.directions import directions, whereabouts
from skirmish.views.words.explanation import Explanation, Step
from skirmish.views.words.figures import inches, listed, named, odds
from skirmish.views.words.measurement import MeasurementWords
from skirmish.views.words.route import crossed, usual_move
from skirmish.views.words.shot import explain_shot


def explain_vantage(search: VantageSearch) -> Explanation:
    who, whom, nearest, best = search.model.id, named(search.vantage.to), search.vantage.nearest, search.vantage.best
    if search.bar:
        why = _bar_step(search)
        return Explanation(f"{who} cannot attack {whom} from anywhere: {why.finding}", "no", [why])
    attack = f"attack {whom} with {search.attack.id}"
    if nearest is None or best is None:
        return _nowhere(search, attack)
    verdict = f"{who} can {attack} {_getting_to(search, nearest)}: {_prospect(search, nearest)}"
    if best == nearest:
        steps = [_spot_step(search, "Spot", nearest)]
    else:
        gain = _prospect(search, best) if best.chance != nearest.chance else f"{best.cover} cover too"
        verdict += f". The best spot, {inches(min(best.length, _longest(search)))} away, gives {gain}"
        steps = [_spot_step(search, "Nearest", nearest), _spot_step(search, "Best", best)]
    return Explanation(f"{verdict}.", "yes", [*_off_the_board(search), *steps, _move_step(search)])


def _longest(search: VantageSearch) -> float:
    return search.moves * search.move


def _bar_step(search: VantageSearch) -> Step:
    model, bar = search.model, search.bar or ""
    if bar == "needs_template":
        return Step("Attack", "no", f"{search.attack.id} has no template.", rules=[rules.NEEDS_TEMPLATE])
    if bar == "out_of_action":
        gone = model.id if model.out_of_action else named(search.vantage.to)
        return Step("Note", "no", spots.barred([gone], bar), rules=[rules.LEAVES_THE_TABLE])
    return Step("Attacker", "no", spots.barred([model.id], bar), rules=[rules.WHO_MAY_STRIKE, rules.WHO_MAY_MOVE])


def _nowhere(search: VantageSearch, attack: str) -> Explanation:
    who, now = (
        search.model.id,
        explain_shot(search.rule_now()),
    )
    steps = [*_off_the_board(search), Step("Now", now.tone, now.verdict)]
    if not search.moves:
        unless = ", unless it wins the doubt roll" * (now.tone == "doubt")
        verdict = f"{who} cannot {attack} from where it stands{unless}."
        return Explanation(verdict, "doubt" if unless else "no", [*steps, _move_step(search)])
    verdict = f"No spot was found within {inches(_longest(search))} from which {who} can {attack}."
    finding, *details = spots.how_fine(search.table, search.spacing)
    return Explanation(verdict, "no", [*steps, Step("Search", "no", finding, details), _move_step(search)])


def _off_the_board(search: VantageSearch) -> list[Step]:
    return [] if search.target.model else MeasurementWords(search.rule_now()).off_the_board()


def _getting_to(search: VantageSearch, spot: FiringSpot) -> str:
    return spots.how_it_gets_there(search.model, search.placed(spot), search.way_to(spot), _longest(search))


def _prospect(search: VantageSearch, spot: FiringSpot) -> str:
    if search.target.model:
        return f"{odds(spot.chance)} to hit"
    return f"at best {odds(spot.chance)} to hit a foe" if spot.chance else "no chance to hit a foe"


def _spot_step(search: VantageSearch, title: str, spot: FiringSpot) -> Step:
    table, model, there, way = search.table, search.model, search.placed(spot), search.way_to(spot)
    finding, details = f"At {spots.stance(table, there)}: {_prospect(search, spot)}.", []
    if way.points[1:]:
        details += [whereabouts(table, there), f"The way there: {' '.join(directions(table, model, way))}"]
        if crosses := search.find_crossed(spot):
            details.append(f"It crosses {crossed(crosses)}.")
    if target := search.target.model:
        cover = "no cover" if spot.cover == "none" else f"{spot.cover} cover from {listed(search.cover_from(spot))}"
        details.append(f"Against {target.id}, {model.id} has {cover} there.")
    return Step(title, "yes", finding, [*filter(None, details)])


def _move_step(search: VantageSearch) -> Step:
    cited = [rules.FACES_ANY_WAY, rules.ONE_STRIKE]
    if not search.moves:
        return Step("Move", "plain", "None.", rules=cited)
    finding = f"Up to {spots.in_moves(search.moves)} of {inches(search.move)}."
    details = [] if search.is_move_stated else [usual_move(search.model.id, search.move)]
    return Step("Move", "plain", finding, details, [rules.move(search.move), rules.SHORTEST_ROUTE, *cited])
