from dataclasses import replace

from pages import box_of, typed

from core.learning.refit import fitted
from core.progress import silent
from core.review.entries import Entry
from core.schema import Check, Key, Label, Settings, Value
from core.teaching.lesson import Field, LearnedSample, Lesson, MarkedSample
from core.workspace.templates import Model

FIELDS = tuple(Field(Key(name, "amount")) for name in ("Net", "Tax", "Total"))
FIGURES = {"right": ("100.00", "20.00", "120.00"), "odd": ("50.00", "10.00", "65.00")}


def page(name):
    return "\n".join(f"{field.key.name}    {text}" for field, text in zip(FIELDS, FIGURES[name], strict=True))


def sample(name):
    labels = (
        Label(field.id, 0, (box_of(page(name), text),)) for field, text in zip(FIELDS, FIGURES[name], strict=True)
    )
    return MarkedSample(name, name, tuple(labels), confirmed=True)


def test_a_sum_outlasts_one_approved_exception_but_not_many():
    model = Model("", "fit", Settings(), Lesson(FIELDS, (sample("right"),)), {})
    model = replace(model, learned=(LearnedSample(1, sample("odd"), frozenset()),))
    values = tuple(Value(field.id, None, text, text) for field, text in zip(FIELDS, FIGURES["odd"], strict=True))
    odd = Entry(1, 1, "odd", "odd", "approved", None, values, {}, True)
    for approved, upheld in (([odd], True), ([odd] * 3, False)):
        checks = fitted(model, approved, lambda name: typed(page(name)), silent).checks
        assert (Check("sum", "Total", ("Net", "Tax")) in checks) == upheld
