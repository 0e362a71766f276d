"""The shared table as players meet it: four pages in Chromium at a phone's size, on the server's own machine."""

import random
import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bench.boards import Board
from bench.web import ROUNDS, boards, serving, spread

PAGES = 4
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]

# Each page notes, by the clock that they share, when the pointer did something and when a change was drawn.
_WATCH = """() => {
    const clock = () => performance.timeOrigin + performance.now();
    for (const type of ["pointermove", "pointerup"]) {
        addEventListener(type, (event) => { window[type] = performance.timeOrigin + event.timeStamp; }, true);
    }
    const drawn = (element, options, isSo) => new Promise((done) => {
        const observer = new MutationObserver(() => {
            if (!isSo()) return;
            observer.disconnect();
            requestAnimationFrame(() => done(clock()));
        });
        observer.observe(element, options);
    });
    window.watch = (id) => {
        const model = document.querySelector(`#models [data-key="${id}"]`);
        window.moved = drawn(model, { attributeFilter: ["transform"] }, () => true);
        window.ruled = drawn(document.body, { attributeFilter: ["aria-busy"] }, () => {
            return document.body.ariaBusy === "false" && model.getAttribute("transform") !== was;
        });
        const was = model.getAttribute("transform");
    };
    window.pixel = ([x, y]) => {
        const at = new DOMPoint(x, y).matrixTransform(document.getElementById("world").getScreenCTM());
        return [at.x, at.y];
    };
}"""


def measurements() -> Iterator[tuple[str, str]]:
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if chromium is None or find_spec("playwright") is None:
        yield "four pages", "needs Chromium on the PATH, and the extra [bench]"
        return
    from playwright.sync_api import sync_playwright

    for table, board in boards().items():
        with TemporaryDirectory() as folder, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
            with serving(board.save(Path(folder, "board.yaml"))) as link:
                times = list(_rounds([_opened(browser, link) for _ in range(PAGES)], board))
        sorts = (
            "a step of a drag, drawn",
            "that step's ruling",
            "a drop, drawn on the last of the others",
            "and its ruling",
        )
        for sort, each in zip(sorts, zip(*times, strict=True), strict=True):
            yield f"four pages, 60 models, {table}: {sort}", spread([it / 1000 for it in each])


def _opened(browser: Any, link: str) -> Any:
    page = browser.new_context(viewport={"width": 390, "height": 760}).new_page()
    page.goto(link)
    _rest([page])
    page.evaluate(_WATCH)
    return page


def _rest(pages: list[Any]) -> None:
    """As between two things that a player does."""
    for page in pages:
        page.locator("body[aria-busy=false]").wait_for()
    pages[0].wait_for_timeout(300)


def _rounds(pages: list[Any], board: Board) -> Iterator[tuple[float, ...]]:
    """One pass. The players take turns, and each drags the target of another pair somewhere new."""
    rng = random.Random(1)
    for turn in range(ROUNDS):
        page, (attacker, target) = pages[turn % PAGES], rng.sample(list(board.models), 2)
        others = [it for it in pages if it is not page]
        for label, name in (("Attacker", attacker), ("Target", target)):
            page.locator(f"select[aria-label={label}]").select_option(name)
        page.locator("#tabs").get_by_text("Selected").dispatch_event("click")
        page.get_by_label("Model or piece").select_option(target)  # another model may be right above it
        page.locator("#tabs").get_by_text("Shot").dispatch_event("click")
        _rest(pages)
        start = page.locator(f'#models [data-key="{target}"]').get_attribute("transform").split(")")[0].split("(")[1]
        end = page.evaluate("pixel", board.free_spot(board.models[target]))
        page.mouse.move(*page.evaluate("pixel", list(map(float, start.split(",")))))
        page.mouse.down()
        for each in pages:
            each.evaluate("watch", target)
        page.mouse.move(*end)
        step = page.evaluate("Promise.all([moved, ruled]).then((times) => times.map((time) => time - pointermove))")
        page.mouse.up()
        seen = [each.evaluate("Promise.all([moved, ruled])") for each in others]
        dropped = page.evaluate("pointerup")
        yield *step, *(max(times) - dropped for times in zip(*seen, strict=True))
        page.keyboard.press("Control+z")  # so that every position is legal
        page.keyboard.press("Escape")
