"""The program's icon in the form that each system wants."""

from pathlib import Path

from PIL import Image
from project import ROOT
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

DRAWING = ROOT / "resources" / "icons" / "app.svg"
_SIDE = 1024


def write_icon(path: Path) -> Path:
    """`path` ends in .ico or .icns. Either holds every usual size."""
    picture = QImage(_SIDE, _SIDE, QImage.Format.Format_RGBA8888)
    picture.fill(0)
    with QPainter(picture) as painter:
        QSvgRenderer(str(DRAWING)).render(painter)
    Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(picture.constBits())).save(path)
    return path
