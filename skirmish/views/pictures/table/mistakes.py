"""A file's mistakes, numbered on the table and listed below it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from skirmish.geometry.polygons import outline
from skirmish.geometry.shapes import Disc, Point, gap
from skirmish.table.position import Table
from skirmish.table.things import Model, Piece
from skirmish.views.pictures.canvas import Canvas, triangle
from skirmish.views.pictures.labels import Label
from skirmish.views.pictures.page import MARGIN, Page
from skirmish.views.pictures.styles import AMBER, INK, PAPER, RED, Style
from skirmish.views.pictures.table import looks
from skirmish.views.pictures.table.scene import Scene, places_of, window_on
from skirmish.views.words.figures import counted

Mark = tuple[Point, str, str]  # where, level, message

MOST_MARKS = 50
_UNCROWDED = 30  # models and pieces
_NEAR = 1.5  # inches
_ERROR = Style("Error", stroke=RED, weight=2.6, sample="disc")
_WARNING = Style("Warning", AMBER, opacity=0.35, stroke="#8a5a00", weight=1.8, sample="triangle")


def mistakes_picture(table: Table, marks: Sequence[Mark], folder: Path | None = None) -> str:
    errors = sum(level == "error" for _, level, _ in marks)
    page = Page(table.name or "The table")
    found = f"{counted(errors, 'error')} and {counted(len(marks) - errors, 'warning')}"
    page.say(f"Marked on the table: {found}." if marks else "There are no mistakes to mark on the table.")
    shown = marks[:MOST_MARKS]
    area = table.extent([*places_of(table), *(Disc(where) for where, _, _ in shown)])
    scene = Scene(table, Canvas(window_on(area, margin=14)), folder)
    scene.everything()
    lettering = scene.lettering(
        [_mark(scene, count, mark) for count, mark in enumerate(shown, 1)], _worth_naming(scene, shown)
    )
    scene.put_on(page, lettering)
    for count, (_, level, message) in enumerate(shown, 1):
        page.item(f"{count}. {level.capitalize()}: {message}", _ERROR if level == "error" else _WARNING)
    if rest := len(marks) - len(shown):
        page.note(f"There are {rest:,} more, which validate lists.")
    page.y += MARGIN
    page.key(lettering)
    page.legend([_ERROR, _WARNING])
    return page.finished()


def _worth_naming(scene: Scene, marks: Sequence[Mark]) -> list[Piece | Model]:
    """On a crowded table, only what is near a mistake."""
    if len(scene.things) <= _UNCROWDED or not marks:
        return scene.things
    places = [Disc(where) for where, _, _ in marks]
    return [thing for thing in scene.things if any(gap(thing.shape, place) < _NEAR for place in places)]


def _mark(scene: Scene, count: int, mark: Mark) -> Label:
    """An outline that leaves the mistake itself in view, and its number."""
    (where, level, _), canvas = mark, scene.canvas
    is_error = level == "error"
    shape = outline(Disc(where, canvas.inches(8))) if is_error else triangle(where, canvas.inches(10))
    canvas.paint(shape, replace(looks.HALO, weight=5))
    canvas.paint(shape, _ERROR if is_error else _WARNING)
    scene.keep_clear.append(shape)
    return Label(str(count), shape, bold=True, badge=(RED, PAPER) if is_error else (AMBER, INK))
