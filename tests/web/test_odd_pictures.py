"""Pictures as cameras and drawing programs really write them, by each way that they come in."""

import io
import os
import struct
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from skirmish.errors import SkirmishError
from skirmish.svg import bitmaps
from skirmish.web import photo
from skirmish.web.scenario_file import name_picture, open_file

RED, BLUE, BLACK, WHITE = (255, 0, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255)
FLAG = np.array([[RED, BLUE], [BLACK, WHITE]], np.uint8).repeat(32, 0).repeat(48, 1)
# FLAG, stored a quarter turn out. Like an iPhone's, it says so twice: in an 'irot' box and in its EXIF.
HEIC = Path(__file__).with_name("sideways.heic").read_bytes()
SIDEWAYS = (0x0112, 3, 1, b"\0\6\0\0")


def saved(pixels, kind, **options):
    file = io.BytesIO()
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(file, kind, **options)
    return file.getvalue()


def exif(*entries, then=b""):
    """By hand, as Pillow will not write a tag of the wrong type. An entry is a tag, a type, a count and a value."""
    return b"Exif\0\0MM\0*\0\0\0\x08" + directory(*entries) + then


def directory(*entries):
    return struct.pack(">H", len(entries)) + b"".join(struct.pack(">HHL4s", *entry) for entry in entries) + bytes(4)


BELOW_THE_SEA = directory((6, 10, 1, b"\0\0\0\x38")) + struct.pack(">ll", -5, 1)


def assert_is_flag(picture):
    image = Image.open(io.BytesIO(picture))
    assert (image.size, dict(image.getexif())) == ((96, 64), {})
    assert np.asarray(image, int)[16::32, 24::48] == pytest.approx(FLAG[16::32, 24::48], abs=12)


@pytest.fixture(params=["as a photo", "as a background"])
def convert(request):
    return photo.set_upright if request.param == "as a photo" else lambda data: bitmaps.read_background("plan", data)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored"),  # from the EXIF standard: which sides the first row and the first column are
    [
        (1, FLAG),
        (2, FLAG[:, ::-1]),
        (3, FLAG[::-1, ::-1]),
        (4, FLAG[::-1]),
        (5, FLAG.swapaxes(0, 1)),
        (6, FLAG[:, ::-1].swapaxes(0, 1)),
        (7, FLAG[::-1, ::-1].swapaxes(0, 1)),
        (8, FLAG[::-1].swapaxes(0, 1)),
    ],
)
def test_every_orientation_is_set_upright(convert, kind, orientation, stored):
    assert_is_flag(convert(saved(stored, kind, exif=exif((0x0112, 3, 1, bytes([0, orientation]))))))


@pytest.mark.parametrize(
    "tags",
    [
        exif(SIDEWAYS, (0x011A, 2, 3, b"72")),
        exif(SIDEWAYS, (0x8825, 4, 1, b"\0\0\0\x26"), then=BELOW_THE_SEA),
        exif(SIDEWAYS, (0x8769, 4, 1, b"\x7f\0\0\0")),
    ],
    ids=["resolution as text", "below sea level", "more tags beyond the end"],
)
def test_a_wrong_tag_does_not_stop_a_photo_being_set_upright(convert, tags):
    assert_is_flag(convert(saved(np.rot90(FLAG), "JPEG", exif=tags)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "tags", [b"Exif\0\0not a directory", b"Exif\0\0MM\0*", exif((0x0112, 2, 3, b"up")), exif((0x0112, 3, 1, b"\0\x09"))]
)
def test_a_picture_whose_orientation_cannot_be_read_is_taken_as_it_lies(convert, kind, tags):
    assert_is_flag(convert(saved(FLAG, kind, exif=tags)))


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "options", "grey"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", {}, 255),
        ("RGBA", (0, 0, 0, 51), "WEBP", {}, 204),
        ("LA", (0, 51), "PNG", {}, 204),
        ("P", 0, "GIF", {"transparency": 0}, 255),
        ("RGB", (9, 9, 9), "PNG", {"transparency": (9, 9, 9)}, 255),
        ("L", 9, "PNG", {"transparency": 9}, 255),
        ("I;16", 100 * 257, "PNG", {}, 100),
        ("I;16", 100 * 257, "PNG", {"transparency": 100}, 100),
        ("I;16", 100 * 257, "PNG", {"transparency": 100 * 257}, 255),
        ("CMYK", (0, 0, 0, 155), "JPEG", {}, 100),
        ("1", 0, "PNG", {}, 0),
    ],
)
@pytest.mark.parametrize("width", [30, 3000])
def test_what_is_clear_is_white_and_grey_stays_grey(convert, mode, colour, kind, options, grey, width):
    image = Image.open(io.BytesIO(convert(saved(Image.new(mode, (width, 10), colour), kind, **options))))
    assert image.getpixel((4, 4)) == pytest.approx((grey,) * 3, abs=2)


def test_damage_that_crashes_the_heic_decoder_is_refused_like_any_other(monkeypatch):
    monkeypatch.setattr("pillow_heif.register_heif_opener", partial(os._exit, 139))  # it runs in the decoder's process
    with pytest.raises(SkirmishError, match="not a whole"):
        photo.set_upright(HEIC)


def test_an_iphones_photo_is_turned_once():
    assert_is_flag(photo.set_upright(HEIC))


@pytest.mark.parametrize("name", ["IMG_1.HEIC", "table.heif", "renamed.jpg"])
def test_an_iphones_photo_is_opened_as_a_jpeg(name):
    picture = open_file(HEIC, name).picture
    assert_is_flag(picture)
    assert name_picture(picture).endswith(".jpg")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP"])
def test_a_sound_picture_is_opened_whatever_its_name_says(kind):
    for name in (f"mat.{kind}", "renamed.heic"):
        assert_is_flag(open_file(saved(FLAG, kind), name).picture)


def test_without_the_extra_a_heic_is_refused_with_the_cure(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(SkirmishError, match=r"needs the extra \[heic\]; save it as a JPEG"):
        photo.set_upright(HEIC)
    assert_is_flag(photo.set_upright(saved(FLAG, "JPEG")))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP", "HEIC"])
def test_a_picture_that_is_empty_cut_off_or_no_picture_is_refused_by_name(kind):
    whole = HEIC if kind == "HEIC" else saved(FLAG, kind)
    with pytest.raises(SkirmishError, match=f"^mat.{kind} is empty"):
        open_file(b"", f"mat.{kind}")
    for data in (
        b"board: {width: 36}",
        *(whole[:length] for length in range(1, len(whole) - 30, 300 if kind == "HEIC" else 7)),
    ):
        with pytest.raises(SkirmishError, match=f"^mat.{kind} is not a whole"):
            open_file(data, f"mat.{kind}")
