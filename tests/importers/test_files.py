import base64
import json
import math

import pytest

import skirmish
from tests.support.maps import PNG, ROOM, board_of, export, imported, importing, read_map, saved, seen
from tests.support.reading import filed

MISSING = object()


def changed(path, value):
    whole = inner = export([ROOM], doors=[((4, 4), (5, 4), False)])
    *way, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in way:
        inner = inner[step]
    if value is MISSING:
        del inner[last]
    else:
        inner[last] = value
    return json.dumps(whole).encode()


def refusal(content, square=1):
    result, out = importing(content, "--square", square)
    assert (result.exit_code, out.exists()) == (2, False)
    return result.stderr


def door_blocks(the_map):
    return seen(the_map.text, [((4.5, 3), (4.5, 5))]) == [False]


@pytest.mark.parametrize(
    ("picture", "suffix"), [(PNG, ".png"), (b"RIFF\n\0\0\0WEBPVP8 ", ".webp"), (b"\xff\xd8\xff\xe0JFIF", ".jpg")]
)
def test_a_picture_is_known_by_its_bytes(picture, suffix):
    the_map = imported(picture=picture)
    assert (the_map.picture, the_map.keys["board"]["background"]) == (picture, f"imported{suffix}")


def test_a_picture_may_be_a_wrapped_data_address():
    text = "data:image/jpeg;base64," + base64.encodebytes(PNG).decode()
    assert read_map(changed("image", text)).picture == PNG


@pytest.mark.parametrize("path", ["image", "objects_line_of_sight", "resolution.map_origin", "portals.0.position"])
@pytest.mark.parametrize("value", [MISSING, None])
def test_what_a_map_may_do_without(path, value):
    the_map = read_map(changed(path, value))
    assert (the_map.notes[0], the_map.picture) == ("Made 1 wall and 1 open door.", None)


def test_a_number_may_be_in_quotes():
    assert board_of(read_map(changed("resolution.map_size.x", "12.5"))) == (12.5, 8)


@pytest.mark.parametrize(("value", "closed"), [([True], True), ([False], False), (1, True), (0, False), ("True", True)])
def test_a_door_is_closed_as_converters_write_it(value, closed):
    assert door_blocks(read_map(changed("portals.0.closed", value))) == closed


def test_any_single_value_may_be_a_list_of_one():
    assert board_of(read_map(changed("resolution.map_size.x", [12]))) == (12, 8)
    assert read_map(changed("image", [base64.b64encode(PNG).decode()])).picture == PNG


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("modules/inn/Ground floor.webp", "Ground floor.webp"),
        ("C:\\maps\\inn.PNG", "inn.PNG"),
        ("https://maps.invalid/inn.jpg?size=2", "inn.jpg"),
        ("inn\x1b\u2028name: x.png", "inn??name: x.png"),
    ],
)
def test_a_picture_that_is_only_named_gets_a_note(path, name):
    the_map = read_map(changed("image", path), name="a.uvtt")
    assert (the_map.picture, skirmish.loads(the_map.text).name) == (None, "a")
    assert f"only names it: '{name}'." in the_map.notes[-2]


def test_a_named_picture_is_not_opened():
    assert read_map(changed("image", str(filed(PNG, "inn.png")))).picture is None


def test_a_scribble_is_refused():
    across, down = ([[(0, n / 20)[::way], (8, n / 20)[::way]] for n in range(1, 151)] for way in (1, -1))
    assert "its walls cross each other over 20,000 times" in refusal(saved(*across, *down))


def test_a_door_that_is_neither_open_nor_closed_is_shut_with_a_note():
    the_map = read_map(changed("portals.0.closed", MISSING))
    assert door_blocks(the_map)
    assert the_map.notes[-1] == "Shut 1 door that the map calls neither open nor closed."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_saved_again_in_notepad(encoding):
    assert read_map(saved(ROOM).decode().replace("\n", "\r\n").encode(encoding)) == imported(ROOM)


@pytest.mark.parametrize("title", ["no", "a: #b\n[c]", "007", "Крипта\x1b"])
def test_the_title_stays_text(title):
    assert skirmish.loads(read_map(saved(), name=f"{title}.uvtt").text).name == title


def test_a_file_cut_at_any_point_is_called_cut_short():
    content = json.dumps(export([[(1.5, -1e-7), (2, 2)]], doors=[((4, 4), (5, 4), False)], picture=PNG)).encode()
    assert all("is cut short" in refusal(content[:end]) for end in range(1, len(content)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "is empty"),
        (PNG, "is only a picture"),
        (b"PK\x03\x04\0", "is a zip archive"),
        (b"<html>Not found</html>", "is not a Universal VTT map, as it starts with '<html>"),
        (b'{"a": [1, 2,]}', "delete the comma before it"),
        (b'{"header": {}, "world": {}}', "it has no 'resolution'; export the map from its editor as Universal VTT"),
        (b'{"a":\n [1,, 2], "b": 1}', "crypt.dd2vtt:2:5: the map's JSON is broken at ', 2]"),
        (b'{"image": "", "image": ""}', "has the key 'image' twice"),
        (b'{"a":' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_files(content, message):
    assert message in refusal(content)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("line_of_sight.0.2.x", math.nan, "line_of_sight[0][2].x should be a number of squares, up to 1,000,000, and"),
        ("line_of_sight.0.2.x", 10**400, "and is Infinity"),
        ("line_of_sight.0.2.y", "7,5", 'and is "7,5"'),
        ("line_of_sight.0.2.y", True, "and is true"),
        ("line_of_sight.0.2.y", MISSING, "line_of_sight[0][2].y is missing"),
        ("line_of_sight.0.2", [1, 2], "line_of_sight[0][2] should be a set of keys with 'x'"),
        ("line_of_sight", {}, "line_of_sight should be a list of lines"),
        ("line_of_sight", MISSING, "line_of_sight is missing"),
        ("resolution.map_size.x", 0, "resolution.map_size.x should be from 1 to 5,000 squares, and is 0;"),
        ("portals.0.bounds.1", MISSING, "portals[0].bounds should be the two ends of a door, and is a list of 1"),
        ("portals.0.closed", "no", "portals[0].closed should be true or false"),
        ("portals.0.closed", [True, False], "should be true or false, and is a list of 2"),
        ("portals.0.closed", 2, "should be true or false, and is 2"),
        ("image", "iVBO*w0K", "image is not a picture in base64, as its character 5 is '*'"),
        ("image", "iVBOR", "as it is cut short"),
        ("image", "aGVsbG8=", "image is not a PNG, JPEG, WebP or GIF picture"),
    ],
)
def test_a_wrong_value_is_placed(path, value, message):
    assert message in refusal(changed(path, value))


@pytest.mark.parametrize("square", [0, 25])
def test_a_square_that_no_table_has(square):
    assert "such as 1 or 25mm" in refusal(saved(), square)
