"""The picture that covers the board, copied into the SVG so that it stands alone."""

import base64
from pathlib import Path
from xml.etree.ElementTree import Element

import shapely

from skirmish.problems import SkirmishError
from skirmish.table.things import Board
from skirmish.views.pictures.canvas import Window
from skirmish.views.pictures.svg import element

LARGEST = 30_000_000  # bytes
_SIGNATURES = {
    "png": (0, b"\x89PNG\r\n\x1a\n"),
    "jpeg": (0, b"\xff\xd8\xff"),
    "gif": (0, b"GIF8"),
    "webp": (8, b"WEBP"),
}


def background(board: Board, window: Window) -> Element | None:
    """The board's picture, paled so that what is drawn on it can be read."""
    if board.background is None:
        return None
    left, top, right, bottom = window.on_page(shapely.box(0, 0, board.width, board.depth)).bounds
    size = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    return element(
        "image", href=_embedded(Path(board.background)), preserveAspectRatio="none", opacity=0.55, words=None, **size
    )


def _embedded(path: Path) -> str:
    """A picture gets passed round, so nothing but an image that is really in the scenario's folder goes into one."""
    try:
        if path.resolve().parent != path.parent.resolve():
            raise SkirmishError(f"the background {path.name} is a link to another folder; copy it beside the scenario")
        if not path.is_file():
            raise SkirmishError(f"there is no background {path}; put the picture beside the scenario")
        if path.stat().st_size > LARGEST:
            raise SkirmishError(f"the background {path.name} is over {LARGEST // 10**6} MB; save a smaller copy")
        data = path.read_bytes()
    except (OSError, ValueError, RuntimeError) as error:
        raise SkirmishError(f"cannot read the background {path.name}: {error}") from None
    for kind, (offset, signature) in _SIGNATURES.items():
        if data.startswith(signature, offset):
            return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    raise SkirmishError(f"the background {path.name} is not a PNG, JPEG, GIF or WebP picture; save it as one")
