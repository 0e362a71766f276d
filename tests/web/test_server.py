"""Who is let in, and what is read and written. Every request stays inside this process."""

import asyncio
import base64
import codecs
import tempfile

import httpx
import pytest

from skirmish.web import guards
from skirmish.web.app import build_app
from skirmish.web.guards import Entrance
from skirmish.web.home import Home
from skirmish.web.shared import SharedTable
from tests.support.photos import Camera

HERE, ON_THE_LAN = "http://127.0.0.1:8737", "http://192.168.1.20:8737"
TEXT = "# café\r\nboard: {width: 10, depth: 10}\r\nmodels:\r\n  spy: {at: [2, 2]}\r\n"
PICTURE = Camera(size=(80, 60)).photo()


class InProcess(httpx.BaseTransport):
    def __init__(self, app):
        self.inner = httpx.ASGITransport(app)

    def handle_request(self, request):
        async def chunks():
            for chunk in request.stream:
                yield chunk

        async def exchange():
            sent = httpx.Request(request.method, request.url, headers=request.headers, content=chunks())
            response = await self.inner.handle_async_request(sent)
            return httpx.Response(response.status_code, headers=response.headers, content=await response.aread())

        return asyncio.run(exchange())


def client_for(path, url=HERE, **door):
    app = build_app(SharedTable(Home(path)), Entrance(8737, **door))
    return httpx.Client(transport=InProcess(app), base_url=url, follow_redirects=True, trust_env=False)


def save(client, text, picture=None, stamp=None):
    stamp = stamp or client.get("/file").json()["stamp"]
    return client.post(
        "/save", json={"text": text, "stamp": stamp, "picture": picture and base64.b64encode(picture).decode()}
    )


def with_background(name):
    return TEXT.replace("depth: 10", f"depth: 10, background: '{name}'")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": HERE, "sec-fetch-site": "same-origin"}, 200),
        ({"host": "localhost:8737"}, 200),
        ({"host": "table.example:8737"}, 400),
        ({"host": "127.0.0.1:9999"}, 400),
        ({"host": "192.168.1.20:8737"}, 400),
        ({"origin": "http://table.example"}, 403),
        ({"origin": "http://127.0.0.1:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(file, headers, status):
    response = client_for(file).post("/save", json={"text": TEXT, "stamp": "absent"}, headers=headers)
    assert (response.status_code, file.exists()) == (status, status == 200)
    assert "default-src 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize("url", [HERE, ON_THE_LAN])
def test_on_a_lan_everyone_needs_the_token(file, url):
    client = client_for(file, url, addresses=["192.168.1.20"], token="sesame")
    for route in ("/", "/?token=", "/?token=sesamé", "/file", "/main.js", "/file?token=sesame"):
        assert client.get(route).status_code == 403
    assert client.post("/save", json={"text": TEXT, "stamp": "absent"}).status_code == 403
    welcome = client.get("/?token=sesame")
    assert (welcome.status_code, welcome.url) == (200, f"{url}/")
    assert save(client, TEXT).status_code == 200


def test_a_request_is_capped_whether_or_not_it_states_its_length(file, monkeypatch):
    monkeypatch.setattr(guards, "MOST_BYTES", 1000)
    for content in (b" " * 1001, iter([b" " * 600] * 2)):
        assert client_for(file).post("/answer", content=content).status_code == 413


@pytest.mark.parametrize(
    "body", [b"", b"[", b"\xff", b'{"text": 5}', b'{"text": "", "scale": NaN}', b'{"text": "", "change": {"do": "x"}}']
)
def test_a_malformed_request_gets_a_message(file, body):
    response = client_for(file).post("/answer", content=body)
    assert response.status_code == 400 and response.json()["error"]


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF8, "utf-8"), (b"", "cp1252")]
)
def test_a_save_keeps_the_files_encoding_and_line_ends(file, mark, encoding):
    file.write_bytes(mark + TEXT.encode(encoding))
    client = client_for(file)
    question = {"text": client.get("/file").json()["text"], "change": {"do": "move", "id": "spy", "at": [3, 2]}}
    save(client, client.post("/answer", json=question).json()["text"])
    assert file.read_bytes() == mark + TEXT.replace("[2, 2]", "[3, 2]").encode(encoding)


def test_a_file_that_appeared_or_changed_is_overwritten_only_on_request(file):
    client = client_for(file)
    stamp = client.get("/file").json()["stamp"]
    file.write_text("name: theirs\n")
    refused = save(client, with_background("a.jpg"), PICTURE, stamp)
    assert (refused.status_code, file.read_text(), len(list(file.parent.iterdir()))) == (409, "name: theirs\n", 1)
    assert save(client, TEXT, stamp=refused.json()["stamp"]).status_code == 200


@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("../out.jpg", PICTURE),
        ("inner/a.jpg", PICTURE),
        ("run.sh", PICTURE),
        (".a.jpg", PICTURE),
        ("holiday.jpg", PICTURE),
        ("a.jpg", b"text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_background_is_only_a_new_picture_beside_the_file(tmp_path, name, picture):
    (tmp_path / "games" / "inner").mkdir(parents=True)
    (holiday := tmp_path / "games" / "holiday.jpg").write_bytes(b"ours")
    assert save(client_for(tmp_path / "games" / "game.yaml"), with_background(name), picture).status_code == 422
    assert [(path, path.read_bytes()) for path in tmp_path.rglob("*") if path.is_file()] == [(holiday, b"ours")]


def test_only_the_files_own_background_is_given_out(tmp_path):
    (tmp_path / "games").mkdir()
    for name in ("games/table.jpg", "games/holiday.jpg", "outside.jpg"):
        (tmp_path / name).write_bytes(PICTURE)
    (file := tmp_path / "games" / "game.yaml").write_text(with_background("table.jpg"), encoding="utf-8")
    client = client_for(file)
    client.get("/file")
    assert client.get("/background?name=table.jpg").content == PICTURE
    for name in ("holiday.jpg", "../outside.jpg", "game.yaml"):
        client.post("/answer", json={"text": with_background(name)})
        assert client.get("/background", params={"name": name}).status_code == 422
    for name in ("holiday.jpg", "../outside.jpg", "game.yaml"):
        assert save(client, with_background(name)).status_code == 200
        client.get("/file")
        assert client.get("/background", params={"name": name}).status_code == 422
    assert client.get("/game.yaml").status_code == 404
    save(client, with_background("new.jpg"), PICTURE)
    assert client.get("/background?name=new.jpg").content == PICTURE


def test_a_rulings_picture_is_drawn_with_no_folder_to_write_in(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    picture = base64.b64encode(PICTURE).decode()
    question = {"text": with_background("a.jpg"), "dispute": {"attacker": "spy", "target": [8, 8]}, "picture": picture}
    assert picture in client_for(None).post("/picture", json=question).text


def test_with_no_file_nothing_can_be_saved():
    assert "download" in save(client_for(None), TEXT).json()["error"]
