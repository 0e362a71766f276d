"""The commands that put one question to a table, each made from the question's declaration."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import Field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from skirmish.cli import options, outputs
from skirmish.files.yaml_tree import as_id
from skirmish.questions import Answer, Question
from skirmish.text import terminal

if TYPE_CHECKING:
    from skirmish.scenario import Scenario
    from skirmish.text.explanation import Explanation

Decorator = Callable[[Any], Any]


def build_command(name: str, question: Any) -> click.Command:
    """Returns the command that asks this class of question."""

    def run(file: str, overrides: options.Overrides, svg: str | None, as_json: bool, **given: Any) -> None:
        if "dice" in given:
            given["dice"] = options.choose_dice(given["dice"], given.pop("seed"), given.pop("no_roll"))
        scenario = options.open_scenario(file, overrides)
        outputs.claim(svg, outputs.PICTURE, scenario.loaded)
        show_answer(ask(scenario, question, given), file, svg, as_json)
        options.mention_left_over(given.get("dice"))

    return declare_command(name, question)(run)


def declare_command(name: str, question: Any, *more: Decorator) -> Callable[[Callable[..., None]], click.Command]:
    """Returns a decorator that gives a function the question's help, arguments and flags, and any `more`."""
    shared = options.table_options, *more, options.svg_option, options.json_option
    decorate = options.combine_options(click.argument("file"), *_list_parameters(fields(question)), *shared)
    return lambda run: click.command(name, cls=options.TakesPoints, help=question.__doc__)(decorate(run))


def _list_parameters(declared: Sequence[Field[Any]]) -> Iterator[Decorator]:
    yield from (click.argument(it.name, metavar=it.name.rstrip("_").upper()) for it in declared if not it.kw_only)
    for it in sorted((it for it in declared if it.kw_only), key=lambda it: it.name not in ("attack", "dice")):
        flag = f"--{it.name.replace('_', '-')}"
        if it.name == "dice":
            yield options.dice_options
        elif it.type is bool:
            yield click.option(flag, is_flag=True, help=it.metadata["about"])
        else:
            yield click.option(
                flag, metavar="N" if it.type is int else "ID", default=it.default, help=it.metadata["about"]
            )


def ask(
    scenario: "Scenario", question: Callable[..., Question[Any, Any]], given: Mapping[str, Any]
) -> Answer[Any, Any]:
    """Returns the answer, with what was typed read as the same ids and points would be in a file."""
    from skirmish.loading.table import parse_target

    read: dict[str, Any] = {key: as_id(it) if isinstance(it, str) else it for key, it in given.items()}
    if "to" in given:
        read["to"] = parse_target(scenario.table, given["to"])
    return question(**read).ask(scenario.table)


def show_answer(answer: Answer[Any, Any], file: str, svg: str | None, as_json: bool) -> None:
    shot = getattr(answer.working, "shot", None)
    was_seeded = shot and shot.seed is not None and (shot.rolls or shot.working.doubt_die)
    footnotes = [f"To roll the same dice again, add --seed {shot.seed}"] if shot and was_seeded else []
    print_and_draw(
        answer.to_json() if as_json else answer.explain(), svg, lambda: answer.draw(Path(file).parent), footnotes
    )


def print_and_draw(
    answer: "Explanation | Mapping[str, object]",
    svg: str | None,
    picture: Callable[[], str],
    footnotes: Sequence[str] = (),
) -> None:
    """Prints the answer, a mapping as JSON. The picture is made, and its code imported, only for an `svg`."""
    try:
        if svg is not None:
            outputs.write_picture(svg, picture())
    finally:  # dice that were rolled are not lost with a picture that cannot be written
        if isinstance(answer, Mapping):
            terminal.print_json(answer)
        else:
            from skirmish.text.explanation import print_explanation

            print_explanation(answer, footnotes)
    if svg is not None and not isinstance(answer, Mapping):
        terminal.say()
        terminal.say(f"The picture is in {svg}")
