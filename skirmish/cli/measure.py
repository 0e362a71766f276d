"""`skirmish measure`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skirmish.cli import asking, options, outputs
from skirmish.questions import MeasureQuestion

if TYPE_CHECKING:
    from skirmish.dungeon.position import Position


@asking.declare_command("measure", MeasureQuestion, options.door_options)
def command(
    file: str,
    from_: str,
    to: str,
    overrides: options.Overrides,
    opened: Sequence[str],
    closed: Sequence[str],
    svg: str | None,
    as_json: bool,
) -> None:
    from skirmish.loading import LoadedDungeon, either, read_file

    loaded = either(read_file(file), **overrides)
    options.mention_warnings(loaded.warnings)
    outputs.claim(svg, outputs.PICTURE, loaded)
    if isinstance(loaded, LoadedDungeon):
        from skirmish.loading.dungeon.flags import swung

        _on_spaces(swung(loaded.position, opened, closed), from_, to, svg, as_json)
    elif opened or closed:
        raise options.no_door_options(file, opened)
    else:
        from skirmish.scenario import Scenario

        asking.show_answer(
            asking.ask(Scenario(loaded), MeasureQuestion, {"from_": from_, "to": to}), file, svg, as_json
        )


def _on_spaces(position: "Position", from_: str, to: str, svg: str | None, as_json: bool) -> None:
    from skirmish.dungeon.measure import measure
    from skirmish.records import to_plain
    from skirmish.views.words.dungeon import explain_measurement

    def picture() -> str:
        from skirmish.views.pictures.dungeon import measurement_picture

        return measurement_picture(found)

    found = measure(position, from_, to)
    asking.present(to_plain(found) if as_json else explain_measurement(found), svg, picture)
