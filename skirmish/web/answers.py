"""The answer to a question about a text: the table and the ruling that there would be, with this change."""

from dataclasses import asdict

from skirmish.problems import Problem, SkirmishError
from skirmish.table.ruling import Ruling
from skirmish.views.pictures import ruling_overlay
from skirmish.views.words import Explanation, explain
from skirmish.views.words.explanation import SOURCES
from skirmish.web.board import Json, table_json, terrain, terrain_stamp
from skirmish.web.desks import remembered
from skirmish.web.dispute import fitted, needs_dice, rule
from skirmish.web.draft import MISPLACED, Draft
from skirmish.web.editing import changed
from skirmish.web.editing.models import glimpsed
from skirmish.web.messages import Dispute, MoveModel, Question

_OUT_OF_PLACE = ("out_of_arc", "no_sight")


def answer(question: Question) -> Json:
    draft, dispute, change = remembered(question.text), question.dispute, question.change
    if change:
        glimpse = glimpsed(draft, change) if isinstance(change, MoveModel) else None
        draft = glimpse or remembered(changed(draft, change).text)
        dispute = dispute.model_copy(update={"dice": None, "seed": None})  # they were rolled for another table
    if not draft.broken:
        dispute = fitted(dispute, draft.table)
    return {
        "table": table_json(draft),
        "terrain_stamp": (stamp := terrain_stamp(draft)),
        "terrain": None if stamp == question.terrain_stamp else terrain(draft),
        "problems": problems_json(draft),
        "dispute": dispute.model_dump(),
        "ruling": _ruling(draft, dispute, question.scale),
    }


def problems_json(draft: Draft) -> list[Json]:
    return [_problem(draft, problem) for problem in draft.file.problems]


def _problem(draft: Draft, problem: Problem) -> Json:
    """On the page a thing is put right by dragging it, so the advice for a file is left off."""
    stops = problem in draft.table_errors
    misplaced = stops and problem.code in MISPLACED
    return {
        "line": problem.line,
        "spot": problem.spot,
        "message": problem.what if misplaced else problem.message,
        "kind": "misplaced" if misplaced else "broken" if stops else "stale" if problem.level == "error" else "warning",
    }


def _ruling(draft: Draft, dispute: Dispute, scale: float) -> Json | None:
    try:
        found = ruled(draft, dispute)
    except SkirmishError as error:
        return no_ruling(error)
    if found is None:
        return None
    ruling = found[0]
    return ruling_json(*found) | {"overlay": ruling_overlay(ruling, scale, shadow=ruling.plan_view.shadow_is_exact)}


def ruled(draft: Draft, dispute: Dispute) -> tuple[Ruling, str | None] | None:
    """None until there is a pair, on a legal table."""
    return None if draft.table_errors or dispute.attacker is None or dispute.target is None else rule(draft, dispute)


def no_ruling(why: object) -> Json:
    return {"verdict": f"No ruling: {why}.", "tone": "plain", "steps": [], "overlay": None}


def explanation_json(told: Explanation) -> Json:
    return {
        "verdict": told.verdict,
        "tone": told.tone,
        "steps": [
            asdict(step) | {"rules": [{"source": SOURCES[it.source], "text": it.text} for it in step.rules]}
            for step in told.steps
        ],
    }


def ruling_json(ruling: Ruling, next_die: str | None) -> Json:
    """A shadow that must be traced is slow, as are the two views of heights, so those follow if it is not whole."""
    told, shot = explain(ruling, pending=True), ruling.shot
    return {
        **explanation_json(told),
        "named": [*(shot.targets if shot else ()), *ruling.hidden_by, *ruling.giving_cover],
        "has_heights": ruling.levels is not None,
        "is_whole": ruling.plan_view.shadow_is_exact and ruling.levels is None,
        "next_die": next_die,
        "needs_dice": needs_dice(ruling),
        "needs_a_move": bool(shot and (shot.reason in _OUT_OF_PLACE or not (shot.reason or shot.in_range))),
        "is_rolled": bool(shot and (shot.rolls or shot.working.doubt_die)),
        "has_effect": bool(shot and shot.hits),
    }
