import json
from pathlib import Path

import pytest
import yaml

import skirmish
from tests.support.reading import filed


def converted(text):
    skirmish.loads(text).save(file := filed("", "saved.json"))
    return file.read_text("utf-8")


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[2] / "scenarios").rglob("*.yaml")), ids=lambda it: it.name
)
def test_a_shipped_scenario_has_the_values_that_a_yaml_library_reads(path):
    text = path.read_text("utf-8")
    assert json.loads(converted(text)) == json.loads(
        json.dumps(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    )


def test_what_was_typed_loosely_reads_as_it_did():
    text = """\
    models:
      007: &spy {at: [12,5, 3,5], Health: 2, base: 1", facing: Null, side: ~}
      no: {<<: *spy, at: [2,4], health: 3}
      Null: {at: 1 1/2; 010}
    """
    assert list(json.loads(converted(text))["models"]) == ["007", "no", "Null"]
    table = skirmish.loads(converted(text.replace("facing: Null", "facing: 7")))
    assert [(it.at, it.health) for it in map(table.model, table.models)] == [
        ((12.5, 3.5), 2),
        ((2, 4), 3),
        ((1.5, 10), 1),
    ]


@pytest.mark.parametrize(
    ("name", "data"), [("it.json", '{\t"name":"é"}'.encode("utf-16")), ("it.yaml", b"name: a # b")]
)
def test_text_that_suits_its_name_is_saved_as_it_is(tmp_path, name, data):
    skirmish.loads(data).save(tmp_path / name)
    assert (tmp_path / name).read_bytes() == data
