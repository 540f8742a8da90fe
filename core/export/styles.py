"""Figures and dates as a profile writes them."""

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache, partial

from core.export.profile import Profile
from core.schema import Kind

is_figure = re.compile(r"-?[0-9]+(?:\.[0-9]+)?").fullmatch
_DATE_PART = re.compile("YYYY|Y+|MM?|DD?")


def as_date(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None


def styler(kind: Kind, profile: Profile) -> Callable[[str], str]:
    """Takes a value as results hold it. One that is not of its kind stays as it is."""
    if kind in ("amount", "number") and profile.decimal != ".":
        return lambda text: text.replace(".", profile.decimal) if is_figure(text) else text
    if kind == "date" and profile.dates:
        return partial(_styled_date, profile.dates)
    return str


@lru_cache(maxsize=4096)
def _styled_date(pattern: str, text: str) -> str:
    if (day := as_date(text)) is None:
        return text
    parts = {"YYYY": f"{day.year:04}", "MM": f"{day.month:02}", "M": day.month, "DD": f"{day.day:02}", "D": day.day}
    return _DATE_PART.sub(lambda part: str(parts.get(part[0], f"{day.year % 100:02}")), pattern)
