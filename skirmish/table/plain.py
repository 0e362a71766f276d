"""Rulings as plain data, under the keys that the JSON prints and that a case's `expect` names."""

from skirmish.table.shots import Shot
from skirmish.table.verdicts import Measurement


def verdict_json(verdict: Measurement) -> dict[str, object]:
    """Only dicts, lists, text and numbers, exactly as a script would read them back."""
    return _measured(verdict) | _shot(verdict) if isinstance(verdict, Shot) else _measured(verdict)


def _measured(measured: Measurement) -> dict[str, object]:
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
        "rise": measured.rise,
        "line_heights": measured.line_heights and list(measured.line_heights),
    }


def _shot(shot: Shot) -> dict[str, object]:
    template = shot.template
    return {
        "attack": shot.attack,
        "seed": shot.seed,
        "outcome": shot.outcome,
        "reason": shot.reason,
        "action_spent": shot.action_spent,
        "in_range": shot.in_range,
        "template": None if template is None else {"kind": template.kind, "centre": list(template.centre)},
        "targets": shot.targets,
        **{
            key: {name: str(chance) for name, chance in getattr(shot, key).items()}
            for key in ("chances", "chances_out", "chances_if_allowed")
        },
        "rolls": [dict(vars(roll)) for roll in shot.rolls],
        "hits": shot.hits,
        "after": {name: dict(vars(condition)) for name, condition in shot.after.items()},
    }
