"""From a file to its board, heroes, hostiles and cases."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

from skirmish.dice import MOST_DICE
from skirmish.dungeon import schema
from skirmish.dungeon.board import (
    CHOOSE_FLOOR,
    FLOOR,
    WALL,
    Board,
    Grid,
    NamedSpaces,
    Partition,
    SightLine,
    name_square,
)
from skirmish.dungeon.loaded import LoadedDungeon, TurnCase
from skirmish.dungeon.model import (
    STANDARD_ACTIONS,
    STANDARD_DICE,
    Condition,
    Conventions,
    Die,
    Hero,
    Hostile,
    Part,
    Weapon,
    find_action,
)
from skirmish.dungeon.position import Model, Position, can_fit_together, group_by_space
from skirmish.errors import Check, list_first
from skirmish.files import schema as forms
from skirmish.files.diagnostics import SELF_REFERENCE, Report, quoted
from skirmish.files.io import LINE_END, Source
from skirmish.files.schema import Form, Layer, Named, Needs
from skirmish.files.values import OUT_OF_RANGE, TOO_MANY, check_expects_something
from skirmish.files.yaml_parser import Mistake
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, SequenceNode, Unreadable, as_word

# A grid's rows, from the text that draws them.

_ELLIPSIS = "…"  # what a phone makes of three full stops
_NOT_A_SQUARE = re.compile(f"[^{FLOOR}{WALL}{_ELLIPSIS}]")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_ROW_AS_COMMENT = re.compile(rf"\s*?[\r\n]*[ \t]*({WALL}[{FLOOR}{WALL}]*)[ \t]*(?=[\r\n]|$)")
_USE_A_BLOCK = "write 'grid: |' and then the rows, each indented alike, on the lines below"


class _Row(NamedTuple):
    """`located` says whether `node` spans just this text, so that a single square can be pointed at."""

    text: str
    node: Node
    located: bool = False

    @property
    def squares(self) -> str:
        """Its text, with each ellipsis that an editor has made as three squares of floor."""
        return self.text.replace(_ELLIPSIS, FLOOR * 3)


def read_grid(source: Source, key: Node, node: Node, report: Report) -> Grid | None:
    failures = report.failures
    try:
        rows = _read_rows(source, key, node.original or node)
    except (Mistake, Needs) as mistake:
        forms.report_mistake(mistake, report, "grid")
        return None
    _check_characters(rows, report)
    if report.failures == failures:
        _check_widths(rows, report)
    if report.failures == failures:
        _check_no_row_is_lost(source, node, len(rows[0].squares), report)
    return Grid([row.squares for row in rows]) if report.failures == failures else None


GRID_LAYOUT = Check(
    "grid-layout",
    "A grid's rows go under `grid: |`. Without the bar YAML runs them together, and takes a row that begins with a "
    "wall for a comment. So it does with such a row that is indented too little.",
    topic="spaces",
    example="grid:«→ |»\n  #..#",
)


def _read_rows(source: Source, key: Node, node: Node) -> list[_Row]:
    if isinstance(node, SequenceNode):
        rows = [_read_listed_row(item) for item in node.items]
    elif not isinstance(node, Scalar):
        raise Needs(node, "rows of . and #")
    elif node.style == "|":
        rows = _read_block_rows(source, node)
    elif node.style == ">" or (not node.style and (node.empty or LINE_END.search(source.text, key.end, node.end))):
        # YAML would run these rows together, and drop any that begins with a wall as a comment.
        raise Mistake(key, GRID_LAYOUT, "without a '|' the rows are not kept apart", _USE_A_BLOCK)
    else:
        rows = [_Row(line.strip(), node) for line in node.text.strip().splitlines()]
    if not any(row.text for row in rows):
        raise Mistake(key, GRID_LAYOUT, "this grid has no squares", _USE_A_BLOCK)
    if (count := sum(len(row.squares) or 1 for row in rows)) > schema.MOST_SPACES:
        raise Mistake(
            key, TOO_MANY, f"a grid has at most {schema.MOST_SPACES:,} squares, and this has {count:,}", "crop it"
        )
    return rows


def _read_listed_row(item: Node) -> _Row:
    if not isinstance(item, Scalar):
        raise Needs(item, "a row of . and # for each entry")
    if item.empty:
        raise Mistake(item, GRID_LAYOUT, "this row is empty, as a # starts a comment", "put each row in quotes")
    return _Row(item.text.strip(), item)


def _read_block_rows(source: Source, node: Scalar) -> list[_Row]:
    """Returns the rows that are not blank. Any indentation beyond the first row's stays, to be reported."""
    lines = [line.rstrip() for line in node.text.splitlines() if line.strip()]
    written = list(_LINE.finditer(source.text, source.line_span(node.start)[1], node.end))
    if len(written) != len(lines):
        return [_Row(line, node) for line in lines]
    return [_Row(line, Node(at.end() - len(line), at.end()), True) for line, at in zip(lines, written, strict=True)]


