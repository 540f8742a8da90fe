"""What a clerk teaches and what extraction gives back."""

from dataclasses import dataclass
from typing import Literal

from core.document import Box, Document

Kind = Literal["text", "date", "amount", "number", "tick"]
Repeats = Literal["one", "many", "column"]
Status = Literal["ok", "review", "duplicate", "failed"]
OcrEngine = Literal["rapidocr", "easyocr"]
Matcher = Literal["bio", "sequential"]
Rule = Literal["sum", "column", "product", "order", "required", "iban", "vat", "constant"]
Strictness = Literal["relaxed", "normal", "strict"]

DEFAULT_OCR: OcrEngine = "rapidocr"
DEFAULT_ENCODER = "microsoft/layoutlm-base-uncased"
DEFAULT_TABLE = "items"


@dataclass(frozen=True, slots=True)
class Key:
    name: str
    kind: Kind = "text"
    repeats: Repeats = "one"
    table: str = DEFAULT_TABLE  # the table that a column belongs to


@dataclass(frozen=True, slots=True)
class Label:
    """One marked value. It is kept as boxes, so that it outlives a change of OCR engine."""

    key: str
    page: int
    boxes: tuple[Box, ...]  # on the page as displayed
    row: int | None = None
    value: str | None = None  # what the boxed text means, such as an ISO date


@dataclass(frozen=True, slots=True)
class Sample:
    """A labelled document. A key with no label is absent from it, unless it is listed as unknown."""

    name: str
    document: Document
    labels: tuple[Label, ...]
    unknown: frozenset[str] = frozenset()  # key names, or "key#row" for a single cell
    partial_rows: bool = False  # only the first rows of its tables are marked


@dataclass(frozen=True, slots=True)
class Settings:
    """How a template is trained."""

    ocr: OcrEngine = DEFAULT_OCR
    encoder: str = DEFAULT_ENCODER
    seed: int = 0
    matcher: Matcher | None = None  # None lets training pick
    weights: str | None = None  # a file made by pre-training, in place of the shipped one
    without: frozenset[str] = frozenset()  # parts of the model to leave out, for ablations


@dataclass(frozen=True, slots=True)
class Check:
    """Something that should be true of `key` in every document."""

    rule: Rule
    key: str
    terms: tuple[str, ...] = ()  # the keys that add or multiply to it, or the date that must not come after it
    texts: tuple[str, ...] = ()  # what a constant may say


@dataclass(frozen=True, slots=True)
class Rules:
    """The clerk's say in what is flagged. It takes effect without training."""

    strictness: Strictness = "normal"
    added: tuple[Check, ...] = ()
    dropped: tuple[Check, ...] = ()  # discovered, and switched off
    identifier: str | None = None  # the key that no two documents share; None compares all codes, dates and amounts


@dataclass(frozen=True, slots=True)
class Value:
    key: str
    row: int | None = None
    text: str | None = None  # what the page says; None when the key was not found
    value: str | None = None  # an ISO date, a plain decimal, "true" or "false", or the text
    confidence: float = 0.0
    flags: tuple[str, ...] = ()  # sentences for a clerk
    page: int | None = None
    boxes: tuple[Box, ...] = ()  # one a line, on the page as displayed
    currency: str | None = None  # as printed beside an amount
    typed: bool = False  # by a person, in place of what the page says
    alternatives: tuple["Value", ...] = ()  # other candidates on the page, likeliest first
    accepted: bool = False  # a person has compared it with the page


@dataclass(frozen=True, slots=True)
class Result:
    source: str
    status: Status
    message: str | None = None  # why it failed, or what is doubtful about the document as a whole
    values: tuple[Value, ...] = ()
    template: str | None = None  # the name of the one that was used
    pages: tuple[int, ...] | None = None  # only where a file holds several documents
