"""The window's part of the smoke test: opens the demo on an X11 screen, clicks Train and photographs the review."""

import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from PIL import ImageGrab

_SECONDS = 600
_TRAIN = (62, 24)  # pixels from the window's right and top edges
_TO_DRAW = 5  # seconds


def check_window(program: Path, folder: Path, environment: dict[str, str], picture: Path) -> None:
    print("gc-studio --demo", flush=True)
    home = folder / "window-home"
    app = subprocess.Popen([program, "--demo"], cwd=folder, env=environment | {"GC_STUDIO_HOME": str(home)})

    def wait(what: str, done: Callable[[], object]) -> None:
        deadline = time.monotonic() + _SECONDS
        while not done():
            assert app.poll() is None, f"the program ended before {what}"
            assert time.monotonic() < deadline, f"no sign of {what}"
            time.sleep(1)

    try:
        wait("the demo's documents", lambda: _statuses(home))
        window = _xdotool("search", "--sync", "--onlyvisible", "--name", "GC Studio").split()[0]
        geometry = dict(line.split("=") for line in _xdotool("getwindowgeometry", "--shell", window).split())
        time.sleep(_TO_DRAW)
        _xdotool("mousemove", "--window", window, str(int(geometry["WIDTH"]) - _TRAIN[0]), str(_TRAIN[1]), "click", "1")
        wait("results", lambda: (statuses := _statuses(home)) and "waiting" not in statuses)
        _xdotool("windowfocus", "--sync", window, "key", "ctrl+3")
        time.sleep(_TO_DRAW)
        # One of the demo's invoices has a wrong total.
        assert _statuses(home) == {"ok", "review"}, _statuses(home)
    finally:
        ImageGrab.grab().save(picture)
        app.terminate()
        app.wait()


def _statuses(home: Path) -> set[str]:
    """Read from a copy, since the window locks its database. Empty if there is none yet, or the copy is torn."""
    with tempfile.TemporaryDirectory() as copy:
        try:
            for file in (home / "workspace").glob("workspace.sqlite*"):
                shutil.copy(file, copy)
            with closing(sqlite3.connect(Path(copy, "workspace.sqlite"))) as database:
                return {status for (status,) in database.execute("SELECT status FROM documents")}
        except (FileNotFoundError, sqlite3.DatabaseError):
            return set()


def _xdotool(*arguments: str) -> str:
    return subprocess.check_output(["xdotool", *arguments], text=True, timeout=_SECONDS)
