"""Two sets of changes to one text. The plain twin merges PyYAML's dicts, key by key."""

import json
import random

import pytest
import yaml

from skirmish import SkirmishError
from skirmish.files.yaml_edit import Remove, Set, splice
from skirmish.files.yaml_merge import find_differences, merge_texts
from tests.support.sizes import choose_size

BASE = """\
# The yard.
models:
  spy: {at: [1, 1], health: 2}   # ours
  guard: {at: [5, 5]}   # theirs
  dog:
    at: [9, 9]
    # it bites
    defence: 6
cases:
  - {from: spy, to: guard}
"""


def test_changes_to_one_line_both_stand_with_the_comments_of_both():
    ours = BASE.replace("[1, 1]", "[2, 2]").replace("The yard", "The back yard")
    theirs = BASE.replace("health: 2", "health: 1").replace("it bites", "it barks")
    both = ours.replace("health: 2", "health: 1").replace("it bites", "it barks")
    assert merge_texts(BASE, ours, theirs, ours_win=True) == (both, [])


def test_a_comment_that_they_put_on_a_line_that_we_changed_is_kept():
    ours, theirs = BASE.replace("[1, 1]", "[2, 2]"), BASE.replace("# ours", '# 2" tall, #1')
    assert merge_texts(BASE, ours, theirs, ours_win=True).text == theirs.replace("[1, 1]", "[2, 2]")
    both = merge_texts(BASE, ours.replace("# ours", "# mine"), theirs, ours_win=True).text
    assert '# 2" tall, #1\n  spy: {at: [2, 2], health: 2}   # mine' in both


@pytest.mark.parametrize(("ours_win", "at"), [(True, "[2, 1]"), (False, "[1, 3]")])
def test_a_position_is_one_value_and_a_clash_is_named(ours_win, at):
    ours, theirs = BASE.replace("[1, 1]", "[2, 1]"), BASE.replace("[1, 1]", "[1, 3]")
    assert merge_texts(BASE, ours, theirs, ours_win=ours_win) == (BASE.replace("[1, 1]", at), [("models", "spy", "at")])


def test_what_was_deleted_comes_back_in_its_place_with_its_comment():
    without = BASE.replace("  guard: {at: [5, 5]}   # theirs\n", "")
    assert merge_texts(without, BASE, without.replace("[1, 1]", "[2, 2]"), ours_win=False).text == BASE.replace(
        "1, 1", "2, 2"
    )


def test_a_key_is_the_same_in_any_spelling_and_an_id_is_not():
    assert find_differences(BASE, BASE.replace("defence", "Defense")) == []
    assert find_differences(BASE, BASE.replace("dog", "Dog")) == [("models", "dog"), ("models", "Dog")]


def test_texts_with_mistakes_are_joined_only_if_their_lines_differ():
    broken = BASE.replace("[5, 5]}", "[5, 5}")
    assert merge_texts(broken, BASE, broken.replace("ours", "mine"), ours_win=True).text == BASE.replace("ours", "mine")
    with pytest.raises(SkirmishError, match="same lines"):
        merge_texts(broken, BASE, broken.replace("theirs", "yours"), ours_win=True)


def parsed(text):
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def changed(text, rng):
    for _ in range(rng.randint(1, 4)):
        data, name = parsed(text), rng.choice(["spy", "guard", "dog", "cat", "rat"])
        cases = data.get("cases") or []
        edit = rng.choice(
            [
                Set(("models", name, "at"), [rng.randrange(9), 3]),
                Set(("models", name, "health"), rng.randrange(3)),
                Remove(("models", name)),
                Set(("cases", len(cases)), {"from": name, "to": f"m{rng.randrange(10**6)}"}),
                Remove(("cases", 0)),
                Set(("name",), name),
            ]
        )
        text = splice(text, [edit])
    return text


def twin(base, ours, theirs, depth=0):
    if depth == 1 and any(isinstance(it, dict) for it in (base, ours, theirs)):
        base, ours, theirs = (it or {} for it in (base, ours, theirs))
    if all(isinstance(it, dict) for it in (base, ours, theirs)):
        both = {key: twin(base.get(key), ours.get(key), theirs.get(key), depth + 1) for key in {*ours, *theirs}}
        return {key: value for key, value in both.items() if value is not None and (depth or value)}
    return theirs if ours == base else ours


def data_of(text):
    data = {key: value for key, value in parsed(text).items() if value}
    return data | ({"cases": {json.dumps(it): True for it in data["cases"]}} if "cases" in data else {})


@pytest.mark.parametrize("form", ["yaml", "windows", "json", "one line"])
def test_any_two_sets_of_changes_give_what_merging_their_values_does(form):
    rng, data = random.Random(form), yaml.safe_load(BASE)
    forms = {"windows": BASE.replace("\n", "\r\n"), "json": json.dumps(data, indent=1), "one line": json.dumps(data)}
    base = forms.get(form, BASE)
    for _ in range(choose_size(50, 100)):
        ours, theirs = changed(base, rng), changed(base, rng)
        text = merge_texts(base, ours, theirs, ours_win=True).text
        assert data_of(text) == twin(*map(data_of, (base, ours, theirs))), (ours, theirs)
        assert base[0] != "{" or json.loads(text) is not None
