"""Data flows one way, and the folders show it."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "skirmish"


def documented_order():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    first_table = re.search(r"^\|.*?\n\n", page, re.MULTILINE | re.DOTALL)[0]
    return re.findall(r"`(\w+)(?:/|\.py)`", "".join(row.split("|")[1] for row in first_table.strip().splitlines()))


def imports():
    """Each part of the package with each part that it imports, and the file that does."""
    for path in PACKAGE.rglob("*.py"):
        part = Path(path.relative_to(PACKAGE).parts[0]).stem
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("skirmish.") and not part.startswith("__"):
                yield part, node.module.split(".")[1], path.name


def test_the_architecture_page_lists_every_part():
    parts = {Path(path.relative_to(PACKAGE).parts[0]).stem for path in PACKAGE.rglob("*.py")}
    assert set(documented_order()) == parts - {"__init__", "__main__"}


def test_a_part_imports_only_those_before_it():
    order = documented_order()
    assert [each for each in imports() if order.index(each[1]) > order.index(each[0])] == []


def test_the_two_games_know_nothing_of_each_other_and_geometry_knows_no_dice():
    forbidden = {("dungeon", "tabletop"), ("dungeon", "analysis"), ("geometry", "dice")}
    assert [each for each in imports() if each[:2] in forbidden] == []


def modules_imported_by(*parts):
    assert all((PACKAGE / part).is_dir() for part in parts)
    for path in (path for part in parts for path in (PACKAGE / part).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from ((f"{node.module}.{alias.name}", path.name) for alias in node.names)


def test_views_cannot_reach_the_kernel():
    asking = ("line_of_sight.Lineup", "line_of_sight.sees", "cover.", "measurement.find_", "attack.shoot", "placement.")
    kernel = (
        "skirmish.geometry.visibility",
        "skirmish.geometry.collision",
        *(f"skirmish.tabletop.{it}" for it in asking),
    )
    assert [each for each in modules_imported_by("text", "svg", "cli") if each[0].startswith(kernel)] == []
    assert [each for each in modules_imported_by("web") if each[0].startswith(kernel[:-1])] == []


def test_the_rules_ask_the_kernel_through_its_door():
    inner = re.compile(r"skirmish\.geometry\.(visibility|pathfinding)\.\w+\.")
    assert [it for it in modules_imported_by("tabletop", "analysis", "check", "loading") if inner.match(it[0])] == []


def test_modules_import_each_other_in_no_circle():
    """Imports inside functions count too."""
    paths = {".".join(it.relative_to(ROOT).with_suffix("").parts): it for it in PACKAGE.rglob("*.py")}
    imported_by = {
        name: {
            module
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom)
            for module in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
            if module in paths
        }
        for name, path in paths.items()
    }
    assert set(TopologicalSorter(imported_by).static_order()) == set(paths)  # or it raises CycleError


def test_the_pages_scripts_import_each_other_in_no_circle():
    imported_by = {
        path.name: re.findall(r'"\./([\w-]+\.js)"', path.read_text(encoding="utf-8"))
        for path in (PACKAGE / "web" / "page").glob("*.js")
    }
    *_, last = TopologicalSorter(imported_by).static_order()  # raises CycleError, which names the circle
    assert last == "main.js"
