"""Extracted documents made without a model, for the tests and the benchmark of the review desk."""

from dataclasses import replace

from invoices import AMOUNT, DATE, DUE, KEYS, NET, NUMBER, PRICE, QUANTITY, TAX, TOTAL

from core.extraction.checks import flagged
from core.reading.files import read_document
from core.schema import Check, Result, Settings, Value
from core.teaching.lesson import Field, Lesson
from core.workspace.templates import Model

FIELDS = {key.name: Field(key, id=key.name.lower().replace(" ", "-")) for key in KEYS}
CHECKS = (
    Check("sum", TOTAL, (NET, TAX)),
    Check("column", NET, (AMOUNT,)),
    Check("product", AMOUNT, (QUANTITY, PRICE)),
    Check("order", DUE, (DATE,)),
    Check("required", NUMBER),
)


def values_of(invoice):
    """As a model that makes no mistake would give them, by name and row."""
    return {
        (label.key, label.row): Value(
            label.key, label.row, *invoice.values[label.key, label.row], 0.98, (), label.page, label.boxes
        )
        for label in invoice.labels
    }


def mistaken(values, name, other, *flags):
    """The words of `other` are taken for `name`, and the right ones come second."""
    wrong = replace(values[other, None], key=name, flags=flags, confidence=0.5, alternatives=(values[name, None],))
    return values | {(name, None): wrong}


def result_of(values, message=None):
    checked = tuple(flagged(CHECKS, list(values.values())))
    return Result("", "review" if message or any(value.flags for value in checked) else "ok", message, checked)


def start(clerk):
    """Opens a template that counts as trained. Its batch is paused, so the model's file is never looked for."""
    clerk.studio.pause(True)
    templates, lesson = clerk.studio.workspace.templates, Lesson(tuple(FIELDS.values()))
    template_id = templates.create("Larkfield", lesson)
    templates.save_model(template_id, Model("none", "fit", Settings(), lesson, {}).knowing({}, CHECKS))
    clerk.window.open_template(template_id)


def deliver(clerk, path, values, message=None):
    """Lists the file as extracted, and returns its id."""
    workspace = clerk.studio.workspace
    read_document(path)
    workspace.documents.add(clerk.project.id, [path])
    (document_id,) = workspace.documents.uncopied(9)
    workspace.documents.record_copies({document_id: workspace.files.keep(path)})
    workspace.documents.record_result(document_id, result_of(values, message), FIELDS.values())
    clerk.studio.announce(None)
    return document_id
