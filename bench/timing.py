"""Timing that is fair to both sides."""

import time
from collections.abc import Callable
from typing import Any


def best_of(runs: int, job: Callable[[Any], object], prepare: Callable[[], object] = lambda: None) -> float:
    """The least seconds that the job takes. Each run gets a freshly prepared input, so no cached answer is timed."""
    times = []
    for _ in range(runs):
        prepared = prepare()
        start = time.perf_counter()
        job(prepared)
        times.append(time.perf_counter() - start)
    return min(times)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1e3:.0f} ms" if seconds >= 0.002 else f"{seconds * 1e6:.3g} µs"
