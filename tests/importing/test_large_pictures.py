"""A map's picture may be far larger than an SVG can hold. It is shown all the same."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from skirmish.cli import main
from skirmish.views.pictures.table import background
from skirmish.web.home import Home
from tests.support.maps import ROOM, saved


def as_png(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=0)
    return file.getvalue()


def test_it_is_saved_whole_and_scaled_down_when_drawn_or_served(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pixels = np.zeros((1000, 3000, 3), np.uint8)
    pixels[:, :1500, 0] = pixels[:, 1500:, 2] = 255
    Path("inn.uvtt").write_bytes(saved(ROOM, picture=(picture := as_png(pixels))))
    for command in ("import inn.uvtt -o inn.yaml", "draw inn.yaml -o inn.svg"):
        assert "warning" not in CliRunner().invoke(main, command.split(), catch_exceptions=False).output
    assert len(picture) > 9_000_000
    assert Path("inn.png").read_bytes() == picture
    drawn = base64.b64decode(re.search(r"data:image/jpeg;base64,([^\"]+)", Path("inn.svg").read_text("utf-8"))[1])
    (home := Home(Path("inn.yaml"))).read()
    assert home.background("inn.png") == ("jpeg", drawn)
    assert Home(Path("inn.uvtt")).read().opened.picture == drawn
    image = Image.open(io.BytesIO(drawn))
    assert image.size == (2400, 800)
    assert [*image.getpixel((600, 400)), *image.getpixel((1800, 400))] == pytest.approx([255, 0, 0, 0, 0, 255], abs=3)


@pytest.mark.parametrize(
    ("pixels", "grey"), [(np.zeros((9, 9, 4), np.uint8), 255), (np.full((9, 9), 100 * 257, np.uint16), 100)]
)
def test_what_is_clear_becomes_white_and_deep_grey_stays_grey(monkeypatch, pixels, grey):
    monkeypatch.setattr(background, "LARGEST", 10)
    image = Image.open(io.BytesIO(background.read_background("plan.png", as_png(pixels))))
    assert image.getpixel((4, 4)) == pytest.approx((grey,) * 3, abs=2)
