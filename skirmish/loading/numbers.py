"""Numbers as people type them: `010`, `2,5`, `1 1/2"`, `½"`, `32 mm`, `90°`."""

import math
import re
import unicodedata

from skirmish.document.parser import Mistake
from skirmish.document.spelling import as_id
from skirmish.document.tree import Scalar
from skirmish.geometry.tolerances import MILLIMETRE
from skirmish.loading.report import quoted
from skirmish.problems import Check

INCHES_IN = {
    **dict.fromkeys(["in", "inch", "inches", "ins", '"'], 1.0),
    **dict.fromkeys(["mm", "millimetre", "millimetres", "millimeter", "millimeters"], MILLIMETRE),
    **dict.fromkeys(["cm", "centimetre", "centimetres", "centimeter", "centimeters"], 10 * MILLIMETRE),
    **dict.fromkeys(["ft", "foot", "feet", "'"], 12.0),
}
DEGREES = frozenset({"", "°", "deg", "degs", "degree", "degrees"})

_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]*)?").fullmatch
_SIGNS = str.maketrans(
    {**dict.fromkeys("“”„″", '"'), **dict.fromkeys("‘’′´", "'"), **dict.fromkeys("−–‐‑", "-"), "º": "°", "˚": "°"}
)
VULGAR = re.compile("[¼-¾⅐-⅞]")
_QUANTITY = re.compile(
    r"""(?P<sign>[-+]?)\ ?
    (?: (?:(?P<whole>\d+)(?:\ +|-))? (?P<top>\d+)\ ?[/⁄]\ ?(?P<bottom>\d+)
      | (?P<decimal>(?:\d+(?:\.\d*|,\d+)?|\.\d+)(?:e[-+]?\d+)?) )
    \ *(?P<unit>[^\W\d_]+|["'°%])?\.?""",
    re.VERBOSE,
)
_FEET_AND_INCHES = re.compile(r"(\d+) ?(?:'|ft) ?(\d.*(?:\"|in))")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_ENDLESS = re.compile(r"[-+]?(?:\.?inf|infinity|infinite|\.?nan|∞)")


def quantity(node: Scalar) -> tuple[float, str] | None:
    """The number and whatever unit follows it, in lower case; None if the text is no number."""
    if _PLAIN(node.text):
        return float(node.text), ""
    return _quantity(node, _tidied(node.text)) if len(node.text) < 400 else None


def _tidied(text: str) -> str:
    text = VULGAR.sub(lambda found: f" {unicodedata.normalize('NFKD', found[0])} ", as_id(text))
    return " ".join(text.translate(_SIGNS).replace("''", '"').lower().split())


NOT_FINITE = Check(
    "not-finite",
    "A number is infinite, or is NaN. For a weapon that reaches anywhere, give a range longer than the table.",
    topic="keys",
    wrong="attacks: {gun: {type: ranged, range: .inf, strike: 7}}\nmodels: {spy: {at: [4, 12], attacks: [gun]}}",
    mend=(".inf", "999"),
)
AMBIGUOUS_NUMBER = Check(
    "ambiguous-number",
    "A comma could divide two numbers, mark a decimal or mark thousands, and nothing shows which.",
    topic="keys",
    wrong="models: {spy: {at: [12,5, 3]}}",
    mend=("12,5", "12.5"),
)


def _quantity(node: Scalar, text: str) -> tuple[float, str] | None:
    if (feet := _FEET_AND_INCHES.fullmatch(text)) and (rest := _quantity(node, feet[2])):
        return 12 * float(feet[1]) + rest[0], rest[1]
    found = _QUANTITY.fullmatch(text)
    if found is None:
        value = math.inf if _ENDLESS.fullmatch(text) else None
    elif decimal := found["decimal"]:
        if _THOUSANDS.fullmatch(decimal):
            readings = f"{decimal.replace(',', '')} or {decimal.replace(',', '.')}"
            raise Mistake(node, AMBIGUOUS_NUMBER, f"{decimal} could be {readings}", "write the one that you mean")
        value = float(decimal.replace(",", "."))
    else:
        bottom = float(found["bottom"])
        value = float(found["whole"] or 0) + (float(found["top"]) / bottom if bottom else math.inf)
    if value is not None and not math.isfinite(value):
        raise Mistake(node, NOT_FINITE, f"{quoted(node.text)} is no number that can be measured", "give a real one")
    if found is None or value is None:
        return None
    return -value if found["sign"] == "-" else value, found["unit"] or ""


UNKNOWN_UNIT = Check(
    "unknown-unit",
    "The units of length are `mm`, `cm`, `in` or `\"`, and `ft` or `'`. Angles are degrees.",
    topic="keys",
    wrong="board: {width: 1 yd, depth: 2 ft}",
    mend=("1 yd", "3 ft"),
)


def in_inches(node: Scalar, value: float, unit: str) -> float:
    if unit not in INCHES_IN:
        raise Mistake(node, UNKNOWN_UNIT, f"{quoted(unit)} is no unit of length here", 'use mm, cm, in, " or ft')
    # Dividing keeps 25.4 mm exactly an inch.
    return value / round(1 / INCHES_IN[unit], 2) if INCHES_IN[unit] < 1 else value * INCHES_IN[unit]
