"""The pictures of a board with its models, of a measurement and of the hostiles' turns."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import numpy as np
import shapely

from skirmish.dungeon.board import Grid, NamedSpaces
from skirmish.dungeon.model import Condition, Hero
from skirmish.dungeon.position import Model, Position, SpaceMeasurement
from skirmish.dungeon.svg_board import Map, RoomsMap, SquaresMap, flip_y
from skirmish.dungeon.text import describe_condition, describe_health, explain_measurement, explain_turn
from skirmish.dungeon.turns import Turn, WeaponAction
from skirmish.geometry.shapes import Point
from skirmish.svg.canvas import sights, square
from skirmish.svg.elements import AMBER, BLUE, GREEN, INK, PAPER, RED, YELLOW, Style, Texture, measure_text
from skirmish.svg.page import MARGIN, Label, Lettering, Page, place_labels
from skirmish.text.figures import counted, listed

HERO = Style("Hero", BLUE, stroke=INK, sample="disc")
SMALL = Style("Small hostile", AMBER, stroke=INK, sample="square")
LARGE = Style("Large or huge hostile", AMBER, stroke=INK, weight=2.4)
FALLEN = Style("Put out of action", PAPER, stroke=BLUE, weight=1.5, dashes=(2, 2), sample="disc")

START = Style("Where it starts", PAPER, stroke=INK, weight=1.2, dashes=(2, 1.5), sample="square")
HALO = Style(stroke=PAPER, weight=4.5)
ROUTE = Style("Route", stroke=INK, weight=2.2, sample="line")
ARROW = Style(fill=INK, stroke=INK)
PAUSE = Style("End of a Move", PAPER, stroke=INK, weight=1.8, sample="dot")
END = Style("Where it ends", YELLOW, stroke=INK, weight=1.6)
OTHER_END = Style("Other legal end", "#fff6b8", Texture("rising", "#8f7700", 5, 0.8), stroke="#8f7700")
ATTACK = Style("Attack", stroke=RED, weight=2, dashes=(5, 2.5), sample="line")
TARGET = Style("Target", stroke=RED, weight=2.2, sample="sights")
IN_SIGHT = Style("Line of sight", stroke=GREEN, weight=2, dashes=(7, 2.5), sample="line")
HIDDEN = Style("Blocked line", stroke=RED, weight=2, dashes=(2, 3), sample="line")
MEASURED = Style("From and to", YELLOW, stroke=INK, weight=1.6)
MISTAKE = Style("Mistake", stroke=RED, weight=3)

LEGEND_ORDER = (HERO, FALLEN, SMALL, LARGE, START, ROUTE, PAUSE, END, OTHER_END, ATTACK, TARGET, MISTAKE)

_LETTERED = 6.5  # the least radius that has room for initials


class Scene:
    """A map with the turns that led from `before` to `after` drawn on it. `lettered` are the ids in the key."""

    def __init__(self, before: Position, after: Position, turns: Sequence[Turn], focus: Collection[str]) -> None:
        board = before.board
        assert isinstance(board, Grid | NamedSpaces)
        self.map: Map = SquaresMap(board, focus) if isinstance(board, Grid) else RoomsMap(board, focus)
        self.initials, self.lettered = choose_initials([*before.heroes, *before.hostiles]), set[str]()
        self._turns, self._after = turns, after
        # A hero who fell in these turns is still shown, or the attack would point at nothing.
        self._models = [after.models[it.id] for it in before.models.values() if not it.off_board]
        self._seats = self._assign_seats()
        self._labels: list[Label] = []

    def add_to(self, page: Page, mistakes: Iterable[str] = (), measured: SpaceMeasurement | None = None) -> None:
        page.y += 4
        page.show(self.map.canvas, MARGIN, lettering := self._paint(mistakes, measured))
        page.y += self.map.canvas.window.height + MARGIN
        if lettering.left_out:
            page.add_key(lettering)
        if rest := self.map.left_out:
            more = "1 more space is" if rest == 1 else f"{rest:,} more spaces are"
            page.add_note(f"This is part of the board: {more} not shown.")

    def _paint(self, mistakes: Iterable[str], measured: SpaceMeasurement | None) -> Lettering:
        self.map.paint_ground()
        movements = [run for turn in self._turns for run in turn.working.movements]
        for spaces, style in (
            ([end for run in movements for end in run.plan.ends if end != run.end], OTHER_END),
            ([turn.route[-1] for turn in self._turns], END),
            (measured.working.ends if measured else (), MEASURED),
            (mistakes, MISTAKE),
        ):
            for space in filter(self.map.shows, dict.fromkeys(spaces)):
                self.map.paint(self.map.area(space), style)
        doors = self.map.paint_partitions(self._after.board.partitions)
        self.map.write_names()
        if measured:
            self._paint_measurement(measured)
        for turn in self._turns:
            self._paint_route(turn)
            self._paint_attacks(turn)
        tokens = [self._paint_token(model) for model in self._models if model.id in self._seats]
        for target in dict.fromkeys(attack.target for turn in self._turns for attack in turn.attacks):
            if target in self._seats:
                centre, radius = self._seats[target]
                self.map.paint(sights(centre, radius + 2, radius / 2 + 1), TARGET)
        in_view = [*map(flip_y, [*tokens, *self.map.keep_clear]), *(door.thing for door in doors)]
        rather_clear = map(flip_y, self.map.rather_clear)
        return place_labels(self.map.canvas.window, [*self._labels, *doors], in_view, rather_clear, keyed=False)

    def _assign_seats(self) -> dict[str | tuple[str], tuple[Point, float]]:
        """Returns each model's centre and radius, by id. An id in a tuple is the mark where that hostile started."""
        spaces: dict[str, list[str | tuple[str]]] = defaultdict(list)
        for model in self._models:
            spaces[model.at].append(model.id)
        for turn in self._turns:
            if turn.route[0] != turn.route[-1] and (len(self._turns) == 1 or turn.route[0] not in spaces):
                spaces[turn.route[0]].append((turn.hostile,))
        seats: dict[str | tuple[str], tuple[Point, float]] = {}
        for space in filter(self.map.shows, spaces):
            centres, radius = self.map.find_seats(space, len(spaces[space]))
            seats |= {name: (centre, radius) for name, centre in zip(spaces[space], centres, strict=True)}
        return seats

    def _paint_measurement(self, found: SpaceMeasurement) -> None:
        self._paint_steps(found.working.route)
        start, goal = found.working.ends
        if start != goal and (found.visible or found.working.barriers):
            self._paint_line(start, goal, IN_SIGHT if found.visible else HIDDEN)

    def _paint_line(self, one: str, other: str, style: Style) -> None:
        if self.map.shows(one) and self.map.shows(other):
            self.map.rather_clear.append(line := self.map.line(one, other))
            self.map.paint(line, HALO)
            self.map.paint(line, style)

    def _paint_steps(self, route: Sequence[str]) -> None:
        steps = [self.map.line(*step) for step in pairwise(route) if all(map(self.map.shows, step))]
        self.map.rather_clear += steps
        if steps:
            self.map.paint(shapely.MultiLineString(steps), HALO)
            self.map.paint(shapely.MultiLineString(steps), ROUTE)
            for step in steps if isinstance(self.map, RoomsMap) else steps[-1:]:
                self._paint_arrow(step)

    def _paint_route(self, turn: Turn) -> None:
        self._paint_steps(turn.route)
        for pause in filter(self.map.shows, [leg[-1] for leg in turn.working.legs[:-1]]):
            (centre,), radius = self.map.find_seats(pause, 1)
            self.map.paint(shapely.Point(centre).buffer(min(4, radius / 2)), PAUSE)
        if seat := self._seats.get((turn.hostile,)):
            self.map.paint(square(seat[0], seat[1] * 0.7), START)
            self._write_initials(turn.hostile, seat[0], seat[1] * 0.8, INK)

    def _paint_arrow(self, step: shapely.LineString) -> None:
        """Paints an arrowhead whose tip is at the edge of the space that the step enters."""
        if isinstance(self.map, SquaresMap):
            step = shapely.LineString([step.coords[0], step.interpolate(0.55, normalized=True).coords[0]])
        size = min(9, step.length * 0.7)
        tip, back = (np.array(step.interpolate(step.length - gap).coords[0]) for gap in (0, size))
        aside = (tip - back)[::-1] * (0.5, -0.5)
        self.map.paint(shapely.Polygon([tip, back + aside, back - aside]), ARROW)

    def _paint_attacks(self, turn: Turn) -> None:
        for deed in turn.working.deeds:
            if isinstance(deed, WeaponAction) and deed.attack:
                self._paint_line(deed.at, self._after.heroes[deed.attack.target].at, ATTACK)

    def _paint_token(self, model: Model) -> shapely.Polygon:
        centre, radius = self._seats[model.id]
        if isinstance(model, Hero):
            shape, style = shapely.Point(centre).buffer(radius), FALLEN if model.condition.out else HERO
        else:
            small = model.size == "small"
            shape, style = square(centre, radius * (0.85 if small else 1)), SMALL if small else LARGE
        self.map.paint(shape, style)
        if self._write_initials(model.id, centre, radius, PAPER if style is HERO else INK):
            self.lettered.add(model.id)
        elif isinstance(model, Hero) or len(self._turns) < 2:
            self._labels.append(Label(model.id, flip_y(shape), bold=isinstance(model, Hero)))
        return shape

    def _write_initials(self, name: str, centre: Point, radius: float, colour: str) -> bool:
        if radius >= _LETTERED:
            letters = self.initials[name]
            self.map.write(letters, centre, min(13, 1.6 * radius / measure_text(letters, 1, True)), colour, bold=True)
        return radius >= _LETTERED