GRID_CHARACTER = Check(
    "grid-character",
    "A grid holds only `.` for floor and `#` for wall.",
    topic="spaces",
    example="grid: [«.XX.→.##.»]",
)


def _check_characters(rows: list[_Row], report: Report) -> None:
    """Reports each strange character once, however often it is used."""
    told = set()
    for number, row in enumerate(rows):
        for found in _NOT_A_SQUARE.finditer(row.text):
            if (sign := found[0]) in told:
                continue
            told.add(sign)
            start = row.node.start + found.start()
            square = name_square(len(_Row(row.text[: found.start()], row.node).squares), number)
            what = "a space" if sign.isspace() else quoted(sign)
            more = ", with nothing before or between them" if sign.isspace() else ""
            more = ", and place models with 'at'" if sign.isalnum() or sign == "@" else more
            message = f"{what} at {square} is no square"
            advice = f"use {FLOOR} for floor and {WALL} for wall{more}"
            report.tell(Node(start, start + 1) if row.located else row.node, GRID_CHARACTER, message, advice)


RAGGED_GRID = Check(
    "ragged-grid",
    "Every row has the same number of squares.",
    topic="spaces",
    example="grid: [...., .##«→.»]",
)


def _check_widths(rows: list[_Row], report: Report) -> None:
    ((usual, _),) = Counter(len(row.squares) for row in rows).most_common(1)
    model = next(number for number, row in enumerate(rows, 1) if len(row.squares) == usual)
    for number, row in enumerate(rows, 1):
        if (width := len(row.squares)) != usual:
            message = f"row {number} is {width} wide, and row {model} is {usual}"
            report.tell(row.node, RAGGED_GRID, message, f"fill the shorter with {WALL} or {FLOOR}")


def _check_no_row_is_lost(source: Source, node: Node, width: int, report: Report) -> None:
    """Reports a row that begins with a wall and is indented too little: it ends the grid, and passes for a comment."""
    found = _ROW_AS_COMMENT.match(source.text, node.end) if not isinstance(node, Unreadable) else None
    if found and len(found[1]) == width > 1:
        message = "this looks like a row of the grid, but is read as a comment"
        report.tell(Node(*found.span(1)), GRID_LAYOUT, message, _USE_A_BLOCK)


# The board that a file describes, and the checks on whatever names one of its spaces.


def read_board(source: Source, form: schema.DungeonForm, report: Report) -> Board | None:
    """Returns the board, or None if a mistake leaves it unknown which spaces there are."""
    written = form.origin.pairs
    if "grid" in written and (form.grid or not form.spaces):
        for key in ("spaces", "sees"):
            if form[key]:
                message = f"a grid says what is adjacent and what is seen, so it takes no '{key}'"
                report.tell(form.key(key), forms.CONFLICTING_KEYS, message, "keep one of the two")
                return None
        return read_grid(source, form.key("grid"), form.node("grid"), report)
    if form.spaces:
        return _build_named_spaces(form, report)
    if forms.is_whole(form, "grid", "spaces"):
        message = "heroes and hostiles need a board"
        advice = f"add a 'grid', or named spaces as in {form.example}"
        report.tell(
            next(iter(written.values()))[0] if written else form.origin.node, forms.MISSING_KEY, message, advice
        )
    return None


def _build_named_spaces(form: schema.DungeonForm, report: Report) -> NamedSpaces | None:
    spaces, sees = forms.get_section(form, "spaces"), forms.get_section(form, "sees")
    if None in spaces.values():
        return None
    mentions: dict[str, Scalar] = {}
    for name, others in spaces.readable():
        mentions.setdefault(name, spaces.ids[name])
        for other in others:
            mentions.setdefault(other.text, other)
    links = sum(len(others or ()) for others in [*spaces.values(), *sees.values()])
    if len(mentions) > schema.MOST_SPACES or links > schema.MOST_LINKS:
        message = (
            f"a board has at most {schema.MOST_SPACES:,} spaces, and {schema.MOST_LINKS:,} links and lines of sight"
        )
        report.tell(form.key("spaces"), TOO_MANY, message, "split it")
        return None
    _warn_of_similar_spaces(mentions, report)
    linked = {}
    for name, others in spaces.readable():
        linked[name] = [other.text for other in others if _check_not_itself(name, other, "spaces", report)]
    return NamedSpaces(linked, _read_sight_lines(form, mentions, report))


