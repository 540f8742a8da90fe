"""EasyOCR imports torchvision, which loads its compiled parts by path and reads its own source."""

from PyInstaller.utils.hooks import PY_DYLIB_PATTERNS, collect_dynamic_libs

binaries = collect_dynamic_libs("torchvision", search_patterns=[*PY_DYLIB_PATTERNS, "*.so", "*.pyd"])
module_collection_mode = "pyz+py"
