"""What goes into the folder besides the modules that PyInstaller finds, and what stays out."""

import re
import sys
from collections.abc import Iterable
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.utils import canonicalize_name
from project import ROOT, dependencies

from core.compositor.download import BUNDLED, encoder_folder
from core.progress import silent

_PACKAGES = ("gc_studio", "ui", "core", "resources")
_NEVER_IMPORTED = [
    "kernels",  # fetches code from the hub, which core switches off
    "ninja",
    "openvino.tools",
    "openvino_telemetry",
    "rapidocr.main",  # only its models are used
    "rapidocr.utils.download_models",
    "rapidocr.utils.load_image",
    "rapidocr.utils.vis_res",
    "readline",  # GPL
    "tkinter",
    "transformers.cli",
    "triton",
]
_NEVER_READ = re.compile(
    r"torch/(include|share|test|bin/(?!torch_shm_manager)|lib/\w*test)|PySide6/(Qt/)?translations|libcudart\.so$"
)
_UNDER_GPL = re.compile(r"(lib)?(x26[45]|readline|gdbm|Qt6?VirtualKeyboard)\b")


def own_data() -> list[tuple[str, str]]:
    """Each file with its folder in the build. Alembic runs its migrations from their source."""
    return [
        (str(path), str(path.parent.relative_to(ROOT)))
        for package in _PACKAGES
        for path in (ROOT / package).rglob("*.*")
        if path.suffix != ".pyc" and (path.suffix != ".py" or "migrations" in path.relative_to(ROOT).parts)
    ]


def encoder_data(name: str) -> list[tuple[str, str]]:
    return [(str(path), str(BUNDLED.relative_to(ROOT) / name)) for path in encoder_folder(name, silent).glob("*.*")]


def excluded_modules() -> list[str]:
    """Libraries import whatever they find installed, so all that is no dependency is named here."""
    from PyInstaller import isolated

    needed = dependencies().keys()
    strangers = {
        module for module, names in packages_distributions().items() if needed.isdisjoint(map(canonicalize_name, names))
    }
    strangers -= {*sys.stdlib_module_names, *_PACKAGES}
    return [*sorted(strangers), *isolated.call(_other_models), *_NEVER_IMPORTED]


def _other_models() -> list[str]:
    """transformers has hundreds of models. The two encoder families import a few of them."""
    import pkgutil
    import sys

    import transformers

    for family in ("Auto", "LayoutLM", "LayoutLMv3", "Roberta"):
        for part in ("Model", "Tokenizer"):
            getattr(transformers, family + part)
    models = pkgutil.iter_modules(transformers.models.__path__, "transformers.models.")
    used = {name.rpartition(".")[0] for name in sys.modules}
    return [model.name for model in models if model.name not in used]


def is_needed(destination: str, source: str) -> bool:
    """PyTorch's source names CUDA's libraries, so PyInstaller takes them from any toolkit on the builder's PC."""
    return not _NEVER_READ.match(Path(destination).as_posix()) and not source.startswith("/usr/local/cuda")


def refuse_gpl(libraries: Iterable[str]) -> None:
    """One such library would put the whole folder under the GPL."""
    if found := [library for library in libraries if _UNDER_GPL.match(Path(library).name)]:
        sys.exit(f"These libraries are under the GPL and cannot be shipped: {', '.join(found)}")
