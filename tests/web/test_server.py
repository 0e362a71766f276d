"""Who is let in, and what is read and written. Every request stays inside this process."""

import asyncio
import base64
import codecs
import io
import mimetypes
import re
import tempfile
from uuid import uuid4

import httpx
import pytest
import yaml
from PIL import Image

from skirmish.web import security as guards
from skirmish.web.app import build_app
from skirmish.web.scenario_file import ScenarioFile
from skirmish.web.security import AccessPolicy
from skirmish.web.session import SharedTable
from tests.support.maps import PNG as PICTURE
from tests.support.photos import assert_is_upright_and_untagged, tagged_photo

HERE, ON_THE_LAN = "http://127.0.0.1:8737", "http://192.168.1.20:8737"
TEXT = "# café\r\nboard: {width: 10, depth: 10}\r\nmodels:\r\n  spy: {at: [2, 2]}\r\n"
BLUE = [(64, (0, 0, 255))]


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
    app = build_app(table := SharedTable(ScenarioFile(path)), AccessPolicy(8737, **door))
    client = httpx.Client(transport=InProcess(app), base_url=url, follow_redirects=True, trust_env=False)
    client.table, client.key = table, table.display.facts["file"]["key"]
    return client


def change(client, do, *, headers=None, **keys):
    sent = {"table": client.key, "player": "ann", "id": uuid4().hex, "seen": 0, "change": {"do": do, **keys}}
    return client.post("/table/change", json=sent, headers=headers)


def save(client, text, picture=None, **keys):
    if picture:
        client.table.journal.keep_picture(yaml.safe_load(text)["board"]["background"], picture)
    change(client, "retype", text=text, base=client.table.display.facts["text"])
    return change(client, "save", **keys)


def colours(picture):
    return Image.open(io.BytesIO(picture)).getcolors()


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
    response = change(client_for(file), "save", headers=headers)
    assert (response.status_code, file.exists()) == (status, status == 200)
    assert "default-src 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize("url", [HERE, ON_THE_LAN])
def test_on_a_lan_everyone_needs_the_token(file, url):
    client = client_for(file, url, addresses=["192.168.1.20"], token="sesame")
    for route in ("/", "/?token=", "/?token=sesamé", "/table", "/main.js", "/table?token=sesame"):
        assert client.get(route).status_code == 403
    assert change(client, "save").status_code == 403
    welcome = client.get("/?token=sesame")
    assert (welcome.status_code, welcome.url) == (200, f"{url}/")
    assert save(client, TEXT).status_code == 200


def test_a_request_is_capped_whether_or_not_it_states_its_length(file, monkeypatch):
    monkeypatch.setattr("skirmish.web.app.MOST_BYTES", 1000)
    for content in (b" " * 1001, iter([b" " * 600] * 2)):
        assert client_for(file).post("/preview", content=content).status_code == 413


def test_the_page_tells_the_cap_that_the_server_has(file):
    assert f"over {guards.MOST_BYTES // 2**20} MB" in client_for(file).get("/server.js").text


def test_a_script_is_served_as_one_where_the_system_takes_it_for_plain_text(file):
    mimetypes.add_type("text/plain", ".js")
    assert client_for(file).get("/main.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize(
    "body", [b"", b"[", b"\xff", b'{"text": 5}', b'{"revision": 0, "scale": NaN}', b'{"change": {"do": "x"}}']
)
def test_a_malformed_request_gets_a_message(file, body):
    response = client_for(file).post("/preview", content=body)
    assert response.status_code == 400 and response.json()["error"]


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF8, "utf-8"), (b"", "cp1252")]
)
def test_a_save_keeps_the_files_encoding_and_line_ends(file, mark, encoding):
    file.write_bytes(mark + TEXT.encode(encoding))
    client = client_for(file)
    change(client, "move", id="spy", at=[3, 2]), change(client, "save")
    assert file.read_bytes() == mark + TEXT.replace("[2, 2]", "[3, 2]").encode(encoding)


