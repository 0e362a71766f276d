"""What outlives the server: unsaved work, the log and Undo."""

import hashlib
import io
import json
import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image

from skirmish import SkirmishError
from skirmish.web import journal
from tests.support.photos import Camera
from tests.support.seats import DOG, YARD

RELEASE = Path(__file__).parents[1] / "releases" / "85f431e"
SAVED, UNSAVED = ((RELEASE / name).read_text("utf-8") for name in ("rulebook.yaml", "journal/unsaved.yaml"))


@pytest.fixture
def killed(file, work_folder):
    """Returns the journal that the release's server left for the file, when it was killed."""
    shutil.copy(RELEASE / "rulebook.yaml", file)
    path = work_folder / f"{hashlib.sha256(bytes(file.resolve())).hexdigest()[:20]}-1.sqlite"
    with ZipFile(RELEASE / "journal" / "killed.zip") as archive:
        for name in archive.namelist():
            path.with_suffix(Path(name).suffix).write_bytes(archive.read(name))
    return path


@pytest.fixture
def stopped(sit, work_folder):
    """Returns the journal of a server that has stopped with unsaved work."""
    ann, _ = sit(YARD)
    ann.set("guard", "health", 5), ann.shared.close()
    [path] = work_folder.glob("*.sqlite")
    return path


def warnings(seat):
    return " ".join(seat.facts["file"]["warnings"])


def test_the_releases_journal_opens_with_its_work_its_log_its_picture_and_undo(sit, killed):
    then = json.loads((RELEASE / "journal" / "shown.json").read_text("utf-8"))
    sit()
    ann, bob = sit()  # and again, once it is today's
    assert (ann.text, warnings(ann), ann.facts["revision"]) == (UNSAVED, "", then["revision"])
    assert ann.facts["file"]["restored"] and json.loads(json.dumps(ann.facts["dispute"])) == then["dispute"]
    assert [{key: entry[key] for key in then["log"][0]} for entry in ann.facts["log"]] == then["log"]
    assert Image.open(io.BytesIO(ann.shared.read_picture(then["background"]))).getcolors() == [(64, (0, 128, 0))]
    bob("redo")
    assert "minion-a" not in bob.models
    bob("undo")
    for seat in (ann, ann, ann, ann, bob, bob, ann):  # the case, two dice, taking dice; a name, a move; the picture
        assert seat("undo").refusal is None
    assert ann.text == SAVED


def test_the_key_that_the_releases_page_kept_its_work_under_stays(sit, killed, file):
    typed = file.parent / ".." / file.parent.name / file.name
    assert sit(path=typed)[0].facts["file"]["key"] == hashlib.sha256(bytes(typed)).hexdigest()


def test_unsaved_work_is_kept_elsewhere_with_its_picture_and_is_there_at_the_next_start(sit, file, work_folder):
    ann, _ = sit(YARD + DOG)
    ann("attacker", id="spy"), ann("target", id="guard")
    picture = Camera(size=(80, 60)).photo()
    name = ann.shared.keep_picture(picture)
    ann("set", path=["board"], values=[[["background"], name]]), ann.each("enter_dice", 6)
    assert list(file.parent.iterdir()) == [file] and list(work_folder.iterdir())
    ann, _ = sit()
    assert ann.facts["file"]["restored"] and ann.dispute.dice == (6,) and file.read_text() == YARD + DOG
    ann("save")
    assert (file.parent / name).read_bytes() == picture and sit()[0].facts["file"]["restored"] is None


def test_two_servers_on_one_file_each_keep_their_work_and_both_are_offered(sit):
    first, second = sit(YARD)[0], sit(beside=True)[0]
    first.set("guard", "health", 5), second.set("guard", "health", 6)
    first.shared.close()
    ann, _ = sit()
    assert ann.models["guard"].health == 6
    ann("revert")
    assert sit()[0].models["guard"].health == 5


def test_work_is_found_however_the_path_is_spelt_and_only_saved_work_is_cleared_out(sit, file, work_folder):
    sit(YARD)[0].set("guard", "health", 5)
    sit(YARD, file.with_name("other.yaml"))[0].shared.close()
    for path in work_folder.iterdir():
        os.utime(path, (0, 0))
    assert sit(path=file.parent / ".." / file.parent.name / file.name)[0].models["guard"].health == 5
    assert len(list(work_folder.glob("*.sqlite"))) == 1


def test_with_nowhere_to_keep_work_it_says_so_and_a_full_disk_changes_nothing(sit, file, monkeypatch):
    monkeypatch.setenv("SKIRMISH_WORK", str(file / "inside"))
    ann, _ = sit(YARD)
    assert ann.facts["file"]["is_kept"] is False

    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch, pytest.raises(SkirmishError, match="disk is full"):
        patch.setattr(journal.Journal, "keep_receipt", full)
        ann("delete", id="spy")
    assert ann.text == YARD and ann.shared.journal.read_state() is None


def test_an_unsent_move_arrives_though_the_path_is_spelt_another_way(sit, file):
    key = sit(YARD)[0].facts["file"]["key"]
    (link := file.with_name("link.yaml")).symlink_to(file)
    for path in (link, file.parent / ".." / file.parent.name / file.name):
        assert sit(path=path)[0]("move", id="spy", at=[5, 5], envelope={"table": key}).refusal is None
    with pytest.raises(SkirmishError, match="another table"):
        sit(YARD, file.with_name("other.yaml"))[0]("move", id="spy", at=[5, 5], envelope={"table": key})


