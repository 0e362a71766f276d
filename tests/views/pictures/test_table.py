import base64
import io
import json
import re
from itertools import combinations

import pytest
from PIL import Image

from tests.support.gallery import SVG, drawings, labels_in, painted, parsed, words_in
from tests.support.readouts import drawn
from tests.support.sketches import COURT, GUARD, SPY, changed, model, piece, ruling_drawn, table_of

KINDS = ("building", "wall", "floor", "woods", "hedge", "barricade", "ruin", "fence", "hill", "open")


@pytest.mark.parametrize(
    ("board", "summary"),
    [((24, 18), 'A board of 24" × 18"'), (None, "A table with no edge")],
    ids=["board", "no edge"],
)
def test_an_empty_table_is_drawn_with_its_rulers(board, summary):
    picture = drawn(table_of(board=board))
    assert parsed(picture).find(f"{SVG}desc").text == f"{summary}, with 0 models and 0 pieces of terrain."
    assert {'0"', '12"', '24"'} <= set(words_in(picture))


def test_a_hole_is_left_open():
    (forest,) = painted(drawn(table_of(piece("forest", "woods", COURT))), "Obscures")
    assert forest.area / forest.envelope.area == pytest.approx(1 - 8.5 * 6 / (12 * 10), abs=0.001)


def test_a_piece_looks_like_what_it_does():
    thicket = piece("thicket", "woods", (1, 1, 5, 5), sight="blocks")
    assert "Blocks sight, soft cover" in words_in(drawn(table_of(thicket)))


def test_a_model_that_is_out_of_action_is_listed_and_not_drawn():
    picture = drawn(table_of(SPY, changed(GUARD, health=0)))
    assert [words for words, _ in labels_in(drawings(picture)[0])] == ["spy"]
    assert "Out of action, and off the table: guard." in words_in(picture)


def lightness(colour):
    red, green, blue = bytes.fromhex((colour or "#ffffff")[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue


def marks_and_lightness(sample):
    """A texture's id starts with the name of its weave."""
    fills = [coat.get("fill") for coat in sample]
    weave = next((fill.split("-")[0] for fill in fills if fill.startswith("url")), None)
    return (weave, sample[-1].get("stroke-dasharray")), lightness(fills[0] if fills[0].startswith("#") else None)


def test_nothing_is_told_apart_by_hue_alone():
    terrain = [piece(kind, kind, (2 * n, 1, 2 * n + 1, 2)) for n, kind in enumerate(KINDS)]
    openings = {kind: {"kind": kind, "from": 1 + 2 * n, "width": 1} for n, kind in enumerate(("door", "window"))}
    terrain.append(("terrain", "front", {"kind": "wall", "line": [[1, 9], [9, 9]], "openings": openings}))
    sides = [model("loner", 1, 9), *(model(f"m{n}", 1 + 3 * n, 1, side=f"s{n}") for n in range(7))]
    for things in (terrain, sides):
        page = parsed(drawn(table_of(*things)))
        samples = [it for it in page.findall(f"{SVG}svg") if it.get("width") == "24" and it[0].tag != f"{SVG}text"]
        assert len(samples) >= 7
        for (marks, light), (other_marks, other_light) in combinations(map(marks_and_lightness, samples), 2):
            assert marks != other_marks or abs(light - other_light) > 30


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("<b>&amp;</b>", "<b>&amp;</b>"),
        ('"><script>x</script>', '"><script>x</script>'),
        ("a\x01\x1b[31m\nb", r"a\x01\x1b[31m\nb"),
        ("a\ufffe\u2066b", r"a\ufffe\u2066b"),
        ("狙撃手", "狙撃手"),
    ],
    ids=["markup", "script", "control", "not XML", "Japanese"],
)
def test_names_stay_text(name, shown):
    table = table_of(SPY, model(name, 14, 9, side=name)) | {"name": name}
    for picture in (drawn(table), ruling_drawn(table, name), drawn(table, "validate")):
        root = parsed(picture.encode())
        assert shown in words_in(picture)
        assert shown in root.find(f"{SVG}title").text
        assert not {each.tag for each in root.iter()} & {f"{SVG}b", f"{SVG}script"}


