"""The hostiles' turns on the terminal, one after another."""

from collections.abc import Sequence

from skirmish.dungeon.rulings import HostileTurns
from skirmish.views import terminal
from skirmish.views.text import print_report
from skirmish.views.words.dungeon import heroes_step, turn_reports
from skirmish.views.words.report import Report


def print_turns(result: HostileTurns, footnotes: Sequence[str] = ()) -> None:
    reports = list(turn_reports(result.turns))
    if len(reports) > 1 and result.turns[0].damage is not None:
        reports.append(Report("At the end", "plain", [heroes_step(result.heroes)]))
    *earlier, last = reports or [Report("There are no hostiles to take a turn.", "plain", [])]
    for report in earlier:
        print_report(report)
        terminal.say()
    print_report(last, [*_remarks(result), *footnotes])


def _remarks(result: HostileTurns) -> list[str]:
    attacks = [attack for turn in result.turns for attack in turn.attacks]
    if len(attacks) > 1 and attacks[0].damage is None:
        return ["Nothing is rolled, so each attack's odds are for the wounds in the file."]
    if result.seed is None or not (attacks or any(turn.behaviour_roll for turn in result.turns)):
        return []
    has_choices = any(len(deed.choices) > 1 for turn in result.turns for deed in turn.working.deeds)
    return [f"To roll the same dice again{', or with another choice' * has_choices}, add --seed {result.seed}"]
