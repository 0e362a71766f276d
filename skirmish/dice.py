"""Where dice come from: a seed, a list that the players give, or a question for each roll."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from numbers import Integral
from typing import TypeVar

from skirmish.errors import SkirmishError

Face = TypeVar("Face", bound=int | str)

D6 = (1, 2, 3, 4, 5, 6)
D12 = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)

MOST_DICE = 20  # in one roll


class Dice(ABC):
    """A source of rolls."""

    seed: int | None = None

    @abstractmethod
    def roll(self, faces: Sequence[Face], purpose: str) -> Face:
        """Returns one die's result. `faces` has an entry for each side, so a result on four sides is in it four times.

        `purpose` completes "the next die is for ...", as in "guard's defence roll".
        """

    @property
    def left_over(self) -> list[str]:
        """The dice that the players gave and nothing has used."""
        return []


class SeededDice(Dice):
    """The same seed gives the same rolls, on any machine."""

    def __init__(self, seed: int) -> None:
        if isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0:
            raise SkirmishError(f"a seed is a whole number from 0 up, such as 42, and not {seed!r}")
        self.seed = int(seed)
        self._random: random.Random = random.Random(self.seed)

    def roll(self, faces: Sequence[Face], purpose: str) -> Face:
        # Python promises the same sequence in every version for random() alone, and not for choice().
        return faces[int(self._random.random() * len(faces))]


class GivenDice(Dice):
    """The players' own rolls, used in order."""

    def __init__(self, rolls: Iterable[int | str]) -> None:
        self._rolls = [str(roll).strip() for roll in rolls]
        self._used = 0

    def roll(self, faces: Sequence[Face], purpose: str) -> Face:
        if self._used == len(self._rolls):
            given = f"after {', '.join(self._rolls)} the next" if self._rolls else "the first"
            raise SkirmishError(f"too few dice: {given} is for {purpose}; add it ({_list_faces(faces)})")
        text = self._rolls[self._used]
        self._used += 1
        face = _find_face(text, faces)
        if face is None:
            wrong = f"die {self._used} is for {purpose} and cannot show '{text}'"
            raise SkirmishError(f"{wrong}; give {_list_faces(faces)}")
        return face

    @property
    def left_over(self) -> list[str]:
        return self._rolls[self._used :]


class AskedDice(Dice):
    """The players' own rolls, one at a time. `ask` puts a question and returns the answer, or None at the end."""

    def __init__(self, ask: Callable[[str], str | None]) -> None:
        self._ask = ask

    def roll(self, faces: Sequence[Face], purpose: str) -> Face:
        question = f"Die for {purpose} ({_list_faces(faces)}):"
        while (answer := self._ask(question)) is not None:
            if (face := _find_face(answer.strip(), faces)) is not None:
                return face
            question = f"That die cannot show '{answer.strip()}'. Type {_list_faces(faces)}:"
        raise SkirmishError(f"too few dice: the answers ended, and the next is for {purpose}")


def make_dice(dice: Iterable[int | str] | None = None, seed: int | None = None) -> Dice | None:
    """Returns the players' own dice, or seeded ones, or None when nothing is to be rolled."""
    if dice is None:
        return None if seed is None else SeededDice(seed)
    if seed is not None:
        raise SkirmishError("give your own dice or a seed, and not both")
    if isinstance(dice, str | bytes | Set | Mapping) or not isinstance(dice, Iterable):
        raise SkirmishError(f"dice are a list of faces in order, such as [3, 5], and not {dice!r}")
    return GivenDice(dice)


def make_seed() -> int:
    """Returns a seed that nobody chose, short enough to read out and type again."""
    return random.SystemRandom().randrange(1_000_000)


def _find_face(text: str, faces: Sequence[Face]) -> Face | None:
    return next((face for face in faces if str(face) == text.lower()), None)


def _list_faces(faces: Sequence[int | str]) -> str:
    if all(isinstance(face, int) for face in faces):
        return f"{faces[0]} to {faces[-1]}"
    *others, last = map(str, dict.fromkeys(faces))
    return f"{', '.join(others)} or {last}" if others else last
