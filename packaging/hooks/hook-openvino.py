"""OpenVINO loads its plugins by name. Reading needs the CPU's, and the one for ONNX files."""

import re
from pathlib import Path

from PyInstaller.utils.hooks import PY_DYLIB_PATTERNS, collect_dynamic_libs

_NEEDED = re.compile(r"openvino\.|_cpu_plugin|onnx_frontend|tbb|hwloc")

libraries = collect_dynamic_libs("openvino", search_patterns=[*PY_DYLIB_PATTERNS, "*.so.*"])
binaries = [(source, folder) for source, folder in libraries if _NEEDED.search(Path(source).name)]
# It looks for them beside the path that it was loaded by, which must not be a link in another folder.
bindepend_symlink_suppression = ["**/openvino/libs/*"]
