"""Who can attack a model, in words."""

from collections.abc import Iterator

from skirmish.analysis.spots import COARSE
from skirmish.analysis.threats import Threat, ThreatSearch
from skirmish.table.walking import USUAL_MOVE, move_of
from skirmish.views.words import rules, spots
from skirmish.views.words.directions import whereabouts
from skirmish.views.words.explanation import Explanation, Step
from skirmish.views.words.figures import counted, inches, listed, odds
from skirmish.views.words.route import crossed


def explain_threats(search: ThreatSearch) -> Explanation:
    """The first steps are the threats, one each and in their order."""
    threats = search.threats.threats
    steps = [*(_threat_step(search, threat) for threat in threats), *_the_rest(search), _move_step(search)]
    return Explanation(_verdict(search), "no" if threats else "doubt" if search.in_doubt else "yes", steps)


def _verdict(search: ThreatSearch) -> str:
    whom, threats = search.model.id, search.threats.threats
    when = f"after {spots.in_moves(search.moves)}" if search.moves else "without moving"
    if not threats:
        nobody = "Nobody was found who" if search.moves and search.harmless else "Nobody"
        return f"{nobody} can attack {whom} {when}{', unless a doubt roll is won' * bool(search.in_doubt)}."
    worst = f"{threats[0].from_}, with {odds(threats[0].chance)} to hit"
    return (
        f"{counted(len(threats), 'model')} can attack {whom} {when}: {'the likeliest is ' * (len(threats) > 1)}{worst}."
    )


def _threat_step(search: ThreatSearch, threat: Threat) -> Step:
    table, there, way = search.table, search.placed(threat), search.way_to(threat)
    foe, details = table.models[threat.from_], []
    how = spots.how_it_gets_there(foe, there, way, search.moves * move_of(table, foe))
    if (there.at, there.feet, there.facing) != (foe.at, foe.feet, foe.facing):
        details.append(f"At {spots.stance(table, there)}.")
    if way.points[1:]:
        details.append(whereabouts(table, there))
        if crosses := search.find_crossed(threat):
            details.append(f"On the way it crosses {crossed(crosses)}.")
    return Step(foe.id, "plain", f"{odds(threat.chance)} to hit with {threat.attack}, {how}.", [*filter(None, details)])


def _the_rest(search: ThreatSearch) -> Iterator[Step]:
    if search.in_doubt:
        finding = f"{listed(search.in_doubt, spots.MOST_NAMED)} could attack without moving, by winning the doubt roll."
        yield Step("In doubt", "doubt", finding, rules=[rules.DOUBT])
    if harmless := listed([name for name in search.harmless if name not in search.in_doubt], spots.MOST_NAMED):
        if search.moves:
            yield Step("No threat", "plain", f"No spot was found for {harmless}.", spots.how_fine(search.table, COARSE))
        else:
            yield Step("No threat", "plain", f"Out of arc, sight or range: {harmless}.")
    if search.barred:
        cited = [rules.WHO_MAY_STRIKE] * bool({"knocked_down", "stunned"} & set(search.barred.values()))
        reasons = {
            reason: [it for it, why in search.barred.items() if why == reason] for reason in search.barred.values()
        }
        first, *rest = (spots.barred(names, reason) for reason, names in reasons.items())
        yield Step("Left out", "plain", first, rest, cited)
    if not (search.threats.threats or search.harmless or search.barred):
        yield Step("Foes", "plain", f"Every other model is of {search.model.id}'s side.")


def _move_step(search: ThreatSearch) -> Step:
    cited = [rules.FACES_ANY_WAY, rules.ONE_STRIKE]
    if not search.moves:
        return Step("Move", "plain", "None: each attacks as it stands and faces.", rules=cited)
    details = [f"Where the file gives no 'move', {inches(USUAL_MOVE)} is used."] if search.uses_usual_move else []
    finding = f"Up to {spots.in_moves(search.moves)} each, to the nearest spot that gives its best chance."
    return Step(
        "Move", "plain", finding, details, [*[rules.move(USUAL_MOVE)] * len(details), rules.SHORTEST_ROUTE, *cited]
    )
