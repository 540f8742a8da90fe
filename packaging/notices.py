"""Gathers the licences of everything in a build into one text."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution
from pathlib import Path

from project import HERE, ROOT, dependencies

FILE_NAME = "THIRD-PARTY-LICENCES.txt"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|third-?party", re.IGNORECASE)
_CODE = {".py", ".pyc", ".pyi", ".h", ".so", ".pyd"}


def notices(sources: Iterable[str]) -> str:
    """`sources` are the paths that the build's files come from."""
    rest, sections = {Path(source) for source in sources}, [("Overview", _read(ROOT / "docs" / "licences.md"))]
    for _, package in sorted(dependencies().items()):
        files = {Path(str(package.locate_file(file))) for file in package.files or []}
        if not rest.isdisjoint(files):
            sections += _of_package(package)
            rest -= files
    places = (sysconfig.get_path("stdlib"), sys.base_prefix)
    sections += [("Python", _read(path)) for place in places for path in Path(place).glob("LICENSE.txt")]
    sections += _of_system_libraries(path for path in rest if ".so" in path.suffixes)
    # Qt's wheels, among others, name a licence and leave out its text.
    sections += [(path.stem, _read(path)) for path in sorted((HERE / "licence-texts").iterdir())]
    return "\n".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}\n" for title, text in sections)


def _of_package(package: Distribution) -> Iterator[tuple[str, str]]:
    title = f"{package.name} {package.version}"
    fields = ("License-Expression", "License", "Author", "Home-page", "Project-URL")
    lines = [f"{field}: {value}" for field in fields for value in package.metadata.get_all(field, [])]
    yield title, "\n".join(lines + [line for line in package.metadata.get_all("Classifier", []) if "License" in line])
    for file in package.files or []:
        if _LICENCE_FILE.search(str(file)) and file.suffix not in _CODE:
            yield f"{title}: {file.name}", _read(Path(file.locate()))


def _of_system_libraries(libraries: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """A Linux build takes some libraries from the system that makes it, which must be Debian or Ubuntu."""
    patterns = [f"*/{path.name}" for path in libraries if str(path).startswith(("/lib", "/usr/lib"))]
    if not patterns:
        return
    if not shutil.which("dpkg-query"):
        sys.exit("Build on Debian or Ubuntu: the licences of the system's libraries are looked up with dpkg.")
    listing = subprocess.run(["dpkg-query", "--search", *patterns], stdout=subprocess.PIPE, text=True).stdout
    for name in sorted({line.split(":")[0] for line in listing.splitlines()}):
        for path in Path("/usr/share/doc").glob(f"{name}/copyright"):
            yield f"{name} (system library)", _read(path)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
