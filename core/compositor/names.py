"""Turns a key's name, however a person joined it up, back into words."""

import re
from collections.abc import Callable

MOST_WORDS = 6


def split_group(name: str) -> tuple[str | None, str]:
    """`supplier.address` is the address in the group "supplier". "Inv. no." and "P.O" have no group."""
    match = re.fullmatch(r"(\S*\w{3})\.(\w\S+)", name)
    return (match[1], match[2]) if match else (None, name)


def name_words(name: str, is_word: Callable[[str], bool]) -> list[str]:
    """`InvoiceDate`, `invoice_date` and `invoicedate` all give "invoice" and "date"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    words = [part for word in re.findall(r"[^\W_]+|[%#]", spaced) for part in _parts(word, is_word, 3) or [word]]
    return words[-MOST_WORDS:] or ["value"]


def _parts(text: str, is_word: Callable[[str], bool], most: int) -> list[str] | None:
    if is_word(text):
        return [text]
    for cut in range(min(len(text) - 3, 15), 2, -1) if most > 1 else ():
        if is_word(text[:cut]) and (rest := _parts(text[cut:], is_word, most - 1)):
            return [text[:cut], *rest]
    return None
