"""Loads the word lists in data/. The head of data/common.toml explains their notation."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, Literal

from core.schema import Kind, Repeats

Family = Literal["receipt", "invoice", "form"]
FAMILIES: tuple[Family, ...] = ("receipt", "invoice", "form")
Lists = dict[str, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Country:
    language: str
    locale: str
    shares: dict[Family, float]  # how often each family of documents comes from here
    rate: float  # what a dollar buys
    step: float  # prices are multiples of this
    decimals: tuple[int, ...]
    tax_rates: tuple[float, ...]
    tax_included: float  # share of receipts whose prices include the tax
    english: float  # share of documents with English captions
    words: Lists
    captions: Lists  # in the country's own language


@dataclass(frozen=True, eq=False)
class Role:
    """One meaning that a printed value can have."""

    id: str
    kind: Kind
    repeats: Repeats
    group: str
    caption: str  # the list that its captions come from
    names: dict[Family, tuple[str, ...]]  # only for the families in which it occurs
    narrow: bool  # a special case of another role, which takes over its names when it is not printed
    several: bool  # becomes a list when it is printed more than once
    values: tuple[str, ...]  # patterns, for the details that are the same in every country


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def lists(name: str, table: str) -> Lists:
    return _split(load(name)[table])


def language_captions(language: str) -> Lists:
    return lists(f"languages/{language}", "captions")


@cache
def countries() -> tuple[Country, ...]:
    return tuple(_country(entry) for entry in load("countries").values())


@cache
def roles() -> dict[str, Role]:
    return {
        name: _role(name, group, entries.get("all", {}) | entry)
        for group, entries in (load("roles") | load("details")).items()
        for name, entry in entries.items()
        if name != "all"
    }


def _split(table: dict[str, str]) -> Lists:
    return {slot: tuple(options.split("|")) for slot, options in table.items()}


def _country(entry: dict[str, Any]) -> Country:
    language = entry.get("language", entry["locale"][:2])
    words = lists("common", "words") | lists("languages/en", "words") | lists(f"languages/{language}", "words")
    return Country(
        language=language,
        locale=entry["locale"],
        shares=dict(zip(FAMILIES, entry["shares"], strict=True)),
        rate=entry.get("rate", 1),
        step=entry.get("step", 0.01),
        decimals=tuple(entry.get("decimals", [2])),
        tax_rates=tuple(entry["tax_rates"]),
        tax_included=entry.get("tax_included", 0.9),
        english=entry.get("english", 0.04),
        words=words | _split(entry.get("words", {})),
        captions=language_captions(language) | _split(entry.get("captions", {})),
    )


def _role(name: str, group: str, entry: dict[str, Any]) -> Role:
    def spelled_out(family: Family) -> tuple[str, ...]:
        patterns = "|".join(entry[part] for part in ("names", family) if part in entry).split("|")
        choices = (product(*(word.split(",") for word in pattern.split())) for pattern in patterns)
        return tuple(" ".join(words) for choice in choices for words in choice)

    return Role(
        id=name,
        kind=entry.get("kind", "text"),
        repeats=entry.get("repeats", "one"),
        group=group,
        caption=entry.get("caption", name),
        names={family: spelled_out(family) for family in FAMILIES if family in entry.get("only", FAMILIES)},
        narrow=entry.get("narrow", False),
        several=entry.get("several", False),
        values=tuple(entry["value"].split("|")) if "value" in entry else (),
    )
