"""Which approved documents have been exported, and as what."""

import zlib

import msgspec

from core.workspace.entries import Entry


def fingerprint(entry: Entry) -> int:
    """Changes with what an export would say of the document, and with nothing else."""
    values = [value for value in entry.extracted if value.key not in entry.corrections]
    values += [value for corrected in entry.corrections.values() for value in corrected]
    values.sort(key=lambda value: (value.key, value.row or 0))
    said = [(one.key, one.row, one.value or one.text, one.currency) for one in values if one.text is not None]
    return zlib.crc32(msgspec.json.encode(said))
