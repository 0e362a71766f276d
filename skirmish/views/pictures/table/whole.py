"""The whole table, with nothing ruled."""

from pathlib import Path

from skirmish.table.position import Table
from skirmish.views.pictures.canvas import Canvas
from skirmish.views.pictures.page import Page
from skirmish.views.pictures.table.scene import Scene, places_of, window_on
from skirmish.views.words.figures import counted


def table_picture(table: Table, folder: Path | None = None) -> str:
    page = Page(table.name or "The table")
    page.say(_summary(table))
    scene = Scene(table, Canvas(window_on(table.extent(places_of(table)))), folder)
    scene.everything()
    lettering = scene.lettering()
    scene.put_on(page, lettering)
    page.key(lettering)
    page.legend()
    if gone := [model.id for model in table.models.values() if model.out_of_action]:
        page.note(f"Out of action, and off the table: {', '.join(gone)}.")
    return page.finished()


def _summary(table: Table) -> str:
    board = f'A board of {table.board.width:g}" × {table.board.depth:g}"' if table.board else "A table with no edge"
    pieces = counted(sum(piece.part_of is None for piece in table.terrain.values()), "piece")
    return f"{board}, with {counted(len(table.in_play), 'model')} and {pieces} of terrain."