def _read_sight_lines(form: schema.DungeonForm, known: Mapping[str, object], report: Report) -> Iterator[SightLine]:
    sees, doors = forms.get_section(form, "sees"), forms.get_known_ids(form, "doors")
    for name, entries in sees.readable():
        is_known = _check_known(sees.ids[name], name, known, report)
        for entry in filter(None, entries):
            other, through = (
                (entry.space, entry.through or ()) if isinstance(entry, schema.SightLineForm) else (entry, ())
            )
            named = tuple(door.text for door in through if report.check_id(door, door.text, doors, "door"))
            is_sound = _check_not_itself(name, other, "sees", report) and _check_known(other, other.text, known, report)
            if is_known and is_sound:
                yield SightLine(name, other.text, named)


def _check_not_itself(name: str, other: Scalar, key: str, report: Report) -> bool:
    if other.text == name:
        report.tell(other, SELF_REFERENCE, f"{quoted(name)} cannot name itself in '{key}'", "name another")
    return other.text != name


SIMILAR_SPACES = Check(
    "similar-spaces",
    "Naming a space under `spaces` is what makes it, so two spellings make two spaces.",
    topic="spaces",
    level="warning",
    example="spaces: {hall: [back yard], «Back-→back »yard: [gate]}",
)


def _warn_of_similar_spaces(mentions: Mapping[str, Scalar], report: Report) -> None:
    """Warns of two spellings of a name. Naming a space is all it takes to make one, so a slip makes another."""
    first: dict[str, str] = {}
    for name, node in mentions.items():
        if (twin := first.setdefault(as_word(name), name)) != name:
            message = f"{quoted(name)} and {quoted(twin)} are two different spaces"
            report.tell(node, SIMILAR_SPACES, message, "if they are one, spell them alike")


UNKNOWN_SPACE = Check(
    "unknown-space",
    "A square is off the grid, or a name is not under `spaces`.",
    topic="spaces",
    example="spaces: {hall: [stair]}\nheroes: {hunter: {at: «stairs→stair», defence: d8}}",
    once_per_name=True,
)


def _check_known(node: Scalar, name: str, spaces: Mapping[str, object], report: Report) -> bool:
    if name not in spaces:
        report.tell(node, UNKNOWN_SPACE, f"there is no space {quoted(name)}", report.offer(name, spaces))
    return name in spaces


IN_WALL = Check(
    "in-wall",
    "A model, a thin wall, a door or an expected route names a wall square.",
    topic="spaces",
    example="grid: [.##.]\nheroes: {hunter: {at: «b1→a1», defence: d8}}",
)


def find_space(board: Board | None, node: Scalar, report: Report) -> str | None:
    """Returns the space as the board spells it, or reports why not and returns None."""
    if board is None:
        report.failures += 1
        return None
    name = board.spell(node.text)
    if not isinstance(board, Grid):
        return name if _check_known(node, name, board.spaces, report) else None
    if name in board.spaces:
        return name
    if board.is_wall(name):
        report.tell(node, IN_WALL, f"{name} is a wall", CHOOSE_FLOOR)
    else:
        report.tell(node, UNKNOWN_SPACE, f"there is no square {quoted(node.text)}", f"they run from {board.extent}")
    return None


SPACES_APART = Check(
    "spaces-apart",
    "A thin wall or a door lies between two linked spaces, or two squares that share a side.",
    topic="spaces",
    example="grid: [.., ..]\ndoors: {vault: {between: [a1, «b2→b1»]}}",
)
DOUBLED_WALL = Check(
    "doubled-wall",
    "Only one thin wall or door may lie between two spaces.",
    topic="spaces",
    example="spaces: {hall: [crypt]}\n«walls: [[hall, crypt]]\n→»doors: {vault: {between: [hall, crypt]}}",
)


def add_partitions(form: schema.DungeonForm, board: Board, report: Report) -> tuple[Board, list[tuple[str, str]]]:
    """Returns the board with its sound thin walls and doors; and the others' spaces, each with what is wrong."""
    walls = [(pair, None, False) for pair in form.walls or () if pair]
    doors = [(door.between, name, bool(door.open)) for name, door in forms.get_section(form, "doors").readable()]
    sound: dict[frozenset[str], Partition] = {}
    trouble = []
    for pair, door, is_open in [*walls, *doors]:
        one, other = (find_space(board, node, report) for node in pair)
        if one is None or other is None:
            continue
        partition = Partition((one, other), door, is_open)
        if not board.touch(one, other):
            message, advice = _explain_apart(board, partition)
            report.tell(pair[1], SPACES_APART, message, advice)
        elif (first := sound.setdefault(frozenset((one, other)), partition)) is not partition:
            message = f"{_name_partition(first)} is between {one} and {other} already"
            advice = "take out the wall, as a door needs none" if door and not first.door else "keep one of the two"
            report.tell(pair[0], DOUBLED_WALL, message, advice)
        else:
            continue
        trouble += [(one, message), (other, message)]
    return board.with_partitions(sound.values()) if sound else board, trouble