def test_work_follows_a_renamed_file_and_is_offered_once(sit, file, stopped):
    renamed = file.rename(file.with_name("final.yaml"))
    ann, _ = sit(path=renamed)
    assert ann.facts["file"]["restored"] and ann.models["guard"].health == 5
    ann("undo")
    ann, _ = sit(path=renamed)
    assert (ann.text, ann.facts["file"]["restored"]) == (YARD, None)
    assert sit(YARD, file.with_name("fresh.yaml"))[0].text == YARD


def test_work_follows_a_file_that_is_renamed_back_or_whose_old_name_is_used_again(sit, file, stopped):
    sit(path=(renamed := file.rename(file.with_name("final.yaml"))))[0].set("guard", "health", 6)
    assert sit(path=renamed.rename(file))[0].models["guard"].health == 6
    file.rename(renamed), file.write_text("name: the next game")
    assert sit(path=renamed)[0].models["guard"].health == 6


def test_the_releases_work_does_not_go_to_a_copy_beside_its_file(sit, file, killed):
    assert sit(SAVED, file.with_name("copy.yaml"))[0].text == SAVED


def test_work_on_a_cyrillic_file_that_the_release_misread_is_put_right(sit, file, monkeypatch):
    file.write_bytes((text := YARD.replace("spy", "шпион")).encode("cp1251"))
    with monkeypatch.context() as as_the_release:
        as_the_release.setattr("skirmish.files.io._guess_code_page", lambda data: "cp1252")
        sit()[0]("rename", section="things", id="guard", to="часовой")
    sit()[0]("save")
    assert file.read_bytes() == text.replace("guard", "часовой").encode("cp1251")


def test_the_releases_work_follows_a_renamed_file(sit, file, killed):
    assert sit(path=file.rename(file.with_name("final.yaml")))[0].text == UNSAVED


def test_work_goes_neither_to_a_copy_nor_to_another_text(sit, file, stopped):
    assert sit(YARD, file.with_name("copy.yaml"))[0].text == YARD
    file.unlink()
    assert sit(YARD + DOG, file.with_name("other.yaml"))[0].text == YARD + DOG


def test_a_later_versions_journal_is_left_untouched_however_old(sit, file, stopped):
    with closing(sqlite3.connect(stopped)) as database:
        database.executescript("UPDATE state SET is_unsaved = 0; PRAGMA user_version = 3")
    before = stopped.read_bytes()
    os.utime(stopped, (0, 0))
    assert warnings(sit(YARD, file.with_name("other.yaml"))[0]) == ""
    ann, _ = sit()
    assert ann.text == YARD and "A later skirmish" in warnings(ann)
    assert stopped.read_bytes() == before


@pytest.mark.parametrize("table", ["state", "log", "strides", "receipts"])
@pytest.mark.parametrize("body", ["json_set(body, '$.colour', 1)", "json_set(body, '$.revision', 7)", "'[]'", "5"])
def test_a_record_that_we_did_not_write_sets_the_journal_aside(sit, file, stopped, table, body):
    with closing(sqlite3.connect(stopped)) as database:
        database.executescript(f"UPDATE {table} SET body = {body}")
    before = stopped.read_bytes()
    os.utime(stopped, (0, 0))
    assert warnings(sit(YARD, file.with_name("other.yaml"))[0]) == ""
    ann, _ = sit()
    assert ann.text == YARD and "is damaged" in warnings(ann)
    assert stopped.with_suffix(".damaged").read_bytes() == before


def test_a_changed_byte_loses_nothing_in_silence(sit, stopped, work_folder):
    whole, rng = stopped.read_bytes(), random.Random(1)
    places = [*range(0, 100, 3), *rng.sample([at for at, byte in enumerate(whole) if byte], 60)]
    damaged = [whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :] for at in places]
    for content in (b"", whole[:5000], *damaged):
        shutil.rmtree(work_folder), work_folder.mkdir(), stopped.write_bytes(content)
        ann, _ = sit()
        assert ann.models["guard"].health == 5 or "damaged" in warnings(ann) or "later skirmish" in warnings(ann)
        ann.set("spy", "health", 2), ann.shared.close()


@pytest.mark.parametrize("damage", ["empty journal", "no log", 0, 17, 40, 0.3, 0.9, -1])
def test_changes_that_the_releases_write_ahead_log_has_lost_are_reported(sit, killed, damage):
    log = killed.with_suffix(".sqlite-wal")
    content = bytearray(log.read_bytes())
    if damage == "empty journal":
        killed.write_bytes(b"")
    elif damage == "no log":
        log.unlink()
    else:
        content[int(damage * len(content)) if isinstance(damage, float) else damage] ^= 1
        log.write_bytes(content)
    assert "lost" in warnings(sit()[0])
    assert damage == "no log" or killed.with_suffix(".damaged-wal").read_bytes() == content


def test_after_a_kill_every_change_is_in_the_one_file(sit, work_folder, file, tmp_path, monkeypatch):
    ann, _ = sit(YARD)
    ann.set("guard", "health", 5)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    shutil.copy(*work_folder.glob("*.sqlite"), elsewhere)
    monkeypatch.setenv("SKIRMISH_WORK", str(elsewhere))
    assert sit()[0].models["guard"].health == 5
