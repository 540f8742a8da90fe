"""The launcher, on a project so small that a real virtual environment and a real pip take seconds."""

import os
import shutil
import subprocess
import sys

import pytest

import run

PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
# A build backend of its own keeps pip off the network.
BACKEND = """
import os, zipfile

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    if os.path.exists("broken"):
        raise SystemExit("the download was cut off")
    name = "tiny-1-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(wheel_directory, name), "w") as wheel:
        wheel.writestr("tiny.py", "import sys\\ndef main():\\n    print(sys.argv[1:])\\n    return 7\\n")
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: tiny\\nVersion: 1\\n")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("tiny-1.dist-info/entry_points.txt", "[console_scripts]\\ngc-studio = tiny:main\\n")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    return name
"""


def test_it_installs_once_resumes_and_passes_arguments_on(tmp_path):
    root = tmp_path / "my checkout"
    root.mkdir()
    shutil.copy(run.__file__, root)
    (root / "pyproject.toml").write_text(PROJECT)
    (root / "backend.py").write_text(BACKEND)

    def launch():
        command = [sys.executable, root / "run.py", "extract", "a b.pdf"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    (root / "broken").touch()
    assert "did not finish" in launch().stderr

    (root / "broken").unlink()
    half_installed = next((root / ".venv").rglob("site-packages")) / "half-1.dist-info"
    half_installed.mkdir()
    first = launch()
    assert (first.returncode, first.stdout.strip()) == (7, "['extract', 'a b.pdf']")
    assert not half_installed.exists()

    assert launch().stderr == ""

    (root / "pyproject.toml").write_text(PROJECT + "# changed\n")
    again = launch()
    assert "Installing" in again.stderr
    assert again.returncode == 7


def test_an_old_python_is_told_what_to_get(monkeypatch):
    monkeypatch.setattr(run, "OLDEST_PYTHON", (99, 0))
    with pytest.raises(SystemExit, match=r"3\.11 or newer"):
        run.main([])


def test_a_python_without_venv_is_told_what_to_install(monkeypatch, tmp_path):
    (tmp_path / "ensurepip.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(run, "ROOT", tmp_path)
    with pytest.raises(SystemExit, match=r"apt-get install python3\.\d+-venv"):
        run.create_environment()


def test_only_the_window_and_the_tests_need_qt(monkeypatch):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    assert run.libraries_for(["extract", "a.pdf"]) == {}
    assert "libxcb-cursor.so.0" in run.libraries_for(["--demo"]).keys() - run.libraries_for(["test"]).keys()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")
def test_missing_libraries_are_installed_by_root_and_spelt_out_for_others(monkeypatch, tmp_path):
    manager, log = tmp_path / "apt-get", tmp_path / "log"
    manager.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\n')
    manager.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    libraries = {"libc.so.6": "libc6", "libabsent.so.0": "libabsent0"}

    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match=r"sudo apt-get install -y --no-install-recommends libabsent0$"):
        run.provide_libraries(libraries)
    assert not log.exists()

    monkeypatch.setattr(os, "geteuid", lambda: 0)
    run.provide_libraries(libraries)
    assert log.read_text().splitlines() == ["update", "install -y --no-install-recommends libabsent0"]
