"""Turns what the model pointed at in one document into values, each with its confidence and flags."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from core.extraction import doubts
from core.extraction.checks import plain
from core.extraction.doubts import TOLERANCE, Doubt
from core.extraction.found import Found
from core.extraction.habits import Habits
from core.extraction.parsing import adapt_styles, parse
from core.extraction.slips import Form, Look, second_look
from core.layout.layout import Layout
from core.schema import Value
from core.template import Template

_FLAWLESS = 0.995  # legibility above which a second look finds nothing
_VOUCHED = 0.05  # what is left of a risk once a check holds the value in place


class Appraisal:
    def __init__(self, template: Template, habits: Habits, layout: Layout, found: Sequence[Found]) -> None:
        self._layout, self._habits, self._ocr = layout, habits, template.settings.ocr
        self._tolerance = TOLERANCE[template.rules.strictness]
        texts = defaultdict(list)
        for own in found:
            texts[own.key.name].append(layout.text(own.span))
        styles = adapt_styles(template.keys, template.styles, texts)
        self._forms = {key.name: Form(key, styles[key.name], habits.texts.get(key.name, ())) for key in template.keys}

    def draft(self, found: Found) -> Value:
        """The value as printed, with no doubt weighed yet."""
        text = self._layout.text(found.span)
        parsed = parse(text, found.key.kind, self._forms[found.key.name].style)
        return Value(found.key.name, found.row, text, parsed.value, 0.0, parsed.flags, currency=parsed.currency)

    def value(self, found: Found, vouched: bool) -> Value:
        layout, form = self._layout, self._forms[found.key.name]
        text = layout.text(found.span)
        weighed = [doubts.place_doubt(layout, found, self._habits.is_in_place(found.key, layout, found.span))]
        look = self._look_again(found, form, vouched)
        if look and look.meant != text:
            weighed.insert(0, Doubt(f"Read as “{text}”, but taken to be “{look.meant}”", 0.5))
        elif look and not form.fits(text):
            weighed.insert(0, Doubt("This may be misread", 0.5))
        elif form.key.kind != "text" or plain(text) not in map(plain, form.texts):  # else a sample said just this
            weighed += [doubts.end_doubt(found), *doubts.print_doubts(layout, found, look.agreement if look else None)]
        if vouched:
            weighed = [doubt._replace(risk=doubt.risk * _VOUCHED) for doubt in weighed]
        parsed = parse(look.meant if look else text, found.key.kind, form.style)
        weighed = [*(Doubt(flag, 0.5) for flag in parsed.flags), *weighed]
        return replace(
            self._placed(found),
            value=parsed.value,
            currency=parsed.currency,
            confidence=round(math.prod(1 - doubt.risk for doubt in weighed), 3),
            flags=tuple(doubt.sentence for doubt in weighed if doubt.risk > self._tolerance),
            alternatives=tuple(map(self._placed, doubts.competitors(layout, found))),
        )

    def is_weak(self, found: Found) -> bool:
        return doubts.place_doubt(self._layout, found).risk > TOLERANCE["normal"]

    def _placed(self, found: Found) -> Value:
        page, boxes = self._layout.pieces[found.span[0]].page, self._layout.displayed_boxes(found.span)
        return replace(self.draft(found), page=page, boxes=boxes)

    def _look_again(self, found: Found, form: Form, vouched: bool) -> Look | None:
        layout, text = self._layout, self._layout.text(found.span)
        if vouched or layout.document.pages[layout.pieces[found.span[0]].page].origin != "ocr":
            return None
        unsure = doubts.legibility(layout, found.span) < _FLAWLESS or form.is_far(text)
        if not form.fits(text) or (unsure and doubts.is_exacting(layout, found) and found.key.kind != "tick"):
            return second_look(layout, found.span, form, self._ocr)
        return None
