"""Carries words from one page's frame to another's."""

from dataclasses import replace

from core.document import Box, Page, Word


def moved(part: Page, page: Page, zoom: float = 1.0, corner: tuple[float, float] = (0, 0)) -> Page:
    """`page` with the words of `part`, which is displayed on it `zoom` times as large, from `corner`."""
    turn = (part.angle - page.angle + 45) % 360

    def move(box: Box) -> Box:
        x, y = part.to_displayed(box).centre
        point = corner[0] + x * zoom, corner[1] + y * zoom
        x, y = page.to_upright(Box(*point, *point)).centre
        width, height = (box.height, box.width) if turn // 90 % 2 else (box.width, box.height)
        return Box(x - width * zoom / 2, y - height * zoom / 2, x + width * zoom / 2, y + height * zoom / 2)

    def move_word(word: Word) -> Word:
        box = move(word.box)
        starts = tuple(box.x0 + (start - word.box.x0) * zoom for start in word.starts) if turn < 90 else ()
        return replace(word, box=box, starts=starts)

    return replace(
        page, words=(*page.words, *map(move_word, part.words)), unread=(*page.unread, *map(move, part.unread))
    )
