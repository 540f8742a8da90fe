"""What scanning, photographing and OCR do to a printed page."""

from core.document import Box
from core.training.synthetic.dice import Dice
from core.training.synthetic.sheet import Part, Printed, Sheet

SLIPS = dict(zip("0O1lI5S8B2Z6Gecoaunt.,:", "O0l1lS5B8Z2G6ceaonuf,.;", strict=True))


def wear(sheet: Sheet, dice: Dice) -> None:
    if not sheet.photographed and dice.chance(0.45):
        return
    if dice.chance(0.4):
        _misread(sheet.words, dice, dice.uniform(0.01, 0.1))
    if dice.chance(0.25):
        sheet.words = _run_together(sheet.words, dice, dice.uniform(0.03, 0.25))
    if dice.chance(0.3 if sheet.photographed else 0.08):
        sheet.words = [word for word in sheet.words if not dice.chance(0.04)] or sheet.words
    slope = dice.gauss(0, 0.015 if sheet.photographed else 0.003)
    _shake(sheet, dice, slope, jitter=dice.uniform(0.01, 0.09 if sheet.photographed else 0.05))


def frame(sheet: Sheet) -> tuple[float, float]:
    """Moves the words onto a page that starts at 0 and holds them all, and returns its size."""
    ink = Box.around(word.box() for word in sheet.words)
    page = Box.around([sheet.paper, Box(ink.x0 - 2, ink.y0 - 2, ink.x1 + 2, ink.y1 + 2)])
    for word in sheet.words:
        word.edges = [edge - page.x0 for edge in word.edges]
        word.top, word.bottom = word.top - page.y0, word.bottom - page.y0
    return page.width, page.height


def _misread(words: list[Printed], dice: Dice, share: float) -> None:
    for word in words:
        if dice.chance(share):
            place = dice.randrange(len(word.text))
            word.text = word.text[:place] + SLIPS.get(word.text[place], word.text[place]) + word.text[place + 1 :]


def _run_together(words: list[Printed], dice: Dice, share: float) -> list[Printed]:
    kept = words[:1]
    for word in words[1:]:
        last = kept[-1]
        close = word.row == last.row and 0 < word.edges[0] - last.edges[-1] < 0.65 * (word.bottom - word.top)
        # A value's edge inside a stretch of letters or of digits could not be pointed at.
        ends = last.text[-1] + word.text[0]
        separable = last.parts[-1].span is word.parts[0].span or not (ends.isalpha() or ends.isdigit())
        if close and separable and dice.chance(share):
            shift = len(last.text)
            last.parts += [Part(part.start + shift, part.end + shift, part.span) for part in word.parts]
            last.text, last.edges = last.text + word.text, last.edges[:-1] + word.edges
        else:
            kept.append(word)
    return kept


def _shake(sheet: Sheet, dice: Dice, slope: float, jitter: float) -> None:
    """Turns the page a little, and makes each box as loose or tight as an OCR engine would."""
    middle_x, middle_y = sheet.paper.centre
    tightness = dice.uniform(-0.04, 0.12)
    for word in sheet.words:
        box = word.box()
        x, y = box.centre
        across = (middle_y - y) * slope + box.height * dice.uniform(-jitter, jitter)
        down = (x - middle_x) * slope
        word.edges = [edge + across for edge in word.edges]
        word.top += down + box.height * (tightness + dice.uniform(-jitter, jitter))
        word.bottom += down - box.height * (tightness + dice.uniform(-jitter, jitter))
