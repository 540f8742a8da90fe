"""Builds GC Studio for the system that this runs on, as a folder in dist/ that needs no Python."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from icons import DRAWING
from notices import FILE_NAME
from project import HERE, ROOT, VERSION

from core.schema import DEFAULT_ENCODER

DIST = ROOT / "dist"
FOLDER = DIST / "gc-studio"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-encoder", action="store_true", help="leave the encoder to be downloaded on first use")
    parser.add_argument("--installer", action="store_true", help="also make the .exe, .dmg or .tar.gz to hand out")
    options = parser.parse_args()

    places = ["--distpath", DIST, "--workpath", ROOT / "build" / "pyinstaller"]
    encoders = [] if options.no_encoder else [DEFAULT_ENCODER]
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", *places, HERE / "gc-studio.spec", "--", *encoders)
    if sys.platform != "darwin":
        for name in (FILE_NAME, "LICENSE.txt"):
            (FOLDER / "_internal" / name).replace(FOLDER / name)
    if sys.platform == "linux":
        shutil.copytree(HERE / "linux", FOLDER, dirs_exist_ok=True)
        shutil.copy(DRAWING, FOLDER / "gc-studio.svg")
    if options.installer:
        makers = {"linux": ("linux", archive), "win32": ("windows", setup), "darwin": ("macos", disk)}
        system, make = makers[sys.platform]
        make(f"gc-studio-{VERSION}-{system}-{platform.machine().lower()}")


def archive(name: str) -> None:
    with tarfile.open(DIST / f"{name}.tar.gz", "w:gz", compresslevel=6) as file:
        file.add(FOLDER, FOLDER.name)


def setup(name: str) -> None:
    compiler = shutil.which("iscc") or Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    icon = ROOT / "build" / "pyinstaller" / "gc-studio" / "app.ico"
    values = [f"/DVersion={VERSION}", f"/DFolder={FOLDER}", f"/DIcon={icon}"]
    run(compiler, "/Qp", *values, f"/O{DIST}", f"/F{name}", HERE / "windows" / "installer.iss")


def disk(name: str) -> None:
    shown = ROOT / "build" / "disk"
    shutil.rmtree(shown, ignore_errors=True)
    run("ditto", DIST / "GC Studio.app", shown / "GC Studio.app")
    (shown / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-volname", "GC Studio", "-srcfolder", shown, DIST / f"{name}.dmg")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
