"""How far Latin characters reach above and below the baseline, in ems."""

import string

TALL, SHORT, DESCENT = 0.72, 0.53, 0.21
# Every word's box has these proportions, so that the words of a line share their top and bottom.
BOX_ABOVE, BOX_BELOW = 0.8, 0.2

SHORT_LETTERS = frozenset("acemnorsuvwxz")
TALL_LETTERS = frozenset(string.ascii_uppercase + string.digits + "bdhkl") - {"J", "Q"}
DESCENDING_LETTERS = frozenset("gpqy")


def reach(text: str) -> tuple[float, float]:
    """The height of a word's ink above its baseline, and the depth below."""
    letters = {character for character in text if character.isalnum()}
    above = SHORT if letters <= SHORT_LETTERS | DESCENDING_LETTERS else TALL
    if DESCENDING_LETTERS.intersection(text) or set("jç()[]{}@|").intersection(text):
        return above, DESCENT
    return above, DESCENT / 2 if set(",;/$Q").intersection(text) else 0.0
