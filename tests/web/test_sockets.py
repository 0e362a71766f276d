"""The shared table's routes on a real server of the test's own, on the loopback address."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from skirmish.web import broadcast as broadcast
from skirmish.web import security as listening
from skirmish.web import shot as dispute
from tests.support.seats import DOG, YARD
from tests.support.web import served

ROUTES = [
    ("GET", "/table"),
    ("POST", "/table/change"),
    ("GET", "/table/log"),
    ("GET", "/table/picture"),
    ("POST", "/table/picture"),
]


@pytest.fixture
def client(file):
    file.write_text(YARD + DOG)
    with (
        served(file, "sesame") as link,
        httpx.Client(base_url=link.partition("?")[0], trust_env=False, timeout=60) as it,
    ):
        it.get(link)
        yield it


def listen(client, host=None, cookie=True, player="ann", **options):
    url = urlsplit(str(client.base_url))
    headers = {"cookie": "; ".join(f"{key}={value}" for key, value in client.cookies.items())} if cookie else {}
    to_our_server = socket.create_connection((url.hostname, url.port))
    uri = f"ws://{host or url.netloc}/table/news?player={player}"
    return connect(uri, sock=to_our_server, additional_headers=headers, **options)


def heard(page, wanted):
    while not (found := wanted(json.loads(page.recv(60)))):
        pass
    return found


def change(client, number, /, **change):
    sent = {"table": client.get("/table").json()["key"], "player": "ann", "id": number, "seen": 0, "change": change}
    return client.post("/table/change", json=sent)


@pytest.mark.parametrize(("method", "route"), ROUTES)
def test_each_route_needs_our_host_our_origin_and_the_token(client, method, route):
    assert client.request(method, route, headers={"host": "table.example"}).status_code == 400
    assert client.request(method, route, headers={"origin": "http://table.example"}).status_code == 403
    assert client.request(method, route).status_code != 403
    client.cookies.clear()
    assert client.request(method, route).status_code == 403


def test_the_socket_needs_them_too(client):
    for wrong in ({"host": "table.example"}, {"origin": "http://table.example"}, {"origin": "null"}, {"cookie": False}):
        with pytest.raises(InvalidStatus, match="403"), listen(client, **wrong):
            pass
    with listen(client, origin=str(client.base_url).rstrip("/")) as page:
        assert heard(page, lambda news: news.get("table"))["text"] == YARD + DOG


@pytest.fixture
def low_cap(monkeypatch):
    monkeypatch.setattr("skirmish.web.app.MOST_BYTES", 1000)


def test_sizes_are_capped_and_nonsense_is_turned_away(low_cap, client):
    for route in ("/table/change", "/table/picture"):
        assert [client.post(route, content=body).status_code // 100 for body in (b"[", b"")] == [4, 4]
        assert client.post(route, content=b" " * 1001).status_code == 413
    for message in ("1" * 2000, "many", b"\xff", "-1"):
        with listen(client) as page, pytest.raises(ConnectionClosed):
            page.send(message)
            heard(page, lambda news: None)
    assert client.get("/table/picture", params={"name": "game.yaml"}).status_code == 422


def test_pages_are_bounded_and_a_place_that_is_left_is_free(client, monkeypatch):
    monkeypatch.setattr(broadcast, "MOST_PAGES", 2)
    with listen(client) as first:
        with listen(client, player="bob") as second:
            heard(second, lambda news: len(news.get("table", {}).get("here", ())) == 2)
            with listen(client) as third, pytest.raises(ConnectionClosed, match="1013"):
                third.recv(60)
            heard(first, lambda news: len(news.get("table", {}).get("here", ())) == 2)
        heard(first, lambda news: len(news.get("table", {}).get("here", ())) == 1)
        with listen(client) as third:
            assert "bob" not in json.dumps(heard(third, lambda news: news.get("table")))


def test_a_page_that_zooms_to_another_pages_scale_is_sent_strokes_to_suit(client):
    def drawn_at(scale):
        return lambda news: f'data-scale="{scale}"' in (news.get("ruled", {}).get("ruling") or {}).get("overlay", "")

    change(client, "1", do="attacker", id="spy"), change(client, "2", do="target", id="dog")
    with listen(client) as ann, listen(client, player="bob") as bob:
        for page, scale in ((ann, 30), (bob, 40)):
            page.send(str(scale))
            heard(page, drawn_at(scale))
        bob.send("30")
        assert any(drawn_at(30)(json.loads(bob.recv(60))) for _ in range(5))


def test_connections_are_bounded(file, monkeypatch):
    monkeypatch.setattr(listening, "MOST_CONNECTIONS", 4)
    with served(file) as link, ExitStack() as stack:
        clients = [stack.enter_context(httpx.Client(trust_env=False)) for _ in range(5)]
        assert [each.get(f"{link}table").status_code for each in clients] == [200, 200, 200, 503, 503]


def test_one_slow_ruling_holds_up_no_answer_no_change_and_no_other_ruling(client, monkeypatch):
    begun, may_end, real = threading.Semaphore(0), threading.Event(), dispute.Ruling

    def slow_for_the_dog(table, attacker, target):
        if target.name == "dog":
            begun.release()
            may_end.wait(120)
        return real(table, attacker, target)

    def ask(target):
        return client.post("/preview", json={"revision": 0, "dispute": {"attacker": "spy", "target": target}})

    monkeypatch.setattr(dispute, "Ruling", slow_for_the_dog)
    with listen(client) as page, ThreadPoolExecutor() as pool, ExitStack() as stack:
        stack.callback(may_end.set)
        slow = pool.submit(ask, "dog")
        change(client, "1", do="attacker", id="spy"), change(client, "2", do="target", id="dog")
        assert begun.acquire(timeout=60) and begun.acquire(timeout=60)
        assert "7/12" in ask("guard").json()["ruling"]["verdict"]
        change(client, "3", do="target", id="guard")
        assert "7/12" in heard(page, lambda news: news.get("ruled", {}).get("ruling"))["verdict"]
        assert not slow.done()
