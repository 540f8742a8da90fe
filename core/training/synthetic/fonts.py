"""How wide characters are."""

import unicodedata
from functools import cache

from core.training.synthetic.lexicon import load

MONOSPACE = "mono"
USUAL_WIDTH = 0.6


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(char for char in unicodedata.normalize("NFD", text) if not unicodedata.combining(char))


class Widths(dict[str, float]):
    """Each character's width as a share of the type size."""

    def __missing__(self, char: str) -> float:
        return self.get(unaccented(char), USUAL_WIDTH)


@cache
def widths(font: str) -> Widths:
    table = [USUAL_WIDTH * 1000] * 95 if font == MONOSPACE else load("fonts")[font]
    return Widths({chr(code): width / 1000 for code, width in enumerate(table, ord(" "))})
