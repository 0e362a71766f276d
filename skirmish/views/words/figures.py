"""Numbers and lists as players read them. No figure is rounded so far that it seems to contradict a ruling."""

from collections.abc import Sequence
from fractions import Fraction

from skirmish.geometry.tolerances import LENGTH, MILLIMETRE

USUAL_PLACES = 2
MOST_PLACES = 7  # enough to tell apart any two lengths that the rules do


def inches(length: float, limit: float = 0.0) -> str:
    """A length, with as many places as it takes to show which side of the limit it is on."""
    return against(length, limit)[0]


def against(length: float, limit: float) -> tuple[str, str, str]:
    """A length, a limit and the difference between them, rounded alike so that the three add up."""
    if abs(length - limit) <= LENGTH:
        length = limit
    places = max(_places(length, limit, USUAL_PLACES), _places(length if length > LENGTH else 0, 0, USUAL_PLACES))
    difference = abs(round(length, places) - round(limit, places))
    return f'{_number(length, places)}"', f'{_number(limit, places)}"', f'{_number(difference, places)}"'


def millimetres(length: float, limit: float = 0.0) -> str:
    return f"{_number(length / MILLIMETRE, _places(length / MILLIMETRE, limit / MILLIMETRE, 1))} mm"


def degrees(angle: float) -> str:
    """Whole degrees, unless that would make a small angle look like none."""
    return f"{_number(angle, _places(angle, 0, 0 if angle >= 10 else 1))}°"


def point(at: Sequence[float]) -> str:
    return f"({', '.join(_number(number, USUAL_PLACES) for number in at)})"


def percent(part: float | Fraction) -> str:
    """0% and 100% are kept for never and always."""
    whole = round(part * 100)
    if whole == 0 and part > 0:
        return "under 1%"
    if whole == 100 and part < 1:
        return "over 99%"
    return f"{whole}%"


def odds(chance: Fraction) -> str:
    return f"{chance} ({percent(chance)})"


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(names: Sequence[str], most: int | None = None) -> str:
    """The names as in a sentence. Past `most`, the rest are only counted."""
    if most is not None and len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def named(target: str | Sequence[float]) -> str:
    return target if isinstance(target, str) else f"the point {point(target)}"


def _places(value: float, limit: float, least: int) -> int:
    if value == limit:
        return least
    telling = (places for places in range(least, MOST_PLACES) if round(value, places) != round(limit, places))
    return next(telling, MOST_PLACES)


def _number(value: float, places: int) -> str:
    text = f"{value:z.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text