def _explain_apart(board: Board, partition: Partition) -> tuple[str, str]:
    """Returns why the partition cannot lie between its two spaces, and advice."""
    one, other = partition.between
    touching = [space for space in board.neighbours[one] if board.touch(one, space)]
    if one == other:
        why = "they are one space"
    elif isinstance(board, Grid):
        why = "they meet only at a corner" if board.adjacent(one, other) else "they share no side"
    else:
        why = "they are not linked under 'spaces'"
    message = f"{_name_partition(partition)} cannot be between {one} and {other}, as {why}"
    return message, f"{one} touches {list_first(touching)}" if touching else "name two spaces that touch"


def _name_partition(partition: Partition) -> str:
    return "a thin wall" if partition.door is None else f"the door {quoted(partition.door)}"


_SEVERAL = re.compile(r"([1-9][0-9]{0,3}) ?[x×]? ?(\D.*)")  # as in 2d6

UNKNOWN_DIE = Check(
    "unknown-die",
    "The dice are `d6`, `d8`, `d12`, and any that `conventions` adds.",
    topic="spaces",
    example="spaces: {hall: [stair]}\n"
    "«→conventions: {dice: {d10: [4, 3, 3]}}\n"
    "»heroes: {hunter: {at: hall, defence: d10}}",
    once_per_name=True,
)


class DiceBox:
    """The dice that a scenario has: the standard three, and those that its conventions change or add."""

    def __init__(self, form: schema.DungeonForm, report: Report) -> None:
        conventions = form.conventions
        self._whole = forms.is_whole(form, "conventions") and (
            conventions is None or forms.is_whole(conventions, "dice")
        )
        self._dice: dict[str, Die | None] = dict(STANDARD_DICE)  # None where it is reported as wrong
        if conventions is None:
            return
        given, seen = forms.get_section(conventions, "dice"), set()
        for name, sides in given.items():
            label, word = given.ids[name], as_word(name)
            if word in seen:
                report.tell(label, forms.DUPLICATE_ID, f"the die {quoted(name)} is here twice", "keep one")
            seen.add(word)
            self._dice[word] = sides and _make_die(word if word in STANDARD_DICE else name, sides, label, report)

    def find_die(self, node: Scalar, report: Report) -> Die | None:
        word = as_word(node.text)
        if word not in self._dice and self._whole:
            advice = f"choose from {list_first(self._dice)}, or give its sides under 'dice' in 'conventions'"
            report.tell(node, UNKNOWN_DIE, f"there is no die {quoted(node.text)}", advice)
        elif self._dice.get(word) is None:
            report.failures += 1
        return self._dice.get(word)

    def read_weapon(self, form: schema.WeaponForm, report: Report) -> Weapon | None:
        dice: list[Die | None] = []
        for node in form.dice[: MOST_DICE + 1]:
            several = None if as_word(node.text) in self._dice else _SEVERAL.fullmatch(node.text)
            count, name = (int(several[1]), several[2]) if several else (1, node.text)
            dice += [self.find_die(Scalar(node.start, node.end, name), report)] * count
        if not 1 <= len(dice) <= MOST_DICE:
            report.tell(form.node("dice"), OUT_OF_RANGE, f"a weapon rolls from 1 to {MOST_DICE} dice, as in [d6, d8]")
            return None
        return None if None in dice else Weapon(form.type, tuple(filter(None, dice)), form.damage)


ODD_DIE = Check(
    "odd-die",
    "A die is named for a number of sides, and is given another number of them.",
    topic="spaces",
    level="warning",
    example="spaces: {hall: [stair]}\nconventions: {dice: {d6: [3, «1→2», 1]}}",
)


def _make_die(name: str, sides: tuple[int, int, int], label: Scalar, report: Report) -> Die | None:
    if not any(sides):
        report.tell(label, OUT_OF_RANGE, f"the die {quoted(name)} has no sides", "give it some, as in [4, 1, 1]")
        return None
    if (named := re.fullmatch(r"d([0-9]{1,4})", as_word(name))) and int(named[1]) != sum(sides):
        message = f"these sides add up to {sum(sides)}, and a {name} has {int(named[1])}"
        report.tell(label, ODD_DIE, message, "correct them, or rename the die")
    return Die(name, sides)


