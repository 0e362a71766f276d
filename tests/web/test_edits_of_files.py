"""The page's edits keep every key of a file, and every use of an id."""

import json
from dataclasses import replace

import pytest

import skirmish
from skirmish.loading.schema import MODEL_TRAITS, PIECE_TRAITS
from tests.check.test_routes import with_cases
from tests.support.seats import edit, preview
from tests.test_python_calls import YARD

OTHER_VALUES = {
    **{"arc": 90, "side": "reds", "defence": 3, "health": 5, "statuses": ("stunned",), "attacks": ("knife", "rifle")},
    **{"cover": "soft", "kind": "woods", "sight": "clear", "height": 2, "elevation": 3, "stands_on": "mat"},
    "move": 4.5,
    "movement": "rough",
}


@pytest.mark.parametrize("key", MODEL_TRAITS)
def test_no_key_of_a_model_is_dropped(key, tmp_path):
    value = OTHER_VALUES[key]
    yard = YARD.replace("attacks:\n", "  mat: {kind: open, rect: {at: [2, 2], size: [1, 1]}, height: 0.1}\nattacks:\n")
    skirmish.loads(yard).place("spy", **{key: value}).save(tmp_path / "a.yaml")
    assert getattr(skirmish.load(tmp_path / "a.yaml").model("spy"), key) == value
    table = preview((tmp_path / "a.yaml").read_text(encoding="utf-8"))["table"]
    assert table["models"][0][key] == value
    assert key in [field["key"] for field in table["fields"]["model"]]


@pytest.mark.parametrize("key", PIECE_TRAITS)
def test_no_key_of_a_piece_is_dropped_from_a_copy(key):
    value = OTHER_VALUES[key]
    first = {"kind": "wall", "rect": {"at": [0, 0], "size": [1, 1]}, "height": 1, key: value}
    mat = {"kind": "floor", "rect": {"at": [0, 0], "size": [20, 20]}}
    text = json.dumps({"terrain": {"mat": mat, "first": first, "second": {"copy": "first", "shift": [5, 0]}}})
    alone = edit(text, "delete", id="first").scenario.text
    copy, on_its_own = (skirmish.loads(it).table.terrain["second"] for it in (text, alone))
    assert getattr(copy, key) == value
    assert replace(on_its_own, shape=None, stands_on=None) == replace(copy, shape=None, stands_on=None)


@pytest.mark.parametrize(("old", "new"), [("copse", "wood"), ("5", "thug")])
def test_a_renaming_is_followed_into_routes(old, new):
    def text(copse="copse", foe="5"):
        cases = [f"route: {copse}", f"route: {foe}", f"route: [5, 0], expect: {{crosses: {{{copse}: 2}}}}"]
        cases.append("route: [5, 0], expect: {route: [[0, 0], [5, 0]]}")
        return with_cases(*cases).replace("copse:", f"{copse}:").replace("foe:", f"{foe}:")

    change = {"do": "rename", "section": "things", "id": old, "to": new}
    renamed = edit(text(), **change).scenario.text
    assert renamed == (text(copse=new) if old == "copse" else text(foe=new))
