"""What the API and the command line make of the templates that they are given."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import get_args

from core.batch.runner import order_for
from core.errors import StudioError
from core.export import check_export, export
from core.export.profile import Rows
from core.export.profile_file import find_profile
from core.export.totals import Totals
from core.routing.intake import Order
from core.routing.shelf import Shelf, templates_in
from core.schema import Result, Strictness
from core.template import Template
from gc_studio import AnyPath, Templates

_UNNAMED = "template"  # a loaded template has no file to be named after


def order_of(templates: Templates, strictness: Strictness | None = None) -> Order:
    """A folder or a mapping asks for routing, even if it holds only one template."""
    if strictness not in (None, *get_args(Strictness)):
        raise ValueError(f"strictness must be one of {', '.join(get_args(Strictness))}")
    only = None
    held: Mapping[str, Path | Template]
    if isinstance(templates, Mapping):
        held = {name: _held(template) for name, template in templates.items()}
        if not held:
            raise StudioError("No template was given.")
    elif isinstance(one := _held(templates), Path) and one.is_dir():
        held = templates_in(one)
    else:
        only = one.stem if isinstance(one, Path) else _UNNAMED
        held = {only: one}
    return order_for(Shelf(held, strictness=strictness), only)


def checked_order(templates: Templates, strictness: Strictness | None = None) -> Order:
    """Refuses a damaged template at once, since its documents would all come back unsorted."""
    order = order_of(templates, strictness)
    for fault in order.shelf.cards()[1].values():
        raise fault
    return order


def exporter(order: Order, path: Path, rows: Rows | None, profile: str | None) -> Callable[[Iterable[Result]], Totals]:
    """Whatever is wrong with the path or the profile is raised now, before any document is read."""
    check_export(path)
    cards = order.shelf.cards()[0]
    keys = {name: card.keys for name, card in cards.items()}
    if profile is None:
        return lambda results: export(results, keys if order.template is None else keys[order.template], path, rows)
    if path.suffix.lower() == ".jsonl":
        raise StudioError(f"A profile sets the columns of an .xlsx or .csv file, and {path} is neither.")
    found = find_profile(profile, {name: card.profiles for name, card in cards.items()})

    def named(result: Result) -> Result:  # constants go by name, and one template may have been given in two ways
        return replace(result, template=order.template or result.template)

    return lambda results: export(map(named, results), keys, path, rows, found)


def _held(template: Template | AnyPath) -> Path | Template:
    if isinstance(template, str | PathLike):
        return Path(template)
    if not isinstance(template, Template):
        raise TypeError(f"Give a template, a path, or a mapping from names to those, not a {type(template).__name__}")
    return template
