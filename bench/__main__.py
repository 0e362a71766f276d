"""Prints the figures that docs/performance.md quotes."""

import os
import platform
import sys
from importlib import import_module

PARTS = ("sight", "town", "commands", "sizes", "hostiles", "routes", "vantage", "review", "web", "pages")


def main(parts: list[str]) -> None:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"there is no part {', '.join(sorted(unknown))}; choose from {', '.join(PARTS)}")
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores\n")
    print("| what | figure |\n|---|---|")
    for part in parts or PARTS:
        for what, figure in import_module(f"bench.{part}").measurements():
            print(f"| {what} | {figure} |", flush=True)


main(sys.argv[1:])
