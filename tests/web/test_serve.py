"""The command. The server is never run here, and only the loopback address is bound."""

import errno
import os
import re
import socket
from types import MappingProxyType, SimpleNamespace

import pytest
import uvicorn
from click.testing import CliRunner

from skirmish.cli import main, serve
from skirmish.errors import SkirmishError
from skirmish.web import security as listening
from tests.support import maps


@pytest.fixture
def run(monkeypatch, tmp_path):
    def note_and_close(server, sockets):
        run.bound = [each.getsockname() for each in sockets]
        for each in sockets:
            each.close()

    def run(*arguments):
        return CliRunner().invoke(main, ["serve", "--no-browser", *arguments], catch_exceptions=False)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(uvicorn.Server, "run", note_and_close)
    return run


def with_adapters(monkeypatch, *addresses, names=MappingProxyType({})):
    adapters = [SimpleNamespace(nice_name=names.get(it, "eth0"), ips=[SimpleNamespace(ip=it)]) for it in addresses]
    monkeypatch.setattr(listening.ifaddr, "get_adapters", lambda: adapters)


def test_it_listens_on_loopback_alone_and_makes_no_file(run, tmp_path):
    result = run("new.yaml", "--port", "0")
    [(address, port)] = run.bound
    assert address == "127.0.0.1" and f"http://127.0.0.1:{port}/\n" in result.output
    assert "the first save makes it" in result.output and not list(tmp_path.iterdir())


def test_a_busy_port_is_refused_if_it_was_named_and_otherwise_passed_over(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("--port", str(port))
        assert result.exit_code == 2 and f"port {port} is in use" in result.output
        monkeypatch.setattr(listening, "USUAL_PORTS", [port])
        assert run().exit_code == 0 and run.bound[0][1] != port


def test_lan_prints_a_fresh_token_and_a_qr_code(run, monkeypatch):
    asked, listen = [], listening.listen
    monkeypatch.setattr(
        listening, "listen", lambda addresses, port: asked.append(addresses) or listen(["127.0.0.1"], 0)
    )
    with_adapters(monkeypatch, "127.0.0.1", "172.17.0.1", ("fe80::1", 0, 2), "203.0.113.5", "192.168.1.20")
    outputs = [run("--lan", "--new-link").output for _ in range(2)]
    assert asked[0] == ["127.0.0.1", "192.168.1.20", "172.17.0.1"]
    assert len({re.search(r"http://192.168.1.20:\d+/\?token=([\w-]{22})\n", output)[1] for output in outputs}) == 2
    assert outputs[0].count("█") > 100

    with_adapters(monkeypatch, "127.0.0.1")
    assert "no local network" in run("--lan").output


@pytest.mark.parametrize(
    ("name", "content", "status", "said"),
    [
        ("broken.yaml", b"models: {spy: {at: [1, x]}}\n", 0, "has mistakes"),
        ("empty.yaml", b"", 0, "The table is at"),
        ("cellar.dd2vtt", maps.saved([(5, 0), (5, 8)]), 0, "downloads one"),
        ("cellar.dd2vtt", b'{"format"', 2, "cellar.dd2vtt"),
        ("dungeon.yaml", b"grid: |\n  ...\n", 2, "board of spaces"),
        ("two.yaml", b"name: a\n---\nname: b\n", 2, "2 scenarios"),
        ("notes.yaml", b"PK\3\4", 2, "not a scenario"),
        ("nowhere/game.yaml", None, 2, "no folder"),
        ("lost.dd2vtt", None, 2, "no file"),
        (".", None, 2, "folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_sort_of_file_is_opened_or_explained(run, tmp_path, name, content, status, said):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    result = run(name, "--port", "0")
    assert result.exit_code == status and said in result.output


def test_without_the_extra_it_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setattr(serve, "find_spec", lambda name: name != "uvicorn")
    result = run()
    assert result.exit_code == 2 and 'pip install ".[web]"' in result.output


@pytest.mark.parametrize("name", ["vboxnet0", "VirtualBox Host-Only Ethernet Adapter", "docker0", "br-1a2b", "utun3"])
def test_the_first_address_is_not_a_virtual_machines(monkeypatch, name):
    with_adapters(monkeypatch, "192.168.56.1", "172.20.10.2", names={"192.168.56.1": name})
    assert listening.find_lan_addresses() == ["172.20.10.2", "192.168.56.1"]


def test_a_table_keeps_its_link_until_a_new_one_is_asked_for(run, monkeypatch):
    with_adapters(monkeypatch, "192.168.1.20")
    listen = listening.listen
    monkeypatch.setattr(listening, "listen", lambda addresses, port: listen(["127.0.0.1"], 0))
    runs = [["a.yaml"], ["a.yaml"], ["b.yaml"], ["a.yaml", "--new-link"], ["a.yaml"]]
    first, again, other, new, last = (re.search("token=(.*)", run(*it, "--lan").output)[1] for it in runs)
    assert (again, last) == (first, new) and len({first, other, new}) == 3


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
@pytest.mark.parametrize("afresh", [False, True])
def test_the_token_is_its_owners_alone_even_if_its_file_was_not(tmp_path, afresh):
    journal, file = tmp_path / "table", tmp_path / "table-token"
    first = listening.keep_token(journal, afresh=False)
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(0o644)
    second = listening.keep_token(journal, afresh=afresh)
    assert (file.read_text(), file.stat().st_mode & 0o777, second != first) == (second, 0o600, afresh)


def test_a_new_token_that_cannot_be_written_leaves_the_old_one_whole(tmp_path, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    old = listening.keep_token(tmp_path / "table", afresh=False)
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(SkirmishError, match=r"table's link in .*token: No space left on device; make room there"):
        listening.keep_token(tmp_path / "table", afresh=True)
    assert [it.read_text() for it in tmp_path.glob("*") if it.is_file()] == [old]
