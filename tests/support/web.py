"""A real server on the loopback address, and a player who uses its page by mouse or by finger."""

import re
import threading
from contextlib import contextmanager

from playwright.sync_api import expect

from skirmish.loading import load_scenario
from skirmish.web import listening
from skirmish.web.app import build_app
from skirmish.web.guards import LOOPBACK, Entrance
from skirmish.web.home import Home
from skirmish.web.shared import SharedTable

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
    do await new Promise(requestAnimationFrame); while (!document.getElementById("shield").hidden);
}"""
_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@contextmanager
def served(path, token=None):
    """Gives the link. The socket is listening already, so nothing needs to wait for the server."""
    sockets = listening.listen([LOOPBACK], 0)
    door = Entrance(sockets[0].getsockname()[1], token=token)
    table = SharedTable(Home(path))
    server = listening.server_for(build_app(table, door))
    thread = threading.Thread(target=server.run, args=[sockets])
    thread.start()
    try:
        yield door.link()
    finally:
        server.should_exit = True
        thread.join()
        table.close()


def saved(player, file):
    player.press("Save")
    expect(player.notice).to_contain_text("Saved")
    return load_scenario(file).table


class Player:
    """Points are inches on the board, or with `on="photo-world"` pixels of the photo."""

    def __init__(self, browser, device, link, **options):
        expect.set_options(timeout=PATIENCE)
        self.context = browser.new_context(**DEVICES[device], **options)
        self.page = page = self.context.new_page()
        page.set_default_timeout(PATIENCE)
        self.touch = self.context.new_cdp_session(page) if device == "phone" else None
        self.faults, self.requests = [], []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda said: "Content Security" in said.text and self.faults.append(said.text))
        page.on("request", lambda request: self.requests.append(request.url))
        self.verdict, self.notice = page.locator("#verdict p"), page.locator("#notice")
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

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator("input, select, textarea"))

    def press(self, *names):
        for name in names:
            (self.button(name).tap if self.touch else self.button(name).click)()
            self.settle()

    def unfold(self, title):
        self.page.locator("summary", has_text=title).click()

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")
        self.settle()

    def choose(self, label, value):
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

    def release(self):
        self.fingers("End") if self.touch else self.page.mouse.up()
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
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
        self.settle()
