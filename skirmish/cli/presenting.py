"""Showing an answer: as text or JSON, and in a picture if one is asked for."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from skirmish.cli import outputs
from skirmish.views import terminal
from skirmish.views.as_json import print_json

if TYPE_CHECKING:
    from skirmish.views.words import Explanation


def present(
    answer: "Explanation | Mapping[str, object]",
    svg: str | None,
    picture: Callable[[], str],
    footnotes: Sequence[str] = (),
) -> None:
    """A mapping is printed as JSON. The picture is made, and its modules imported, only if there is an `svg`."""
    try:
        if svg is not None:
            outputs.write_picture(svg, picture())
    finally:  # dice that were rolled are not lost with a picture that cannot be written
        if isinstance(answer, Mapping):
            print_json(answer)
        else:
            from skirmish.views.text import print_explanation

            print_explanation(answer, footnotes)
    if svg is not None and not isinstance(answer, Mapping):
        terminal.say()
        terminal.say(f"The picture is in {svg}")
