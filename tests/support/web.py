"""A real server on the loopback address, and a player who uses its page by mouse or by finger."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from itertools import takewhile
from urllib.parse import urlsplit

from playwright.sync_api import expect

from skirmish.loading.read import load_scenario
from skirmish.web import security as listening
from skirmish.web.app import build_app
from skirmish.web.scenario_file import ScenarioFile
from skirmish.web.security import LOOPBACK, AccessPolicy
from skirmish.web.session import SharedTable

DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]
PATIENCE = 30_000  # milliseconds; only a failure waits so long

_TO_PIXELS = """([id, x, y]) => {
    const at = new DOMPoint(x, y).matrixTransform(document.getElementById(id).getScreenCTM());
    return [at.x, at.y];
}"""
_UNSHIELDED = """async () => {
    do await new Promise(requestAnimationFrame); while (document.querySelector("#shield:not([hidden])"));
}"""
_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@contextmanager
def served(path, token=None, port=0, name=LOOPBACK):
    """Gives the link. The socket is listening already, so nothing needs to wait for the server."""
    sockets = listening.listen([LOOPBACK], port)
    door = AccessPolicy(sockets[0].getsockname()[1], [name], token)
    table = SharedTable(ScenarioFile(path))
    server = listening.make_server(build_app(table, door))
    thread = threading.Thread(target=server.run, args=[sockets])
    thread.start()
    try:
        yield door.link(name)
    finally:
        server.should_exit = True
        thread.join()
        table.close()


class Server:
    """`skirmish serve` in a process of its own, which can be killed and started again at the same port."""

    def __init__(self, path):
        self.port = 0
        self.start(path)

    def start(self, path):
        command = [sys.executable, "-m", "skirmish", "serve", path, "--port", str(self.port), "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.said = list(takewhile(lambda line: "Ctrl+C" not in line, self.process.stdout))
        self.link = self.said[0].split()[-1]
        self.port = urlsplit(self.link).port

    def close(self):
        with self.process:
            self.process.kill()


def saved(player, file):
    player.press("Save")
    expect(player.notice).to_contain_text("Saved")
    return load_scenario(file).table


class Player:
    """Points are inches on the board, or with `on="photo-world"` pixels of the photo."""

    def __init__(self, browser, device, link, context=None):
        expect.set_options(timeout=PATIENCE)
        self.context, self.link, self.touches = context or browser.new_context(**DEVICES[device]), link, 0
        self.page = page = self.context.new_page()
        page.set_default_timeout(PATIENCE)
        self.touch = self.context.new_cdp_session(page) if device == "phone" else None
        self.faults, self.requests = [], []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda said: "Content Security" in said.text and self.faults.append(said.text))
        page.on("request", lambda request: self.requests.append(request.url))
        self.verdict, self.notice = page.locator("#verdict p"), page.locator("#notice")
        self.status = page.locator("#status")
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(link)
        self.ready()

    def ready(self):
        expect(self.verdict).not_to_be_empty()
        self.settle()

    def settle(self):
        self.page.evaluate(_NEXT_FRAME)
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")
        self.page.evaluate(_UNSHIELDED)

    def reload(self):
        self.page.reload()
        self.ready()

    def model(self, name, at=""):
        return self.page.locator(".model").and_(self.page.get_by_label(f"{name}, at {at}"))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator("input, select, textarea"))

    def press(self, *names):
        for name in names:
            self.touches += 1
            (self.button(name).tap if self.touch else self.button(name).click)()
            self.settle()

    def unfold(self, title):
        self.page.locator("summary", has_text=title).click()
        self.settle()

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")
        self.settle()

    def choose(self, label, value):
        self.touches += 2
        self.field(label).select_option(value)
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def pixel(self, point, on="world"):
        return self.page.evaluate(_TO_PIXELS, [on, *map(float, point)])

    def scale(self):
        return self.pixel((1, 0))[0] - self.pixel((0, 0))[0]

    def fingers(self, what, *pixels):
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(pixels)]
        self.touch.send("Input.dispatchTouchEvent", {"type": f"touch{what}", "touchPoints": points})

    def hold(self, point, on="world"):
        self.touches += 1
        if self.touch:
            self.fingers("Start", self.pixel(point, on))
        else:
            self.page.mouse.move(*self.pixel(point, on))
            self.page.mouse.down()

    def slide(self, point, on="world"):
        if self.touch:
            self.fingers("Move", self.pixel(point, on))
        else:
            self.page.mouse.move(*self.pixel(point, on))

    def lift(self):
        self.fingers("End") if self.touch else self.page.mouse.up()

    def release(self):
        self.lift()
        self.settle()

    def tap(self, *points, on="world"):
        for point in points:
            self.hold(point, on)
            self.release()

    def drag(self, start, *path):
        self.hold(start)
        for point in path:
            self.slide(point)
        self.release()

    def handle(self, name):
        dot = self.button(name).locator("circle")
        return float(dot.get_attribute("cx")), float(dot.get_attribute("cy"))

    def sees(self, pattern):
        expect(self.verdict).to_have_text(re.compile(pattern))

    def download(self, *names):
        with self.page.expect_download() as download:
            self.press(*names)
        return download.value.path().read_bytes()

    def upload(self, name, content, *buttons):
        with self.page.expect_file_chooser() as chooser:
            self.press(*buttons)
        self.touches += 2  # in the phone's own picker
        files = {name: content} if isinstance(name, str) else dict(zip(name, content, strict=True))
        chooser.value.set_files([{"name": it, "mimeType": "", "buffer": data} for it, data in files.items()])
        self.settle()
