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
    from skirmish.dungeon.loaded import LoadedDungeon
    from skirmish.loading.read import pick_scenario, read_file

    loaded = pick_scenario(read_file(file), **overrides)
    options.mention_warnings(loaded.warnings)
    outputs.claim(svg, outputs.PICTURE, loaded)
    if isinstance(loaded, LoadedDungeon):
        from skirmish.dungeon.scenario import swing_doors

        _measure_on_spaces(swing_doors(loaded.position, opened, closed), from_, to, svg, as_json)
    elif opened or closed:
        raise options.refuse_door_options(file, opened)
    else:
        from skirmish.scenario import Scenario

        answer = asking.ask(Scenario(loaded), MeasureQuestion, {"from_": from_, "to": to})
        asking.show_answer(answer, file, svg, as_json)


def _measure_on_spaces(position: "Position", from_: str, to: str, svg: str | None, as_json: bool) -> None:
    from skirmish.dungeon.position import measure
    from skirmish.dungeon.text import explain_measurement
    from skirmish.records import to_plain

    def picture() -> str:
        from skirmish.dungeon.svg_turns import draw_measurement

        return draw_measurement(found)

    found = measure(position, from_, to)
    asking.print_and_draw(to_plain(found) if as_json else explain_measurement(found), svg, picture)