def choose_initials(ids: Sequence[str]) -> dict[str, str]:
    """Returns a letter or two per id, no two alike: Z for zombie, Z2 for zombie-2, Sc and Sm for scribe and smith."""
    first = {name: (re.findall(r"[^\W_]", name) or ["?"])[0].upper() for name in ids}
    sharing, short = Counter(first.values()), dict[str, str]()
    taken = set[str]()
    for name in ids:
        letter, rest = first[name], "".join(re.findall(r"[^\W_]", name)[1:]).lower()
        ending = re.findall(r"(?:\d{1,3}|(?<=[-_ ])\w)$", name[1:])
        bare = [""] if sharing[letter] == 1 else []
        tails = [*ending, *bare, *rest[:8], *map(str, range(1, sharing[letter] + 2))]
        short[name] = next((letter + tail for tail in tails if letter + tail not in taken), f"{letter}.{len(short)}")
        taken.add(short[name])
    return short


# The whole pictures: a board as it stands, a measurement, and the hostiles' turns on it.

MOST_PANELS = 8  # more turns than this share one drawing
MOST_LINES = 60  # of verdicts, or of mistakes
_NEAR = 12  # spaces; a hero who is farther than this and is not attacked may be off the drawing


def draw_board(position: Position, mistakes: Sequence[tuple[str, str]] = ()) -> str:
    """Returns the board as SVG. `mistakes` are spaces to mark, each with what is wrong there."""
    page, board = Page(position.name or "The board"), position.board
    size = (
        f"A grid of {board.width} × {board.height}" if isinstance(board, Grid) else counted(len(board.spaces), "space")
    )
    heroes = counted(len(position.in_action), "hero", "heroes")
    hostiles = counted(len(position.hostiles) - len(position.slain), "hostile")
    page.say(f"{size}, with {heroes} and {hostiles}.")
    scene = Scene(position, position, [], () if isinstance(board, Grid) else [*dict(mistakes), *position.occupants()])
    scene.add_to(page, [space for space, _ in mistakes])
    for message in list(dict.fromkeys(message for _, message in mistakes))[:MOST_LINES]:
        page.add_item(f"{message}.", MISTAKE)
    return _finish_page(page, position, [scene])


