import base64
import io
from dataclasses import replace
from itertools import combinations

import pytest
from PIL import Image

from skirmish.table.things import KINDS, Board
from skirmish.views.pictures import mistakes_picture, ruling_picture, table_picture
from skirmish.views.pictures.lettering import width_of, wrapped
from skirmish.views.pictures.table import looks
from tests.support.gallery import (
    COURT,
    GUARD,
    SPY,
    SVG,
    drawings,
    labels_in,
    model,
    painted,
    parsed,
    piece,
    ruled,
    table_of,
    words_in,
)
from tests.support.maps import PNG


@pytest.mark.parametrize(
    ("board", "summary"),
    [(Board(24, 18), 'A board of 24" × 18"'), (None, "A table with no edge")],
    ids=["board", "no edge"],
)
def test_an_empty_table_is_drawn_with_its_rulers(board, summary):
    picture = table_picture(table_of(board=board))
    assert parsed(picture).find(f"{SVG}desc").text == f"{summary}, with 0 models and 0 pieces of terrain."
    assert {'0"', '12"', '24"'} <= set(words_in(picture))


def test_a_hole_is_left_open():
    (forest,) = painted(drawings(table_picture(table_of(piece("forest", "woods", COURT))))[0], looks.OBSCURES)
    assert forest.area / forest.envelope.area == pytest.approx(1 - 8.5 * 6 / (12 * 10), abs=0.001)


def test_a_piece_looks_like_what_it_does():
    thicket = replace(piece("thicket", "woods", (1, 1, 5, 5)), sight="blocks")
    assert "Blocks sight, soft cover" in words_in(table_picture(table_of(thicket)))


def test_a_model_that_is_out_of_action_is_listed_and_not_drawn():
    picture = table_picture(table_of(SPY, replace(GUARD, health=0)))
    assert [words for words, _ in labels_in(drawings(picture)[0])] == ["spy"]
    assert "Out of action, and off the table: guard." in words_in(picture)


def lightness(colour):
    red, green, blue = bytes.fromhex((colour or "#ffffff")[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue


def test_nothing_is_told_apart_by_hue_alone():
    terrain = {looks.of_piece(piece(kind, kind, (0, 0, 1, 1))) for kind in KINDS}
    sides = set(looks.of_sides(table_of(*(model(f"m{n}", n, 1, side=f"s{n}") for n in range(7)))).values())
    for group in (terrain, sides):
        for first, second in combinations(group, 2):
            marks = [(style.texture and style.texture.weave, style.dashes) for style in (first, second)]
            assert marks[0] != marks[1] or abs(lightness(first.fill) - lightness(second.fill)) > 30, (first, second)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("<b>&amp;</b>", "<b>&amp;</b>"),
        ('"><script>x</script>', '"><script>x</script>'),
        ("a\x00\x1b[31m\nb", r"a\x00\x1b[31m\nb"),
        ("a\ufffe\ud800\u202eb", r"a\ufffe\ud800\u202eb"),
        ("狙撃手", "狙撃手"),
    ],
    ids=["markup", "script", "control", "not XML", "Japanese"],
)
def test_names_stay_text(name, shown):
    table = table_of(SPY, model(name, 14, 9, side=name), name=name)
    for picture in (
        table_picture(table),
        ruling_picture(ruled(table, name)),
        mistakes_picture(table, [((1, 1), "error", name)]),
    ):
        root = parsed(picture.encode())
        assert shown in words_in(picture)
        assert shown in root.find(f"{SVG}title").text
        assert not {each.tag for each in root.iter()} & {f"{SVG}b", f"{SVG}script"}


def test_in_a_crowd_every_name_is_written_keyed_or_counted_and_hides_nothing():
    crowd = [model(f"trooper-{row}-{file}", 8 + file, 6 + row) for row in range(7) for file in range(9)]
    table = table_of(*crowd, board=Board(48, 48))
    picture = table_picture(table)
    drawing = drawings(picture)[0]
    boxes, bases = [box for _, box in labels_in(drawing)], painted(drawing, looks.of_sides(table)[None])
    assert len(bases) == 63
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
    assert not any(box.intersects(base.buffer(-0.1)) for box in boxes for base in bases)
    named = {words for words in words_in(picture) if words.startswith("trooper")}
    assert len(named) == len(boxes) > 20
    assert f"There is no room for {63 - len(named)} of the names." in words_in(picture)


def test_a_long_name_gets_a_letter_that_is_nobody_else_s_name():
    name = "the second assistant to the deputy chief of security"
    picture = table_picture(table_of(model(name, 5, 5), model("A", 15, 5)))
    assert [words for words, _ in labels_in(drawings(picture)[0])] == ["B", "A"]
    assert name in words_in(picture)


def test_lines_fit_their_width_and_lose_nothing():
    words = "Check the line from (4, 9) to " + "狙" * 30
    lines = wrapped(words, 130, 13)
    assert all(width_of(line, 13) <= 130 for line in lines)
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert any("(4, 9)" in line for line in lines)


def test_mistakes_are_numbered_and_listed_even_off_the_board():
    marks = [((4, 9), "error", "it overlaps"), ((4, 9), "warning", "a gap"), ((30, 9), "error", "off the board")]
    picture = mistakes_picture(table_of(SPY), marks)
    assert {"1", "2", "3"} <= set(dict(labels_in(drawings(picture)[0])))
    listed = {"1. Error: it overlaps", "2. Warning: a gap", "3. Error: off the board"}
    assert listed | {"Marked on the table: 2 errors and 1 warning."} <= set(words_in(picture))


def test_on_a_crowded_table_only_what_is_near_a_mistake_is_named():
    crowd = [model(f"m{row}-{file}", 2 + 3 * file, 2 + 3 * row) for row in range(5) for file in range(7)]
    picture = mistakes_picture(table_of(*crowd), [((5, 5), "error", "it overlaps")])
    assert set(dict(labels_in(drawings(picture)[0]))) == {"1", "m1-1"}


def with_background(name, folder):
    return table_picture(table_of(SPY, board=Board(24, 18, name)), folder)


def test_the_background_is_embedded(tmp_path):
    (tmp_path / "mat.jpg").write_bytes(PNG)
    (image,) = parsed(with_background("mat.jpg", tmp_path)).iter(f"{SVG}image")
    copy = base64.b64decode(image.get("href").removeprefix("data:image/png;base64,"))
    assert Image.open(io.BytesIO(copy)).getcolors() == [(64, (0, 0, 255))]
    assert float(image.get("width")) / float(image.get("height")) == pytest.approx(24 / 18)
    assert "<image" in ruling_picture(ruled(table_of(SPY, GUARD, board=Board(24, 18, "mat.jpg"))), tmp_path)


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
