"""A tab for each sample, with a tick once it is confirmed."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTabBar

from core.teaching.lesson import MarkedSample
from ui.theme import icon
from ui.widgets.basics import literal, tooltip


class SampleTabs(QTabBar):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(drawBase=False, expanding=False, elideMode=Qt.TextElideMode.ElideMiddle)
        self.setAccessibleName(self.tr("Samples"))
        self.currentChanged.connect(lambda index: self.chosen.emit(self.tabData(index)))

    def present(self, samples: Sequence[MarkedSample], current: MarkedSample) -> None:
        with QSignalBlocker(self):
            while self.count() > len(samples):
                self.removeTab(0)
            for index, sample in enumerate(samples):
                if index == self.count():
                    self.addTab("")
                described = self.tr("{0}, confirmed") if sample.confirmed else self.tr("{0}, not confirmed")
                # With many samples there is no room for every name.
                self.setTabText(
                    index, literal(sample.name) if len(samples) < 4 or sample is current else str(index + 1)
                )
                self.setTabIcon(index, icon("approved" if sample.confirmed else "file"))
                self.setTabToolTip(index, tooltip(described.format(sample.name)))
                self.setAccessibleTabName(index, described.format(sample.name))
                self.setTabData(index, sample.id)
            self.setCurrentIndex(samples.index(current))
