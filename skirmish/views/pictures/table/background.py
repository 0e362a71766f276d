"""The picture that covers the board, copied into the SVG so that it stands alone."""

import base64
from pathlib import Path
from xml.etree.ElementTree import Element

import shapely

from skirmish.document.source import file_within
from skirmish.problems import SkirmishError
from skirmish.table.things import Board
from skirmish.views.pictures.canvas import Window
from skirmish.views.pictures.svg import element

LARGEST = 7_000_000  # bytes; rsvg-convert, like much else built on libxml2, refuses an attribute of over 10 MB
_PALENESS = 0.55
_SIGNATURES = {"png": (0, b"\x89PNG\r\n"), "jpeg": (0, b"\xff\xd8\xff"), "gif": (0, b"GIF8"), "webp": (8, b"WEBP")}

Backdrop = Path | bytes  # the scenario's folder, where its background is; or the picture itself


def background(board: Board, backdrop: Backdrop, window: Window) -> Element | None:
    """The board's picture if it has one, paled so that what is drawn on it can be read."""
    if board.background is None:
        return None
    kind, data = read_background(board.background, backdrop)
    left, top, right, bottom = window.on_page(shapely.box(0, 0, board.width, board.depth)).bounds
    href = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    width, height = right - left, bottom - top
    return element(
        "image", x=left, y=top, width=width, height=height, preserveAspectRatio="none", opacity=_PALENESS, href=href
    )


def read_background(name: str, backdrop: Backdrop) -> tuple[str, bytes]:
    """Its kind and its bytes. Pictures get passed round, so only an image in the scenario's folder goes into one."""

    def left_out(why: str) -> SkirmishError:
        return SkirmishError(f"the background '{name}' is left out, as it {why}")

    def read_from(folder: Path) -> bytes:
        if (path := file_within(folder, name)) is None:
            raise left_out("is not a file in the scenario's folder; put it beside the scenario")
        with path.open("rb") as file:
            return file.read(LARGEST + 1)

    try:
        data = backdrop if isinstance(backdrop, bytes) else read_from(backdrop)
    except OSError:
        raise left_out("cannot be read; check its name and who may open it") from None
    if len(data) > LARGEST:
        raise left_out(f"is over {LARGEST // 10**6} MB; save a smaller copy")
    for kind, (offset, signature) in _SIGNATURES.items():
        if data.startswith(signature, offset):
            return kind, data
    raise left_out("is not a PNG, JPEG, GIF or WebP picture; save it as one")
