"""A clerk teaches one sample, then looks only at what is flagged. Corrections and flags should fall.

LABELS holds one family of documents (docs/formats.md). Its labels stand in for what the clerk sees on the page.
A wrong value with no flag is approved as it is, as it would be in the window.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median

from core.extraction.parsing import Style
from core.jobs import learning, tasks
from core.labels_file import read_labels
from core.learning.comparing import slips
from core.learning.constants import constants_of
from core.learning.plan import passing_over, plan_refit
from core.progress import silent
from core.reading.words_file import WORDS_SUFFIX, write_words
from core.review.entries import Entry, read_as
from core.schema import Key, Sample, Settings, Value
from core.teaching.lesson import lesson_from
from core.training.examples import resolve
from core.workspace.approvals import Approvals
from core.workspace.templates import Model
from core.workspace.workspace import Workspace

COLUMNS = ("corrections", "flags", "unflagged errors", "looked at")


class Desk:
    """Does what the window does, with the same functions, one step after the other."""

    def __init__(self, workspace: Workspace, scratch: Path, keys: list[Key], first: Sample, learns: bool) -> None:
        self.workspace, self.scratch, self.learns = workspace, scratch, learns
        lesson = lesson_from(keys, first, workspace.files.keep(self.file_of(first)))
        self.id = workspace.templates.create("Family", lesson)
        self.approvals = Approvals(workspace.sessions, self.id)
        self.use(learning.train(Model("", "fit", Settings(), lesson, {}), [], workspace.files, silent).model)
        self.refits: list[float] = []
        self.held_back = 0

    def use(self, model: Model) -> None:
        self.model = model
        self.workspace.templates.save_model(self.id, model)

    def file_of(self, sample: Sample) -> Path:
        if sample.document.file:
            return Path(sample.document.file)
        write_words(sample.document, path := self.scratch / f"{id(sample)}{WORDS_SUFFIX}")
        return path

    def extract(self, sample: Sample) -> Entry:
        documents, files = self.workspace.documents, self.workspace.files
        documents.add(self.id, [self.file_of(sample)])
        ((document_id, file),) = files.keep_each(documents.uncopied(1)).items()
        documents.record_copies({document_id: file})
        rules = self.workspace.templates.named_rules(self.id)
        result = tasks.extract(files.path(self.model.file), files.path(file), sample.name, None, rules, progress=silent)
        documents.record_result(document_id, result, self.model.lesson.fields, self.model.file)
        return documents.entry(document_id)

    def approve(self, entry: Entry) -> None:
        templates, fields = self.workspace.templates, self.model.lesson.fields
        self.workspace.documents.save_review(entry.id, entry.approving(fields), True)
        self.approvals.note([entry.id], fields)
        if not self.learns:
            return
        templates.save_constants(self.id, constants_of(self.approvals, self.model, templates.rules(self.id)))
        if plan := plan_refit(self.approvals, self.model, templates.checking(self.id)):
            start = time.perf_counter()
            trained = learning.refit(plan, self.workspace.files, silent)
            self.refits.append(time.perf_counter() - start)
            worse = trained is not None and bool(trained.model.replay.worse)
            self.held_back += worse
            # Asked about a model that reads something worse, this clerk always keeps the one in use.
            self.use(trained.model if trained and not worse else passing_over(plan.model, plan.kept, plan.seen))


def on_the_page(sample: Sample, model: Model) -> list[Value]:
    """The values that the clerk would get by drawing the labels' boxes."""
    example, values = resolve(sample, model.lesson.keys), []
    layout = example.layout
    for mark in example.marks:
        field = model.lesson.field_named(mark.key)
        value = read_as(field, layout.text(mark.span), model.styles.get(field.id, Style()))
        place = {"page": layout.pieces[mark.span[0]].page, "boxes": layout.displayed_boxes(mark.span)}
        values.append(replace(value, row=mark.row, value=mark.value or value.value, flags=(), **place))
    return values


def review(entry: Entry, sample: Sample, model: Model) -> tuple[Entry, Counter[str]]:
    """A flag on one cell has the clerk check the table, and a message about the document has them check everything."""
    right, fields = on_the_page(sample, model), model.lesson.fields
    flagged = {value.key for value in entry.extracted if value.flags}
    in_table = any(field.is_column for field in fields if field.id in flagged)
    count = Counter(
        {"flags": sum(bool(value.flags) for value in entry.extracted), "looked at": entry.state == "review"}
    )
    unlabelled = {name.partition("#")[0] for name in sample.unknown}
    wrong = {one.id: slips(one, right, entry.extracted) for one in fields if one.key.name not in unlabelled}
    seen = [one for one in fields if one.id in flagged or entry.message or (one.is_column and in_table)]
    corrected = [one for one in seen if wrong.get(one.id)]
    count["corrections"] = sum(wrong[one.id] for one in corrected)
    count["unflagged errors"] = sum(wrong.values()) - count["corrections"]
    if any(one.is_column for one in corrected):  # rows are corrected whole
        corrected += model.lesson.columns
    corrections = {one.id: tuple(value for value in right if value.key == one.id) for one in corrected}
    return replace(entry, corrections=corrections), count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", type=Path, metavar="LABELS")
    parser.add_argument("--documents", type=int, default=40, help="how many follow the sample, at most")
    parser.add_argument("--seed", type=int, default=0, help="picks the sample and the order")
    parser.add_argument("--no-learning", action="store_true", help="the same clerk with the first model throughout")
    arguments = parser.parse_args()
    keys, samples = read_labels(arguments.labels)
    random.Random(arguments.seed).shuffle(samples)
    counts = []
    with tempfile.TemporaryDirectory() as scratch, closing(Workspace(Path(scratch, "workspace"))) as workspace:
        desk = Desk(workspace, Path(scratch), keys, samples[0], not arguments.no_learning)
        for sample in samples[1 : arguments.documents + 1]:
            entry, count = review(desk.extract(sample), sample, desk.model)
            desk.approve(entry)
            counts.append(count)
    print(f"{'per document':<14}" + "".join(f"{name:>18}" for name in COLUMNS))
    tens = {f"{at + 1}-{min(at + 10, len(counts))}": counts[at : at + 10] for at in range(0, len(counts), 10)}
    for title, run in (*tens.items(), ("all", counts)):
        means = (sum(count[name] for count in run) / len(run) for name in COLUMNS)
        print(f"{title:<14}" + "".join(f"{mean:>18.2f}" for mean in means))
    if desk.refits:
        seconds = f"first {desk.refits[0]:.1f} s, median {median(desk.refits):.1f} s, longest {max(desk.refits):.1f} s"
        print(f"{len(desk.refits)} refits with their replay ({seconds}); {desk.held_back} held back as worse")


if __name__ == "__main__":
    main()
