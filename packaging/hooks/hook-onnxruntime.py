"""The Python module holds the whole runtime, so the second copy, for C programs, stays out."""

from PyInstaller.utils.hooks import collect_dynamic_libs

binaries = [(source, folder) for source, folder in collect_dynamic_libs("onnxruntime") if "providers" in source]
