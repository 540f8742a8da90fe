import io
import json
import os
from contextlib import closing

import pytest
from PIL import Image

from core.batch.arrivals import Arrival, FolderWatcher
from core.batch.journal import Journal
from core.batch.steps import Outcome
from core.batch.watch import Watch, journal_of
from core.errors import StudioError
from core.schema import Result, Value

PDF = b"%PDF-1.4\n" + b"content " * 500 + b"%%EOF\n"


class Folder:
    """A watched folder with a clock that the test moves."""

    def __init__(self, path, seen=()):
        self.now = 0
        self.watcher = FolderWatcher(path, seen, settle=2, clock=lambda: self.now)

    def after(self, seconds):
        self.watcher.poll()
        self.now += seconds
        return [os.path.basename(file.path) for file in self.watcher.poll()]  # noqa: PTH119


def picture(kind):
    content = io.BytesIO()
    Image.effect_noise((200, 200), 50).save(content, kind)
    return content.getvalue()


@pytest.mark.parametrize("name", ["a.pdf", "a.png", "a.jpeg"])
def test_a_file_is_taken_once_and_only_when_it_is_whole(tmp_path, name):
    content, folder = PDF if name == "a.pdf" else picture(name[2:]), Folder(tmp_path)
    for part in (b"", content[:3000], bytes(len(content))):
        (tmp_path / name).write_bytes(part)
        assert folder.after(30) == []
    (tmp_path / name).write_bytes(content)
    os.utime(tmp_path / name, (1, 1))
    assert (folder.after(1), folder.after(1), folder.after(500)) == ([], [name], [])


def test_a_file_with_no_ending_waits_longer_and_one_cut_short_comes_in_the_end(tmp_path):
    (tmp_path / "fax.tif").write_bytes(picture("tiff"))
    (tmp_path / "cut.pdf").write_bytes(PDF[:100])
    (tmp_path / "scan.pdf.part").write_bytes(PDF)
    folder = Folder(tmp_path)
    assert (folder.after(3), folder.after(7), folder.after(110)) == ([], ["fax.tif"], ["cut.pdf"])


def test_after_a_restart_only_new_and_changed_files_come(tmp_path):
    for name in ("kept.pdf", "changed.pdf"):
        (tmp_path / name).write_bytes(PDF)
    seen = FolderWatcher(tmp_path, settle=0).poll()
    (tmp_path / "changed.pdf").write_bytes(PDF * 2)
    (tmp_path / "new.pdf").write_bytes(PDF)
    assert Folder(tmp_path, seen).after(2) == ["changed.pdf", "new.pdf"]


def test_a_folder_that_is_offline_says_so_and_repeats_nothing_when_it_is_back(tmp_path):
    (share := tmp_path / "share").mkdir()
    (share / "a.pdf").write_bytes(PDF)
    folder = Folder(share)
    assert folder.after(2) == ["a.pdf"]
    share.rename(tmp_path / "away")
    with pytest.raises(StudioError, match="cannot be opened"):
        folder.after(2)
    (tmp_path / "away").rename(share)
    assert folder.after(2) == []


def record(folder, name, digest, identity=None, modified=1):
    with closing(Journal(journal_of(folder / "out.jsonl"), folder)) as journal:
        outcome = Outcome(Result(name, "ok", values=(Value("total", text="5", value="5"),)), digest, identity)
        return journal.record(Arrival(str(folder / name), 1, modified), [outcome])


def append(folder):
    with closing(Watch(folder, folder / "out.jsonl", 0)) as watch:
        watch.append()
    return [json.loads(line)["source"] for line in (folder / "out.jsonl").read_text().splitlines()]


def test_duplicates_are_known_across_restarts_and_a_file_saved_again_is_none(tmp_path):
    assert record(tmp_path, "a.pdf", "bytes", "INV-1")[0].status == "ok"
    assert record(tmp_path, "a.pdf", "bytes", "INV-1", modified=2) == []
    (copy,), (rescan,) = record(tmp_path, "b.pdf", "bytes"), record(tmp_path, "c.pdf", "other", "INV-1")
    assert (copy.status, copy.message) == ("duplicate", "This is the same file as a.pdf.")
    assert (rescan.message, rescan.values[0].value) == ("This is the same document as a.pdf.", "5")


@pytest.mark.parametrize("share", [0, 0.3, 0.5, 0.8, 1])
def test_a_kill_at_any_point_of_an_append_loses_and_doubles_nothing(tmp_path, monkeypatch, share):
    record(tmp_path, "a", "1")
    append(tmp_path)
    before = (tmp_path / "out.jsonl").stat().st_size
    record(tmp_path, "b", "2")
    record(tmp_path, "c", "3")

    def killed(descriptor):
        os.ftruncate(descriptor, before + int(share * (os.fstat(descriptor).st_size - before)))
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(os, "fsync", killed)
        append(tmp_path)
    record(tmp_path, "d", "4")
    assert append(tmp_path) == append(tmp_path) == ["a", "b", "c", "d"]


def test_an_output_that_was_taken_away_starts_again_with_what_is_new(tmp_path):
    record(tmp_path, "a", "1")
    append(tmp_path)
    (tmp_path / "out.jsonl").unlink()
    record(tmp_path, "b\udcff", "2")  # a name that is not valid Unicode
    assert append(tmp_path) == ["b\udcff"]


def test_a_second_watch_and_a_damaged_journal_are_refused(tmp_path):
    with closing(Watch(tmp_path, tmp_path / "out.csv", 0)), pytest.raises(StudioError, match="already writing"):
        Watch(tmp_path, tmp_path / "out.csv", 0)
    journal_of(tmp_path / "out.csv").write_text("damaged " * 100)
    with pytest.raises(StudioError, match="cannot be used"):
        Watch(tmp_path, tmp_path / "out.csv", 0)
