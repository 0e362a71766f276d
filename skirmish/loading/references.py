"""Working through things that depend on each other."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Step = TypeVar("Step", bound=Hashable)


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


def loop_text(names: Iterable[str]) -> str:
    """As in `a -> b -> a`."""
    once = list(dict.fromkeys(names))
    return " -> ".join([*(once if len(once) <= 6 else [*once[:5], "..."]), once[0]])
