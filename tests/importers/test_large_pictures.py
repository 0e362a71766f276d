"""A map's picture may be far larger than an SVG can hold. It is shown all the same."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.commands import run
from tests.support.maps import ROOM, saved


def as_png(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=0)
    return file.getvalue()


def test_it_is_saved_whole_and_scaled_down_when_drawn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pixels = np.zeros((1000, 3000, 3), np.uint8)
    pixels[:, :1500, 0] = pixels[:, 1500:, 2] = 255
    Path("inn.uvtt").write_bytes(saved(ROOM, picture=(picture := as_png(pixels))))
    for command in ("import inn.uvtt -o inn.yaml", "draw inn.yaml -o inn.svg"):
        assert "warning" not in run(command).output
    assert len(picture) > 9_000_000
    assert Path("inn.png").read_bytes() == picture
    drawn = base64.b64decode(re.search(r"data:image/\w+;base64,([^\"]+)", Path("inn.svg").read_text("utf-8"))[1])
    image = Image.open(io.BytesIO(drawn))
    assert image.size == (2400, 800)
    assert [*image.getpixel((600, 400)), *image.getpixel((1800, 400))] == pytest.approx([255, 0, 0, 0, 0, 255], abs=3)


def test_noise_that_would_be_too_large_as_a_png_becomes_a_jpeg(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mat.png").write_bytes(as_png(np.random.default_rng(1).integers(256, size=(1600, 1600, 3), dtype=np.uint8)))
    Path("mat.yaml").write_text("board: {width: 9, depth: 9, background: mat.png}")
    run("draw mat.yaml -o mat.svg")
    assert "data:image/jpeg" in (svg := Path("mat.svg").read_text("utf-8")) and len(svg) < 10_000_000
