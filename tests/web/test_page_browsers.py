"""The main jobs in Firefox, in WebKit, and in Chromium at an address that it does not trust, all with a token."""

import json
from urllib.parse import urlsplit

import pytest

import skirmish
from tests.support.browsers import Chromium, Firefox, WebKit, wait_for
from tests.support.web import served

pytestmark = pytest.mark.browser

_WATCH = """(() => {
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
})()"""
_CATCH_DOWNLOADS = """(() => {
    const [make, blobs] = [URL.createObjectURL, {}];
    window.files = {};
    URL.createObjectURL = (blob) => { const url = make(blob); blobs[url] = blob; return url; };
    HTMLAnchorElement.prototype.click = async function () { files[this.download] = await blobs[this.href].text(); };
})()"""
_FIND_BUTTON = """(() => {
    const all = [...document.querySelectorAll("button:enabled")];
    const button = all.find((it) => (it.ariaLabel ?? it.textContent) === %s);
    button?.scrollIntoView({block: "nearest"});
    const box = button?.getBoundingClientRect(), at = box && [box.x + box.width / 2, box.y + box.height / 2];
    return at && button.contains(document.elementFromPoint(...at)) ? at : null;
})()"""
_IS_READY = (
    """document.body?.getAttribute("aria-busy") === "false" && !document.querySelector("#shield:not([hidden])")"""
)


class Player:
    def __init__(self, browser, link):
        self.browser, self.run = browser, browser.run
        browser.goto(link)
        self.sees("#verdict", "Add two models")
        self.run(_WATCH)

    def sees(self, selector, words):
        text = f"document.querySelector({json.dumps(selector)})?.textContent ?? ''"
        wait_for(lambda: words in self.run(text), f"{words!r} in {selector}")

    def settle(self):
        self.run("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))")
        wait_for(lambda: self.run(_IS_READY), "the page")

    def press(self, *names):
        for name in names:
            self.browser.stroke(wait_for(lambda name=name: self.run(_FIND_BUTTON % json.dumps(name)), name))
            self.settle()

    def drag(self, *points):
        matrix = "document.getElementById('world').getScreenCTM()"
        script = f"{json.dumps(points)}.map(([x, y]) => new DOMPoint(x, y).matrixTransform({matrix}))"
        self.browser.stroke(*self.run(f"{script}.map((it) => [it.x, it.y])"))
        self.settle()

    def download(self, name, *buttons):
        if (folder := self.browser.downloads) is None:
            self.run(_CATCH_DOWNLOADS)
            self.press(*buttons)
            return wait_for(lambda: self.run(f"files[{json.dumps(name)}]"), name).encode()
        self.press(*buttons)
        return wait_for(lambda: self.run("true") and (folder / name).exists() and (folder / name).read_bytes(), name)


@pytest.mark.parametrize("kind", [Chromium, Firefox, WebKit])
def test_build_drag_rule_roll_apply_save_download_and_reconnect(kind, playwright, file, tmp_path_factory):
    file.write_text("board: {width: 24, depth: 16}\n")
    with kind.open(tmp_path_factory.mktemp("browser"), playwright) as browser:
        with served(file, "sesame", name=kind.name) as link:
            player = Player(browser, link)
            assert player.run("isSecureContext") == (kind is not Chromium)
            player.press("Models"), player.drag((4, 8)), player.drag((18, 8))
            player.press("Terrain"), player.drag((9, 6), (10, 8), (12, 10))
            player.sees("#verdict", "hidden by building-1")
            player.press("Move"), player.drag((4, 8), (4, 10), (4, 13.5))
            player.sees("#last-move", 'of 6"')
            player.sees("#verdict", "7/12")  # strike 8 against defence 8, and a tie hits
            player.press("Roll", "Clear the dice", "Enter our dice", "3", "3", "Apply the result", "Save")
            player.sees("#status", "Saved")
            assert skirmish.load(file).table.models["villain-1"].health == 1

            scenario, picture = ("game.yaml.txt", "png") if kind is Chromium else ("game.yaml", "svg")
            assert player.download(scenario, "Menu", "Download the scenario") == file.read_bytes()
            assert picture.encode() in player.download(f"game-ruling.{picture}", "Download the picture")[:200].lower()

        player.sees("#status", "Offline")
        with served(file, "sesame", urlsplit(link).port, kind.name):
            player.sees("#status", "Saved")
            player.press("Undo")
            player.sees("#notice", "Undid")
            assert player.run("faults") == []
