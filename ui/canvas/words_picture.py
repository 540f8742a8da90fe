"""Draws a sample that came without its image, from the words that were read on it."""

from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter

from core.reading.words_file import read_words

_EM = 40  # pixels; each word is then scaled to its box


def draw_words(path: Path, number: int, long_side: int) -> QImage:
    page, font = read_words(path).pages[number], QFont()
    font.setPixelSize(_EM)
    metrics, scale = QFontMetricsF(font), long_side / max(page.width, page.height)
    image = QImage(max(1, round(page.width * scale)), max(1, round(page.height * scale)), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(Qt.GlobalColor.black)
        painter.translate(image.width() / 2, image.height() / 2)
        painter.rotate(page.angle)
        painter.scale(scale, scale)
        painter.translate(-page.upright_size[0] / 2, -page.upright_size[1] / 2)
        for word in page.words:
            painter.save()
            painter.translate(word.box.x0, word.box.y0)
            painter.scale(word.box.width / (metrics.horizontalAdvance(word.text) or 1), word.box.height / _EM)
            painter.drawText(QPointF(0, 0.8 * _EM), word.text)
            painter.restore()
    return image
