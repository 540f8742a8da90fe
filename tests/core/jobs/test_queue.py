"""The batch with real processes and a real workspace. The jobs stand in for reading, so that files can misbehave."""

import queue
from collections import Counter
from contextlib import closing

import pytest
import worker_jobs

from core.jobs import placing, tasks
from core.jobs.batch import Batch
from core.jobs.threads import Threads
from core.jobs.worker import Worker
from core.schema import Key, Settings
from core.teaching.lesson import Field, Lesson
from core.workspace.templates import Model
from core.workspace.workspace import Workspace

LESSON = Lesson((Field(Key("Number")),))


class Runner:
    def __init__(self, folder):
        self.folder, self.calls, self.stops = folder, queue.SimpleQueue(), []
        self.workspace = workspace = Workspace(folder / "workspace")
        if not workspace.templates.all():
            workspace.templates.save_model(
                workspace.templates.create("Acme", LESSON), Model("m", "fit", Settings(), LESSON, {})
            )
        self.runners = [Worker("model", self.calls.put), Worker("reader", self.calls.put), Threads(1, self.calls.put)]
        worker, reader, threads = self.runners
        self.batch = Batch(workspace, worker, reader, threads, changed=int, skipped=int, stopped=self.stops.append)
        self.batch.seconds_a_page = 0.3

    def add(self, *names):
        for name in names:
            (self.folder / name).write_text(name)
        self.workspace.documents.add(1, [self.folder / name for name in names])

    def run(self, until=lambda: False):
        self.batch.advance()
        while not (self.batch.idle or until()):
            self.calls.get(timeout=120)()

    def states(self):
        documents = self.workspace.documents
        return {entry.name: entry.state for entry in documents.some(documents.states(1))}

    def close(self):
        for runner in (*self.runners, self.workspace):
            runner.close()


@pytest.fixture(autouse=True)
def stand_ins(monkeypatch):
    monkeypatch.setattr(placing, "place", worker_jobs.place_as_named)
    monkeypatch.setattr(tasks, "load", worker_jobs.nothing)
    monkeypatch.setattr(tasks, "extract", worker_jobs.extract_the_text)


def test_a_file_that_hangs_or_kills_a_worker_fails_alone(tmp_path):
    expected = {"a": "ok", "hang at placing": "failed", "b": "ok", "crash at extracting": "failed"}
    expected |= {"crash once at extracting": "ok", "gone": "failed", "c": "ok"}
    with closing(Runner(tmp_path)) as runner:
        runner.add(*expected)
        (tmp_path / "gone").unlink()
        runner.run()
        assert (runner.states(), runner.stops) == (expected, [])


def test_a_pause_outlasts_a_restart_and_nothing_is_done_twice(tmp_path):
    with closing(Runner(tmp_path)) as runner:
        runner.add(*"abcdef")
        runner.run(until=lambda: runner.batch.finished == 2)
        runner.batch.pause(True)
    for name in "abcdef":
        (tmp_path / name).unlink()
    with closing(Runner(tmp_path)) as runner:
        runner.run()
        assert Counter(runner.states().values()) == {"ok": 2, "waiting": 4}
        runner.batch.pause(False)
        runner.run()
        lines = runner.workspace.audit.lines(1)
        assert sorted(line.name for line in lines if line.action == "extracted") == list("abcdef")


def test_a_model_that_cannot_load_pauses_the_batch_and_fails_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "load", worker_jobs.crash)
    with closing(Runner(tmp_path)) as runner:
        runner.add("a", "b")
        runner.run()
        assert (set(runner.states().values()), runner.batch.paused, len(runner.stops)) == ({"waiting"}, True, 1)


def test_a_full_disk_pauses_the_batch_until_there_is_room(tmp_path):
    def leave_room(pages):
        with runner.workspace.engine.connect() as connection:
            connection.exec_driver_sql(f"PRAGMA max_page_count={pages}")

    with closing(Runner(tmp_path)) as runner:
        runner.add("a")
        (tmp_path / "a").write_text("long " * 10_000)
        leave_room(1)  # SQLite takes that as no more than it has
        runner.run()
        assert runner.states() == {"a": "waiting"}
        assert "disk is full" in str(*runner.stops)
        leave_room(10_000)
        runner.batch.pause(False)
        runner.run()
        assert runner.states() == {"a": "ok"}