def test_a_cyrillic_file_is_read_with_a_warning_and_saved_as_it_was(file):
    text = "name: Засада\nmodels:\n  снайпер: {at: [2, 2]}\n"
    file.write_bytes(text.encode("cp1251"))
    client = client_for(file)
    assert "read as Windows-1251" in client.table.display.facts["file"]["warnings"][0]
    change(client, "rename", section="things", id="снайпер", to="часовой"), change(client, "save")
    assert file.read_bytes() == text.replace("снайпер", "часовой").encode("cp1251")


def test_a_save_changes_the_encoding_only_on_request(file):
    file.write_bytes(before := TEXT.encode("cp1252"))
    client = client_for(file)
    change(client, "rename", section="things", id="spy", to="шпион")
    assert (change(client, "save").json()["obstacle"], file.read_bytes()) == ({"encoding": True}, before)
    change(client, "save", as_utf8=True)
    assert file.read_bytes() == TEXT.replace("spy", "шпион").encode()
    assert client.table.display.facts["file"]["warnings"] == []


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_nothing_that_the_page_is_sent_says_where_a_photo_was_taken(file, kind):
    file.write_text(with_background("a.jpg"), encoding="utf-8")
    file.with_name("a.jpg").write_bytes(photo := tagged_photo(kind))
    client = client_for(file)
    kept = client.post("/table/picture", content=photo).json()["name"]
    shot = {"attacker": "spy", "target": [8, 8]}
    question = {"revision": 0, "dispute": shot}
    for sent in (
        *(client.get("/table/picture", params={"name": name}).content for name in ("a.jpg", kept)),
        base64.b64decode(client.post("/open?name=a.jpg", content=photo).json()["picture"]["data"]),
        base64.b64decode(re.search('base64,(.*?)"', client.post("/picture", json=question).text)[1]),
        client.post("/photo/upright", content=photo).content,
    ):
        assert_is_upright_and_untagged(sent)


def test_a_file_that_appeared_or_changed_is_overwritten_only_on_request(file):
    client = client_for(file)
    file.write_text("name: theirs\n")
    refused = save(client, with_background("a.jpg"), PICTURE)
    assert (refused.status_code, file.read_text(), len(list(file.parent.iterdir()))) == (409, "name: theirs\n", 1)
    assert save(client, TEXT, over=refused.json()["obstacle"]["stamp"]).status_code == 200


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
    assert colours(client.get("/table/picture?name=table.jpg").content) == BLUE
    for name in ("holiday.jpg", "../outside.jpg", "game.yaml"):
        change(client, "retype", text=with_background(name), base=client.table.display.facts["text"])
        assert client.get("/table/picture", params={"name": name}).status_code == 422
    for name in ("holiday.jpg", "../outside.jpg", "game.yaml"):
        assert save(client, with_background(name)).status_code == 200
        client.table.look_at_the_file(), change(client, "revert")
        assert client.get("/table/picture", params={"name": name}).status_code == 422
    assert client.get("/game.yaml").status_code == 404
    save(client, with_background("new.jpg"), PICTURE)
    assert colours(client.get("/table/picture?name=new.jpg").content) == BLUE


def test_a_rulings_picture_is_drawn_with_no_folder_to_write_in(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    client = client_for(None)
    name = client.post("/table/picture", content=PICTURE).json()["name"]
    revision = change(client, "begin", text=with_background(name)).json()["revision"]
    svg = client.post("/picture", json={"revision": revision, "dispute": {"attacker": "spy", "target": [8, 8]}}).text
    assert colours(base64.b64decode(re.search('base64,(.*?)"', svg)[1])) == BLUE


def test_with_no_file_nothing_can_be_saved():
    assert "download" in save(client_for(None), TEXT).json()["error"]


def test_a_question_is_about_the_revision_that_the_page_showed(file):
    file.write_text(TEXT, encoding="utf-8")
    client = client_for(file)

    def find_spy(revision):
        found = client.post("/preview", json={"revision": revision}).json()
        return found.get("error") or found["table"]["models"][0]["at"]

    change(client, "move", id="spy", at=[3, 2])
    assert [find_spy(0), find_spy(1)] == [[2, 2], [3, 2]]
    for x in range(4, 8):
        change(client, "move", id="spy", at=[x, 2])
    assert [find_spy(0), find_spy(5)] == ["the table has changed since that was asked", [7, 2]]
