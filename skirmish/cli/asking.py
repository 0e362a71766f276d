"""The commands that put one question to a table, each made from the question's declaration."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import Field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from skirmish.cli import options, outputs
from skirmish.errors import SkirmishError
from skirmish.files.yaml_tree import as_id
from skirmish.questions import QUESTIONS, Answer, MeasureQuestion, Question, ShotQuestion
from skirmish.records import to_plain
from skirmish.text import terminal

if TYPE_CHECKING:
    from skirmish.dungeon.position import Position
    from skirmish.tabletop.position import Table
    from skirmish.text.explanation import Explanation


class _TakesPoints(click.Command):
    """A command whose argument may be a point such as `-3,5`, which click would take for a flag."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, [f" {arg}" if re.match(r"-[\d.].*,", arg) else arg for arg in args])
        for name, value in ctx.params.items():
            if isinstance(value, str) and value.startswith(" -") and value[1:] in args:
                ctx.params[name] = value[1:]
        return rest


_brief_option = click.option("--brief", is_flag=True, help="Give just the verdict and the rolls, to read out.")


def build_command(name: str) -> click.Command:
    """Returns the command for one of the QUESTIONS, with its help, arguments and flags."""
    question: Any = QUESTIONS[name]
    own = {"measure": [options.door_options], "shot": [options.out_options, _brief_option]}.get(name, [])
    shared = options.table_options, *own, options.svg_option, options.json_option

    @click.command(name, _TakesPoints, help=question.__doc__)
    @options.combine_options(click.argument("file"), *_list_parameters(fields(question)), *shared)
    def command(file: str, overrides: options.Overrides, svg: str | None, as_json: bool, **given: Any) -> None:
        if name == "measure":
            _run_measure(file, overrides, svg, as_json, **given)
        elif name == "shot":
            _run_shot(file, overrides, svg, as_json, **given)
        else:
            scenario = options.open_scenario(file, overrides)
            outputs.claim(svg, outputs.PICTURE, scenario.loaded)
            _show_answer(_ask_question(scenario.table, question, given), file, svg, as_json)

    return command


def _list_parameters(declared: Sequence[Field[Any]]) -> Iterator[options.Decorator]:
    yield from (click.argument(it.name, metavar=it.name.rstrip("_").upper()) for it in declared if not it.kw_only)
    for it in sorted((it for it in declared if it.kw_only), key=lambda it: it.name not in ("attack", "dice")):
        flag = f"--{it.name.replace('_', '-')}"
        if it.name == "dice":
            yield options.dice_options
        elif it.type is bool:
            yield click.option(flag, is_flag=True, help=it.metadata["about"])
        else:
            metavar = "N" if it.type is int else "ID"
            yield click.option(flag, metavar=metavar, default=it.default, help=it.metadata["about"])


def _run_shot(file: str, overrides: options.Overrides, svg: str | None, as_json: bool, **given: Any) -> None:
    """Runs the one question that rolls dice, and may save what comes of them."""
    out, force, brief = map(given.pop, ("out", "force", "brief"))
    if brief and as_json:
        raise SkirmishError("--brief and --json each say how to print; give only one of them")
    dice = given["dice"] = options.choose_dice(given["dice"], given.pop("seed"), given.pop("no_roll"))
    scenario = options.open_scenario(file, overrides)
    outputs.claim_position(out, svg, scenario.loaded, force)
    answer = _ask_question(scenario.table, ShotQuestion, given)
    shot, footnotes, warnings = answer.record, [], []
    if shot.seed is not None and (shot.rolls or shot.working.doubt_die):
        footnotes.append(f"To roll the same dice again, add --seed {shot.seed}")
    try:
        if svg is not None:
            footnotes.append(outputs.write_picture(svg, answer.draw(Path(file).parent)))
        if out is not None:  # last, so that a run which fails has not replaced its own input
            warnings = outputs.save_position(scenario, shot, out, unrolled=1 if shot.is_unrolled else 0)
            footnotes.append(f"The position is in {out}")
    finally:  # dice that were rolled are not lost with a file that cannot be written
        if brief:
            from skirmish.text.shot import tell_briefly

            for line in tell_briefly(answer.working, footnotes):
                terminal.say(line)
        else:
            _print_answer(answer.to_json() if as_json else answer.explain(), footnotes)
    for warning in warnings:
        terminal.say(f"warning: {warning}", stderr=True)
    options.mention_unused_dice(dice)


def _run_measure(file: str, overrides: options.Overrides, svg: str | None, as_json: bool, **given: Any) -> None:
    """Runs the one question that can also be asked of a board of spaces."""
    from skirmish.dungeon.loaded import LoadedDungeon
    from skirmish.loading.read import pick_scenario, read_file

    opened, closed = given.pop("opened"), given.pop("closed")
    loaded = pick_scenario(read_file(file), **overrides)
    options.mention_warnings(loaded.warnings)
    outputs.claim(svg, outputs.PICTURE, loaded)
    if isinstance(loaded, LoadedDungeon):
        from skirmish.dungeon.scenario import swing_doors

        _measure_on_spaces(swing_doors(loaded.position, opened, closed), given["from_"], given["to"], svg, as_json)
    elif opened or closed:
        raise options.make_door_error(file, opened)
    else:
        _show_answer(_ask_question(loaded.table, MeasureQuestion, given), file, svg, as_json)


def _measure_on_spaces(position: "Position", from_: str, to: str, svg: str | None, as_json: bool) -> None:
    from skirmish.dungeon.position import measure
    from skirmish.dungeon.text import explain_measurement

    def draw() -> str:
        from skirmish.dungeon.svg import draw_measurement

        return draw_measurement(found)

    found = measure(position, from_, to)
    _print_and_draw(to_plain(found) if as_json else explain_measurement(found), svg, draw)


def _ask_question(
    table: "Table", question: Callable[..., Question[Any, Any]], given: Mapping[str, Any]
) -> Answer[Any, Any]:
    """Returns the answer, with what was typed read as the same ids and points would be in a file."""
    from skirmish.loading.table import parse_target

    read: dict[str, Any] = {key: as_id(it) if isinstance(it, str) else it for key, it in given.items()}
    if "to" in given:
        read["to"] = parse_target(table, given["to"])
    return question(**read).ask(table)


def _show_answer(answer: Answer[Any, Any], file: str, svg: str | None, as_json: bool) -> None:
    _print_and_draw(answer.to_json() if as_json else answer.explain(), svg, lambda: answer.draw(Path(file).parent))


def _print_and_draw(answer: "Explanation | Mapping[str, object]", svg: str | None, draw: Callable[[], str]) -> None:
    """Prints the answer. The picture is made, and its code imported, only for an `svg`."""
    footnotes = []
    try:
        if svg is not None:
            footnotes.append(outputs.write_picture(svg, draw()))
    finally:
        _print_answer(answer, footnotes)


def _print_answer(answer: "Explanation | Mapping[str, object]", footnotes: Sequence[str]) -> None:
    if isinstance(answer, Mapping):
        terminal.print_json(answer)
    else:
        from skirmish.text.explanation import print_explanation

        print_explanation(answer, footnotes)