def draw_measurement(found: SpaceMeasurement) -> str:
    told, working = explain_measurement(found), found.working
    page, scene = Page(told.verdict), Scene(working.position, working.position, [], [*working.ends, *working.route])
    for step in told.steps:
        page.add_step(step.title, step.finding, [*step.details, *map(str, step.rules)])
    scene.add_to(page, measured=found)
    return _finish_page(page, working.position, [scene])


def draw_turns(position: Position, turns: Sequence[Turn]) -> str:
    """Returns a drawing for each turn, as the board then stood, under the reasons for it."""
    if not turns:
        return draw_board(position)
    after, explanations = turns[-1].working.after, list(map(explain_turn, turns[:MOST_LINES]))
    page = Page(explanations[0].verdict if len(turns) == 1 else position.name or "The hostiles' turn")
    if len(turns) > MOST_PANELS:
        scene = Scene(position, after, turns, [space for turn in turns for space in _list_what_matters(turn)])
        scene.add_to(page)
        for told in explanations:
            page.add_note(told.verdict)
        if rest := len(turns) - len(explanations):
            page.add_note("There is 1 more turn." if rest == 1 else f"There are {rest:,} more turns.")
        return _finish_page(page, after, [scene])
    scenes = [Scene(turn.working.before, turn.working.after, [turn], _list_what_matters(turn)) for turn in turns]
    for told, scene in zip(explanations, scenes, strict=True):
        if len(turns) > 1:
            page.add_divider()
            page.say(told.verdict)
        # With no Moves to explain, the action is the reason that it stays.
        for step in [step for step in told.steps if step.title in ("Hero", "Move")] or told.steps[:1]:
            page.add_step(step.title, step.finding, [*step.details, *map(str, step.rules if len(turns) == 1 else ())])
        scene.add_to(page)
    return _finish_page(page, after, scenes)


