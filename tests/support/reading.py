"""Short ways to put scenario text to the package and its commands."""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from jsonschema import Draft202012Validator

import skirmish
from tests.support.commands import run, run_json

_FOLDER = TemporaryDirectory()


def filed(content, name="scenario.yaml"):
    """A file with this text or these bytes, until the next of that name."""
    (path := Path(_FOLDER.name, name)).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def model(keys, rest=""):
    """The one model that has these keys."""
    return skirmish.loads(f"{rest}\nmodels:\n  it: {{{keys}}}\n").model("it")


def errors(text):
    """Those that stop `loads`, or none."""
    try:
        skirmish.loads(text)
    except skirmish.ScenarioError as error:
        return error.problems
    except skirmish.SkirmishError as error:
        assert "scenarios, divided by '---'" in str(error)
    return []


def problems(text):
    """The errors and the warnings, as `validate` gives them."""
    return [SimpleNamespace(**problem) for problem in run_json("validate", filed(text))]


def told(text):
    """Each problem's line and code."""
    return [(problem.line, problem.code) for problem in problems(text)]


def codes(text):
    return [problem.code for problem in problems(text)]


def only_problem(text):
    (problem,) = problems(text)
    return problem


def checked(text, *flags):
    """What `check --json` prints."""
    return run_json("check", filed(text), *flags)


def passes(text):
    """Whether each case passes. None may have a mistake."""
    found = checked(text)
    assert found["errors"] == []
    return [case["passed"] for case in found["cases"]]


def rulings(text, *flags):
    """The whole ruling on each case. None may have an `expect`, or a mistake."""
    found = checked(text, *flags)
    assert found["errors"] == []
    return [case["ruling"] for case in found["cases"]]


@cache
def schema():
    return Draft202012Validator(json.loads(run("schema").stdout))
