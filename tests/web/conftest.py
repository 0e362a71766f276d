from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import sync_playwright

from skirmish.web.scenario_file import ScenarioFile
from skirmish.web.session import SharedTable
from tests.support.browsers import find_program
from tests.support.seats import YARD, Seat
from tests.support.web import QUIET, Player, Server, served

BROWSERS = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
]  # the quickest first


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return playwright.chromium.launch(executable_path=find_program(*BROWSERS), args=QUIET)


@pytest.fixture(autouse=True)
def work_folder(tmp_path_factory, monkeypatch):
    """Where the server keeps unsaved work, so that no test touches the user's own."""
    monkeypatch.setenv("SKIRMISH_WORK", str(folder := tmp_path_factory.mktemp("work")))
    return folder


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.yaml"


@pytest.fixture
def sit(file):
    """Starts a server on the file, in the place of the last, and gives two players."""
    started = []

    def sit(text=None, path=file, *, beside=False):
        if text is not None:
            path.write_text(text, encoding="utf-8")
        if started and not beside:
            started[-1].close()
        started.append(shared := SharedTable(ScenarioFile(path)))
        shared.admit("ann"), shared.admit("bob")
        return Seat(shared, "ann"), Seat(shared, "bob")

    yield sit
    for shared in started:
        shared.close()


@pytest.fixture
def server(file):
    file.write_text(YARD, encoding="utf-8")
    with closing(Server(file)) as started:
        yield started


@pytest.fixture
def visit(browser, file):
    """Serves the file, with this text if any, and opens it. The page may not fail, nor ask any other host."""
    players = []
    with ExitStack() as stack:

        def visit(device, text=None, *, path=file, token=None):
            if text is not None:
                path.write_text(text, encoding="utf-8")
            link = stack.enter_context(served(path, token))
            players.append((player := Player(browser, device, link), link.partition("?")[0]))
            stack.callback(player.context.close)
            return player

        def join(first, device="phone", *, in_its_browser=False):
            """Another player at the table of a player or a server, or another tab of that player's."""
            player = Player(browser, device, first.link, first.context if in_its_browser else None)
            players.append((player, first.link.partition("?")[0]))
            stack.callback(player.context.close)
            return player

        visit.join = join
        yield visit
    for player, home in players:
        assert player.faults == []
        assert all(url.removeprefix("blob:").startswith(home) for url in player.requests)
