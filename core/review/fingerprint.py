"""Tells whether a document has changed since it was exported."""

import zlib

import msgspec

from core.review.entries import Entry


def fingerprint(entry: Entry) -> int:
    """Changes with the values, but not with a moved box, a new approval or an edit that was undone."""
    values = sorted(entry.values(), key=lambda value: (value.key, value.row or 0))
    said = [(one.key, one.row, one.value or one.text, one.currency) for one in values if one.text is not None]
    return zlib.crc32(msgspec.json.encode(said))