# The heroes and hostiles: from their entries and profiles, and again with some keys overridden by a `place`.

_NEEDED = {schema.HeroForm: ("defence",), schema.HostileForm: ("size", "move", "weapon")}
_NOT_ITS_KEYS = {schema.HeroForm: schema.HostileKeys.model_fields, schema.HostileForm: schema.HeroKeys.model_fields}

OVERFULL = Check(
    "overfull",
    "A space holds 2, or `space_holds`. A hero or a small hostile takes 1 of that, and any other hostile all of it.",
    topic="spaces",
    example="grid: [..]\n"
    "heroes: {ann: {at: a1, defence: d8}, bo: {at: a1, defence: d8}, cy: {at: «a1→b1», defence: d8}}",
)
SHARED_SPACE = Check(
    "shared-space",
    "A hostile cannot enter a hero's space, so it cannot start in one. A hero who is out of action is in no space.",
    topic="spaces",
    example="spaces: {hall: [stair]}\n"
    "heroes: {hunter: {at: «hall→stair», defence: d8}}\n"
    "hostiles: {rat: {at: hall, size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]}}}",
)
IMPOSSIBLE_WOUNDS = Check(
    "impossible-wounds",
    "A hero has at most one plain wound, and no more wounds of both kinds than activation spaces.",
    topic="spaces",
    example="spaces: {hall: [stair]}\nheroes: {hunter: {at: hall, defence: d8, «wounds: 2→grievous: 1»}}",
)


