"""One batch through the window's inbox: pace, stalls, memory, and whether every file is accounted for.

python benchmarks/batch.py [--documents 5000] [--scans] [--existing 50000 --templates 200]
"""

import argparse
import gc
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil
from stalls import Stalls, do_without_a_display

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("", "tests"))

from clerk import Clerk
from invoices import make_invoice
from sqlalchemy import insert, select

from core.schema import Sample
from core.teaching.lesson import lesson_from
from core.workspace.tables import DocumentRow
from ui.state.project import Step

START = """
import sys, time
from PySide6.QtCore import QTimer
from ui import app
def shown():
    print(time.process_time(), flush=True)
    app.application().quit()
QTimer.singleShot(0, app.application(), lambda: QTimer.singleShot(0, shown))
app.run()
"""


def make_files(folder, count, scans):
    """One in fifty is damaged, and one in fifty is a copy of the file before it."""
    folder.mkdir()
    for number in range(count):
        path = folder / f"{number}.pdf"
        if number % 50 == 20:
            path.write_bytes(b"%PDF-1.4 torn " + str(number).encode())
        elif number % 50 == 40:
            shutil.copy(folder / f"{number - 1}.pdf", path)
        else:
            make_invoice(path, 100 + number, rows=1, scanned=scans)


def prepare(folder, existing, templates):
    """A trained template, with copies of one real result, beside other templates that are not trained."""
    with closing(Clerk(folder / "workspace")) as clerk:
        workspace, invoice = clerk.studio.workspace, make_invoice(folder / "sample.pdf", 1, rows=2)
        lesson = lesson_from(invoice.keys, Sample("", None, invoice.labels), workspace.files.keep(invoice.path))
        clerk.window.open_template(workspace.templates.create("Larkfield", lesson))
        clerk.train()
        clerk.view.training.cancel()  # on a GPU, the fine-tuning that follows would disturb the timings
        clerk.extract(make_invoice(folder / "first.pdf", 2, rows=2).path)
        for number in range(1, templates):
            workspace.templates.create(f"Supplier {number}", lesson)
        with workspace.sessions.begin() as session:
            row = dict(session.execute(select(DocumentRow.__table__)).mappings().one())
            for one in range(2, existing + 1):
                own = {"id": one, "part_of": one, "digest": str(one), "identity": str(one)}
                session.connection().execute(insert(DocumentRow), row | own)


def time_start():
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", START], stdout=subprocess.PIPE, cwd=Path(__file__).parents[1]
    ) as window:
        computing = float(window.stdout.readline())
        print(f"Start to a usable window: {time.perf_counter() - started:.2f} s, {computing:.2f} s of it computing")


def megabytes():
    """Resident memory of the window, then of all processes. Shared libraries count once for each."""
    sizes = []
    for process in (psutil.Process(), *psutil.Process().children()):
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_info().rss / 1e6)
    return sizes[0], sum(sizes)


def time_batch(folder, count):
    with closing(Clerk(folder / "workspace")) as clerk:
        studio, stalls = clerk.studio, Stalls()
        clerk.wait_until_idle()
        clerk.go_to(Step.EXTRACT)
        inbox = clerk.window.inbox
        clerk.linger(1)
        gc.freeze()  # as the program does
        before = sum(studio.counts.values(), Counter())

        def new():
            return sum(studio.counts.values(), Counter()) - before

        print(f"{'done':>8}{'a second':>10}{'window, MB':>12}{'all, MB':>10}{'stall, ms':>11}{'computing, ms':>15}")
        inbox.take_files([folder / "batch"])
        done = 0
        for tenth in range(1, 11):
            stalls.restart()
            started, earlier, most = time.perf_counter(), done, (0, 0)
            while done < count * tenth // 10:
                clerk.linger(0.25)
                assert not studio.batch.paused, clerk.notices
                most, done = tuple(map(max, most, megabytes())), new().total() - new()["waiting"]
            if done > earlier:
                pace = (done - earlier) / (time.perf_counter() - started)
                print(f"{done:>8}{pace:>10.1f}{most[0]:>12.0f}{most[1]:>10.0f}", end="")
                print(f"{stalls.longest * 1000:>11.0f}{stalls.busiest * 1000:>15.0f}", flush=True)
        print(f"{count} files in =", " + ".join(f"{number} {state}" for state, number in sorted(new().items())))
        assert sum(new()[state] for state in ("ok", "review", "failed", "duplicate")) == count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=200, help="how many files the batch has")
    parser.add_argument("--scans", action="store_true", help="make them scans, which need OCR")
    parser.add_argument("--existing", type=int, default=1, help="documents in the template beforehand")
    parser.add_argument("--templates", type=int, default=1)
    options = parser.parse_args()
    do_without_a_display()
    with tempfile.TemporaryDirectory() as home:
        os.environ["GC_STUDIO_HOME"], folder = home, Path(home)
        make_files(folder / "batch", options.documents, options.scans)
        prepare(folder, options.existing, options.templates)
        time_start()
        time_batch(folder, options.documents)


if __name__ == "__main__":
    main()
