"""A file is written whole or not at all."""

import errno
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import skirmish

TEXT = "name: café\r\nmodels: {spy: {at: [4, 12]}}\r\n"
SCENARIO = skirmish.loads(TEXT)


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


def test_text_is_utf8_and_keeps_its_line_ends(tmp_path):
    SCENARIO.save(tmp_path / "a.yaml")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a.yaml", TEXT.encode())]


def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    SCENARIO.save(link)
    assert link.is_symlink()
    assert real.read_bytes() == TEXT.encode()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(skirmish.SkirmishError, match="no space left"):
        SCENARIO.save(tmp_path / "a")
    assert contents(tmp_path) == {"a": "old"}


@pytest.mark.parametrize("refused", [["replace"], ["replace", "unlink"]], ids=["the old file", "the draft"])
def test_a_file_that_a_scanner_holds_on_windows_is_left_whole_and_the_cause_is_named(tmp_path, monkeypatch, refused):
    def held(*_, **__):
        raise PermissionError(errno.EACCES, "The process cannot access the file")

    (tmp_path / "a.yaml").write_text("old")
    with monkeypatch.context() as windows:
        for call in refused:
            windows.setattr(Path, call, held)
        with pytest.raises(skirmish.SkirmishError, match=r"a\.yaml: .*is as it was; if a virus scanner.*try again"):
            SCENARIO.save(tmp_path / "a.yaml")
    assert contents(tmp_path)["a.yaml"] == "old"
    assert len(contents(tmp_path)) == len(refused)


@pytest.mark.parametrize(("name", "says"), [("nowhere/a", "there is no folder"), (".", "it is a folder")])
def test_a_bad_path_is_explained(tmp_path, name, says):
    with pytest.raises(skirmish.SkirmishError, match=says):
        SCENARIO.save(tmp_path / name)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_a_save_that_is_ended_by_a_signal_leaves_the_old_file_and_nothing_else(tmp_path, ending):
    (tmp_path / "a").write_text("old")
    program = f"""
import os, signal, sys, skirmish
signal.signal({ending.value}, signal.SIG_DFL)
os.fsync = lambda _: signal.raise_signal({ending.value})
skirmish.loads("name: new").save(sys.argv[1])
"""
    assert subprocess.run([sys.executable, "-c", program, tmp_path / "a"]).returncode == -ending
    assert contents(tmp_path) == {"a": "old"}
