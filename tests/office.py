"""Fills a real workspace with extracted documents, for tests and benchmarks that are not about the model."""

import random
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from invoices import (
    AMOUNT,
    CUSTOMER,
    CUSTOMERS,
    DATE,
    DESCRIPTION,
    DUE,
    GOODS,
    KEYS,
    NET,
    NUMBER,
    ORDER,
    PRICE,
    QUANTITY,
    TAX,
    TOTAL,
)
from sqlalchemy import func, select

from core.document import Box
from core.extraction.parsing import Style
from core.review.entries import typed
from core.schema import Result, Value
from core.teaching.lesson import Field, Lesson
from core.workspace.documents.reviews import Review
from core.workspace.tables import DocumentRow


def invoice_result(number, items=2, currency="£"):
    """Its total is 120 times `number`, with the tax."""
    chance = random.Random(number)

    def value(key, text, meant=None, row=None, sign=None):
        x, y = chance.uniform(40, 500), chance.uniform(40, 800)
        return Value(key, row, text, meant or text, 0.987, (), 0, (Box(x, y, x + 48.5, y + 10.5),), sign)

    def amount(key, figure, row=None, sign=None):
        return value(key, f"{sign or ''}{figure:,.2f}", f"{figure:.2f}", row, sign)

    day, net = number % 28 + 1, Decimal(100 * number)
    values = [
        value(NUMBER, f"INV-{number:06}"),
        value(DATE, f"{day} March 2026", f"2026-03-{day:02}"),
        value(DUE, f"{day} April 2026", f"2026-04-{day:02}"),
        value(ORDER, f"PO-{chance.randrange(10**5)}"),
        value(CUSTOMER, chance.choice(CUSTOMERS)[0]),
        amount(NET, net),
        amount(TAX, net / 5),
        amount(TOTAL, net * 6 / 5, sign=currency),
    ]
    for row in range(items):
        values += [value(DESCRIPTION, chance.choice(GOODS)[0], row=row), value(QUANTITY, "2", row=row)]
        values += [amount(PRICE, net / items / 2, row), amount(AMOUNT, net / items, row)]
    return Result(f"scans/invoice-{number}.pdf", "ok", values=tuple(values))


def add_template(workspace, name, keys=KEYS):
    return workspace.templates.create(name, Lesson(tuple(map(Field, keys))))


def add_document(workspace, template_id, result, decision="approved"):
    documents, fields = workspace.documents, workspace.templates.lesson(template_id).fields
    documents.add(template_id, [Path(result.source)])
    with workspace.sessions() as session:
        document_id = session.scalar(select(func.max(DocumentRow.id)))
    documents.record_result(document_id, result, fields)
    if decision:
        decide(workspace, document_id, decision)
    return document_id


def decide(workspace, document_id, decision, **retyped):
    """`retyped` are new texts, by field name."""
    entry = workspace.documents.entry(document_id)
    lesson = workspace.templates.lesson(entry.template_id)
    corrections = dict(entry.approving(lesson.fields))
    for name, text in retyped.items():
        field = lesson.field_named(name)
        corrections[field.id] = (typed(field, text, Style(), entry.values_of(field.id)[0]),)
    workspace.documents.save_reviews([Review(document_id, corrections, decision)])


def rename_field(workspace, template_id, old, new):
    lesson = workspace.templates.lesson(template_id)
    field = lesson.field_named(old)
    workspace.templates.save_lesson(template_id, lesson.with_field(replace(field, key=replace(field.key, name=new))))


def finish(work):
    """Runs to its end what the window would run in slices."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value