def test_in_a_crowd_every_name_is_written_keyed_or_counted_and_hides_nothing():
    crowd = [model(f"trooper-{row}-{file}", 8 + file, 6 + row) for row in range(7) for file in range(9)]
    table = table_of(*crowd, board=(48, 48))
    picture = drawn(table)
    drawing = drawings(picture)[0]
    boxes, bases = [box for _, box in labels_in(drawing)], painted(picture, "Model")
    assert len(bases) == 63
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
    assert not any(box.intersects(base.buffer(-0.1)) for box in boxes for base in bases)
    named = {words for words in words_in(picture) if words.startswith("trooper")}
    assert len(named) == len(boxes) > 20
    assert f"There is no room for {63 - len(named)} of the names." in words_in(picture)


def test_a_long_name_gets_a_letter_that_is_nobody_else_s_name():
    name = "the second assistant to the deputy chief of security"
    picture = drawn(table_of(model(name, 5, 5), model("A", 15, 5)))
    assert [words for words, _ in labels_in(drawings(picture)[0])] == ["B", "A"]
    assert name in words_in(picture)


def test_mistakes_are_numbered_and_listed_even_off_the_board():
    slit = piece("left", "wall", (9, 9.02, 9.25, 12)), piece("right", "wall", (9, 6, 9.25, 9))
    picture = drawn(table_of(*slit, SPY, model("twin", 4.2, 9), model("lost", 30, 9)), "validate")
    assert {"1", "2", "3"} <= set(dict(labels_in(drawings(picture)[0])))
    caption = parsed(picture).find(f"{SVG}desc").text
    assert caption.startswith("Marked on the table: 2 errors and 1 warning.")
    assert re.search(r"1\. Warning: .*'left'.* 2\. Error: .*'twin'.* 3\. Error: .*'lost'", caption)


def test_on_a_crowded_table_only_what_is_near_a_mistake_is_named():
    crowd = [model(f"m{row}-{file}", 2 + 3 * file, 2 + 3 * row) for row in range(5) for file in range(7)]
    picture = drawn(table_of(*crowd, model("twin", 5.2, 5)), "validate")
    assert set(dict(labels_in(drawings(picture)[0]))) == {"1", "m1-1", "twin"}


def blue_png():
    Image.new("RGB", (8, 8), "blue").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


PNG = blue_png()


def with_background(name, folder, line="draw"):
    (path := folder / "it.json").write_text(json.dumps(table_of(SPY, GUARD, board=(24, 18, name))))
    return drawn(path, line)


def test_the_background_is_embedded(tmp_path):
    (tmp_path / "mat.jpg").write_bytes(PNG)
    (image,) = parsed(with_background("mat.jpg", tmp_path)).iter(f"{SVG}image")
    copy = base64.b64decode(image.get("href").removeprefix("data:image/png;base64,"))
    assert Image.open(io.BytesIO(copy)).getcolors() == [(64, (0, 0, 255))]
    assert float(image.get("width")) / float(image.get("height")) == pytest.approx(24 / 18)
    assert "<image" in with_background("mat.jpg", tmp_path, "measure spy guard")


def test_only_a_real_picture_in_the_folder_is_embedded(tmp_path):
    folder = tmp_path / "game"
    folder.mkdir()
    (tmp_path / "private.png").write_bytes(PNG)
    (folder / "link.png").symlink_to(tmp_path / "private.png")
    (folder / "notes.png").write_text("<svg>not a picture</svg>")
    (folder / "half.png").write_bytes(PNG[:50])
    elsewhere = ["link.png", "../private.png", str(tmp_path / "private.png"), "lost.png", ".", "a\x00b"]
    reasons = {"notes.png": "not a whole PNG", "half.png": "not a whole PNG"}
    for name, reason in (dict.fromkeys(elsewhere, "not a file in the scenario's folder") | reasons).items():
        picture = with_background(name, folder)
        assert "<image" not in picture
        assert reason in parsed(picture).find(f"{SVG}desc").text