def _list_what_matters(turn: Turn) -> list[str]:
    """Returns the route, the other ends, and the heroes that the choice was among."""
    spaces, heroes = list(turn.route), [*turn.targets, *(attack.target for attack in turn.attacks)]
    for plan in (run.plan for run in turn.working.movements):
        considered = [*plan.options, *plan.nearest, *(passed.hero for passed in plan.passed_over), *plan.barred]
        away = {**plan.distances, **{hero: way.steps for hero, way in plan.barred.items()}}
        heroes += [hero for hero in considered if away[hero] <= _NEAR + len(turn.route)]
        spaces += plan.ends
    return spaces + [turn.working.before.heroes[hero].at for hero in heroes]


def _finish_page(page: Page, position: Position, scenes: Sequence[Scene]) -> str:
    shown = {name for scene in scenes for name in scene.lettered}
    key = [(it, _describe_model(position.models[name])) for name, it in scenes[0].initials.items() if name in shown]
    page.add_key(Lettering(key=key))
    page.add_legend(LEGEND_ORDER)
    if gone := [name for name, hero in position.heroes.items() if hero.condition.out and name not in shown]:
        page.add_note(f"Out of action, and off the board: {listed(gone)}.")
    if position.slain:
        page.add_note(f"Slain, and off the board: {listed(position.slain, MOST_LINES)}.")
    return page.to_svg()


def _describe_model(model: Model) -> str:
    if isinstance(model, Hero):
        return f"{model.id} {describe_condition(model.condition)}" if model.condition != Condition() else model.id
    return f"{model.id} {describe_health(model)}" if model.hurt else model.id
