"""From a read document to its checked values."""

from collections.abc import Sequence
from dataclasses import replace

from core.compositor.encoder import load_encoder
from core.compositor.fitted import unpack
from core.document import Document
from core.extraction.appraisal import Appraisal
from core.extraction.checks import flagged, in_force, judge
from core.extraction.choosing import adds_up, broken_rows, weak_rows, with_better_rivals, without_stray_rows
from core.extraction.doubts import ROUGH_FIT
from core.extraction.found import Found
from core.extraction.habits import learn_habits
from core.extraction.rows import is_bare
from core.extraction.spans import find_values
from core.layout.layout import Layout
from core.progress import Progress, silent
from core.schema import Result, Status, Value
from core.template import FEATURES, Template
from core.training.examples import resolve
from core.training.fit import fit

_FAMILIAR = 0.4
_LENIENCY = 3.0  # log-odds


class Extractor:
    def __init__(self, template: Template, progress: Progress = silent) -> None:
        encoder = load_encoder(template.settings.encoder, progress)
        if (template.versions.features, template.versions.encoder) != (FEATURES, encoder.fingerprint):
            refitted = fit(template.keys, template.samples, replace(template.settings, weights=None), progress)
            template = replace(refitted, rules=template.rules)
        self.template = template
        self._keys = {key.name: key for key in template.keys}
        self._fitted = unpack(template, encoder)
        examples = [resolve(sample, template.keys) for sample in template.samples]
        self._habits = learn_habits(template.keys, examples)
        self._checks = in_force(template.checks, template.rules)

    def extract(self, document: Document, source: str, pages: Sequence[int] | None = None) -> Result:
        """`pages` are those of one document in a file of several. Values keep the file's page numbers."""
        layout = Layout(self._fitted.encoder.illustrated(document if pages is None else document.only(pages)))
        if not len(layout):
            return Result(source, "review", "No text was found in this document.")
        familiarity = self._habits.familiarity(layout)
        appraisal, found = self._find(layout, familiarity)
        if adds_up(self._checks, appraisal, found) is False:  # rows unlike the samples' may have been passed over
            second = self._find(layout, familiarity, _LENIENCY)
            appraisal, found = second if adds_up(self._checks, *second) else (appraisal, found)
        values = self._values(appraisal, found)
        values = [value for value in flagged(self._checks, values) if not self._plainly_blank(layout, found, value)]
        message = self._misgiving(layout, found, familiarity)
        status: Status = "review" if message or any(value.flags for value in values) else "ok"
        order = list(self._keys)
        values.sort(key=lambda value: (-1 if value.row is None else value.row, order.index(value.key)))
        return Result(source, status, message, tuple(values))

    def _find(self, layout: Layout, familiarity: float, leniency: float = 0.0) -> tuple[Appraisal, list[Found]]:
        found = find_values(self._fitted, self._habits, layout, familiarity=familiarity, leniency=leniency)
        appraisal = Appraisal(self.template, self._habits, layout, found)
        found = [replace(own, score=own.score - leniency) if own.row is not None else own for own in found]
        found = without_stray_rows(self._checks, appraisal, found)
        return appraisal, with_better_rivals(self._checks, appraisal, found)

    def _values(self, appraisal: Appraisal, found: Sequence[Found]) -> list[Value]:
        vouched = judge(self._checks, [appraisal.draft(own) for own in found]).vouched
        counted = {(self._keys[name].table, row) for name, row in vouched}
        doubtful = weak_rows(appraisal, found)
        doubtful -= counted - broken_rows(self._checks, appraisal, found) if doubtful else set()
        values = []
        for own in found:
            value = appraisal.value(own, (own.key.name, own.row) in vouched)
            if own.row is not None and (own.key.table, own.row) in doubtful:
                flags = (f"Row {own.row + 1} may not be an item", *(f for f in value.flags if f != ROUGH_FIT))
                value = replace(value, flags=flags, confidence=min(value.confidence, 0.5))
            values.append(value)
        return values

    def _plainly_blank(self, layout: Layout, found: Sequence[Found], value: Value) -> bool:
        """A text cell over bare paper is no doubt, unless the clerk requires one. OCR may overlook print."""
        key = self._keys[value.key]
        if value.text is not None or value.row is None or key.kind != "text":
            return False
        if any(check.rule == "required" and check.key == key.name for check in self.template.rules.added):
            return False
        row = [own for own in found if (own.key.table, own.row) == (key.table, value.row)]
        return is_bare(layout, row, self._habits.tables[key.table], key.name)

    def _misgiving(self, layout: Layout, found: Sequence[Found], familiarity: float) -> str | None:
        """What is doubtful about the document as a whole."""
        if not self.template.samples:
            return "The fields were found by their names alone, with no sample to go by."
        if familiarity < _FAMILIAR:
            return "This document does not look like the template's samples."
        tables = {
            key.table for key in self.template.keys if key.repeats == "column" and key.name in self._habits.expected
        }
        if tables - {own.key.table for own in found if own.row is not None}:
            return "No table rows were found."
        # One unread line among a PDF's own text is a logo. A value that touches it is flagged all the same.
        unread = [len(page.unread) > (page.origin == "text") for page in layout.document.pages]
        if pages := [str(number) for number, doubtful in enumerate(unread, 1) if doubtful]:
            return f"Some print on page {', '.join(pages)} could not be read. It may be in another script."
        return None
