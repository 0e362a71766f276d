"""An attack's effects as its card prints them. What is not understood is left to the players, word for word."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MOST_STRIKES = 100
_STATUSES = "captured distracted dominated immobilised infected on_fire poisoned scared stunned weakened knocked_down"
_AS_TYPED = str.maketrans(dict.fromkeys("“”″", '"') | dict.fromkeys("’′", "'") | dict.fromkeys("−–—‑", "-"))
_CLAUSE_END = re.compile(r"[,.](?!\d)|(?<!\d)[,.]")  # but not a decimal point
_CONDITION = re.compile(r"\b(vs|if|when|for)\b", re.IGNORECASE)
_ABBREVIATED = re.compile(r"\b(vs)\.", re.IGNORECASE)  # whose full stop ends no clause
# What is in brackets is one effect, and so is a sentence from the condition that opens it.
_KEPT_TOGETHER = re.compile(r"\([^)]*\)|(?:^|(?<=[,.] ))(?:if|when)\b(?:[^.]|\.\d)*", re.IGNORECASE)
_MASK, _UNMASK = str.maketrans(",.+", "\x01\x02\x03"), str.maketrans("\x01\x02\x03", ",.+")
_MEANINGS: dict[str, tuple[str, object]] = {
    **{it.replace("_", ""): ("status", it) for it in _STATUSES.split()},
    **{f"-1d{sides}health": ("damage", f"D{sides}") for sides in (3, 6)},
    **{f'blast{size}"': ("template", f"blast{size}") for size in (3, 5)},
    **dict.fromkeys(["teardrop", "flamethrowertemplate"], ("template", "flamer")),
    "knockdown": ("status", "knocked_down"),
    "cannotaim": ("can_aim", False),
}


class CardEffects(NamedTuple):
    understood: list[tuple[str, str, object]]  # the words, the key of the attack that they set, and its value
    for_players: list[str]


def read_effects(text: str) -> CardEffects:
    found = CardEffects([], [])
    for clause in _split_into_clauses(text):
        for words in [clause] if _CONDITION.search(clause) else _split_at_pluses(clause):
            if meaning := _find_meaning(words := words.translate(_UNMASK)):
                found.understood.append((words, *meaning))
            else:
                found.for_players.append(words)
    return found


def _split_into_clauses(text: str) -> Iterator[str]:
    """Yields the clauses of each line, with the marks that join nothing masked."""
    for line in text.splitlines():
        masked = _ABBREVIATED.sub("\\1\x02", " ".join(line.split()))
        masked = _KEPT_TOGETHER.sub(lambda it: it[0].translate(_MASK), masked)
        yield from map(str.strip, _CLAUSE_END.split(masked))


def _split_at_pluses(clause: str) -> Iterator[str]:
    """Yields the effects that are joined. The plus of a bonus, as in `Strike +1`, joins nothing."""
    parts: list[str] = []
    for piece in clause.split("+"):
        if parts and piece[:1].isdigit() and not _find_meaning(piece):
            parts[-1] += f"+{piece}"
        else:
            parts.append(piece)
    yield from filter(None, map(str.strip, parts))


def _find_meaning(words: str) -> tuple[str, object] | None:
    words = "".join(words.lower().translate(_AS_TYPED).replace("''", '"').split())
    if found := re.fullmatch(r"(0|-\d{1,3})health", words):
        return "damage", abs(int(found[1]))
    if (found := re.fullmatch(r"(\d{1,3})shots?", words)) and 1 <= int(found[1]) <= MOST_STRIKES:
        return "strikes", int(found[1])
    return _MEANINGS.get(words)
