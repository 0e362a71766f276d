import json
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from skirmish.cli import main
from tests.support.reading import codes

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(CliRunner().invoke(main, ["schema"]).stdout)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize(
    "path", sorted([*ROOT.glob("scenarios/*.yaml"), *ROOT.glob("skirmish/**/*.yaml")]), ids=lambda path: path.stem
)
def test_every_shipped_scenario_passes_and_has_no_warnings(validator, path):
    text = path.read_text(encoding="utf-8")
    for document in yaml.safe_load_all(text):
        validator.validate(document)
    assert codes(text) == []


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
def test_the_schema_and_the_loader_agree(validator, text, right):
    assert validator.is_valid(yaml.safe_load(text)) == right
    assert (codes(text) == []) == right
