"""The shape of an explained ruling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Source = Literal["book", "play", "ours", "house"]
# Whether it goes the attacker's way, for colour. The words always say so too.
Tone = Literal["yes", "no", "doubt", "plain"]

SOURCES: dict[Source, str] = {"book": "Rulebook", "play": "Common play", "ours": "Our reading", "house": "House rule"}


@dataclass(frozen=True)
class Rule:
    """A rule and whose it is. `house` is a convention that the scenario has changed."""

    source: Source
    text: str

    def __str__(self) -> str:
        return f"{SOURCES[self.source]}: {self.text}"


@dataclass(frozen=True)
class Step:
    """What one step found, any figures and remarks, and the rules that decided it."""

    title: str
    tone: Tone
    finding: str
    details: Sequence[str] = ()
    rules: Sequence[Rule] = ()


@dataclass(frozen=True)
class Explanation:
    verdict: str
    tone: Tone
    steps: Sequence[Step]
