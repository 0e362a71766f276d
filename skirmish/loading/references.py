"""Working through things that depend on each other."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from skirmish.problems import Check

Step = TypeVar("Step", bound=Hashable)

SELF_REFERENCE = Check(
    "self-reference",
    "A model cannot target, face, touch or be measured from itself.",
    topic="ids",
    wrong="models: {spy: {at: [4, 12]}}\ncases: [{from: spy, to: spy}]",
    mend=("to: spy", "to: [9, 12]"),
)


def in_order(
    steps: Iterable[Step], needs: Callable[[Step], Iterable[Step]], on_loop: Callable[[list[Step]], None]
) -> Iterator[Step]:
    """Each step once, after those that it needs and otherwise in the order given. A chain may be any length."""
    done: set[Step] = set()
    for first in steps:
        waiting = {} if first in done else {first: iter(needs(first))}
        while waiting:
            step = next(reversed(waiting))
            need = next((need for need in waiting[step] if need not in done), None)
            if need is None:
                waiting.popitem()
                done.add(step)
                yield step
            elif need in waiting:
                chain = list(waiting)
                on_loop(chain[chain.index(need) :])
            else:
                waiting[need] = iter(needs(need))


LOOP = Check(
    "loop",
    "Pieces or zones are copies of each other, pieces stand on each other, or models are measured from each other, "
    "with nothing to start from.",
    topic="ids",
    wrong="terrain: {hut: {copy: shed, shift: [8, 0]}, shed: {copy: hut}}",
    mend=("copy: hut", "kind: building, rect: {at: [5, 5], size: [4, 4]}"),
)


def loop_text(names: Iterable[str]) -> str:
    """As in `a -> b -> a`."""
    once = list(dict.fromkeys(names))
    return " -> ".join([*(once if len(once) <= 6 else [*once[:5], "..."]), once[0]])
