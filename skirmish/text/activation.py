"""A played game in words, an action at a time."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from rich.text import Text

from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.activation import Aimed, Attacked, Breach, Entry, Game, Moved, Recovered, count_actions_allowed
from skirmish.tabletop.attack import list_repeated_statuses
from skirmish.tabletop.changes import AttackAction, MoveAction
from skirmish.tabletop.model import POSTURES, WINDS, Model
from skirmish.tabletop.movement import Journey, get_move, get_stated_move
from skirmish.tabletop.position import Table
from skirmish.tabletop.ruling import Ruling
from skirmish.text import route, rules, terminal
from skirmish.text.explanation import Rule, Step, Tone, format_step
from skirmish.text.figures import counted, degrees, format_against, inches, listed, odds, point
from skirmish.text.measurement import describe_cover, describe_footing
from skirmish.text.shot import ShotWords, explain_rolls, name_statuses, status_name

MOST_UNCHANGED = 12
REFUSED = "Refused"


def explain_action(entry: Entry) -> list[Step]:
    """Returns a step for the action, numbered if it was spent, and then one for each of its rolls."""
    result = entry.result
    if isinstance(result, Attacked):
        first, *rolls = _explain_attack(entry, result)
    elif result.outcome == "refused":
        first, rolls = _explain_refusal(entry, result), []
    elif isinstance(result, Moved):
        first, rolls = _explain_move(entry, result), []
    elif isinstance(result, Recovered):
        recovers = f"Recovers, and is no longer {status_name(result.status)}."
        finding = "Stands up." if result.status in POSTURES else recovers
        first, rolls = Step("", "plain", finding, rules=[rules.RECOVERING]), []
    else:
        first, rolls = Step("", "plain", "Takes aim."), []
    title = f"Action {entry.so_far.spent + 1}" if result.action_spent else REFUSED if result.reason else "In doubt"
    return [replace(first, title=title, details=[*first.details, *_list_remarks(entry)]), *rolls]


def _list_remarks(entry: Entry) -> Iterator[str]:
    result, table = entry.result, entry.before
    model = table.models[result.model]
    ranged = isinstance(result, Attacked) and table.attacks[result.attack].is_helped_by_aiming
    if result.reason == "no_actions_left" and count_actions_allowed(table, model) < table.conventions.actions:
        yield f"{model.id} is weakened."
    if result.reason in ("mixed_attacks", "second_ranged_action"):
        yield "If a card or a gadget allows it, add 'card: true'."
    if result.action_spent and entry.so_far.aiming and not ranged:
        cannot = isinstance(result, Attacked) and not table.attacks[result.attack].can_aim
        yield f"The earlier aim is lost{', as this attack cannot be aimed' if cannot else ''}."
    if result.action_spent and isinstance(entry.order, AttackAction):
        if entry.order.card:
            yield "A card or a gadget allows it."
        if entry.order.options.aim and ranged and not entry.so_far.aiming:
            yield "The players say that it is aimed; no action is spent on that."
    if entry.unrolled:
        yield "Not rolled, so play goes on as if it had no effect."


def _explain_refusal(entry: Entry, result: Aimed | Moved | Recovered) -> Step:
    who = result.model
    if isinstance(result, Moved) and (entry.obstacle or entry.breaches):
        return _explain_refused_route(entry, result)
    if result.reason == "out_of_action":
        why, rule = "is out of action", rules.LEAVES_THE_TABLE
    elif result.reason in ("knocked_down", "stunned"):
        why, rule = f"is {status_name(result.reason)}", rules.WHO_MAY_MOVE
    elif isinstance(result, Recovered) and result.reason == "no_such_status":
        why, rule = f"is not {status_name(result.status)}", rules.RECOVERING
    else:
        why, rule = "has no actions left", rules.actions(entry.before.conventions)
    return Step("", "no", f"{who} cannot {result.type}: {who} {why}.", rules=[rule])


def _explain_refused_route(entry: Entry, result: Moved) -> Step:
    assert isinstance(entry.order, MoveAction)
    at, model = entry.order.move.at, entry.before.models[result.model]
    cannot = f"{model.id} cannot " + (f"move to {point(at)}" if isinstance(at, tuple) else "make that move")
    if entry.ends is None and entry.breaches:
        details = _describe_no_way(Journey(entry.before, model, entry.order.move.touching or ""))
        return Step("", "no", f"{cannot}: there is no route.", details, [rules.SHORTEST_ROUTE])
    if entry.ends is None:
        rule = rules.SLIDES if result.reason == "too_far_to_touch" else rules.LEGAL_END
        return Step("", "no", f"{cannot}.", [f"There, {entry.obstacle}."], [rule])
    why, cited = _explain_breach(entry, result, entry.breaches[0])
    details = _describe_straight_line(result, math.dist((*model.at, model.feet), (*entry.ends.at, entry.ends.feet)))
    if result.reason == "no_route":
        # A hull needs room at the end only for the way that it then faces.
        turned = model.moved_to(model.at, entry.ends.facing)
        details = _describe_no_way(Journey(entry.before, turned, (*entry.ends.at, entry.ends.feet)))
    if result.reason == "too_far" and get_stated_move(entry.before, model) is None:
        advice = "Give it one, or 'move: unlimited' to take its moves on trust."
        details.append(f"The file gives {model.id} no 'move'. {advice}")
    return Step("", "no", f"{cannot}: {why}.", [*details, *_describe_other_floors(entry)], cited)


def _explain_breach(entry: Entry, result: Moved, breach: Breach) -> tuple[str, list[Rule]]:
    """Returns what is wrong with the move, and the rules that say so."""
    if breach == "no_route":
        return "there is no route", [rules.SHORTEST_ROUTE]
    if breach != "too_far":
        return f"{result.model} is {status_name(breach)}", [rules.WHO_MAY_MOVE]
    allowed = get_move(entry.before, model := entry.before.models[result.model])
    assert entry.way
    way, (cost, _, over) = entry.way, format_against(entry.way.cost, allowed)
    cited = [rules.move(allowed), *route.cite_ground(entry.before, way)]
    if route.is_slowed(way):
        return f"it is {over} too far, being {route.describe_cost(entry.before, model, way)}", cited
    return f"the route is {cost}{route.describe_climbs(way)}, which is {over} too far", cited


def _describe_other_floors(entry: Entry) -> list[str]:
    assert isinstance(entry.order, MoveAction)
    move = entry.order.move
    if not isinstance(move.at, tuple) or move.stands_on or not entry.before.has_heights:
        return []
    return route.describe_other_floors(Journey(entry.before, entry.before.models[move.model], move.at))


def _describe_straight_line(result: Moved, distance: float) -> list[str]:
    is_longer = result.length and result.length > distance and inches(result.length) != inches(distance)
    return [f"It is {inches(distance)} in a straight line."] if is_longer else []


def _explain_move(entry: Entry, result: Moved) -> Step:
    assert isinstance(entry.order, MoveAction)
    move = entry.order.move
    length = result.length or result.distance
    parts = [f"Moves {inches(length)} to {point(result.at)}" if result.distance > LENGTH else "Stays put"]
    if result.feet or entry.before.models[result.model].feet:
        parts.append(describe_footing(entry.after.find_piece_under(entry.after.models[result.model]), result.feet))
    if move.touching is not None:
        parts.append(f"touching {move.touching}")
    if move.facing is not None:
        parts.append(f"facing {move.facing if isinstance(move.facing, str) else _name_direction(move.facing)}")
    finding = f"{', '.join(parts)}."
    details = _describe_straight_line(result, result.distance) + _describe_other_floors(entry)
    if not entry.breaches and entry.way and route.is_slowed(entry.way):
        details.append(f"That is {route.describe_cost(entry.before, entry.before.models[result.model], entry.way)}.")
        return Step("", "plain", finding, details, [rules.rough(entry.before.conventions)])
    if not entry.breaches:
        return Step("", "plain", finding, details)
    wrongs = [_explain_breach(entry, result, breach) for breach in entry.breaches]
    details.append(f"It should not have: {'; '.join(why for why, _ in wrongs)}.")
    details.append(f"The move stands, as {result.model} has 'move: unlimited'.")
    return Step("", "doubt", finding, details, list(dict.fromkeys(rule for _, cited in wrongs for rule in cited)))


def _describe_no_way(journey: Journey) -> list[str]:
    return [f"No way through: {route.explain_why_no_way(journey)[0]}."] if journey.no_way else []


def _name_direction(angle: float) -> str:
    return degrees(angle % 360) if angle % 45 else WINDS[int(angle % 360 // 45)]


def _explain_attack(entry: Entry, shot: Attacked) -> list[Step]:
    attacker = entry.before.models[shot.model]
    words = ShotWords(Ruling(entry.before, attacker, entry.before.target(attacker, shot.to), shot))
    steps = list(takewhile(lambda step: step.title != "Odds", words.explain_steps()))
    told = [step for step in steps if step.title in ("Note", "Doubt", "Close call", "Template", "Extra dice")]
    details = [line for step in told for line in _retell_step(step)]
    deciding = [step for step in steps if step.tone == "no" or step.title == "Doubt"]
    cited = deciding[-1].rules if deciding else ()
    if shot.outcome == "refused":
        return [Step("", "no", words.give_verdict()[0], details, cited)]
    if not shot.rolls:
        each = " with each strike" if words.attack.strikes > 1 else ""
        details += [f"{odds(chance)} to hit {name}{each}." for name, chance in shot.chances.items()]
    details += [words.describe_the_players_part()] if shot.for_players else []
    if shot.outcome == "out_of_range":
        prospects = f"{words.how_far_out()}, so it misses"
    else:
        away = f"{words.how_far()} away" if shot.distance > LENGTH else "in contact"
        prospects = away if words.attack.template else f"{away}, {describe_cover(shot.cover)}"
    finding = f"Attacks {words.whom} with {shot.attack}: {prospects}."
    tone: Tone = "doubt" if shot.outcome == "in_doubt" else "plain" if shot.in_range else "no"
    return [Step("", tone, finding, details, cited), *_explain_rolls(words)]


def _retell_step(step: Step) -> list[str]:
    """Returns the lines of one of a shot's steps, without its title and its rules."""
    if step.title == "Doubt":
        return [*step.details, f"Doubt: {step.finding[0].lower()}{step.finding[1:]}"]
    if step.title == "Template":
        return [f"{step.finding} {step.details[0]}", *step.details[1:]]
    return [step.finding, *step.details] if step.title == "Extra dice" else [step.finding]


