"""The shared table as the pages are sent it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from skirmish.table.position import Table
from skirmish.web.answers import problems_json
from skirmish.web.board import Json, table_json, terrain, terrain_stamp
from skirmish.web.shared.history import History
from skirmish.web.shared.journal import Player
from skirmish.web.shared.records import LogEntry, Moment, TableState
from skirmish.web.shared.shooting import modifiers

ENTRIES_SHOWN = 60
_MOST_SIDES = 20


@dataclass(frozen=True)
class Display:
    """`topic` is a number that changes when the ruling may. `players` are by their tokens, which nobody is sent."""

    moment: Moment
    topic: int
    text_revision: int  # at which the text last changed
    facts: Json
    terrain: list[Json]
    terrain_stamp: str
    players: Mapping[str, Json]


def display_of(
    now: TableState,
    file: Json,
    log: Sequence[LogEntry],
    players: Mapping[str, Player],
    history: History,
    last: Display | None,
) -> Display:
    moment, scenario = now.moment, now.moment.scenario
    is_same = last and (last.moment.text, last.moment.dispute) == (moment.text, moment.dispute)
    topic, stamp = last.topic + (not is_same) if last else 0, terrain_stamp(scenario)
    text_revision = last.text_revision if last and last.moment.text == moment.text else now.revision
    facts: Json = {
        "revision": now.revision,
        "text_revision": text_revision,
        "topic": topic,
        "shot": now.shot,
        "text": moment.text,
        "table": table_json(scenario, now.sides),
        "problems": problems_json(scenario),
        "dispute": moment.dispute.model_dump(),
        "modifiers": modifiers(moment.dispute),
        "file": file,
        "log": [vars(entry) for entry in islice(reversed(log), ENTRIES_SHOWN)],
    }
    seats: dict[str, Json] = {
        token: player._asdict() | {way: history.next_words(player.number, way) for way in ("undo", "redo")}
        for token, player in players.items()
    }
    pieces = last.terrain if last and last.terrain_stamp == stamp else terrain(scenario)
    return Display(moment, topic, text_revision, facts, pieces, stamp, seats)


def sides_of(table: Table, before: Sequence[str]) -> list[str]:
    """A side keeps its place, and so its colour, until it is gone and a new one takes that."""
    named = [*(it.side for it in table.models.values()), *(it.side for it in table.zones.values())]
    present, sides = dict.fromkeys(it for it in named if it is not None), list(before)
    for side in (it for it in present if it not in before):
        place = next((index for index, it in enumerate(sides) if it not in present), len(sides))
        sides[place : place + 1] = [side]
    return sides[:_MOST_SIDES]
