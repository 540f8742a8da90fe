"""What the model can offer a clerk before Train has been clicked."""

from collections.abc import Sequence
from dataclasses import replace

from core.compositor.encoder import load_encoder
from core.document import Document
from core.extraction.extractor import Extractor
from core.schema import Key, Sample, Settings, Value
from core.training.examples import resolve
from core.training.fit import complete_rows, fit


def propose_fields(document: Document, keys: Sequence[Key], settings: Settings) -> tuple[Value, ...]:
    """Where the keys seem to be, going by their names alone."""
    return tuple(value for value in Extractor(fit(keys, [], settings)).extract(document, "").values if value.text)


def propose_rows(keys: Sequence[Key], sample: Sample, settings: Settings) -> tuple[Value, ...]:
    """The cells of the rows that follow the marked ones."""
    encoder = load_encoder(settings.encoder)
    example = resolve(replace(sample, document=encoder.illustrated(sample.document), partial_rows=True), keys)
    layout = example.layout
    (completed,) = complete_rows(keys, [example], [encoder.page_states(layout)], settings)
    return tuple(
        Value(
            mark.key,
            mark.row,
            layout.text(mark.span),
            page=layout.pieces[mark.span[0]].page,
            boxes=layout.displayed_boxes(mark.span),
        )
        for mark in completed.marks[len(example.marks) :]
    )