def _explain_rolls(words: ShotWords) -> Iterator[Step]:
    for step, exchange in zip(explain_rolls(words.shot, words.attack), words.shot.working.exchanges, strict=True):
        fate = f" {exchange.roll.target} is out of action." if exchange.after.health == 0 else ""
        repeated = exchange.roll.hit and list_repeated_statuses(exchange.before.statuses, words.attack)
        cited = [rules.REPEATED_STATUS] if repeated else []
        yield replace(step, title=f"  {step.title}", finding=step.finding + fate, rules=cited)


def explain_final_state(start: Table, game: Game) -> list[Step]:
    """Returns a step for each side, and last one for the models that have none."""
    sides: dict[str | None, list[Model]] = {}
    for model in game.table.models.values():
        sides.setdefault(model.side, []).append(model)
    steps = []
    for side, models in sorted(sides.items(), key=lambda entry: entry[0] is None):
        lines = [_describe_state(start.models[model.id], model) for model in models]
        if rest := [model.id for model, line in zip(models, lines, strict=True) if not line]:
            lines.append(f"Unhurt: {listed(rest, MOST_UNCHANGED)}.")
        left = sum(not model.out_of_action for model in models)
        finding = f"{left} of {counted(len(models), 'model')} still in action."
        steps.append(Step(side or ("Others" if len(sides) > 1 else "Models"), "plain", finding, [*filter(None, lines)]))
    return steps


