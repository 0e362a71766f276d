"""Numbers and lists as players read them. No figure is rounded so far that it seems to contradict a ruling."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from skirmish.geometry.tolerances import LENGTH, MILLIMETRE

USUAL_PLACES = 2
MOST_PLACES = 7  # enough to tell apart any two lengths that the rules do

Pairs = Sequence[tuple[float, float]]


def inches(length: float, limit: float = 0.0) -> str:
    """Returns a length, with as many places as it takes to show which side of the limit it is on."""
    return format_against(length, limit)[0]


def format_against(length: float, limit: float) -> tuple[str, str, str]:
    """Returns a length, a limit and the difference between them, rounded alike so that the three add up."""
    if abs(length - limit) <= LENGTH:
        length = limit
    places = max(_count_places(length, limit), _count_places(length if length > LENGTH else 0, 0))
    difference = abs(round(length, places) - round(limit, places))
    return f'{number(length, places)}"', f'{number(limit, places)}"', f'{number(difference, places)}"'


@dataclass(frozen=True)
class Rounding:
    """A way to round figures that are compared in pairs, and may differ by at most what is `allowed`."""

    places: int
    allowed: float

    @classmethod
    def choose(cls, pairs: Pairs, over: Pairs, allowed: float, least: int, ends: Sequence[float] = ()) -> Self:
        """Returns the coarsest rounding in which just the pairs that are `over` read so, and none rounds to the `ends`.

        A pair that was let off for being barely over reads as over at any number of places, and is left so.
        """
        within = [pair for pair in pairs if abs(pair[0] - pair[1]) <= allowed + LENGTH]
        within = [pair for pair in within if pair not in over and pair[::-1] not in over]
        figures = [figure for pair in pairs for figure in pair if ends and figure not in ends]
        for places in range(least, MOST_PLACES):
            it = cls(places, allowed)
            agrees = all(map(it._reads_over, over)) and not any(map(it._reads_over, within))
            if agrees and not any(round(figure, places) in ends for figure in figures):
                return it
        return cls(MOST_PLACES, allowed)

    def __call__(self, figure: float) -> str:
        return number(figure, self.places)

    @property
    def limit(self) -> str:
        return number(self.allowed, max(self.places, USUAL_PLACES))

    def format_widest_gap(self, pairs: Pairs) -> str:
        """Returns the largest difference, as a reader would work it out from the rounded figures."""
        return self(max(abs(float(self(a)) - float(self(b))) for a, b in pairs))

    def _reads_over(self, pair: tuple[float, float]) -> bool:
        return float(self.format_widest_gap([pair])) > float(self.limit)


def millimetres(length: float, limit: float = 0.0) -> str:
    return f"{number(length / MILLIMETRE, _count_places(length / MILLIMETRE, limit / MILLIMETRE, 1))} mm"


def degrees(angle: float) -> str:
    """Returns whole degrees, unless that would make a small angle look like none."""
    return f"{number(angle, _count_places(angle, 0, 0 if angle >= 10 else 1))}°"


def point(at: Sequence[float]) -> str:
    return f"({', '.join(map(number, at))})"


def percent(part: float | Fraction) -> str:
    """Returns a whole percentage. 0% and 100% are kept for never and always."""
    whole = round(part * 100)
    if whole == 0 and part > 0:
        return "under 1%"
    if whole == 100 and part < 1:
        return "over 99%"
    return f"{whole}%"


def odds(chance: Fraction) -> str:
    """Returns the fraction and its percentage; or just that, if the fraction is too long to read out."""
    return f"{chance} ({percent(chance)})" if chance.denominator < 1000 else percent(chance)


def counted(count: int, one: str, many: str | None = None) -> str:
    """Returns the count and its noun, as in `1 move` or `2 moves`."""
    return f"{count} {one if count == 1 else many or one + 's'}"


def listed(names: Sequence[str], most: int | None = None, last: str = "and") -> str:
    """Returns the names as in a sentence. Past `most`, the rest are only counted."""
    if most is not None and len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def either(names: Sequence[str], most: int | None = None) -> str:
    return listed(names, most, "or")


def named(target: str | Sequence[float]) -> str:
    """Returns an id as it is, or else words such as `the point (4, 9)`."""
    return target if isinstance(target, str) else f"the point {point(target)}"


def _count_places(value: float, limit: float, least: int = USUAL_PLACES) -> int:
    """Returns the fewest decimal places, from `least` up, that tell the value from the limit."""
    if value == limit:
        return least
    telling = (places for places in range(least, MOST_PLACES) if round(value, places) != round(limit, places))
    return next(telling, MOST_PLACES)


def number(value: float, places: int = USUAL_PLACES) -> str:
    """Returns it as text, without needless zeros."""
    text = f"{value:z.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text
