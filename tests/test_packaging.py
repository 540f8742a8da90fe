"""What can be checked without making an installer. packaging/smoke.py tries the installer itself."""

import ast
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import import_module
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.utils import canonicalize_name
from PIL import Image

from core.compositor import download
from core.errors import ModelUnavailable
from core.progress import silent

ROOT = Path(__file__).parents[1]
PACKAGES = ("gc_studio", "ui", "core", "resources")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return import_module


def files_of_the_packages(root):
    paths = (path for package in PACKAGES for path in (root / package).rglob("*"))
    return {path.relative_to(root).as_posix() for path in paths if path.is_file() and path.suffix != ".pyc"}


def test_the_folder_does_not_hide_the_library_of_the_same_name():
    subprocess.run([sys.executable, "-c", "import packaging.version"], cwd=ROOT, check=True)


def test_an_encoder_that_came_with_the_program_needs_no_download(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "BUNDLED", tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (folder := tmp_path / "maker" / "encoder").mkdir(parents=True)
    for name in ("config.json", "tokenizer.json", download.WEIGHTS):
        (folder / name).touch()
    assert download.encoder_folder("maker/encoder", silent) == folder
    with pytest.raises(ModelUnavailable, match="could not be downloaded"):
        download.encoder_folder("maker/another", silent)


def test_the_wheel_holds_the_packages_whole_and_nothing_else(tmp_path):
    for name in (*PACKAGES, "packaging"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    for stray in ("core/__pycache__/stray.pyc", "tests/test_stray.py"):
        (tmp_path / stray).parent.mkdir(exist_ok=True)
        (tmp_path / stray).touch()
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        names = wheel.namelist()
    assert {name for name in names if ".dist-info/" not in name} == files_of_the_packages(tmp_path)
    assert any(name.endswith("/LICENSE") for name in names)


def test_a_build_takes_every_data_file_and_the_migrations(script):
    taken = {Path(folder, Path(source).name).as_posix() for source, folder in script("contents").own_data()}
    assert taken == {name for name in files_of_the_packages(ROOT) if not name.endswith(".py") or "migrations/" in name}


def test_every_imported_library_is_a_dependency(script):
    """One that only a development tool brings in works here, and is missing from a user's install."""
    imported = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    needed, owners = script("project").dependencies().keys(), packages_distributions()
    libraries = imported - sys.stdlib_module_names - set(PACKAGES)
    optional = {name for name in libraries if needed.isdisjoint(map(canonicalize_name, owners.get(name, [])))}
    assert optional == {"distributed"}


def test_no_dependency_brings_a_gpl_library(script):
    refuse_gpl, dependencies = script("contents").refuse_gpl, script("project").dependencies()
    refuse_gpl(str(file) for package in dependencies.values() for file in package.files if ".so" in file.suffixes)
    with pytest.raises(SystemExit, match="libx265"):
        refuse_gpl(["pillow_heif.libs/libx265-4883ecb5.so.217"])


def test_the_notices_are_those_of_what_is_shipped(script):
    packages = script("project").dependencies()
    text = script("notices").notices(str(packages[name].files[0].locate()) for name in ("rapidocr", "pypdfium2"))
    for part in ("MODEL_LICENSES.md", "pdfium.txt", "GNU LESSER GENERAL PUBLIC LICENSE", "PYTHON SOFTWARE FOUNDATION"):
        assert part in text
    assert f"alembic {packages['alembic'].version}" not in text


@pytest.mark.parametrize("name", ["app.ico", "app.icns"])
def test_the_icon_is_drawn_with_clear_corners(script, tmp_path, name):
    with Image.open(script("icons").write_icon(tmp_path / name)) as icon:
        picture = icon.convert("RGBA").resize((32, 32))
    assert [picture.getpixel(place)[3] for place in ((0, 0), (16, 16))] == [0, 255]


@pytest.mark.skipif(sys.platform != "linux", reason="the script is Linux's installer")
def test_the_linux_script_adds_and_removes_the_menu_entry(tmp_path):
    folder = shutil.copytree(ROOT / "packaging" / "linux", tmp_path / "my programs")
    for name in ("gc-studio", "gc-studio.svg"):
        (folder / name).touch()
    home = tmp_path / "a home"
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    subprocess.run([folder / "install.sh"], env=environment, check=True)
    link = home / ".local/bin/gc-studio"
    assert link.resolve() == folder / "gc-studio"
    assert f'Exec="{link}"' in (home / ".local/share/applications/gc-studio.desktop").read_text().splitlines()
    subprocess.run([folder / "install.sh", "--remove"], env=environment, check=True)
    assert all(path.is_dir() for path in home.rglob("*"))
