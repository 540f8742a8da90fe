"""Colours, icons and the style sheet, light or dark as the system is."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

import resources

_ICONS = Path(resources.__file__).with_name("icons")
# Each is dark enough for white text, since the paper is white in both themes.
_FIELD_COLOURS = ("#2f62d9", "#0b8068", "#a23fc4", "#475569", "#0a7aa6", "#c2255c", "#5b7c0f", "#6646d8", "#0f5f66")
FLAG_ON_PAPER = QColor("#b45309")


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    desk: str
    border: str
    strong_border: str
    text: str
    muted: str
    hover: str
    accent: str
    accent_hover: str
    accent_text: str
    accent_soft: str
    warning: str
    warning_soft: str


LIGHT = Colours(
    window="#f5f6f9",
    surface="#ffffff",
    desk="#e4e7ed",
    border="#e0e3ea",
    strong_border="#c3c9d4",
    text="#1b2230",
    muted="#5f6979",
    hover="#eaedf3",
    accent="#3559e0",
    accent_hover="#2948c4",
    accent_text="#2c4ed0",
    accent_soft="#e9eeff",
    warning="#8a4b00",
    warning_soft="#fff4de",
)
DARK = Colours(
    window="#171a20",
    surface="#1f232b",
    desk="#101216",
    border="#2f3540",
    strong_border="#485060",
    text="#e7eaf0",
    muted="#9ba4b4",
    hover="#2a303b",
    accent="#4668ee",
    accent_hover="#5878f5",
    accent_text="#9db1ff",
    accent_soft="#252f52",
    warning="#f5c06a",
    warning_soft="#3a2f1a",
)


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(_ICONS / f"{name}.svg"))


@cache
def button_icon(name: str) -> QIcon:
    """Fades when disabled. Qt's own greying would make it brighter on a dark background."""
    faded = QPixmap(72, 72)
    faded.fill(Qt.GlobalColor.transparent)
    with QPainter(faded) as painter:
        painter.setOpacity(0.35)
        icon(name).paint(painter, faded.rect())
    both = QIcon(icon(name).pixmap(faded.size()))
    both.addPixmap(faded, QIcon.Mode.Disabled)
    return both


def field_colour(number: int) -> QColor:
    return QColor(_FIELD_COLOURS[(number - 1) % len(_FIELD_COLOURS)])


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def follow_system(app: QApplication) -> None:
    app.setStyle("Fusion")
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), 9.75))
    app.setFont(font)
    apply(app, app.styleHints().colorScheme())
    app.styleHints().colorSchemeChanged.connect(lambda scheme: apply(app, scheme))


def apply(app: QApplication, scheme: Qt.ColorScheme) -> None:
    chosen = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
    palette, role = QPalette(QColor(chosen.surface), QColor(chosen.window)), QPalette.ColorRole
    for colour, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.surface, (role.Base, role.ToolTipBase)),
        (chosen.window, (role.AlternateBase,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Accent)),
        ("#ffffff", (role.HighlightedText,)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    app.setPalette(palette)
    points = app.font().pointSizeF()
    sizes = {"small": f"{points * 0.92:.1f}pt", "large": f"{points * 1.12:.1f}pt", "title": f"{points * 1.55:.1f}pt"}
    sheet = Template(Path(__file__).with_name("theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(chosen), icons=_ICONS.as_posix(), **sizes))
