"""From a read document to its checked values."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from core.compositor.encoder import load_encoder
from core.compositor.fitted import unpack
from core.document import Document
from core.extraction.checks import flagged, in_force, judge
from core.extraction.doubts import LEGIBLE, legibility, weigh
from core.extraction.found import Found
from core.extraction.habits import learn_habits
from core.extraction.parsing import Style, adapt_styles, parse
from core.extraction.slips import Form, second_look
from core.extraction.spans import find_values
from core.layout.layout import Layout
from core.progress import Progress, silent
from core.schema import Result, Status, Value
from core.template import FEATURES, Template
from core.training.examples import resolve
from core.training.fit import fit

_FAMILIAR = 0.4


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
        found = find_values(self._fitted, self._habits, layout)
        texts = defaultdict(list)
        for own in found:
            texts[own.key.name].append(layout.text(own.span))
        styles = adapt_styles(self.template.keys, self.template.styles, texts)
        values = [self._value(layout, own, styles[own.key.name]) for own in found]
        values = self._without_stray_rows(values)
        values = flagged(self._checks, values)
        message = self._misgiving(layout, found)
        status: Status = "review" if message or any(value.flags for value in values) else "ok"
        order = list(self._keys)
        values.sort(key=lambda value: (-1 if value.row is None else value.row, order.index(value.key)))
        return Result(source, status, message, tuple(values))

    def _value(self, layout: Layout, found: Found, style: Style) -> Value:
        text = layout.text(found.span)
        confidence, flags = weigh(layout, found)
        meant, form = text, Form(found.key, style, self._habits.texts.get(found.key.name, ()))
        faint = found.key.kind != "text" and legibility(layout, found.span) < LEGIBLE
        if layout.document.pages[layout.pieces[found.span[0]].page].origin == "ocr" and (faint or not form.fits(text)):
            meant = second_look(layout, found.span, form, self.template.settings.ocr) or text
            if meant != text or not form.fits(text):
                confidence /= 2
                flags.insert(
                    0, f"Read as “{text}”, but taken to be “{meant}”" if meant != text else "This may be misread"
                )
        parsed = parse(meant, found.key.kind, style)
        return Value(
            key=found.key.name,
            row=found.row,
            text=text,
            value=parsed.value,
            confidence=round(confidence * (0.5 if parsed.flags else 1), 3),
            flags=(*parsed.flags, *flags),
            page=layout.pieces[found.span[0]].page,
            boxes=layout.displayed_boxes(found.span),
            currency=parsed.currency,
            alternatives=tuple(self._value(layout, rival, style) for rival in found.rivals),
        )

    def _without_stray_rows(self, values: list[Value]) -> list[Value]:
        """Rows with cells missing are not items if a column adds up to its total only without them."""
        gaps = judge([check for check in self._checks if check.rule == "required"], values).flags
        broken = {(self._keys[name].table, row) for name, row in gaps if row is not None}
        whole = [value for value in values if (self._keys[value.key].table, value.row) not in broken]
        sums = [check for check in self._checks if check.rule == "column"]
        without = judge(sums, whole)
        if without.flags or not without.vouched or not judge(sums, values).flags:
            return values
        return [
            value
            if value.row is None
            else replace(
                value,
                row=value.row - sum(table == self._keys[value.key].table and row < value.row for table, row in broken),
            )
            for value in whole
        ]

    def _misgiving(self, layout: Layout, found: Sequence[Found]) -> str | None:
        """What is doubtful about the document as a whole."""
        if not self.template.samples:
            return "The fields were found by their names alone, with no sample to go by."
        if self._habits.familiarity(layout) < _FAMILIAR:
            return "This document does not look like the template's samples."
        tables = {
            key.table for key in self.template.keys if key.repeats == "column" and key.name in self._habits.expected
        }
        if tables - {own.key.table for own in found if own.row is not None}:
            return "No table rows were found."
        if pages := [str(number) for number, page in enumerate(layout.document.pages, 1) if page.unread]:
            return f"Some print on page {', '.join(pages)} could not be read. It may be in another script."
        return None
