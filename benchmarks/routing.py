"""Measures routing and splitting on labelled sets, with one sample a template. It needs no model.

A set is a folder with docs.jsonl.gz: lines of LABELS that also name each document's `family`.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from core.document import Box
from core.errors import UnreadableFile
from core.reading.files import read_document
from core.routing.look import Look, look_from, looks_of_samples
from core.routing.router import Router
from core.routing.splitting import split_pages
from core.routing.survey import Survey, survey_pages
from core.schema import Label, Sample


class Known(NamedTuple):
    pages: list[Survey]
    as_sample: tuple[Look, ...]


Families = dict[str, list[Known]]


def load(sets: list[Path], without: str, same: dict[str, str]) -> Families:
    families = defaultdict(list)
    for folder in sets:
        with gzip.open(folder / "docs.jsonl.gz") as lines:
            for entry in map(json.loads, lines):
                if re.search(without, entry["family"]) or entry.get("expect", "values") != "values":
                    continue
                try:
                    document = read_document(folder / entry["file"])
                except UnreadableFile:
                    continue
                boxed = [value for value in entry["values"] if value["boxes"]]
                labels = tuple(Label(v["key"], v["page"], tuple(Box(*box) for box in v["boxes"])) for v in boxed)
                known = Known(survey_pages(document), looks_of_samples([Sample("", document, labels)]))
                families[same.get(entry["family"], entry["family"])].append(known)
    return dict(families)


def teach(families: Families, names: list[str], rng: random.Random) -> tuple[Router, dict[str, Known]]:
    samples = {name: rng.choice(families[name]) for name in names}
    return Router({name: sample.as_sample for name, sample in samples.items()}), samples


def measure_routing(families: Families, seeds: range) -> None:
    taught: Counter[str] = Counter()
    untaught: Counter[str] = Counter()
    for rng in map(random.Random, seeds):
        router, samples = teach(families, rng.sample(sorted(families), round(len(families) * 2 / 3)), rng)
        for name, documents in families.items():
            for document in (document for document in documents if document is not samples.get(name)):
                route = router.route(look_from(page.sheet for page in document.pages))
                where = "own template" if route.template == name else "another" if route.template else "unsorted"
                flagged = ", flagged" * bool(route.template and route.doubt)
                (taught if name in samples else untaught)[where + flagged] += 1
    show("taught documents", taught)
    show("untaught documents", untaught)


def measure_splitting(families: Families, seeds: range) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    names = sorted(families)
    for rng in map(random.Random, seeds):
        routers = {"taught": teach(families, names, rng)[0], "untaught": Router({})}
        for known, router in routers.items():
            for document in (d for documents in families.values() for d in documents if len(d.pages) > 1):
                parts = split_pages(document.pages, router.knows)
                outcome = "split" if len(parts) > 1 else "whole, flagged" if parts[0].doubt else "whole"
                counts[f"documents of several pages, {known}"][outcome] += 1
            for _ in range(30):
                one = rng.sample(families[rng.choice(names)], 3)
                mixed = [rng.choice(families[name]) for name in rng.sample(names, 3)]
                counts[f"joins in stacks of one layout, {known}"].update(joins(one, router))
                counts[f"joins in mixed stacks, {known}"].update(joins(mixed, router))
    for title, count in counts.items():
        show(title, count)


def joins(stack: list[Known], router: Router) -> list[str]:
    """What became of each place where two documents meet, and any cut made elsewhere."""
    pages = [(at, page) for at, document in enumerate(stack) for page in document.pages if page.sheet.words]
    outcomes = []
    for part in split_pages([page for _, page in pages], router.knows):
        if first := part.pages[0]:
            outcomes.append("cut" if pages[first][0] != pages[first - 1][0] else "cut in a wrong place")
        missed = len({pages[page][0] for page in part.pages}) - 1
        outcomes += ["merged, flagged" if part.doubt else "merged silently"] * missed
    return outcomes


def show(title: str, count: Counter[str]) -> None:
    shares = "; ".join(f"{name} {number / count.total():.2%}" for name, number in count.most_common())
    print(f"{title} ({count.total()}): {shares}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--without", default="$^", help="a regular expression for families to leave out")
    parser.add_argument("--same", nargs="*", default=[], metavar="A=B", help="count family A as family B")
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--only", choices=["routing", "splitting"])
    options = parser.parse_args()
    families = load(options.sets, options.without, dict(pair.split("=") for pair in options.same))
    seeds = range(options.first_seed, options.first_seed + options.draws)
    print(f"{len(families)} families, {sum(map(len, families.values()))} documents, {len(seeds)} draws")
    for name, measure in (("routing", measure_routing), ("splitting", measure_splitting)):
        if options.only in (None, name):
            measure(families, seeds)


if __name__ == "__main__":
    main()
