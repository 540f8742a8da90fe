"""Which languages EasyOCR is to read. Its models cover one script each."""

import os
import re


def easyocr_languages() -> list[str]:
    return re.findall(r"\w+", os.environ.get("GC_STUDIO_EASYOCR_LANGUAGES", "")) or ["en"]
