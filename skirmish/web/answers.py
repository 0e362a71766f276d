"""The answer to the page's one question: make this change, and tell me the table and the ruling."""

from dataclasses import asdict

from skirmish.problems import Problem, SkirmishError
from skirmish.views.pictures import ruling_overlay
from skirmish.views.words import explain
from skirmish.views.words.explanation import SOURCES
from skirmish.web.board import Json, table_json, terrain, terrain_stamp
from skirmish.web.dispute import fitted, rule
from skirmish.web.draft import MISPLACED, Draft, remembered
from skirmish.web.editing import Edited, changed
from skirmish.web.editing.models import glimpsed
from skirmish.web.messages import Dispute, MoveModel, Question, Rename


def answer(question: Question) -> Json:
    draft, dispute, change = remembered(question.text), question.dispute, question.change
    glimpse = glimpsed(draft, change) if question.preview and isinstance(change, MoveModel) else None
    edited = changed(draft, change, dispute) if change and not glimpse else Edited(draft.text)
    if change and change.do != "keep_case":
        dispute = dispute.model_copy(update={"dice": None, "seed": None})  # they were rolled for another table
    if isinstance(change, Rename):
        keys = ("attack",) if change.section == "attacks" else ("attacker", "target")
        dispute = dispute.model_copy(update={key: edited.made for key in keys if getattr(dispute, key) == change.id})
    draft = glimpse or remembered(edited.text)
    if not draft.broken:
        dispute = fitted(dispute, draft.table)
    return {
        **asdict(edited),
        "table": table_json(draft),
        "terrain_stamp": (stamp := terrain_stamp(draft)),
        "terrain": None if stamp == question.terrain_stamp else terrain(draft),
        "problems": [_problem(draft, problem) for problem in draft.file.problems],
        "dispute": dispute.model_dump(),
        "ruling": _ruling(draft, dispute, question.scale),
    }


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
    if draft.table_errors or dispute.attacker is None or dispute.target is None:
        return None
    try:
        ruling, next_die = rule(draft, dispute)
    except SkirmishError as error:
        return {"verdict": f"No ruling: {error}.", "tone": "plain", "steps": [], "overlay": None}
    # A shadow that must be traced is slow, as are the two views of heights, so the page asks for them later.
    told, shot, is_whole = explain(ruling), ruling.shot, ruling.plan_view.shadow_is_exact
    return {
        "verdict": told.verdict,
        "tone": told.tone,
        "steps": [
            asdict(step) | {"rules": [{"source": SOURCES[it.source], "text": it.text} for it in step.rules]}
            for step in told.steps
        ],
        "overlay": ruling_overlay(ruling, scale, shadow=is_whole),
        "has_heights": ruling.levels is not None,
        "is_whole": is_whole and ruling.levels is None,
        "next_die": next_die,
        "needs_dice": bool(shot and (shot.outcome == "in_doubt" or shot.targets or shot.working.doubt_die)),
        "has_effect": bool(shot and shot.hits),
    }
