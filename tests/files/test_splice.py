import copy
import json
import random

import pytest
import yaml

from skirmish import ScenarioError
from skirmish.files import yaml_edit as splicing
from skirmish.files.io import Source
from skirmish.files.yaml_edit import Remove, Set, splice

BLOCK = """\
# The standoff
models:
  spy:        # ours
    at: [4, 12]   # by tape
    Defense: 8

  # theirs
  guard: {at: [30cm, 2], base: 32}
cases:
- from: spy
  to: guard
# the end
"""


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (Set(("models", "spy", "at"), [5.5, 12.0]), "[4, 12]", "[5.5, 12]"),
        (Set(("models", "spy", "defence"), 9), "Defense: 8", "Defense: 9"),
        (Set(("models", "spy", "health"), 0), "Defense: 8\n", "Defense: 8\n    health: 0\n"),
        (Set(("models", "guard", "at"), ["30cm", 3]), "[30cm, 2]", "[30cm, 3]"),
        (Set(("models", "guard", "statuses"), ["no", "on fire"]), "32}", '32, statuses: ["no", on fire]}'),
        (Set(("models", "Guard"), {"at": [1, 1]}), "32}\n", "32}\n  Guard: {at: [1, 1]}\n"),
        (Set(("models", "spy"), {"at": [4, 12], "defence": 7}), "Defense: 8", "Defense: 7"),
        (Set(("cases", 0, "expect", "visible"), True), "to: guard\n", "to: guard\n  expect: {visible: true}\n"),
        (Set(("cases", 1), {"from": "007"}), "to: guard\n", 'to: guard\n- {from: "007"}\n'),
        (Set(("terrain", "hut"), {"kind": "wall"}), "to: guard\n", "to: guard\nterrain:\n  hut: {kind: wall}\n"),
        (Remove(("models", "spy", "at")), "    at: [4, 12]   # by tape\n", ""),
        (Remove(("models", "guard", "at")), "at: [30cm, 2], ", ""),
        (Remove(("models", "guard", "base")), ", base: 32", ""),
        (Remove(("models", "guard", "absent")), "", ""),
        (Remove(("cases", 0, "from")), "from: spy\n  ", ""),
        (Remove(("cases", 0)), "\n- from: spy\n  to: guard", " []"),
        (Remove(("cases",)), "cases:\n- from: spy\n  to: guard\n", ""),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_value_changes(edit, old, new, newline):
    assert splice(BLOCK.replace("\n", newline), [edit]) == BLOCK.replace(old, new).replace("\n", newline)


def test_json_stays_json():
    text = json.dumps({"models": {"a": {"at": [1, 2], "side": "😀"}}}, indent=2)
    edits = [Set(("models", "a", "facing"), "north"), Remove(("models", "a", "at")), Set(("name",), "Raid")]
    wanted = {"models": {"a": {"side": "😀", "facing": "north"}}, "name": "Raid"}
    assert splice(text, edits) == json.dumps(wanted, indent=2)


SHARED = """\
models:
  a: &trooper {at: [1, 1], health: 2}
  b: {<<: *trooper, at: [3, 1]}
"""


@pytest.mark.parametrize(
    ("edit", "a", "b"),
    [
        (Set(("models", "a", "at"), [9, 1]), "&trooper {at: [9, 1], health: 2}", "{<<: *trooper, at: [3, 1]}"),
        (
            Set(("models", "b", "health"), 1),
            "&trooper {at: [1, 1], health: 2}",
            "{<<: *trooper, at: [3, 1], health: 1}",
        ),
        (
            Set(("models", "a", "health"), 1),
            "&trooper {at: [1, 1], health: 1}",
            "{<<: {at: [1, 1], health: 2}, at: [3, 1]}",
        ),
        (Remove(("models", "b", "health")), "&trooper {at: [1, 1], health: 2}", "{at: [3, 1]}"),
    ],
)
def test_an_anchors_other_users_keep_their_values(edit, a, b):
    assert splice(SHARED, [edit]) == f"models:\n  a: {a}\n  b: {b}\n"


def test_a_key_that_is_removed_does_not_come_back_through_a_merge():
    text = splice("a: &a {x: 1}\nb: {<<: *a, z: 2}\n", [Remove(("b", "z")), Set(("a", "z"), 3)])
    assert yaml.safe_load(text) == {"a": {"x": 1, "z": 3}, "b": {"x": 1}}


def test_text_in_a_block_and_the_comment_after_it():
    text = "grid: |\n  ..\n  .#\n\n# heroes\nheroes:\n  a:\n    note: |\n      brave\n# end\n"
    edits = [Set(("heroes", "a", "wounds"), 1), Remove(("grid",))]
    assert splice(text, edits) == "\n# heroes\nheroes:\n  a:\n    note: |\n      brave\n    wounds: 1\n# end\n"


