"""Starts GC Studio from a checkout, first installing what it needs into .venv.

python run.py [ARGUMENTS]         the app; arguments go to gc-studio
python run.py test [ARGUMENTS]    the tests; arguments go to pytest
"""

# Only the standard library, and only syntax that an old Python can parse, so that it gets as far as the message.
from __future__ import annotations

import ctypes
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST_PYTHON = (3, 11)

# What Qt's wheels expect of a Linux system, with Debian's and Ubuntu's package for each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            f"GC Studio needs Python 3.11 or newer, and this is {sys.version_info[0]}.{sys.version_info[1]}. "
            "Get one from https://www.python.org/downloads/ and run this command with it."
        )
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux":
        provide_libraries(libraries_for(arguments))
    install(testing)
    command = [program("python"), "-m", "pytest", *arguments[1:]] if testing else [program("gc-studio"), *arguments]
    if testing:
        os.chdir(ROOT)
    if sys.platform != "win32":
        os.execv(command[0], command)  # Ctrl+C and the exit status are then the program's own
    return subprocess.call(command)


def program(name: str) -> str:
    return str(ROOT / ".venv" / (f"Scripts/{name}.exe" if sys.platform == "win32" else f"bin/{name}"))


def install(testing: bool) -> None:
    """Does nothing if the last install was finished and the project's needs and place are as they were."""
    stamp = ROOT / ".venv" / "installed.txt"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    wanted = ".[dev]" if testing else "."
    enough = (f"{digest} {wanted}", f"{digest} .[dev]")
    if stamp.exists() and stamp.read_text() in enough and Path(program("python")).exists():
        return
    say("Installing what GC Studio needs into .venv. The first time, this is a download of up to a few GB.")
    stamp.unlink(missing_ok=True)
    create_environment()
    # A package whose install was cut short has no INSTALLER file yet, and pip would take it for complete.
    for pattern in ("lib/*/site-packages/*.dist-info", "Lib/site-packages/*.dist-info"):
        for record in list((ROOT / ".venv").glob(pattern)):
            if not (record / "INSTALLER").exists():
                shutil.rmtree(record)
    pip = [program("python"), "-m", "pip", "install", "--disable-pip-version-check", "--editable", wanted]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The install did not finish; the lines above say why. The same command goes on from where it stopped.")
    stamp.write_text(enough[0])


def create_environment() -> None:
    if succeeds([program("python"), "-m", "pip", "--version"]):
        return
    # One whose Python is gone is beyond repair; one that only lacks pip keeps its packages.
    afresh = [] if succeeds([program("python"), "--version"]) else ["--clear"]
    if not succeeds([sys.executable, "-c", "import ensurepip, venv"]):
        sys.exit(
            "This Python cannot make virtual environments. On Debian or Ubuntu, run this and then try again:\n"
            f"  sudo apt-get install python3.{sys.version_info[1]}-venv"
        )
    if subprocess.call([sys.executable, "-m", "venv", *afresh, str(ROOT / ".venv")]):
        sys.exit(f"The folder .venv could not be made in {ROOT}; the lines above say why.")


def libraries_for(arguments: list[str]) -> dict[str, str]:
    """The tests draw off screen, and the commands do not draw at all."""
    if arguments[:1] == ["test"]:
        return QT_LIBRARIES
    if arguments not in ([], ["--demo"]):
        return {}
    return QT_LIBRARIES if os.environ.get("WAYLAND_DISPLAY") else {**QT_LIBRARIES, **X11_LIBRARIES}


def provide_libraries(libraries: dict[str, str]) -> None:
    missing = {library: package for library, package in libraries.items() if not loads(library)}
    if not missing:
        return
    commands = install_commands(missing)
    if not commands:
        sys.exit(f"Qt needs these system libraries. Install them and then try again: {' '.join(missing)}")
    if os.geteuid() == 0:
        say("Installing the system libraries that Qt needs.")
        unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        # Only the last one counts: an update fails if any one source is out of reach.
        if [subprocess.call(command, env=unattended, stdout=sys.stderr) for command in commands][-1] == 0:
            return
    typed = " && ".join(f"sudo {shlex.join(command)}" for command in commands)
    sys.exit(f"Qt needs some system libraries. Run this and then try again:\n  {typed}")


def install_commands(missing: dict[str, str]) -> list[list[str]]:
    if shutil.which("apt-get"):
        return [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *missing.values()]]
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):  # these find a package by the library it holds
            return [[manager, "install", "-y", *(f"{library}()(64bit)" for library in missing)]]
    return []


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        say("Stopped.")
        sys.exit(130)
