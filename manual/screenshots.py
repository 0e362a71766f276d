"""The two screenshots of the web table.

Their pixels depend on the machine's fonts, so each PNG carries an account of what its page showed, which does not.
A screenshot is out of date when a fresh page gives another account.
"""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image
from PIL.PngImagePlugin import PngInfo
from playwright.sync_api import Browser, Page, expect, sync_playwright

from manual.pages import ROOT

DEVICES: dict[str, dict[str, Any]] = {
    "web-desktop.png": {"viewport": {"width": 1280, "height": 800}},
    "web-phone.png": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}
_CHUNK = "skirmish-account"
_SLACK = 0.02  # inches on the board
_PATIENCE = 30_000  # milliseconds
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]
_PAGE = ROOT / "skirmish" / "web" / "page"

# After a zoom, the server draws the ruling again to suit it.
_AT_REST = """async () => {
    const [{ camera }, { now }] = await Promise.all([import("./view.js"), import("./state.js")]);
    const frame = () => new Promise(requestAnimationFrame);
    const isDrawn = (it) => !it || (now.ruling.is_whole && Math.abs(it.dataset.scale - camera.view.scale) < 0.001);
    const deadline = Date.now() + 60000;
    do {
        await frame(); await frame();
        if (Date.now() > deadline) throw new Error("the page never came to rest");
    } while (document.body.ariaBusy !== "false" || document.querySelector("#shield:not([hidden])")
        || !isDrawn(document.querySelector("#overlay .ruling")));
}"""
# The room that is left for the board depends on how the words round it wrap.
_FIX_THE_BOARD = """() => Object.assign(document.getElementById("board").style,
    { position: "fixed", width: "600px", height: "400px", maxWidth: "none", maxHeight: "none" })"""
_ACCOUNT = """() => {
    const world = document.getElementById("world");
    const isShown = (it) => it.checkVisibility({ visibilityProperty: true }) && !it.closest("#labels, #patterns, defs");
    const words = (it) => [...it.childNodes].map((node) => node.nodeType === Node.TEXT_NODE ? node.data : "").join("");
    function bounds(it) {
        if (!world.contains(it) || !(it instanceof SVGGeometryElement)) return [];
        const { x, y, width, height } = it.getBBox();
        const toBoard = world.getScreenCTM().inverse().multiply(it.getScreenCTM());
        const corners = [[x, y], [x + width, y + height]].map((at) => new DOMPoint(...at).matrixTransform(toBoard));
        return corners.flatMap((at) => [at.x, at.y]).map((length) => Math.round(length * 1000) / 1000);
    }
    const looks = ["class", "aria-label", "aria-pressed", "aria-selected", "disabled", "fill", "stroke"];
    return [...document.body.querySelectorAll("*")].filter(isShown).map((it) => {
        const icon = world.contains(it) ? null : it.getAttribute("d");
        const marks = looks.filter((key) => it.hasAttribute(key)).map((key) => `${key}=${it.getAttribute(key)}`);
        return [[it.localName, ...marks, icon, it.value, words(it).trim()].filter(Boolean).join(" "), bounds(it)];
    });
}"""

# Each thing on the page in words, with its bounds in inches if it is drawn on the board.
Account = list[tuple[str, list[float]]]


@dataclass(frozen=True)
class Screenshot:
    png: bytes
    account: Account

    def save(self, path: Path) -> None:
        chunks = PngInfo()
        chunks.add_itxt(_CHUNK, json.dumps(self.account), zip=True)
        Image.open(io.BytesIO(self.png)).save(path, pnginfo=chunks, optimize=True)

    def difference(self, kept: Path) -> str | None:
        """The first thing on the page that the kept screenshot does not show, if there is one."""
        with Image.open(kept) as image:
            if image.size != Image.open(io.BytesIO(self.png)).size:
                return "it is another size"
            account = json.loads(image.info.get(_CHUNK, "[]"))
        for (was, old), (now, new) in zip_longest(account, self.account, fillvalue=("nothing", [])):
            if was != now:
                return f"it has {was!r} where there should be {now!r}"
            if any(abs(a - b) > _SLACK for a, b in zip(old, new, strict=True)):
                return f"{now!r} has moved from {old} to {new}"
        return None


@contextmanager
def chromium() -> Iterator[Browser]:
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if found is None:
        sys.exit("The screenshots need Chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=_QUIET)


def take(browser: Browser) -> dict[str, Screenshot]:
    """One player enters the dice for a shot in the village, and the other joins by phone."""
    shots: dict[str, Screenshot] = {}
    with _serving(ROOT / "scenarios" / "village.yaml") as link:
        for name, device in DEVICES.items():
            with browser.new_context(**device) as context:
                context.set_default_timeout(_PATIENCE)
                page = context.new_page()
                page.goto(link)
                _rest(page)
                if not shots:
                    _shoot(page)
                expect(page.locator("#verdict")).to_contain_text("hits", timeout=_PATIENCE)
                shots[name] = _screenshot(page)
    return shots


@contextmanager
def _serving(scenario: Path) -> Iterator[str]:
    """Gives the link to a copy of the scenario. Its unsaved work is kept apart from the user's own."""
    with TemporaryDirectory() as folder:
        copy = shutil.copy(scenario, folder)
        command = [sys.executable, "-m", "skirmish", "serve", str(copy), "--port", "0", "--no-browser"]
        environment = os.environ | {"SKIRMISH_WORK": str(Path(folder, "work"))}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                assert server.stdout is not None
                yield server.stdout.readline().split()[-1]
            finally:
                server.terminate()


def _rest(page: Page) -> None:
    page.locator("#verdict p").wait_for()
    page.evaluate(_AT_REST)


def _shoot(page: Page) -> None:
    for label, model in (("Attacker", "agent"), ("Target", "sniper")):
        page.locator(f"select[aria-label={label}]").select_option(model)
        _rest(page)
    for button in ("Enter our dice", "2", "5"):
        page.get_by_role("button", name=button, exact=True).click()
        _rest(page)
    page.mouse.move(0, 0)


def _screenshot(page: Page) -> Screenshot:
    _rest(page)
    png = page.screenshot(animations="disabled")
    page.evaluate(_FIX_THE_BOARD)
    _rest(page)
    page.keyboard.press("0")
    _rest(page)
    return Screenshot(png, [*map(tuple, page.evaluate(_ACCOUNT)), *_sources()])


def _sources() -> Account:
    """What the page cannot be asked without its fonts having a say: its layout, and where the names go."""
    files = [*sorted(_PAGE.glob("*.css")), _PAGE / "labels.js", _PAGE / "icon.svg"]
    return [(f"{it.name} {hashlib.sha256(it.read_text('utf-8').encode()).hexdigest()[:12]}", []) for it in files]
