"""The whole pictures: a board as it stands, a measurement, and the hostiles' turns on it."""

from collections.abc import Sequence

from skirmish.dungeon.grid import Grid
from skirmish.dungeon.measure import SpaceMeasurement
from skirmish.dungeon.position import Model, Position
from skirmish.dungeon.rulings import Movement, Turn
from skirmish.dungeon.things import Condition, Hero
from skirmish.views.pictures.dungeon import looks
from skirmish.views.pictures.dungeon.scene import Scene
from skirmish.views.pictures.labels import Lettering
from skirmish.views.pictures.page import MARGIN, Page
from skirmish.views.words.dungeon import explain_measurement, explain_turn
from skirmish.views.words.dungeon.attacks import condition_text
from skirmish.views.words.dungeon.changes import health_text
from skirmish.views.words.figures import counted, listed

MOST_PANELS = 8  # more turns than this share one drawing
MOST_LINES = 60  # of verdicts, or of mistakes
_NEAR = 12  # spaces; a hero who is farther than this and is not attacked may be off the drawing


def board_picture(position: Position, mistakes: Sequence[tuple[str, str]] = ()) -> str:
    """`mistakes` are spaces to mark, each with what is wrong there."""
    page, board = Page(position.name or "The board"), position.board
    size = (
        f"A grid of {board.width} × {board.height}" if isinstance(board, Grid) else counted(len(board.spaces), "space")
    )
    heroes = counted(len(position.in_action), "hero", "heroes")
    hostiles = counted(len(position.hostiles) - len(position.slain), "hostile")
    page.say(f"{size}, with {heroes} and {hostiles}.")
    scene = Scene(position, position, [], () if isinstance(board, Grid) else [*dict(mistakes), *position.occupants()])
    _show(page, scene, [space for space, _ in mistakes])
    for message in list(dict.fromkeys(message for _, message in mistakes))[:MOST_LINES]:
        page.item(f"{message}.", looks.MISTAKE)
    return _finished(page, position, [scene])


def measurement_picture(found: SpaceMeasurement) -> str:
    told, working = explain_measurement(found), found.working
    page, scene = Page(told.verdict), Scene(working.position, working.position, [], [*working.ends, *working.route])
    for step in told.steps:
        page.step(step.title, step.finding, [*step.details, *map(str, step.rules)])
    _show(page, scene, measured=found)
    return _finished(page, working.position, [scene])


def turns_picture(position: Position, turns: Sequence[Turn]) -> str:
    """A drawing for each turn, as the board then stood, under the reasons for it."""
    if not turns:
        return board_picture(position)
    after, explanations = turns[-1].working.after, list(map(explain_turn, turns[:MOST_LINES]))
    page = Page(explanations[0].verdict if len(turns) == 1 else position.name or "The hostiles' turn")
    if len(turns) > MOST_PANELS:
        scene = Scene(position, after, turns, [space for turn in turns for space in _what_matters(turn)])
        _show(page, scene)
        for told in explanations:
            page.note(told.verdict)
        if rest := len(turns) - len(explanations):
            page.note(f"There are {rest:,} more turns.")
        return _finished(page, after, [scene])
    scenes = [Scene(turn.working.before, turn.working.after, [turn], _what_matters(turn)) for turn in turns]
    for told, scene in zip(explanations, scenes, strict=True):
        if len(turns) > 1:
            page.rule()
            page.say(told.verdict)
        # With no Moves to explain, the action is the reason that it stays.
        for step in [step for step in told.steps if step.title in ("Hero", "Move")] or told.steps[:1]:
            page.step(step.title, step.finding, [*step.details, *map(str, step.rules if len(turns) == 1 else ())])
        _show(page, scene)
    return _finished(page, after, scenes)


def _what_matters(turn: Turn) -> list[str]:
    """The route, the other ends, and the heroes that the choice was among."""
    spaces, heroes = list(turn.route), [*turn.targets, *(attack.target for attack in turn.attacks)]
    for plan in (deed.plan for deed in turn.working.deeds if isinstance(deed, Movement)):
        considered = [*plan.options, *plan.nearest, *(passed.hero for passed in plan.passed_over), *plan.barred]
        away = {**plan.distances, **{hero: way.steps for hero, way in plan.barred.items()}}
        heroes += [hero for hero in considered if away[hero] <= _NEAR + len(turn.route)]
        spaces += plan.ends
    return spaces + [turn.working.before.heroes[hero].at for hero in heroes]


def _show(page: Page, scene: Scene, mistakes: Sequence[str] = (), measured: SpaceMeasurement | None = None) -> None:
    page.y += 4
    page.show(scene.map.canvas, MARGIN, lettering := scene.painted(mistakes, measured))
    page.y += scene.map.canvas.window.height + MARGIN
    if lettering.left_out:
        page.key(lettering)
    if scene.map.left_out:
        page.note(f"This is part of the board: {scene.map.left_out:,} more spaces are not shown.")


def _finished(page: Page, position: Position, scenes: Sequence[Scene]) -> str:
    shown, key = {name for scene in scenes for name in scene.lettered}, Lettering()
    for name, letters in scenes[0].initials.items():
        if name in shown:
            key.key.append((letters, _with_its_harm(position.models[name])))
    page.key(key)
    page.legend(looks.ORDER)
    if gone := [name for name, hero in position.heroes.items() if hero.condition.out and name not in shown]:
        page.note(f"Out of action, and off the board: {listed(gone)}.")
    if position.slain:
        page.note(f"Slain, and off the board: {listed(position.slain, MOST_LINES)}.")
    return page.finished()


def _with_its_harm(model: Model) -> str:
    if isinstance(model, Hero):
        return f"{model.id} {condition_text(model.condition)}" if model.condition != Condition() else model.id
    return f"{model.id} {health_text(model)}" if model.hurt else model.id
