"""Photographs of a made-up table, through a pinhole camera that shares no code with the product."""

import io
import math

import numpy as np
from PIL import Image, ImageDraw
from PIL.ExifTags import GPS, IFD, Base

BOARD = (36, 24)
BASES = [(4, 5), (18.5, 12.25), (31, 20), (9.75, 19.5), (29, 4.5)]
RED = (220, 20, 20)


class Camera:
    """It stands at `eye`, in inches, and looks at the middle of the board."""

    def __init__(self, eye=(9, -15, 34), size=(1600, 1200)):
        self.at, self.size = np.array(eye, float), size
        ahead = np.array([BOARD[0] / 2, BOARD[1] / 2, 0]) - self.at
        self.ahead = ahead / np.linalg.norm(ahead)
        right = np.cross(self.ahead, [0, 0, 1])
        self.right = right / np.linalg.norm(right)
        self.down = np.cross(self.ahead, self.right)

    def sees(self, point):
        ray = np.array([*point, 0]) - self.at
        zoom = 0.8 * max(self.size) / (ray @ self.ahead)
        return float(self.size[0] / 2 + zoom * (ray @ self.right)), float(self.size[1] / 2 + zoom * (ray @ self.down))

    def corners(self, size=BOARD, at=(0, 0)):
        return [self.sees((at[0] + x * size[0], at[1] + y * size[1])) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]

    def photo(self, *, sideways=False):
        """`sideways` stores it a quarter turn out, with the EXIF tag that says so, as a phone does."""
        image = Image.new("RGB", self.size, (96, 72, 52))
        draw = ImageDraw.Draw(image)
        draw.polygon(self.corners(), (92, 132, 78))
        draw.polygon(self.corners((5, 4), (21, 14)), (150, 150, 150))
        for x, y in BASES:
            rim = [(x + 0.5 * math.cos(turn), y + 0.5 * math.sin(turn)) for turn in np.linspace(0, math.tau, 48)]
            draw.polygon(list(map(self.sees, rim)), RED)
        exif, file = Image.Exif(), io.BytesIO()
        if sideways:
            image, exif[0x0112] = image.transpose(Image.Transpose.ROTATE_90), 6
        image.save(file, "JPEG", quality=92, exif=exif)
        return file.getvalue()


def red_spots(picture, board):
    """The middle of each base in a picture that covers a board of this size, in inches."""
    red, green, _ = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), int).transpose(2, 0, 1)
    rows, columns = np.nonzero(red - green > 85)
    left = np.column_stack([(columns + 0.5) / red.shape[1] * board[0], (1 - (rows + 0.5) / red.shape[0]) * board[1]])
    spots = []
    while len(left):
        near = np.hypot(*(left - left[0]).T) < 2
        spots.append(tuple(left[near].mean(axis=0)))
        left = left[~near]
    return spots


def tapping_errors(camera, zooms, screen, games=400):
    """Inches by which bases end up out of place among themselves, when every tap is 3 pixels of the screen off."""
    random = np.random.default_rng(7)
    inch = min(screen[0] / BOARD[0], screen[1] / BOARD[1])

    def slips(count):
        ways = random.normal(size=(count, 2))
        return 3 * ways / np.linalg.norm(ways, axis=1, keepdims=True)

    errors = []
    for _ in range(games):
        taps = camera.corners() + slips(4) / np.array(zooms)[:, None]
        equations = []
        for (u, v), (x, y) in zip(taps, [(0, 0), (BOARD[0], 0), BOARD, (0, BOARD[1])], strict=True):
            equations += [[u, v, 1, 0, 0, 0, -x * u, -x * v, -x], [0, 0, 0, u, v, 1, -y * u, -y * v, -y]]
        flatten = np.linalg.svd(equations)[2][-1].reshape(3, 3)
        bases = random.uniform((0, 0), BOARD, (20, 2))
        shown = np.array([flatten @ [*camera.sees(base), 1] for base in bases])
        shown = shown[:, :2] / shown[:, 2:]
        shown, bases = shown - shown.mean(axis=0), bases - bases.mean(axis=0)
        left, _, right = np.linalg.svd(shown.T @ bases)  # the turn that best lays the picture over the table
        placed = shown + slips(len(bases)) / inch
        errors.extend(np.linalg.norm(placed @ left @ right - bases, axis=1))
    return np.array(errors)


def tagged_photo(kind="JPEG"):
    """Returns a phone's photo, stored on its side. Upright, it is 40 by 80 with a red top. It has a secret in it."""
    image = Image.new("RGB", (80, 40), "blue")
    image.paste("red", (0, 0, 40, 40))
    exif = image.getexif()
    exif[Base.Orientation], exif[Base.Artist] = 6, "SECRET"
    exif.get_ifd(IFD.GPSInfo).update({GPS.GPSLatitude: (51, 30, 0), GPS.GPSAreaInformation: b"SECRET"})
    image.save(file := io.BytesIO(), kind, exif=exif, xmp=b"<x>SECRET</x>", comment=b"SECRET")
    return file.getvalue() + b"SECRET, where some phones put a film"


def assert_is_upright_and_untagged(picture):
    image = Image.open(io.BytesIO(picture))
    assert b"SECRET" not in picture and not image.getexif()
    assert image.size == (40, 80) and image.getpixel((20, 10))[0] > 200 > 50 > image.getpixel((20, 70))[0]
