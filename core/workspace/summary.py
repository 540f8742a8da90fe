"""What is stored beside a document so that a batch can be searched and sorted without decoding its values."""

import unicodedata

import msgspec

from core.workspace.entries import Entry

NAME, NOTE, ROWS = "_name", "_note", "_rows"  # sort keys besides the fields' ids


def folded(text: str) -> str:
    """Without case and accents, so that "muller" finds "Müller"."""
    if text.isascii():
        return text.lower()
    return "".join(sign for sign in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(sign))


def summary(entry: Entry) -> dict[str, str]:
    """The row's `words` and `sort_keys` columns."""
    values = entry.values()
    found = [value for value in values if value.text is not None]
    note = entry.message or next((flag for value in values for flag in value.flags), None)
    keys = {value.key: value.value or value.text for value in reversed(found) if value.row is None}
    keys |= {NAME: entry.name, NOTE: None if entry.approved or entry.rejected else note}
    keys[ROWS] = str(len({value.row for value in found} - {None}))
    texts = dict.fromkeys((entry.name, *(text for value in found for text in (value.text, value.value) if text)))
    return {"words": folded("\n".join(texts)), "sort_keys": msgspec.json.encode(keys).decode()}
