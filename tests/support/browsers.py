"""Three browsers behind one small interface: go to a link, run a script, and move the mouse.

Playwright drives only its own builds of Firefox and WebKit, so Debian's are spoken to by WebDriver.
"""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.support.web import PATIENCE, QUIET

CLUB = "club.test"  # a name that is no secure origin, as a club's address is not


def find_program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"there is no {names[0]} on PATH")
    return found


def wait_for(find, what):
    deadline = time.monotonic() + PATIENCE / 1000
    while not (found := find()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return found


@contextmanager
def _running(command, folder, **more):
    """It has a home of its own, and is ended with all that it started."""
    env = os.environ | {"HOME": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with subprocess.Popen(command, env=env, start_new_session=True, text=True, **more) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def _stroke(pixels):
    """Returns WebDriver's actions for a press at the first pixel, that is let go at the last."""
    first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0} for x, y in pixels)
    steps = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


class Chromium:
    """Under a plain-http name. `downloads` is the folder that files arrive in."""

    name = CLUB

    @classmethod
    @contextmanager
    def open(cls, folder, playwright):
        flags = [*QUIET, "--no-proxy-server", f"--host-resolver-rules=MAP {CLUB} 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=find_program("chromium"), args=flags)
        it = cls()
        it.page, it.downloads = browser.new_page(viewport={"width": 1200, "height": 800}), folder / "downloads"
        it.page.on("download", lambda file: file.save_as(it.downloads / file.suggested_filename))
        try:
            yield it
        finally:
            browser.close()

    def goto(self, link):
        self.page.goto(link)

    def run(self, script):
        return self.page.evaluate(script)

    def stroke(self, first, *rest):
        self.page.mouse.move(*first), self.page.mouse.down()
        for pixel in rest:
            self.page.mouse.move(*pixel)
        self.page.mouse.up()


class Firefox:
    name = "127.0.0.1"

    @classmethod
    @contextmanager
    def open(cls, folder, playwright):
        it = cls()
        it.downloads, it.numbers = folder / "downloads", count()
        settings = {"browser.download.folderList": 2, "browser.download.dir": str(it.downloads)}
        settings |= {"browser.download.alwaysOpenPanel": False, "browser.download.viewableInternally.enabledTypes": ""}
        (folder / "user.js").write_text("".join(f"user_pref({json.dumps(it)[1:-1]});\n" for it in settings.items()))
        command = [find_program("firefox-esr", "firefox"), "--headless", "--remote-debugging-port=0", "--profile"]
        with _running([*command, folder], folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None) as it.socket:
                it.ask("session.new", capabilities={})
                it.tab = it.ask("browsingContext.create", type="tab")["context"]
                yield it

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": (number := next(self.numbers)), "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(PATIENCE / 1000))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def goto(self, link):
        self.ask("browsingContext.navigate", context=self.tab, url=link, wait="complete")

    def run(self, script):
        expression = f"(async () => JSON.stringify((await ({script})) ?? null))()"
        answer = self.ask("script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def stroke(self, *pixels):
        self.ask("input.performActions", context=self.tab, actions=_stroke(pixels))


class WebKit:
    """Its test browser saves no file without a dialog, so it has no `downloads`."""

    name, downloads = "127.0.0.1", None

    @classmethod
    @contextmanager
    def open(cls, folder, playwright):
        it = cls()
        with socket.create_server(("127.0.0.1", 0)) as free:
            it.port, it.path = free.getsockname()[1], ""
        command = [find_program("xvfb-run"), "-a", find_program("WebKitWebDriver"), f"--port={it.port}"]
        with _running(command, folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            it.path = f"/{wait_for(it.start_session, 'WebKitWebDriver')}"
            it.ask("/window/rect", width=1200, height=900)
            yield it

    def start_session(self):
        with suppress(ConnectionRefusedError):
            return self.ask("", capabilities={})["sessionId"]

    def ask(self, route, **body):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE / 1000)
        try:
            connection.request("POST", f"/session{self.path}{route}", json.dumps(body))
            answer = json.load(response := connection.getresponse())["value"]
        finally:
            connection.close()
        assert response.status == 200, answer
        return answer

    def goto(self, link):
        self.ask("/url", url=link)

    def run(self, script):
        return self.ask("/execute/sync", script=f"return {script}", args=[])

    def stroke(self, *pixels):
        self.ask("/actions", actions=_stroke(pixels))
