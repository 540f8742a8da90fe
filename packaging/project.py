"""What pyproject.toml says, and the installed distributions that it needs."""

import tomllib
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
VERSION: str = _PROJECT["version"]


def dependencies() -> dict[str, Distribution]:
    """Direct and indirect, by canonical name."""
    found: dict[str, Distribution] = {}
    waiting, seen = [(line, "") for line in _PROJECT["dependencies"]], set()
    while waiting:
        line, wanted_extra = waiting.pop()
        requirement = Requirement(line)
        if requirement.marker and not requirement.marker.evaluate({"extra": wanted_extra}):
            continue
        name = canonicalize_name(requirement.name)
        for extra in ("", *requirement.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                found[name] = distribution(name)
                waiting += [(line, extra) for line in found[name].requires or []]
    return found
