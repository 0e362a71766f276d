"""The leader's choices, as they are typed: `e1`, `e1:hunter` or `:hunter`.

For an action with several runs of Moves or weapon actions, commas divide them: `c1,e1:hunter,knight`.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from skirmish.document.spelling import as_id
from skirmish.dungeon.position import Position
from skirmish.problems import SkirmishError, suggestion

Names = tuple[str | None, ...]  # None leaves that one to the default


@dataclass(frozen=True)
class Choice:
    """Like `ends` and `targets`, `spaces` are for the last runs of Moves and `heroes` for the first weapon actions."""

    spaces: Names = ()
    heroes: Names = ()

    def __str__(self) -> str:
        spaces, heroes = (",".join(name or "" for name in names) for names in (self.spaces, self.heroes))
        return f"{spaces}:{heroes}" if heroes else spaces


@dataclass(frozen=True)
class Tie:
    """What the leader is asked: the legal ends of a run of Moves, each with the heroes that it could then attack.

    With just one end, the choice is of a hero. The first end, or the first hero, is what it takes by default.
    """

    position: Position
    hostile: str
    ends: Mapping[str, Sequence[str]]

    def allows(self, space: str | None, hero: str | None) -> bool:
        return any(space in (None, end) and hero in (None, *heroes) for end, heroes in self.ends.items())


# Gives a space and a hero that the tie allows. Either may be None.
Leader = Callable[[Tie], tuple[str | None, str | None]]


def read_choice(position: Position, text: str) -> Choice:
    """Any name may itself hold a colon or a comma, so each way of dividing the text is tried."""
    board, heroes = position.board, position.heroes
    for before, after in [(text, ""), *divisions(text, ":"), ("", text)]:
        spaces, chosen = _names(before, board.spaces, board.spelt), _names(after, heroes, str)
        if spaces is not None and chosen is not None and any(spaces + chosen):
            return Choice(spaces, chosen)
    before, _, after = text.partition(":")
    for name in map(as_id, after.split(",")):
        if name and name not in heroes:
            raise SkirmishError(f"there is no hero '{name}' to choose; {suggestion(name, heroes)}")
    spaces_typed = [board.spelt(as_id(name)) or None for name in before.split(",")]
    if not any(spaces_typed):
        raise SkirmishError("a choice is SPACE, SPACE:HERO or :HERO, and cannot be empty")
    # A space that the board lacks is refused along with any other illegal end, where the legal ones are known.
    return Choice(tuple(spaces_typed), _names(after, heroes, str) or ())


def divisions(text: str, divider: str) -> Iterator[tuple[str, str]]:
    return ((text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == divider)


def _names(text: str, known: Collection[str], spelt: Callable[[str], str]) -> Names | None:
    if not text.strip():
        return ()
    for parts in ([text], text.split(",")):
        names = [spelt(as_id(part)) for part in parts]
        if all(not name or name in known for name in names):
            return tuple(name or None for name in names)
    return None


def as_typed(spaces: Sequence[str | None], heroes: Sequence[str | None]) -> str:
    """The shortest text for these choices, given one for each run of Moves and each weapon action."""
    first = next((index for index, space in enumerate(spaces) if space), len(spaces))
    last = max((index + 1 for index, hero in enumerate(heroes) if hero), default=0)
    return str(Choice(tuple(spaces[first:]), tuple(heroes[:last])))
