import base64
import io
import itertools
import math
import random

import numpy as np
import pytest
from PIL import Image

from skirmish.errors import SkirmishError
from skirmish.web import photo
from skirmish.web.photo import Photo
from tests.support.photos import BASES, BOARD, Camera, red_spots, tapping_errors

A4 = (297 / 25.4, 210 / 25.4)


def straightened(camera, taps, size=("36", "24"), is_board=True, **more):
    picture = base64.b64encode(photo.set_upright(camera.photo()))
    return photo.straighten_photo(Photo(picture=picture, taps=taps, size=size, is_board=is_board, **more))


def distances(points):
    return sorted(itertools.starmap(math.dist, itertools.combinations(points, 2)))


@pytest.fixture(autouse=True)
def _small_pictures(monkeypatch):
    monkeypatch.setattr(photo, "LONGEST_SIDE", 1600)


@pytest.mark.parametrize("eye", [(9, -15, 34), (18, -22, 26), (18, 11, 42), (-20, 10, 30), (48, -10, 36)])
def test_from_any_side_and_in_any_order_the_board_comes_out_true(eye):
    camera = Camera(eye)
    flat = straightened(camera, random.Random(str(eye)).sample(camera.corners(), 4))
    spots = red_spots(flat.picture, flat.board)
    turned = [(BOARD[0] - x, BOARD[1] - y) for x, y in spots]  # from an end, either long edge may be the near one
    assert min(max(min(math.dist(base, spot) for spot in way) for base in BASES) for way in (spots, turned)) < 0.03


def test_swapping_the_sides_lays_the_board_the_other_way():
    camera = Camera()
    flat = straightened(camera, camera.corners(), swapped=True)
    assert distances(red_spots(flat.picture, flat.board)) != pytest.approx(distances(BASES), abs=1)


def test_a_sheet_of_paper_gives_the_whole_table_but_a_wide_tolerance():
    camera = Camera()
    flat = straightened(camera, camera.corners(A4, at=(12, 8)), ("297mm", "210mm"), is_board=False)
    assert distances(red_spots(flat.picture, flat.board)) == pytest.approx(distances(BASES), abs=0.05)
    assert flat.tolerance >= 0.75
    assert f'{flat.tolerance:g}"' in flat.note and "something larger" in flat.note


def test_the_tolerance_from_straight_above_is_a_few_pixels_worth():
    camera = Camera((18, 11.99, 40))  # 1280 / 40 = 32 pixels an inch, so a slip of 3 is 0.094"
    assert 0.094 < straightened(camera, camera.corners()).tolerance <= 2 * 0.094


@pytest.mark.parametrize(
    ("eye", "zooms", "screen"),
    [
        ((9, -15, 34), (360 / 1600,) * 4, (360, 500)),
        ((18, -22, 26), (360 / 1600,) * 4, (360, 500)),
        ((18, -22, 26), (1, 1, 0.15, 0.15), (360, 500)),
        ((9, -15, 34), (1,) * 4, (360, 150)),
        ((9, -15, 34), (0.5,) * 4, (900, 700)),
    ],
)
def test_the_tolerance_covers_about_nine_errors_in_ten(eye, zooms, screen):
    camera = Camera(eye)
    tolerance = straightened(camera, camera.corners(), zooms=zooms, screen=screen).tolerance
    errors = tapping_errors(camera, zooms, screen)
    assert np.mean(errors <= tolerance) > 0.87
    assert np.mean(errors <= tolerance - 0.05) < 0.93  # it is rounded up by as much


def test_each_zoom_stays_with_its_corner():
    camera = Camera((18, -22, 26))

    def tolerance(zooms, order):
        taps = [camera.corners()[corner] for corner in order]
        return straightened(camera, taps, zooms=[zooms[corner] for corner in order]).tolerance

    rough_far, rough_near = (1, 1, 0.1, 0.1), (0.1, 0.1, 1, 1)
    assert tolerance(rough_far, (0, 1, 2, 3)) == tolerance(rough_far, (2, 3, 1, 0))
    assert tolerance(rough_far, (2, 3, 1, 0)) > tolerance(rough_near, (2, 3, 1, 0))


def test_no_screen_shows_more_than_the_photo_holds():
    camera = Camera()
    assert straightened(camera, camera.corners(), zooms=(8,) * 4, screen=(9000, 9000)) == straightened(
        camera, camera.corners()
    )


def test_the_note_says_what_is_rolled_for_and_advises_zooming_only_where_that_helps():
    camera = Camera()
    phone = straightened(camera, camera.corners(), zooms=(0.225,) * 4, screen=(360, 500))
    sheet = straightened(camera, camera.corners(A4, at=(12, 8)), ("297mm", "210mm"), False, screen=(1900, 1000))
    assert f'{phone.tolerance:g}", so that is the tolerance' in phone.note
    assert "arc or sight gets a roll; range and cover are only named" in phone.note
    assert "Zooming in" in phone.note and "something larger" not in phone.note
    assert "Zooming in" not in sheet.note and "something larger" in sheet.note


@pytest.mark.parametrize(
    ("size", "side"),
    [(("900", "24"), "width"), (("36", "0.6"), "depth"), (("", "24"), "width"), (("36", "-2"), "depth")],
)
def test_a_wrong_size_is_refused_with_its_side_and_the_unit(size, side):
    with pytest.raises(SkirmishError, match=f"the {side} .*inches"):
        straightened(Camera(), Camera().corners(), size)


def test_a_photo_is_set_upright_and_loses_its_exif():
    image = Image.open(io.BytesIO(photo.set_upright(Camera().photo(sideways=True))))
    red, green, _ = image.getpixel(tuple(map(round, Camera().sees(BASES[0]))))
    assert (image.size, dict(image.getexif())) == ((1600, 1200), {})
    assert red > 2 * green


@pytest.mark.parametrize(
    "taps",
    [
        [(100, 100), (200, 200), (300, 300), (400, 400)],
        [(100, 100), (900, 100), (500, 900), (500, 300)],
        [(100, 100), (100, 100), (900, 900), (100, 900)],
        [(100, 100), (500, 100), (900, 100), (500, 900)],
    ],
)
def test_taps_that_are_no_rectangle_are_refused(taps):
    with pytest.raises(SkirmishError, match="not the corners of a rectangle"):
        straightened(Camera(), taps)


def test_what_is_no_photo_or_too_large_is_refused():
    vast = io.BytesIO()
    Image.new("1", (9000, 9000)).save(vast, "PNG")
    for data, why in (
        (b"<svg/>", "not a whole"),
        (Camera().photo()[:4000], "not a whole"),
        (vast.getvalue(), "million"),
    ):
        with pytest.raises(SkirmishError, match=why):
            photo.set_upright(data)


@pytest.mark.parametrize("eye", [(9, -15, 34), (18, -22, 26), (18, 11, 42)])
def test_a_sheet_on_a_phone_keeps_only_what_is_good_to_an_inch(eye):
    camera = Camera(eye)
    corners, phone = camera.corners(A4, at=(12, 8)), {"zooms": (0.225,) * 4, "screen": (360, 500)}
    flat = straightened(camera, corners, ("297mm", "210mm"), False, **phone)
    assert flat.tolerance <= 1 and flat.board[0] < BOARD[0]
    assert "is good enough, so the board ends there" in flat.note


def test_a_photo_of_which_no_part_is_good_to_an_inch_is_refused():
    camera = Camera((18, -22, 26))
    with pytest.raises(SkirmishError, match=r"zoom in to set each corner.* something larger"):
        straightened(camera, camera.corners(), zooms=(0.05,) * 4, screen=(360, 500))
