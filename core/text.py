"""Small things done to the texts that a clerk reads, sorts and searches."""

import re
import unicodedata

_DIGITS = re.compile(r"[0-9]+")


def joined(*sentences: str | None) -> str | None:
    """One message, without a sentence that it holds already."""
    message = ""
    for sentence in sentences:
        if sentence and sentence not in message:
            message = f"{message} {sentence}".lstrip()
    return message or None


def folded(text: str) -> str:
    """Without case and accents, so that "muller" finds "Müller"."""
    if text.isascii():
        return text.lower()
    return "".join(sign for sign in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(sign))


def natural(text: str) -> str:
    """A sort key that puts "scan 2" before "scan 10"."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), folded(text))
