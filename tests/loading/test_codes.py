"""Each check's examples are run, and docs/problems.md is held to what they give."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

import skirmish
from manual.mistakes import HEADINGS, PAGE, declared_checks, page, problems_in, split_example

CHECKS = declared_checks()
each_check = pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.code)


@pytest.fixture(scope="module")
def source():
    """Every node of the syntax of each module that declares a check."""
    texts = (path.read_text(encoding="utf-8") for path in Path(skirmish.__file__).parent.rglob("*.py"))
    return [node for text in texts if "Check" in text for node in ast.walk(ast.parse(text))]


def is_a_declaration(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Check"


@each_check
def test_the_wrong_example_has_its_own_problem_and_no_other(check):
    assert [(it.code, it.level) for it in problems_in(split_example(check)[0], check.saved_as)] == [
        (check.code, check.level)
    ]


@each_check
def test_one_replacement_mends_it(check):
    assert [str(problem) for problem in problems_in(split_example(check)[1])] == []


def test_no_code_is_declared_twice(source):
    codes = Counter(node.args[0].value for node in source if is_a_declaration(node))
    assert [code for code, times in codes.items() if times > 1] == []


def test_every_check_is_used(source):
    names = {node.targets[0].id for node in source if isinstance(node, ast.Assign) and is_a_declaration(node.value)}
    code = "".join(path.read_text(encoding="utf-8") for path in Path(skirmish.__file__).parent.rglob("*.py"))
    uses = Counter(re.findall(r"\b[A-Z_]{3,}\b", code))
    assert [name for name in names if uses[name] < 2] == []


def test_every_check_has_a_place_on_the_page(source):
    declared = {node.args[0].value for node in source if is_a_declaration(node)}
    assert declared == {check.code for check in CHECKS}, "a check is a constant of a module in document/ or loading/"
    assert set(HEADINGS) == {check.topic for check in CHECKS}


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "docs/problems.md is out of date; run `make docs`"
