"""Times the review desk: the next document, the batch table, column review and a long PDF. It needs no model.

python benchmarks/review.py [--documents 5000 50000] [--cpu]
"""

import argparse
import gc
import json
import os
import random
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from stalls import do_without_a_display

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]
ORIGINALS = 40


class Watch:
    """Times a step, and the longest that the event loop went without running a timer during it."""

    def __init__(self, clerk, clock):
        from PySide6.QtCore import QTimer

        self._clerk, self._clock, self._longest, self._last = clerk, clock, 0.0, clock()
        self._timer = QTimer(clerk.window, interval=2)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def report(self, name, act, until=lambda: True, times=1, pause=0.05):
        spans, longest = [], 0.0
        for _ in range(times):
            self._clerk.linger(pause)
            self._longest, self._last = 0.0, (started := self._clock())
            act()
            self._clerk.app.processEvents()
            while not until():
                time.sleep(0.001)
                self._clerk.app.processEvents()
            self._tick()
            spans.append(self._clock() - started)
            longest = max(longest, self._longest)
        print(f"{name:<52}{statistics.median(spans) * 1000:>12.0f}{longest * 1000:>20.0f}", flush=True)

    def _tick(self):
        now = self._clock()
        self._longest, self._last = max(self._longest, now - self._last), now


def multiply(clerk, count):
    """Copies the first documents' rows until there are `count`, under other names, numbers and totals."""
    from batches import FIELDS
    from invoices import NUMBER, TOTAL
    from sqlalchemy import insert, select

    from core.workspace.tables import DocumentRow

    table, chance = DocumentRow.__table__, random.Random(count)
    with clerk.studio.workspace.sessions.begin() as session:
        originals = [dict(row) for row in session.execute(select(table).limit(ORIGINALS)).mappings()]
        rows = []
        for number in range(len(clerk.project.states), count):
            row, name, code = originals[number % ORIGINALS], f"scan {chance.randrange(10**6)}.pdf", f"inv-{number}"
            summary = json.loads(row["summary"]) | {FIELDS[NUMBER].id: code, FIELDS[TOTAL].id: str(chance.random())}
            own = {"name": name, "source": name.encode(), "summary": json.dumps(summary), "genuine": True}
            rows.append(row | own | {"id": None, "digest": code, "search": f"{name}\n{code}\n{row['search']}"})
        session.execute(insert(table), rows)
    clerk.studio.announce(None)


def time_desk(clerk, watch):
    review = clerk.view.review

    def on_screen():
        card = review.cards.current
        return clerk.canvas.isVisible() and clerk.canvas.picture() is not None and card.crop.picture() is not None

    clerk.project.document_wanted.emit(next(one for one, state in clerk.project.states.items() if state == "review"))
    clerk.wait(on_screen)
    watch.report("  Tab to the next value", lambda: clerk.keys("Tab"), on_screen, times=12)
    watch.report("  Approve, and the next document on screen", lambda: clerk.keys("Ctrl+Return"), on_screen, 8, 0.6)
    clerk.keys(*["Ctrl+Z"] * 8)


def time_table(clerk, watch):
    from PySide6.QtCore import Qt

    from ui.state.project import Step

    screen = clerk.view.extract
    table, bar = screen.view, screen.view.verticalScrollBar()

    def listed():
        return not table.listing.running

    watch.report("  Show the table", lambda: clerk.go_to(Step.EXTRACT), listed)
    titles = [column.title for column in screen.documents.columns]
    watch.report("  Scroll three rows", lambda: bar.setValue(bar.value() + 3), times=30, pause=0)
    watch.report("  Drag the scroll bar", lambda: bar.setValue(bar.value() + bar.maximum() // 40), times=30, pause=0)
    for title in ("File", "Total"):
        place = titles.index(title), Qt.SortOrder.AscendingOrder
        watch.report(f"  Sort by {title}", lambda at=place: table.horizontalHeader().setSortIndicator(*at), listed)
    watch.report("  Search", lambda: screen.search.setText("dental toner"), listed)
    watch.report("  Clear the search", screen.search.clear, listed)
    watch.report("  Select all", table.selectAll)
    table.clearSelection()
    table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)


def time_columns(clerk, watch):
    from ui.state.project import Step

    clerk.go_to(Step.REVIEW)
    columns = clerk.view.review.columns
    before = columns.tiles.tiles

    def shown():
        return columns.tiles.tiles and columns.tiles.tiles is not before and columns.is_drawn()

    watch.report("  Open column review, with its crops", lambda: clerk.keys("F7"), shown)
    watch.report("  Approve a screenful, and see the next", lambda: clerk.keys("Ctrl+Return"), shown, 3, 1.0)
    clerk.press("Documents")


def time_approval(clerk, watch):
    from ui.state.project import Step

    clerk.go_to(Step.EXTRACT)
    approve = clerk.view.extract.approve_button.click
    watch.report("  Approve all unflagged", approve, lambda: not clerk.project.counts["ok"])


def time_thumbnails(clerk, watch, folder):
    from batches import deliver
    from reportlab.pdfgen.canvas import Canvas

    pdf = Canvas(str(folder / "long.pdf"))
    for page in range(300):
        for line in range(8):
            pdf.drawString(60, 760 - 80 * line, f"Statement page {page + 1}, entry {line + 1}")
        pdf.showPage()
    pdf.save()
    clerk.project.document_wanted.emit(deliver(clerk, folder / "long.pdf", {}))
    clerk.wait_for_page()
    strip = clerk.view.review.viewer.thumbnails
    bar = strip.verticalScrollBar()
    clerk.wait(lambda: len(strip.numbers) == 300 and bar.maximum())
    watch.report("Scroll the thumbnails of 300 pages", lambda: bar.setValue(bar.value() + 5), times=50, pause=0)
    watch.report("Turn to the last page", lambda: clerk.view.review.viewer.turn_to(299), clerk.canvas.picture)


def time_all(folder, counts, clock):
    from batches import deliver, mistaken, start, values_of
    from clerk import Clerk
    from invoices import DATE, DUE, make_invoice

    from ui import theme
    from ui.state.training import Training

    Training.warm_up = lambda _: None  # loading the encoder would only disturb the timings
    with closing(Clerk(folder / "workspace")) as clerk:
        theme.follow_system(clerk.app)
        start(clerk)
        for seed in range(ORIGINALS):
            invoice = make_invoice(folder / f"{seed}.pdf", seed, rows=4)
            values = values_of(invoice)
            deliver(clerk, invoice.path, values if seed % 4 else mistaken(values, DATE, DUE, "Two dates fit"))
        gc.set_threshold(100_000)  # as the program does when it starts
        gc.freeze()
        watch = Watch(clerk, clock)
        print(f"{'Step':<52}{'median, ms':>12}{'longest stall, ms':>20}")
        for count in counts:
            multiply(clerk, count)
            print(f"{count:,} documents")
            time_desk(clerk, watch)
            time_table(clerk, watch)
            time_columns(clerk, watch)
            if count == counts[0]:
                time_approval(clerk, watch)
                clerk.keys("Ctrl+Z")
                clerk.wait(lambda: not clerk.studio.slices.busy)
        time_thumbnails(clerk, watch, folder)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--documents", type=int, nargs="+", default=[5000, 50000], help="sizes of the batch, rising")
    parser.add_argument("--cpu", action="store_true", help="count only the window thread's time, for a busy machine")
    arguments = parser.parse_args()
    do_without_a_display()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GC_STUDIO_HOME"] = folder
        time_all(Path(folder), arguments.documents, time.thread_time if arguments.cpu else time.perf_counter)


if __name__ == "__main__":
    main()
