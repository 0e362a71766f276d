"""Distance and sight on a board of spaces, in words."""

from skirmish.dungeon.board import Partition
from skirmish.dungeon.grid import Grid
from skirmish.dungeon.measure import SpaceMeasurement
from skirmish.views.words.dungeon import rules
from skirmish.views.words.dungeon.barriers import barriers_text, partition_rule
from skirmish.views.words.dungeon.turn import each_rule_once
from skirmish.views.words.explanation import Explanation, Step
from skirmish.views.words.figures import counted


def explain_measurement(found: SpaceMeasurement) -> Explanation:
    sight = f"{found.from_} {'can' if found.visible else 'cannot'} see {found.to}"
    near = {None: "and has no route there", 0: "in the same space", 1: "which is adjacent"}
    away = near.get(found.distance, f"{found.distance} spaces away")
    steps = [*_off_the_board(found), _distance_step(found), _sight_step(found)]
    return Explanation(f"{sight}, {away}.", "yes" if found.visible else "no", list(each_rule_once(steps, set())))


def _off_the_board(found: SpaceMeasurement) -> list[Step]:
    position = found.working.position
    told = [
        f"{name} is {'out of action' if name in position.heroes else 'slain'}, so this is for where it last stood."
        for name in dict.fromkeys(found.from_ if end == "from" else found.to for end in found.off_table)
    ]
    return [Step("Note", "doubt", told[0], told[1:])] if told else []


def _distance_step(found: SpaceMeasurement) -> Step:
    working, board = found.working, found.working.position.board
    start, goal = working.ends
    details, cited = [], [rules.DISTANCE, *[rules.GRID_STEPS] * isinstance(board, Grid)]
    if way := working.barred:
        details.append(f"But for {barriers_text(way.partitions)}, it would be {counted(way.steps, 'space')}.")
        cited.append(partition_rule(board))
    if found.distance is None:
        return Step("Distance", "no", f"There is no route from {start} to {goal}.", details, cited)
    through = f", through {', '.join(working.route[1:-1])}" if found.distance > 1 else ""
    return Step("Distance", "plain", f"{counted(found.distance, 'space')}: {start} to {goal}{through}.", details, cited)


def _sight_step(found: SpaceMeasurement) -> Step:
    board, barriers = found.working.position.board, found.working.barriers
    rule = rules.GRID_SIGHT if isinstance(board, Grid) else rules.NAMED_SIGHT
    if found.visible:
        return Step("Sight", "yes", "Visible.", rules=[rule])
    if not barriers:
        finding = f"Hidden: 'sees' has no line between {' and '.join(found.working.ends)}."
        return Step("Sight", "no", finding, rules=[rule])
    cited = [partition_rule(board) if isinstance(it, Partition) else rule for it in barriers]
    return Step("Sight", "no", f"Hidden by {barriers_text(barriers)}.", rules=cited)