class Roster:
    """A file's heroes and hostiles. `models` lacks any with a mistake, and `trouble` has the spaces wrongly filled.

    A set of ids is None where its section could not be read, so that nothing is blamed for naming one.
    """

    def __init__(self, form: schema.DungeonForm, board: Board | None, conventions: Conventions, report: Report) -> None:
        self.board, self._conventions, self._report = board, conventions, report
        self._judges_room = forms.is_whole(form, "conventions") and not (
            form.conventions and form.conventions.origin.unread
        )
        self._dice = DiceBox(form, report)
        self.heroes, self.hostiles = forms.get_known_ids(form, "heroes"), forms.get_known_ids(form, "hostiles")
        self._profile_ids = forms.get_known_ids(form, "profiles")
        self.unused_profiles = dict(self._profile_ids or {})
        self._profiles = self._read_layers(form, "profiles")
        self._entries = self._read_layers(form, "heroes") | self._read_layers(form, "hostiles")
        self.models = {name: model for name, own in self._entries.items() if (model := self._build_model(name, [own]))}
        self._occupants = group_by_space(self.models.values())
        self.trouble = self._find_in_walls() + self._check_room({}, self.models, self._entries)

    def override(self, changes: Mapping[str, Mapping[str, object]]) -> list[Model]:
        """Returns the models as a `place` that is no part of the file leaves them. Raises PlaceError."""

        def apply(form: schema.DungeonPlaceForm, report: Report) -> list[Model]:
            twin = copy(self)
            twin._report, twin.unused_profiles = report, {}
            return twin.apply_place(forms.get_section(form, "place"))

        return forms.read_place(changes, schema.DungeonPlaceForm, apply)

    def apply_place(self, changes: Named[schema.DungeonChangeForm]) -> list[Model]:
        """Returns the models with these keys overridden."""
        known = None if self.heroes is None or self.hostiles is None else self.heroes | self.hostiles
        layers, models = {}, {}
        for name, form in changes.items():
            if self._report.check_id(changes.ids[name], name, known, "hero or hostile") and form:
                layers[name] = self._read_layer(changes.ids[name], form)
                if name in self.models and (model := self._build_model(name, [self._entries[name], layers[name]])):
                    models[name] = model
        if len(models) < len(changes):
            self._report.failures += 1
        elif not self.trouble:
            self._check_room(self._occupants, models, layers)
        return list(models.values())

    def _read_layers(self, form: schema.DungeonForm, key: str) -> dict[str, Layer]:
        section = forms.get_section(form, key)
        return {name: self._read_layer(section.ids[name], entry) for name, entry in section.readable()}

    def _read_layer(self, label: Node, form: Form) -> Layer:
        """Returns the form's values with what they name looked up. One that names nothing is None."""
        values, report = form.given(), self._report
        readers = {
            "at": lambda node: find_space(self.board, node, report),
            "defence": lambda node: self._dice.find_die(node, report),
            "weapon": lambda weapon: self._dice.read_weapon(weapon, report),
            "actions": self._read_actions,
            "profile": self._find_profile,
        }
        values |= {key: read(values[key]) for key, read in readers.items() if key in values}
        if values.get("wounds", 0) > 1:
            message = "a hero has at most one plain wound, as a second makes it grievous"
            report.tell(form.node("wounds"), IMPOSSIBLE_WOUNDS, message, "count each pair in 'grievous'")
            values["wounds"] = None
        return Layer(label, form, values)

    def _find_profile(self, node: Scalar) -> Layer | None:
        """Returns the profile, if there is one. It counts as used even if its name is misspelt here."""
        known = self._report.check_id(node, node.text, self._profile_ids, "profile")
        if meant := node.text if known else self._report.nearest(node.text, self.unused_profiles):
            self.unused_profiles.pop(meant, None)
        return self._profiles.get(node.text)

    def _read_actions(self, own: Named[tuple[Part, ...]]) -> dict[str, tuple[Part, ...]] | None:
        taken = {name: name for name in STANDARD_ACTIONS}
        for name in own:
            if as_word(name) in taken:
                message = f"it already has the action {quoted(taken[as_word(name)])}"
                self._report.tell(own.ids[name], forms.DUPLICATE_ID, message, "give this one another name")
            taken[as_word(name)] = name
        actions = dict(own.readable())
        return STANDARD_ACTIONS | actions if len(taken) == len(STANDARD_ACTIONS) + len(actions) else None

    def _build_model(self, name: str, layers: list[Layer]) -> Model | None:
        sort = schema.HeroForm if isinstance(layers[0].form, schema.HeroForm) else schema.HostileForm
        if profile := forms.overlay_layers(layers, {}).get("profile"):
            layers = [profile, *layers]
        values = forms.overlay_layers(layers, {})
        if values.get("profile", True) is None or self._has_keys_of_the_other_side(name, sort, layers):
            return None
        if missing := [key for key in _NEEDED[sort] if key not in values]:
            message = f"{sort.called} needs {' and '.join(map(quoted, missing))}, as in {sort.example}"
            self._report.tell(layers[-1].label, forms.MISSING_KEY, message)
        # An unknown action is worth telling even of a hostile that has some other mistake.
        behaviour = self._read_behaviour(values)
        if missing or None in values.values() or behaviour is None:
            return None
        keys = {key: value for key, value in values.items() if key not in ("profile", "behaviour")}
        if sort is schema.HeroForm:
            return self._build_hero(name, keys, layers[-1])
        return Hostile(name, **keys, behaviour=behaviour)

    def _has_keys_of_the_other_side(
        self, name: str, sort: type[schema.HeroForm | schema.HostileForm], layers: list[Layer]
    ) -> bool:
        for layer in layers:
            if key := next((key for key in layer.values if key in _NOT_ITS_KEYS[sort]), None):
                message = f"{quoted(name)} is {sort.called}, which has no '{key}'"
                self._report.tell(layer.form.key(key), forms.UNKNOWN_KEY, message, "delete that")
                return True
        return False

    def _build_hero(self, name: str, keys: dict[str, Any], last: Layer) -> Hero | None:
        at, defence, condition = keys.pop("at"), keys.pop("defence"), Condition(**keys)
        wounds, spaces = condition.wounds + condition.grievous, self._conventions.activation_spaces
        if wounds > spaces and self._judges_room:
            message = f"{quoted(name)} has {wounds} wounds of both kinds, and room for {spaces}"
            advice = "correct them, and for a hero who took more add 'out: true'"
            self._report.tell(last.where("grievous", "wounds"), IMPOSSIBLE_WOUNDS, message, advice)
            return None
        return Hero(name, at, defence, condition)

    def _read_behaviour(self, values: dict[str, Any]) -> tuple[str, ...] | None:
        if (actions := values.get("actions", STANDARD_ACTIONS)) is None:
            return None
        rows = {node: _check_action(node, actions, self._report) for node in dict.fromkeys(values.get("behaviour", ()))}
        return None if None in rows.values() else tuple(rows[node] or "" for node in values.get("behaviour", ()))

    def _find_in_walls(self) -> list[tuple[str, str]]:
        """Returns each wall square that has a model in it, with what is wrong there."""
        if not isinstance(self.board, Grid):
            return []
        squares = {name: entry.form["at"].text.lower() for name, entry in self._entries.items()}
        return [(at, f"{quoted(name)} is in a wall") for name, at in squares.items() if self.board.is_wall(at)]

    def _check_room(
        self, settled: Mapping[str, list[Model]], arriving: Mapping[str, Model], entries: Mapping[str, Layer]
    ) -> list[tuple[str, str]]:
        """Reports, and returns, the first model that has no place in each space. The settled are never at fault."""
        trouble = []
        for space, newcomers in group_by_space(arriving.values()).items():
            there = [model for model in settled.get(space, ()) if model.id not in arriving]
            for model in newcomers:
                if message := self._report_misfit(model, there, entries[model.id].where("at", "size", "out", "hurt")):
                    trouble.append((space, message))
                    break
                there.append(model)
        return trouble

    def _report_misfit(self, model: Model, there: list[Model], node: Node) -> str | None:
        """Returns why the model cannot join those who are there, if it cannot."""
        others, holds = list_first(quoted(other.id) for other in there), self._conventions.space_holds
        if there and isinstance(there[0], Hero) != isinstance(model, Hero):
            message = f"{quoted(model.id)} is in {model.at} with {others}, and a hostile never shares a hero's space"
            self._report.tell(node, SHARED_SPACE, message, "move one of them")
        elif self._judges_room and not can_fit_together([*there, model], holds):
            message = f"{model.at} has no room for {quoted(model.id)} as well as {others}"
            why = f"a space holds {holds}, and a large or huge hostile takes all of it"
            self._report.tell(node, OVERFULL, f"{message}: {why}", "move one of them")
        else:
            return None
        return message


