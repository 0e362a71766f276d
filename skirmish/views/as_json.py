"""Rulings as JSON, with lengths unrounded."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skirmish.table.rulings import Measurement
    from skirmish.table.shots import Shot

# Plain ASCII, so that it survives any terminal and holds no character that one would obey.
_encode = json.JSONEncoder(ensure_ascii=True, allow_nan=False, check_circular=False).encode


def measurement_json(measured: "Measurement") -> dict[str, object]:
    """Only dicts, lists, text and numbers, exactly as a script would read them back."""
    line = measured.line
    return {
        "from": measured.from_,
        "to": measured.to if isinstance(measured.to, str) else list(measured.to),
        "distance": measured.distance,
        "in_arc": measured.in_arc,
        "visible": measured.visible,
        "doubtful": measured.doubtful,
        "line": None if line is None else [list(line[0]), list(line[1])],
        "woods": measured.woods,
        "blocked_by": measured.blocked_by,
        "showing": measured.showing,
        "cover": measured.cover,
        "cover_from": measured.cover_from,
        "close_calls": measured.close_calls,
        "off_table": measured.off_table,
    }


def shot_json(shot: "Shot") -> dict[str, object]:
    template = shot.template
    return measurement_json(shot) | {
        "attack": shot.attack,
        "seed": shot.seed,
        "outcome": shot.outcome,
        "reason": shot.reason,
        "action_spent": shot.action_spent,
        "in_range": shot.in_range,
        "template": None if template is None else {"kind": template.kind, "centre": list(template.centre)},
        "targets": shot.targets,
        "chances": {name: str(chance) for name, chance in shot.chances.items()},
        "rolls": [dict(vars(roll)) for roll in shot.rolls],
        "hits": shot.hits,
        "after": {name: dict(vars(condition)) for name, condition in shot.after.items()},
    }


def json_text(data: Mapping[str, object] | Sequence[object]) -> str:
    """A line for each key of an object, or each item of a list: easy to read and compare, and quick to write."""
    if isinstance(data, Mapping):
        lines, (opening, closing) = [f"{_encode(key)}: {_encode(value)}" for key, value in data.items()], ("{", "}")
    else:
        lines, (opening, closing) = list(map(_encode, data)), ("[", "]")
    body = ",\n  ".join(lines)
    return f"{opening}\n  {body}\n{closing}" if lines else opening + closing


def print_json(data: Mapping[str, object] | Sequence[object]) -> None:
    print(json_text(data))


def print_json_list(items: Iterable[object]) -> None:
    """As `print_json` prints a list, without holding it all."""
    opening = "[\n  "
    for item in items:
        sys.stdout.write(opening + _encode(item))
        opening = ",\n  "
    print("\n]" if opening[0] == "," else "[]")
