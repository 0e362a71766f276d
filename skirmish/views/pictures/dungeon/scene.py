"""The models on a map, with the routes and attacks of some turns."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import numpy as np
import shapely

from skirmish.dungeon.grid import Grid
from skirmish.dungeon.measure import SpaceMeasurement
from skirmish.dungeon.named_spaces import NamedSpaces
from skirmish.dungeon.position import Model, Position
from skirmish.dungeon.rulings import Movement, Turn, WeaponAction
from skirmish.dungeon.things import Hero
from skirmish.geometry.shapes import Point
from skirmish.views.pictures.canvas import sights, square
from skirmish.views.pictures.dungeon import looks
from skirmish.views.pictures.dungeon.maps import Map, upright
from skirmish.views.pictures.dungeon.rooms import RoomsMap
from skirmish.views.pictures.dungeon.squares import SquaresMap
from skirmish.views.pictures.labels import Label, Lettering, place
from skirmish.views.pictures.lettering import width_of
from skirmish.views.pictures.styles import INK, PAPER, Style

_LETTERED = 6.5  # the least radius that has room for initials


class Scene:
    """`before` is the position when the turns began, and `after` when they ended. `lettered` are the ids in the key."""

    def __init__(self, before: Position, after: Position, turns: Sequence[Turn], matter: Collection[str]) -> None:
        board = before.board
        assert isinstance(board, Grid | NamedSpaces)
        self.map: Map = SquaresMap(board, matter) if isinstance(board, Grid) else RoomsMap(board, matter)
        self.initials, self.lettered = initials([*before.heroes, *before.hostiles]), set[str]()
        self._turns, self._after = turns, after
        # A hero who fell in these turns is still shown, or the attack would point at nothing.
        self._models = [after.models[it.id] for it in before.models.values() if not it.off_board]
        self._seats = self._seated()
        self._labels: list[Label] = []

    def painted(self, mistakes: Iterable[str] = (), measured: SpaceMeasurement | None = None) -> Lettering:
        self.map.paint_ground()
        movements = [deed for turn in self._turns for deed in turn.working.deeds if isinstance(deed, Movement)]
        for spaces, style in (
            ([end for run in movements for end in run.plan.ends if end != run.end], looks.OTHER_END),
            ([turn.route[-1] for turn in self._turns], looks.END),
            (measured.working.ends if measured else (), looks.MEASURED),
            (mistakes, looks.MISTAKE),
        ):
            for space in filter(self.map.shows, dict.fromkeys(spaces)):
                self.map.paint(self.map.area(space), style)
        doors = self.map.paint_partitions(self._after.board.partitions)
        self.map.write_names()
        if measured:
            self._measurement(measured)
        for turn in self._turns:
            self._route(turn)
            self._attacks(turn)
        tokens = [self._token(model) for model in self._models if model.id in self._seats]
        for target in dict.fromkeys(attack.target for turn in self._turns for attack in turn.attacks):
            if target in self._seats:
                centre, radius = self._seats[target]
                self.map.paint(sights(centre, radius + 2, radius / 2 + 1), looks.TARGET)
        in_view = [*map(upright, [*tokens, *self.map.keep_clear]), *(door.thing for door in doors)]
        rather_clear = map(upright, self.map.rather_clear)
        return place(self.map.canvas.window, [*self._labels, *doors], in_view, rather_clear, keyed=False)

    def _seated(self) -> dict[str | tuple[str], tuple[Point, float]]:
        """By id. An id in a tuple stands for the mark where that hostile started."""
        spaces: dict[str, list[str | tuple[str]]] = defaultdict(list)
        for model in self._models:
            spaces[model.at].append(model.id)
        for turn in self._turns:
            if turn.route[0] != turn.route[-1] and (len(self._turns) == 1 or turn.route[0] not in spaces):
                spaces[turn.route[0]].append((turn.hostile,))
        seats: dict[str | tuple[str], tuple[Point, float]] = {}
        for space in filter(self.map.shows, spaces):
            centres, radius = self.map.seats(space, len(spaces[space]))
            seats |= {name: (centre, radius) for name, centre in zip(spaces[space], centres, strict=True)}
        return seats

    def _measurement(self, found: SpaceMeasurement) -> None:
        self._walk(found.working.route)
        start, goal = found.working.ends
        if start != goal and (found.visible or found.working.barriers):
            self._line(start, goal, looks.IN_SIGHT if found.visible else looks.HIDDEN)

    def _line(self, one: str, other: str, style: Style) -> None:
        if self.map.shows(one) and self.map.shows(other):
            self.map.rather_clear.append(line := self.map.line(one, other))
            self.map.paint(line, looks.HALO)
            self.map.paint(line, style)

    def _walk(self, route: Sequence[str]) -> None:
        steps = [self.map.line(*step) for step in pairwise(route) if all(map(self.map.shows, step))]
        self.map.rather_clear += steps
        if steps:
            self.map.paint(shapely.MultiLineString(steps), looks.HALO)
            self.map.paint(shapely.MultiLineString(steps), looks.ROUTE)
            for step in steps if isinstance(self.map, RoomsMap) else steps[-1:]:
                self._arrow(step)

    def _route(self, turn: Turn) -> None:
        self._walk(turn.route)
        runs = (deed.plan.routes[deed.end] for deed in turn.working.deeds if isinstance(deed, Movement))
        for pause in filter(self.map.shows, [leg[-1] for run in runs for leg in run.legs()][:-1]):
            (centre,), radius = self.map.seats(pause, 1)
            self.map.paint(shapely.Point(centre).buffer(min(4, radius / 2)), looks.PAUSE)
        if seat := self._seats.get((turn.hostile,)):
            self.map.paint(square(seat[0], seat[1] * 0.7), looks.START)
            self._letter(turn.hostile, seat[0], seat[1] * 0.8, INK)

    def _arrow(self, step: shapely.LineString) -> None:
        """Its tip is at the edge of the space that the step enters."""
        if isinstance(self.map, SquaresMap):
            step = shapely.LineString([step.coords[0], step.interpolate(0.55, normalized=True).coords[0]])
        size = min(9, step.length * 0.7)
        tip, back = (np.array(step.interpolate(step.length - gap).coords[0]) for gap in (0, size))
        aside = (tip - back)[::-1] * (0.5, -0.5)
        self.map.paint(shapely.Polygon([tip, back + aside, back - aside]), looks.ARROW)

    def _attacks(self, turn: Turn) -> None:
        for deed in turn.working.deeds:
            if isinstance(deed, WeaponAction) and deed.attack:
                self._line(deed.at, self._after.heroes[deed.attack.target].at, looks.ATTACK)

    def _token(self, model: Model) -> shapely.Polygon:
        centre, radius = self._seats[model.id]
        if isinstance(model, Hero):
            shape, style = shapely.Point(centre).buffer(radius), looks.FALLEN if model.condition.out else looks.HERO
        else:
            small = model.size == "small"
            shape, style = square(centre, radius * (0.85 if small else 1)), looks.SMALL if small else looks.LARGE
        self.map.paint(shape, style)
        if self._letter(model.id, centre, radius, PAPER if style is looks.HERO else INK):
            self.lettered.add(model.id)
        elif isinstance(model, Hero) or len(self._turns) < 2:
            self._labels.append(Label(model.id, upright(shape), bold=isinstance(model, Hero)))
        return shape

    def _letter(self, name: str, centre: Point, radius: float, colour: str) -> bool:
        if radius >= _LETTERED:
            letters = self.initials[name]
            self.map.write(letters, centre, min(13, 1.6 * radius / width_of(letters, 1, True)), colour, bold=True)
        return radius >= _LETTERED


def initials(ids: Sequence[str]) -> dict[str, str]:
    """A letter or two for each id, no two alike: Z for zombie, Z2 for zombie-2, Sc and Sm for scribe and smith."""
    first = {name: (re.findall(r"[^\W_]", name) or ["?"])[0].upper() for name in ids}
    sharing, short = Counter(first.values()), dict[str, str]()
    taken = set(short.values())
    for name in ids:
        letter, rest = first[name], "".join(re.findall(r"[^\W_]", name)[1:]).lower()
        ending = re.findall(r"(?:\d{1,3}|(?<=[-_ ])\w)$", name[1:])
        tails = [*ending, *[""] * (sharing[letter] == 1), *rest[:8], *map(str, range(1, sharing[letter] + 2))]
        short[name] = next((letter + tail for tail in tails if letter + tail not in taken), f"{letter}.{len(short)}")
        taken.add(short[name])
    return short
