"""A sheet's columns, and the words that spreadsheets put in them."""

import re

from skirmish.document.spelling import as_word

ASKING = ("from", "to", "name", "attack")
KEYS = ("facing", "height", "elevation", "stands_on")  # of either model, besides where it is
PLACING = tuple(f"{who}_{key}" for who in ("from", "to") for key in ("x", "y", *KEYS))
EXPECTING = (
    *("visible", "in_arc", "cover", "distance", "woods", "in_range", "outcome"),
    *("doubtful", "line", "blocked_by", "showing", "cover_from", "close_calls", "rise", "line_heights"),
)
COLUMNS = {as_word(name): name for name in (*ASKING, *PLACING, *EXPECTING)}

LENGTHS = frozenset({"distance", "woods", "rise", *(it for it in PLACING if not it.endswith(("facing", "stands_on")))})
NUMBERS = LENGTHS | {"from_facing", "to_facing", "showing"}
TRUTHS = frozenset({"visible", "in_arc", "in_range", "doubtful"})
LISTS = frozenset({"blocked_by", "cover_from", "close_calls"})

# Headings that people try, and the column that they want.
MISTAKEN = {
    **dict.fromkeys(["attacker", "shooter"], "from"),
    **dict.fromkeys(["los", "lineofsight", "sight", "sees", "seen", "cansee"], "visible"),
    **{"target": "to", "weapon": "attack", "arc": "in_arc", "range": "distance", "result": "outcome"},
    **{"x": "from_x", "y": "from_y", "facing": "from_facing"},
}

# A spreadsheet saves TRUE and FALSE in its own language. No word here is a yes in one and a no in another.
_YES_AND_NO = """
    true/false yes/no y/n 1/0 t/f on/off wahr/falsch vrai/faux verdadero/falso vero/falso verdadeiro/falso
    waar/onwaar sant/falskt sand/falsk sann/usann tosi/epätosi prawda/fałsz pravda/nepravda igaz/hamis
    истина/ложь doğru/yanlış ja/nein ja/nee ja/nej ja/nei oui/non sí/no si/no sì/no sim/não ✓/✗ ✔/✘ ☑/☐
"""
YES_AND_NO = [(yes, no) for yes, _, no in (pair.partition("/") for pair in _YES_AND_NO.split())]
_TRUTH = {word.upper(): word == yes for yes, no in YES_AND_NO for word in (yes, no)}
_DRESSED_TRUTH = re.compile(r"=?(\w+?)(?:\(\)|[.,]0+)")

is_error = re.compile(r"#(N/A|[A-Z/0]+[!?])|Err:\d+").fullmatch  # what a spreadsheet shows for a broken formula
_REMARK = re.compile(r"#.*|(notes?|comments?|remarks?)\b.*", re.IGNORECASE | re.DOTALL)
_WITH_UNIT = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]", re.DOTALL)
_AS_TEXT = re.compile(r"""'(\s*[-=+@'\d].*)|="(.*)\"""", re.DOTALL)


def truth(text: str) -> bool | None:
    """Also as `=TRUE()` and `1.0`."""
    dressed = _DRESSED_TRUTH.fullmatch(text)
    return _TRUTH.get((dressed[1] if dressed else text).upper())


def is_remark(heading: str) -> bool:
    return bool(_REMARK.fullmatch(heading)) and not is_error(heading)


def heading_parts(heading: str) -> tuple[str | None, str]:
    """The column that it names, and what follows in brackets, as in `Distance (cm)`."""
    with_unit = _WITH_UNIT.fullmatch(heading[:100])
    name, unit = with_unit.groups() if with_unit else (heading[:100], "")
    return COLUMNS.get(as_word(name.strip("?:*'"))), unit.strip().lower()


def unguarded(text: str) -> str:
    """Without the apostrophe or the `="..."` that stops a spreadsheet from taking text for a formula or a number."""
    found = _AS_TEXT.fullmatch(text) if text.startswith(("'", "=")) else None
    return (found[1] or found[2] or "").strip() if found else text
