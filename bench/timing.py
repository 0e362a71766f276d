"""Timing that is fair to both sides."""

import os
import subprocess
import sys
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
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1e3:.0f} ms"


# Linux counts a process's peak memory from the moment that it was forked, unless the process is asked itself.
_WITH_PEAK = """
import atexit, pathlib, re, sys
status = pathlib.Path("/proc/self/status")
peak = lambda: re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1] if status.exists() else "nan"
atexit.register(lambda: print("", peak(), file=sys.stderr))
"""


def run_python(code: str, *arguments: object, status: int = 0) -> tuple[str, float]:
    """In a process of its own. Returns what it printed, and its peak memory in megabytes."""
    # An installed copy has its compiled files, so this one may keep them too.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-c", _WITH_PEAK + code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == status, done.stderr
    return done.stdout, float(done.stderr.split()[-1]) / 1024


def run_command(*arguments: object, status: int = 0) -> float:
    """Returns its peak memory."""
    return run_python("from skirmish.cli import main; main()", *arguments, status=status)[1]
