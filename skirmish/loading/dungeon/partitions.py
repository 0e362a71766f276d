"""A board's thin walls and doors."""

from collections.abc import Sequence

from skirmish.document.tree import Scalar
from skirmish.dungeon.board import Board, Partition
from skirmish.dungeon.grid import Grid
from skirmish.loading.dungeon.boards import space_named
from skirmish.loading.dungeon.forms import DungeonForm
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import section
from skirmish.problems import Check, list_first

SPACES_APART = Check(
    "spaces-apart",
    "A thin wall or a door lies between two linked spaces, or two squares that share a side.",
    topic="spaces",
    wrong="grid: [.., ..]\ndoors: {vault: {between: [a1, b2]}}",
    mend=("b2", "b1"),
)
DOUBLED_WALL = Check(
    "doubled-wall",
    "Only one thin wall or door may lie between two spaces.",
    topic="spaces",
    wrong="spaces: {hall: [crypt]}\nwalls: [[hall, crypt]]\ndoors: {vault: {between: [hall, crypt]}}",
    mend=("walls: [[hall, crypt]]\n", ""),
)


class Partitions:
    """`board` has those that are sound. `trouble` holds the spaces of the others, each with what is wrong there."""

    def __init__(self, form: DungeonForm, board: Board, report: Report) -> None:
        self._bare, self._report = board, report
        self._between: dict[frozenset[str], Partition] = {}
        self.trouble: list[tuple[str, str]] = []
        for pair in filter(None, form.walls or ()):
            self._add(pair)
        for name, door in section(form, "doors").readable():
            self._add(door.between, name, bool(door.open))
        self.board = board.with_partitions(self._between.values()) if self._between else board

    def _add(self, pair: Sequence[Scalar], door: str | None = None, is_open: bool = False) -> None:
        one, other = (space_named(self._bare, node, self._report) for node in pair)
        if one is None or other is None:
            return
        partition = Partition((one, other), door, is_open)
        if not self._bare.touch(one, other):
            message, advice = self._apart(partition)
            self._report.tell(pair[1], SPACES_APART, message, advice)
        elif (first := self._between.setdefault(frozenset((one, other)), partition)) is not partition:
            message = f"{_called(first)} is between {one} and {other} already"
            advice = "take out the wall, as a door needs none" if door and not first.door else "keep one of the two"
            self._report.tell(pair[0], DOUBLED_WALL, message, advice)
        else:
            return
        self.trouble += [(one, message), (other, message)]

    def _apart(self, partition: Partition) -> tuple[str, str]:
        board, (one, other) = self._bare, partition.between
        touching = [space for space in board.neighbours[one] if board.touch(one, space)]
        if one == other:
            why = "they are one space"
        elif isinstance(board, Grid):
            why = "they meet only at a corner" if board.adjacent(one, other) else "they share no side"
        else:
            why = "they are not linked under 'spaces'"
        message = f"{_called(partition)} cannot be between {one} and {other}, as {why}"
        return message, f"{one} touches {list_first(touching)}" if touching else "name two spaces that touch"


def _called(partition: Partition) -> str:
    return "a thin wall" if partition.door is None else f"the door {quoted(partition.door)}"
