"""The real window, doing one kind of work over and over until it is killed. It says what it has seen confirmed.

python tests/kills/victim.py FOLDER, with the name of a kind of work on each line of its input.
"""

import itertools
import json
import queue
import sys
import threading
import uuid
from dataclasses import replace
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[up]) for up in (2, 1))

from clerk import Clerk
from invoices import DATE, NUMBER, TOTAL, make_invoice

from core.review.entries import REVIEWABLE, typed
from core.schema import Key, Sample
from core.teaching.lesson import Field, lesson_from
from ui.state.project import Step


def tell(what, *details):
    sys.stdout.write(json.dumps([what, *details]) + "\n")
    sys.stdout.flush()


class Victim:
    def __init__(self, folder):
        self.folder, self.clerk = folder, Clerk(folder / "workspace")
        self.workspace = workspace = self.clerk.studio.workspace
        if not workspace.templates.all():
            invoice = make_invoice(folder / "sample.pdf", 1, rows=2)
            labels = tuple(label for label in invoice.labels if label.key in (NUMBER, DATE, TOTAL))
            keys = [key for key in invoice.keys if key.name in (NUMBER, DATE, TOTAL)]
            for name in ("Invoices", "Labels"):
                lesson = lesson_from(keys, Sample("", None, labels), workspace.files.keep(invoice.path))
                workspace.templates.create(name, lesson)
        self.clerk.studio.documents_changed.connect(self.tell_results)

    def open(self, template_id):
        if not self.clerk.view or self.clerk.project.id != template_id:
            self.clerk.window.open_template(template_id)
        return self.clerk.project

    def tell_results(self, ids):
        for entry in self.workspace.documents.some(ids - {None}):
            if entry.state in REVIEWABLE:
                tell("result", entry.name)

    def labelling(self):
        """Marks one more field, in place of the oldest, and corrects a value."""
        project = self.open(2)
        lesson = project.lesson
        count = 1 + max(int(field.key.name) if field.key.name.isdecimal() else 0 for field in lesson.fields)
        field, sample = Field(Key(str(count))), lesson.samples[0]
        marked = sample.with_label(field, replace(sample.labels[0], key=field.id))
        project.teach("Mark", lesson.with_field(field).with_sample(marked).without_field(lesson.fields[0].id))
        tell("marked", count)
        project = self.open(1)
        if ids := [one for one, state in project.states.items() if state in ("ok", "review")]:
            entry, number = project.entry(ids[count % len(ids)]), project.lesson.field_named(NUMBER)
            value = typed(number, f"K-{count}", project.model.styles[number.id])
            project.review("Correct", entry, entry.correcting(number, 0, value), None)
            tell("corrected", entry.name, count)

    def training(self):
        project = self.open(1)
        before = project.model
        self.clerk.view.training.start()
        self.clerk.wait(lambda: not self.clerk.view.training.running, seconds=600)
        if project.model is not before:
            tell("trained", project.model.file)

    def extraction(self):
        project = self.open(1)
        paths = []
        for seed in itertools.islice(itertools.count(100 + len(list(self.folder.glob("*.pdf")))), 2):
            paths.append(make_invoice(self.folder / f"{seed}.pdf", seed, rows=2).path)
        listed = len(project.states)
        project.add_documents(paths)
        self.clerk.wait(lambda: len(project.states) == listed + len(paths))
        tell("listed", *(path.name for path in paths))
        self.finishing()

    def export(self):
        project = self.open(1)
        undecided = [one for one, state in project.states.items() if state in ("ok", "review")]
        for entry in self.workspace.documents.some(undecided[:-1][:3]):
            project.review("Approve", entry, entry.approving(project.lesson.fields), "approved")
            tell("approved", entry.name)
        self.clerk.view.go_to(Step.EXPORT)
        screen, path = self.clerk.view.export, self.folder / f"{uuid.uuid4().hex}.csv"
        self.clerk.wait(lambda: screen.settled)
        screen.documents.which.pick("all" if screen.documents.which.count() > 1 else "due")
        self.clerk.wait(lambda: screen.settled)
        tell("exporting", path.name, project.counts["approved"])
        screen.export_to(path)
        self.clerk.wait(lambda: screen.settled)
        if path.exists():
            tell("exported", path.name)

    def finishing(self):
        self.open(1)
        self.clerk.wait(lambda: not self.clerk.project.counts["waiting"], seconds=600)


def main():
    victim, orders = Victim(Path(sys.argv[1])), queue.SimpleQueue()
    threading.Thread(
        target=lambda: [orders.put(line.strip()) for line in itertools.chain(sys.stdin, [""])], daemon=True
    ).start()
    work = orders.get()
    while work:
        tell("round", work)
        getattr(victim, work)()
        victim.clerk.app.processEvents()
        work = work if orders.empty() else orders.get()
    victim.clerk.close()


if __name__ == "__main__":
    main()