UNKNOWN_ACTION = Check(
    "unknown-action",
    "A behaviour table or a case names an action that is not `advance`, `charge` or one of the hostile's own.",
    topic="spaces",
    example="spaces: {hall: [stair]}\n"
    "hostiles: {rat: {at: hall, size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]},\n"
    "  behaviour: {1-3: hold, 4-12: advance}«→, actions: {hold: []}»}}",
    once_per_name=True,
)


def _check_action(node: Scalar, actions: Collection[str], report: Report) -> str | None:
    """Returns the hostile's own spelling of the action, or reports that it has none such and returns None."""
    if (name := find_action(node.text, actions)) is None:
        more = "" if report.nearest(node.text, actions) else ", or add it to the hostile's 'actions'"
        advice = report.offer(node.text, actions) + more
        report.tell(node, UNKNOWN_ACTION, f"there is no action {quoted(node.text)}", advice)
    return name


@dataclass(frozen=True)
class CaseReader:
    """Reads a file's cases, and checks all that they name."""

    source: Source
    roster: Roster
    door_ids: dict[str, Scalar] | None
    report: Report

    def read(self, index: int, form: schema.TurnCaseForm) -> TurnCase | None:
        """Returns the case, or None if it has a mistake."""
        report, name, failures = self.report, form.hostile.text, self.report.failures
        report.check_id(form.hostile, name, self.roster.hostiles, "hostile")
        placed = self.roster.apply_place(form.place) if form.place else []
        found = next((model for model in placed if model.id == name), self.roster.models.get(name))
        hostile = found if isinstance(found, Hostile) and report.failures == failures else None
        action = self._read_action(form, hostile) if hostile else None
        if form.dice is not None and form.seed is not None:
            report.tell(form.key("seed"), forms.CONFLICTING_KEYS, "give your own 'dice' or a 'seed', and not both")
        doors = forms.get_section(form, "doors")
        for door, label in doors.ids.items():
            report.check_id(label, door, self.door_ids, "door")
        check_expects_something(form, report)
        expect = self._read_expect(form.expect, hostile) if form.expect else None
        if hostile is None or report.failures > failures:
            return None
        title, node = form.name or f"{name}: {action or 'behaviour roll'}", form.origin.node
        changes = forms.get_section(form, "place").readable()
        overrides = frozenset((id, key) for id, change in changes for key in change.given())
        asked = title, name, action, form.choose, form.dice, form.seed
        opened: dict[str, bool] = {door: state == "open" for door, state in doors.items()}
        return TurnCase(*asked, tuple(placed), overrides, opened, expect, self.source.where(node.start), node, index)

    def _read_action(self, form: schema.TurnCaseForm, hostile: Hostile) -> str | None:
        if form.action:
            return _check_action(form.action, hostile.actions, self.report)
        if not hostile.behaviour:
            message = f"{quoted(hostile.id)} has no 'behaviour', so the case needs an 'action', such as advance"
            self.report.tell(form.origin.node, forms.MISSING_KEY, message)
        elif form.dice is None and form.seed is None and hostile.only_action is None:
            message = "this case needs an 'action', or else 'dice' that begin with the behaviour roll"
            self.report.tell(form.origin.node, forms.MISSING_KEY, message)
        return None

    def _read_expect(self, form: schema.OddsForm, hostile: Hostile | None) -> dict[str, Any]:
        """Returns the keys as the JSON would spell them."""
        roster, report = self.roster, self.report
        readers: dict[str, Callable[[Any], object]] = {
            "ends": lambda nodes: [find_space(roster.board, node, report) for node in nodes],
            "route": lambda nodes: [find_space(roster.board, node, report) for node in nodes],
            "targets": lambda nodes: [self._read_hero_id(node, node.text) for node in nodes],
            "target": lambda node: node and self._read_hero_id(node, node.text),
            "heroes": lambda named: {self._read_hero_id(named.ids[it], it): forms.dump_form(named[it]) for it in named},
            "hostile": lambda node: report.check_id(node, node.text, roster.hostiles, "hostile") and node.text,
            "action": lambda node: hostile and _check_action(node, hostile.actions, report),
            "attacks": lambda attacks: [self._read_expect(attack, hostile) for attack in attacks],
        }
        return {key: readers[key](it) if key in readers else forms.dump_form(it) for key, it in form.given().items()}

    def _read_hero_id(self, node: Node, name: str) -> str:
        self.report.check_id(node, name, self.roster.heroes, "hero")
        return name


