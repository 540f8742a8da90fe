import os
import queue
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import worker_jobs

from core.jobs import worker
from core.jobs.faults import log_path
from core.jobs.worker import Job, Worker, WorkerCrashed


class Owner:
    """Stands where the window does: it runs what the worker delivers."""

    def __init__(self):
        self.inbox = queue.SimpleQueue()
        self.worker = Worker("test", self.inbox.put)
        self.heard = []

    def submit(self, function, *arguments, urgent=False, gives_way=False):
        hear = self.heard.append
        return self.worker.submit(
            Job(function, arguments, hear, hear, lambda *progress: hear(progress), gives_way), urgent
        )

    def next(self):
        while not self.heard:
            self.inbox.get(timeout=120)()
        return self.heard.pop(0)

    def pid(self):
        self.submit(worker_jobs.pid)
        while isinstance(heard := self.next(), tuple):
            pass
        return heard


@pytest.fixture
def owner():
    owner = Owner()
    yield owner
    owner.worker.close()


def test_the_process_stays_warm_through_failures_and_cancels(owner):
    pid = owner.pid()
    assert pid != os.getpid()
    owner.submit(worker_jobs.divide, 1, 0)
    assert "ZeroDivisionError" in str(owner.next())
    job = owner.submit(worker_jobs.report_for_ever)
    assert owner.next() == ("Working", 0.5)
    job.cancel()
    assert owner.pid() == pid


def test_a_job_that_ignores_cancel_is_killed(owner):
    pid = owner.pid()
    job = owner.submit(worker_jobs.hang)
    owner.next()
    job.cancel()
    assert owner.pid() != pid
    assert not psutil.pid_exists(pid)


def test_a_crash_fails_its_own_job_only(owner):
    owner.submit(worker_jobs.crash)
    owner.submit(worker_jobs.divide, 6, 3)
    assert isinstance(owner.next(), WorkerCrashed)
    assert owner.next() == 2


def test_an_answer_already_on_its_way_is_dropped_by_cancel(owner):
    job = owner.submit(worker_jobs.divide, 6, 3)
    answer = owner.inbox.get(timeout=120)
    job.cancel()
    answer()
    assert owner.heard == []


def test_a_busy_worker_dies_with_a_killed_window():
    script = (
        "import sys; sys.path.append(sys.argv[1]); import worker_jobs; from core.jobs.worker import Job, Worker;"
        "worker = Worker('test', lambda call: call());"
        "worker.submit(Job(worker_jobs.hang, (), print, print, lambda *_: print(worker.pid, flush=True))); input()"
    )
    command = [sys.executable, "-c", script, Path(worker_jobs.__file__).parent]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as window:
        assert psutil.pid_exists(int(window.stdout.readline()))
        window.kill()
        assert window.communicate(timeout=60)[0] == b""  # the pipe ends only when the worker, which shares it, has gone


def test_a_long_job_gives_way_to_an_urgent_one_and_is_run_again(owner, monkeypatch):
    monkeypatch.setattr(worker, "_SECONDS_TO_GIVE_WAY", 0.1)
    owner.submit(worker_jobs.hang, gives_way=True)
    assert owner.next() == ("Working", None)
    owner.submit(worker_jobs.divide, 6, 3, urgent=True)
    assert [owner.next(), owner.next()] == [2, ("Working", None)]


def test_an_unexpected_error_is_logged_and_told_without_the_text_that_it_quotes(owner):
    owner.submit(worker_jobs.fail_on, "Harbourside Dental")
    message, log = str(owner.next()), log_path().read_text()
    assert str(log_path()) in message
    assert all(part in log for part in ("KeyError", "ValueError", "fail_on"))
    assert "Harbourside" not in message + log
