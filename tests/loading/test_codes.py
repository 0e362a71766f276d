"""docs/problems.md is the catalogue of codes: its examples are run, and it must list exactly those in the source."""

import ast
import re
from pathlib import Path

import pytest

from skirmish.loading import read_text
from skirmish.views.problems import problem_lines

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "problems.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^### `(\S+)`\n(.*?)(?=^##|\Z)", PAGE, re.MULTILINE | re.DOTALL))


def codes_in_the_source():
    for path in [*ROOT.glob("skirmish/document/**/*.py"), *ROOT.glob("skirmish/loading/**/*.py")]:
        calls = (node for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if isinstance(node, ast.Call))
        for call in calls:
            reports = ast.unparse(call.func).split(".")[-1] in ("Mistake", "error", "warning", "refuse")
            if reports and isinstance(call.args[1], ast.Constant):
                yield call.args[1].value


def test_the_page_has_every_code_and_no_other():
    assert set(SECTIONS) == set(codes_in_the_source())


@pytest.mark.parametrize("code", SECTIONS)
def test_the_wrong_example_says_what_the_page_shows_and_the_mended_one_nothing(code):
    (fence, wrong), (_, said), (_, mended) = re.findall(r"^```(.*?)\n(.*?)^```$", SECTIONS[code], re.M | re.S)
    encoding = fence.removeprefix("yaml wrong").strip() or "utf-8"
    (problem,) = read_text(wrong.encode(encoding), "raid.yaml", ROOT / "docs", thorough=True).problems
    assert problem.code == code
    assert problem_lines(problem) == said.splitlines()
    assert read_text(mended, folder=ROOT / "docs", thorough=True).problems == ()