def test_a_later_document():
    assert splice("name: a\n---\n# none\n---\nname: b\n", [Set(("name",), "c", 1)]).endswith("none\n---\nname: c\n")


def test_an_empty_file_and_empty_keys():
    assert splice("# new", [Set(("models", "a"), {"at": [1, 2]})]) == "# new\nmodels:\n  a: {at: [1, 2]}\n"
    assert splice("a: {b:, c: }", [Set(("a", "b"), 1), Set(("a", "c"), 2)]) == "a: {b: 1, c: 2 }"


def test_broken_text_is_refused():
    with pytest.raises(ScenarioError):
        splice("a: [1", [Set(("a",), 1)])


def test_many_edits_parse_the_text_only_a_few_times(monkeypatch):
    parses = []
    read = splicing.read_documents
    monkeypatch.setattr(splicing, "read_documents", lambda source: parses.append(1) or read(source))
    edits = [Set(("cases", index, "expect", key), index) for index in range(300) for key in "xz"]
    text = splice("cases:\n" + "  - {from: a}\n" * 300, edits)
    assert text.endswith("  - {from: a, expect: {x: 299, z: 299}}\n")
    assert len(parses) == 2


def test_a_known_tree_is_not_parsed_again_for_a_move_into_contact(monkeypatch):
    text = "spy: {side: a, at: [1, 2]}  # ours\n"
    root = splicing.read_documents(Source("scenario", text))[0].root
    monkeypatch.delattr(splicing, "read_documents")
    edits = [Set(("spy", "at", 0), 10.5), Set(("spy", "at", 1), 3), Set(("spy", "touching"), "shed")]
    assert splice(text, edits, root) == "spy: {side: a, at: [10.5, 3], touching: shed}  # ours\n"


WORDS = ["a", "b", "c", "d", "no", "007", "two words", "x: y", "é", "#", "a,b", "line\nbreak"]


def any_value(rng, made, depth=0):
    if made and rng.random() < 0.2:
        return rng.choice(made)  # the dumper writes a second use as an alias
    if depth > 2 or rng.random() < 0.35:
        return rng.choice([*WORDS, 1, 2.5, True, None])
    items = [any_value(rng, made, depth + 1) for _ in range(rng.randint(0, 3))]
    made.append(items if rng.random() < 0.4 else dict(zip(rng.sample(WORDS[:-1], 3), items, strict=False)))
    return made[-1]


def any_text(rng):
    made = []
    data = {key: any_value(rng, made) for key in "abc"}
    if rng.random() < 0.25:
        return json.dumps(data, indent=rng.choice([None, 2, "\t"]))
    if mappings := [value for value in made if isinstance(value, dict)]:
        data["d"] = {"MERGE": rng.choice(mappings), "a": 1}
    text = yaml.safe_dump(data, default_flow_style=rng.choice([None, False, True]), allow_unicode=True, width=30)
    commented = text.replace("MERGE", "<<").replace("\n", rng.choice(["\n", "  # note: -,\n"]))
    return commented if plain(commented) == plain(text.replace("MERGE", "<<")) else text


def plain(text):
    try:
        return json.loads(json.dumps(yaml.safe_load(text.replace("\t", " "))))
    except yaml.YAMLError:
        return None


def any_edit(rng, data):
    """Makes the edit in `data` too."""
    path, holder = (), data
    while True:
        keys = list(holder) if isinstance(holder, dict) else list(range(len(holder)))
        key = rng.choice([*keys, *keys, rng.choice(WORDS[:-1]) if isinstance(holder, dict) else len(holder)])
        if key not in keys or not isinstance(holder[key], dict | list) or rng.random() < 0.3:
            break
        path, holder = (*path, key), holder[key]
    if key in keys and rng.random() < 0.4:
        del holder[key]
        return Remove((*path, key))
    value = json.loads(json.dumps(any_value(rng, [], 1)))
    holder[key if isinstance(holder, dict) else slice(key, key + 1)] = copy.deepcopy(
        value if isinstance(holder, dict) else [value]
    )
    return Set((*path, key), value)


@pytest.mark.parametrize("seed", range(2))
def test_edits_agree_with_the_same_edits_of_plain_data(seed):
    rng = random.Random(seed)
    for _ in range(60):
        text = any_text(rng)
        data = plain(text)
        edits = [any_edit(rng, data) for _ in range(rng.randint(1, 5))]
        result = splice(text, edits)
        assert plain(result) == data, f"{text}\n{edits}\n{result}"
        if text.startswith(('{"', "{\n")):
            assert json.loads(result) == data
