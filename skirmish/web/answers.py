"""What a page shows of a scenario: its problems and its ruling, and what a change would make of them."""

from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from skirmish.problems import Problem, SkirmishError
from skirmish.scenario import MISPLACED, Scenario
from skirmish.table.ruling import Ruling
from skirmish.views.pictures import ruling_overlay
from skirmish.views.words import Explanation, explain
from skirmish.views.words.explanation import SOURCES
from skirmish.web.board import Json, table_json, terrain, terrain_stamp
from skirmish.web.dispute import fitted, needs_dice, rule
from skirmish.web.editing import AnyChange, apply_change
from skirmish.web.messages import Dispute, Request, Zoom

_OUT_OF_PLACE = ("out_of_arc", "no_sight")


class Preview(Request):
    """A step of a drag. `scale` is the page's pixels to the inch."""

    change: Annotated[AnyChange, Field(discriminator="do")] | None = None
    dispute: Dispute = Dispute()
    scale: Zoom = 20

    def answer(self, scenario: Scenario) -> Json:
        """Returns the table and the ruling that there would be. The terrain is None if the page has it already."""
        after, dispute, is_same_terrain = scenario, self.dispute, True
        if self.change:
            dispute = dispute.model_copy(update={"dice": None, "seed": None})  # they were rolled for another table
            if shown := None if scenario.broken else self.change.preview(scenario):
                shown.cache["drawn"] = scenario.cache.setdefault("drawn", {})
                after, is_same_terrain = shown, shown.table.ground is scenario.table.ground
            else:
                after = apply_change(scenario, self.change).scenario
                is_same_terrain = terrain_stamp(after) == terrain_stamp(scenario)
        if not after.broken:
            dispute = fitted(dispute, after.table)
        return {
            "table": table_json(after),
            "terrain": None if is_same_terrain else terrain(after),
            "problems": problems_json(after),
            "dispute": dispute.model_dump(),
            "ruling": _ruling(after, dispute, self.scale),
        }


def problems_json(scenario: Scenario) -> list[Json]:
    return [_problem(scenario, problem) for problem in scenario.file.problems]


def _problem(scenario: Scenario, problem: Problem) -> Json:
    """On the page a thing is put right by dragging it, so the advice for a file is left off."""
    stops = problem in scenario.table_errors
    misplaced = stops and problem.code in MISPLACED
    return {
        "line": problem.line,
        "spot": problem.spot,
        "message": problem.what if misplaced else problem.message,
        "kind": "misplaced" if misplaced else "broken" if stops else "stale" if problem.level == "error" else "warning",
    }


def _ruling(scenario: Scenario, dispute: Dispute, scale: float) -> Json | None:
    try:
        found = ruled(scenario, dispute)
    except SkirmishError as error:
        return no_ruling(error)
    if found is None:
        return None
    ruling = found[0]
    return ruling_json(*found) | {"overlay": ruling_overlay(ruling, scale, shadow=ruling.plan_view.shadow_is_exact)}


def ruled(scenario: Scenario, dispute: Dispute) -> tuple[Ruling, str | None] | None:
    """None until there is a pair, on a legal table."""
    return (
        None if scenario.table_errors or dispute.attacker is None or dispute.target is None else rule(scenario, dispute)
    )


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
