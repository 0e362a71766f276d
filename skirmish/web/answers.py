"""The answer to the page's one question: make this change, and tell me the table and the ruling."""

from dataclasses import asdict

from skirmish.problems import Problem, SkirmishError
from skirmish.table.shots import Shot
from skirmish.views.words.report import SOURCES
from skirmish.web.draft import MISPLACED, Draft, remembered
from skirmish.web.editing import Edited, changed
from skirmish.web.editing.models import glimpsed
from skirmish.web.messages import Dispute, MoveModel, Question, Rename
from skirmish.web.overlay import quick_overlay
from skirmish.web.ruling import fitted, rule
from skirmish.web.scenery import Json, scenery, terrain, terrain_stamp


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
        "table": scenery(draft),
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
        ruled = rule(draft, dispute)
    except SkirmishError as error:
        return {"verdict": f"No ruling: {error}.", "tone": "plain", "steps": [], "overlay": None}
    report, ruling = ruled.report, ruled.ruling
    overlay, is_whole = quick_overlay(ruled, scale)
    shot = ruling if isinstance(ruling, Shot) else None
    return {
        "verdict": report.verdict,
        "tone": report.tone,
        "steps": [
            asdict(step) | {"rules": [{"source": SOURCES[it.source], "text": it.text} for it in step.rules]}
            for step in report.steps
        ],
        "overlay": overlay,
        "is_whole": is_whole,
        "next_die": ruled.next_die,
        "needs_dice": bool(shot and (shot.outcome == "in_doubt" or shot.targets or shot.working.doubt_die)),
        "has_effect": bool(shot and shot.hits),
    }
