"""Times exporting, sharing a template, backing up and restoring, at the usual size and at ten times it.

The window is the real one. Each document is an approved invoice with 8 fields and 5 line items of 4 columns.
CPU counts this process and the one that writes the file. A stall is the longest gap between the window's events.
"""

import gc
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from stalls import do_without_a_display
from workload import Workload, print_row, workload

# isort: split
from clerk import Clerk
from invoices import KEYS, make_invoice
from office import add_document, add_template, invoice_result
from PySide6.QtCore import QEventLoop, QTimer
from sqlalchemy import ColumnElement, String, insert, select, update

import gc_studio
from core.export import export
from core.template import save_template
from core.workspace import transfer
from core.workspace.tables import DocumentRow
from core.workspace.workspace import Workspace
from ui.state.project import Step

ITEMS, DIFFERENT = 5, 250  # a document comes round again too late to help compression


@contextmanager
def timed(name: str, window: bool = False) -> Iterator[None]:
    beats, cpu = [time.perf_counter()], sum(os.times()[:4])
    if window:
        pulse = QTimer(interval=1)
        pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
        pulse.start()
    yield
    beats.append(time.perf_counter())
    if window:
        pulse.stop()
    stall = 1000 * max(after - before for before, after in pairwise(beats)) if window else ""
    print_row(name, beats[-1] - beats[0], sum(os.times()[:4]) - cpu, stall)


def file_numbered(start: int) -> ColumnElement[str]:
    return (DocumentRow.id + start).cast(String) + "/invoice.pdf"


def fill(folder: Path, count: int) -> None:
    """Each document has a file of its own, of 3 kB."""
    with closing(Workspace(folder)) as workspace:
        template = add_template(workspace, "Larkfield")
        for number in range(1, min(count, DIFFERENT) + 1):
            add_document(workspace, template, invoice_result(number, ITEMS))
        with workspace.sessions.begin() as session:
            columns = [column for column in DocumentRow.__table__.columns if column.name != "id"]
            session.execute(update(DocumentRow).values(file=file_numbered(0)))
            for start in range(DIFFERENT, count, DIFFERENT):
                copies = select(*(file_numbered(start) if one.name == "file" else one for one in columns))
                session.execute(insert(DocumentRow).from_select(columns, copies.where(DocumentRow.id <= DIFFERENT)))
        # Otherwise the window would take these copies for work that a crash left undone.
        workspace.preferences.set(f"identity of {template}", workspace.filing.identity_basis(template))
        for file in workspace.documents.files():
            workspace.files.path(file).parent.mkdir()
            workspace.files.path(file).write_bytes(os.urandom(3000))


def until(clerk: Clerk, done: Callable[[], object]) -> None:
    """Runs the event loop with no sleeps, which would count as stalls."""
    loop, check = QEventLoop(), QTimer(interval=10)
    check.timeout.connect(lambda: loop.quit() if done() else None)
    check.start()
    loop.exec()
    check.stop()
    assert not [notice for notice in clerk.notices if notice.problem], clerk.notices


def through_the_window(work: Workload, count: int) -> None:
    fill(folder := work.folder / f"workspace-{count}", count)
    with closing(Clerk(folder)) as clerk:
        clerk.wait_until_idle()
        clerk.linger(1)  # for the template's own start-up work
        gc.freeze()  # as the program does once its window is up
        screen, saved = clerk.view.export, work.folder / "all.gcbackup"
        with timed(f"window, {count}: control totals", True):
            clerk.view.go_to(Step.EXPORT)
            until(clerk, lambda: screen.settled)
        for rows in ("document", "item"):
            screen.panel.rows.pick(rows)
            until(clerk, lambda: screen.settled)
            screen.documents.which.pick("due" if rows == "document" else "all")
            until(clerk, lambda: screen.settled)
            with timed(f"window, {count}: .xlsx by {rows}", True):
                screen.export_to(work.folder / "out.xlsx")
                until(clerk, lambda: screen.settled)
        actions, staged = clerk.window.transfer, []
        actions.restart_wanted.connect(lambda: staged.append(True))
        clerk.notices.clear()
        with timed(f"window, {count}: back up", True):
            actions.back_up_to(saved)
            until(clerk, lambda: clerk.notices)
        with timed(f"window, {count}: unpack the backup", True):
            actions.restore_from(saved)
            until(clerk, lambda: staged or clerk.notices[1:])


def through_the_api(work: Workload, count: int) -> None:
    results = [invoice_result(number, ITEMS) for number in range(1, DIFFERENT + 1)] * (count // DIFFERENT)
    for suffix, rows in ((".xlsx", "document"), (".xlsx", "item"), (".csv", "item"), (".jsonl", "document")):
        with timed(f"API, {count}: {suffix} by {rows}"):
            export(results, KEYS, work.folder / f"out{suffix}", rows)


def templates(work: Workload) -> None:
    """Ten samples are one sample's words ten times over, which is the same work for a file."""
    template = gc_studio.train(work.labels(1, first_seed=1))
    with closing(Workspace(work.folder / "templates")) as workspace:
        for count in (1, 10):
            images = [make_invoice(work.folder / f"{seed}.jpg", seed, rows=4).path for seed in range(count)]
            save_template(
                replace(template, samples=template.samples * count), path := work.folder / "t.gctemplate", images
            )
            with timed(f"template, {count} scans: import"):
                imported = transfer.add_parcel(workspace, transfer.read_parcel(path, workspace.files))
            with timed(f"template, {count} scans: save"):
                transfer.write_parcel(transfer.parcel_of(workspace, imported), workspace.files, path, with_images=True)


def main() -> None:
    do_without_a_display()
    with workload(__doc__) as work:
        print_row("", "seconds", "CPU", "stall, ms")
        for count in (500,) if work.quick else (5000, 50_000):
            through_the_api(work, count)
            through_the_window(work, count)
        templates(work)


if __name__ == "__main__":
    main()
