import os
import signal
import stat
import subprocess
import sys

import pytest

from skirmish.document.saving import write_whole
from skirmish.problems import SkirmishError


def test_text_is_utf8_and_keeps_its_line_ends(tmp_path):
    write_whole(tmp_path / "a.yaml", "é\r\n")
    assert (tmp_path / "a.yaml").read_bytes() == b"\xc3\xa9\r\n"
    assert os.listdir(tmp_path) == ["a.yaml"]  # noqa: PTH208


def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_whole(link, b"new")
    assert link.is_symlink()
    assert real.read_text() == "new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SkirmishError, match="no space left"):
        write_whole(tmp_path / "a", "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a", "old")]


@pytest.mark.parametrize(("name", "says"), [("nowhere/a", "there is no folder"), (".", "it is a folder")])
def test_a_bad_path_is_explained(tmp_path, name, says):
    with pytest.raises(SkirmishError, match=says):
        write_whole(tmp_path / name, "text")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_a_save_that_is_ended_by_a_signal_leaves_the_old_file_and_nothing_else(tmp_path, ending):
    (tmp_path / "a").write_text("old")
    program = f"""
import os, signal, sys
from skirmish.document.saving import write_whole
signal.signal({ending.value}, signal.SIG_DFL)
os.fsync = lambda _: signal.raise_signal({ending.value})
write_whole(sys.argv[1], "new")
"""
    assert subprocess.run([sys.executable, "-c", program, tmp_path / "a"]).returncode == -ending
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a", "old")]