def _describe_state(before: Model, now: Model) -> str:
    """Returns a sentence on the model's Health and statuses, or nothing if there is nothing to tell."""
    if now.out_of_action:
        return f"{now.id} is out of action."
    if now.health == before.health and not now.statuses:
        return ""
    health = f"{now.health} Health" + (f" left of {before.health}" if now.health < before.health else "")
    return f"{now.id} has {health}" + (f", and is {name_statuses(now.statuses)}." if now.statuses else ".")


class BattleLog:
    """Prints a played game on the terminal, an action at a time."""

    def __init__(self, start: Table) -> None:
        self._start = start
        self._console = terminal.make_console()
        self._activation = 0  # the last that was told of
        self._any_refused = False

    def tell(self, entry: Entry) -> None:
        if entry.activation != self._activation:
            model = entry.before.models[entry.result.model]
            state = "out of action" if model.out_of_action else name_statuses(model.statuses)
            self._print_title(f"Activation {entry.activation}: {model.id}" + (f", who is {state}" if state else ""))
            self._activation = entry.activation
        first, *rolls = explain_action(entry)
        if entry.result.reason and not self._any_refused:  # once is enough
            self._any_refused = True
            first = replace(first, rules=[*first.rules, rules.FREE_ACTION])
        self._print_steps([first, *rolls])

    def close(self, game: Game) -> None:
        self._print_title("At the end" if game.log else "There are no activations to play, so this is how things stand")
        self._print_steps(explain_final_state(self._start, game))

    def _print_title(self, text: str) -> None:
        if self._activation:
            self._console.print()
        elif self._start.name:
            self._console.print(Text(terminal.safe(self._start.name), "bold"), end="\n\n", soft_wrap=True)
        self._console.print(Text(terminal.safe(text), "bold underline"), soft_wrap=True)

    def _print_steps(self, steps: Iterable[Step]) -> None:
        if lines := [line for step in steps for line in format_step(self._console, step)]:
            self._console.print(Text("\n").join(lines), soft_wrap=True)