def read_dungeon(source: Source, root: MappingNode, report: Report) -> LoadedDungeon | None:
    _check_limits(root)
    if (form := schema.DungeonForm.read(root, report)) is None:
        return None
    board = read_board(source, form, report)
    divided, trouble = (None, []) if board is None else add_partitions(form, board, report)
    given = form.conventions.given() if form.conventions else {}
    conventions = Conventions(**{key: value for key, value in given.items() if key != "dice"})
    _drop_shared_ids(form, report)
    roster = Roster(form, board, conventions, report)
    reader = CaseReader(source, roster, forms.get_known_ids(form, "doors"), report)
    cases = [reader.read(index, case) for index, case in enumerate(form.cases or ()) if case]
    for name, label in () if report.failures else roster.unused_profiles.items():
        report.tell(label, forms.UNUSED, f"nothing has the profile {quoted(name)}", "use it, or delete it")
    _warn_of_missing_sees(form, roster, report)
    if divided is None:
        return None
    position = Position(divided, conventions=conventions, name=form.name)
    return LoadedDungeon(
        source=source,
        root=root,
        position=position.with_models(*roster.models.values()),
        cases=tuple(filter(None, cases)),
        trouble=(*trouble, *roster.trouble),
        override=roster.override,
    )


NO_SEES = Check(
    "no-sees",
    "A ranged weapon attacks only what is visible and not adjacent, and between named spaces that needs `sees`.",
    topic="spaces",
    level="warning",
    example="spaces: {hall: [stair], stair: [gate]}\n"
    "«→sees: {hall: [gate]}\n"
    "»hostiles: {archer: {at: hall, size: small, move: 3, weapon: {type: ranged, dice: [d8], damage: [1, 2]}}}",
)


def _warn_of_missing_sees(form: schema.DungeonForm, roster: Roster, report: Report) -> None:
    """Warns of a ranged weapon with no `sees`: named spaces then see only neighbours, which it cannot attack."""
    if form.spaces is None or form.sees is not None or report.failures:
        return
    for name, model in roster.models.items():
        if isinstance(model, Hostile) and model.weapon.type == "ranged" and not model.off_board:
            what = f"{quoted(name)} has a ranged weapon, but no space sees beyond its neighbours, so it never attacks"
            advice = "list the spaces that see each other under 'sees'"
            report.tell(forms.get_section(form, "hostiles").ids[name], NO_SEES, what, advice)
            return


def _check_limits(root: MappingNode) -> None:
    """Raises a Mistake for too many heroes or hostiles. They are counted in the bare tree, so a refusal is quick."""
    for key, value in root.entries():
        most = {"heroes": schema.MOST_HEROES, "hostiles": schema.MOST_HOSTILES}.get(word := as_word(key.text))
        if most and isinstance(value, MappingNode):
            ids: list[Node] = [label for label, _ in value.entries() if label.text != "note"]
            if len(ids) > most:
                message = f"a board holds at most {most:,} {word}, and this has {len(ids):,}"
                raise Mistake(ids[most], TOO_MANY, message, "split it")


def _drop_shared_ids(form: schema.DungeonForm, report: Report) -> None:
    heroes, hostiles = form.heroes, form.hostiles
    if heroes and hostiles:
        for name in heroes.keys() & hostiles.keys():
            later = max(heroes.ids[name], hostiles.ids[name], key=lambda label: label.start)
            report.tell(later, forms.DUPLICATE_ID, "a hero and a hostile cannot share an id", "rename one")
            heroes[name] = hostiles[name] = None
