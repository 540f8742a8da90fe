"""Kills the window or one of its workers at random moments, and checks the workspace after each kill of the window.

python tests/kills/killer.py [--kills 100] [--seed 0]
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing, suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from core.template import load_template
from core.workspace.workspace import Workspace

WORK = ("training", "extraction", "labelling", "export")


class Killer:
    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        self.told = defaultdict(list)
        self.window = None
        self.seconds = {}  # that a round of each work takes, once it is warm

    def run(self, kills):
        """`kills` are pairs: the work, and "window" or "worker"."""
        try:
            for work in ("training", "extraction"):  # so that there is a model, and something to correct and export
                self.begin(work)
                self.next_round(work)
            for work, target in kills:
                self.kill(work, target)
            self.begin("finishing")
            self.next_round("finishing")
            self.window.stdin.close()
            self.note(self.window.stdout)
            assert self.window.wait() == 0
        finally:
            if self.window:
                self.window.kill()
        self.check(finished=True)

    def begin(self, work):
        if self.window is None:
            command = [sys.executable, Path(__file__).with_name("victim.py"), self.folder]
            self.window = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        print(work, file=self.window.stdin, flush=True)
        self.next_round(work)

    def next_round(self, work):
        started = time.monotonic()
        for line in self.window.stdout:
            self.note([line])
            if json.loads(line) == ["round", work]:
                return time.monotonic() - started
        raise AssertionError("The window ended by itself.")

    def note(self, lines):
        for what, *details in (json.loads(line) for line in lines if line.endswith("\n")):
            self.told[what].append(details)

    def kill(self, work, target):
        self.begin(work)
        # Mostly after a first round, or nearly every kill would hit a process that is still starting.
        if work not in self.seconds or self.random.random() < 0.8:
            self.seconds[work] = min(self.next_round(work), self.seconds.get(work, 3))
        time.sleep(self.random.uniform(0, self.seconds[work]))
        window = psutil.Process(self.window.pid)
        if target == "worker":
            while not self.kill_a_worker(window):
                time.sleep(0.01)
            for _ in range(2):  # it must get through this round and the next
                self.next_round(work)
            return
        workers = window.children()
        with self.window:
            self.window.kill()
            self.note(self.window.stdout)  # the workers share this pipe, so it ends only when they have gone too
        self.window = None
        assert not any(map(is_working, psutil.wait_procs(workers, timeout=0.2)[1]))
        self.check()

    def kill_a_worker(self, window):
        """One that is busy, if any is."""
        with suppress(psutil.NoSuchProcess):
            if workers := [one for one in window.children() if "spawn_main" in " ".join(one.cmdline())]:
                self.random.choice([one for one in workers if one.status() == "running"] or workers).kill()
                return True
        return False

    def check(self, finished=False):
        told = self.told
        with closing(Workspace(self.folder / "workspace")) as workspace:
            with workspace.engine.connect() as connection:
                assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
            listed = workspace.documents.some(workspace.documents.states(1))
            entries = {entry.name: entry for entry in listed}
            assert len(entries) == len(listed), "A document was doubled."
            assert entries.keys() >= {name for names in told["listed"] for name in names}
            assert all(entries[name].extracted for (name,) in told["result"])
            assert all(entries[name].approved for (name,) in told["approved"])
            assert all(workspace.files.path(entry.file).exists() for entry in listed if entry.file)
            assert not [entry.message for entry in listed if entry.state == "failed"]
            assert not (finished and [entry for entry in listed if entry.state == "waiting"])

            for name, count in dict(told["corrected"]).items():
                texts = [value.text for value in entries[name].values() if value.typed]
                assert int(texts[0].removeprefix("K-")) >= count
                assert workspace.audit.lines(1, entries[name].id, containing=texts[0])
            lesson = workspace.templates.lesson(2)
            assert {label.key for label in lesson.samples[0].labels} == {field.id for field in lesson.fields}
            if told["marked"]:
                assert int(lesson.fields[-1].key.name) >= told["marked"][-1][0]

            model = workspace.templates.model(1)
            assert load_template(workspace.files.path(model.file)).keys
            assert [model.file] not in told["trained"][:-1], "An older model has come back."

            exported = set()
            for name, count in told["exporting"]:
                if (self.folder / name).exists() or [name] in told["exported"]:
                    rows = list(csv.reader((self.folder / name).read_text("utf-8-sig").splitlines()))[1:]
                    assert len(rows) == count, "An export is not whole."
                    exported.update(Path(cell).name for row in rows for cell in row)
            assert exported >= {entry.name for entry in listed if entry.exported}


def is_working(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    kinds = [(work, target) for target in ("window", "worker") for work in WORK]
    kills = [kinds[number % len(kinds)] for number in range(options.kills)]
    random.Random(options.seed).shuffle(kills)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(GC_STUDIO_HOME=folder, QT_QPA_PLATFORM="offscreen", QT_LOGGING_RULES="default.warning=false")
        killer = Killer(Path(folder), options.seed)
        killer.run(kills)
        for (work, target), count in sorted(Counter(kills).items()):
            print(f"{count:>5} kills of the {target} during {work}")
        confirmed = ("marked", "corrected", "approved", "trained", "listed", "exported")
        print("Nothing was lost of:", ", ".join(f"{len(killer.told[what])} {what}" for what in confirmed))


if __name__ == "__main__":
    main()
