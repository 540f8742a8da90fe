"""The start of the packaged program, and of each of its worker processes."""

import os
import sys

# A windowed program on Windows has no streams, and libraries write to them without asking.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

if sys.platform == "linux":
    # A file manager that the window opens must load the system's libraries, not ours.
    del os.environ["LD_LIBRARY_PATH"]
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    for variable in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(variable, None)
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so each worker finds ours again

from gc_studio.__main__ import launch  # noqa: E402

launch()
