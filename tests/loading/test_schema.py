from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from tests.support.reading import codes, schema

ROOT = Path(__file__).parents[2]


def test_it_is_a_schema():
    Draft202012Validator.check_schema(schema().schema)


@pytest.mark.parametrize(
    "path", sorted([*ROOT.glob("scenarios/*.yaml"), *ROOT.glob("skirmish/**/*.yaml")]), ids=lambda path: path.stem
)
def test_every_shipped_scenario_passes_and_has_no_warnings(path):
    text = path.read_text(encoding="utf-8")
    for document in yaml.load_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        schema().validate(document)
    assert path.parent.name == "scenarios" or codes(text) == []  # test_scenarios.py validates those


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("models: {note: hello, a: {at: [1, 2cm], base: 32, facing: north, side: null, note: x}}", True),
        ("models: {a: {at: {from: [0, 0], distance: 11, bearing: NE}}}", True),
        ("models: {a: {at: [1, 2]}}\nactivations: [{model: a, actions: [aim, {move: {facing: 90}}]}]", True),
        ("terrain: {a: {kind: wall, rect: {corner: [0, 0], size: [1, 2]}}, b: {copy: a, shift: [4, 0]}}", True),
        ("models: {a: {facing: 0}}", False),
        ("models: {a: {at: [1, 2, 3]}}", True),
        ("models: {a: {at: [1, 2, 3, 4]}}", False),
        ("models: {a: {at: [1, 2], helth: 1}}", False),
        ("models: {a: {at: [1, 2], base: 1}}", False),
        ("models: {a: {at: [1, 2], origin: 1}}", False),
        ("terrain: {a: {kind: forest, circle: {at: [0, 0], diameter: 1}}}", False),
        ("board: {width: wide, depth: 3}", False),
        ("conventions: {contact: 1}", False),
        ("format: 2", False),
        ("conventions: {move: 15cm}\nmodels: {a: {at: [1, 2], move: 4}}", True),
        ("conventions: {move: 0}", False),
        ("models: {a: {at: [1, 2]}}\nactivations: [{model: a, actions: [{recover: stunned}]}]", True),
        ("models: {a: {at: [1, 2]}}\ncases: [{from: a, route: [3, 4], expect: {length: null}}]", True),
        ("models: {a: {at: [1, 2]}}\ncases: [{from: a, route: [3, 4], to: [3, 4]}]", False),
        ("models: {a: {at: [1, 2]}}\ncases: [{from: a}]", False),
    ],
)
def test_the_schema_and_the_loader_agree(text, right):
    assert schema().is_valid(yaml.safe_load(text)) == right
    assert (codes(text) == []) == right
