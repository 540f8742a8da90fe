"""A template's technical choices, which most clerks never need."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QLineEdit

from core.schema import DEFAULT_ENCODER
from ui.state.project import Project
from ui.state.training import Training
from ui.widgets.basics import button, label, named, row
from ui.widgets.screen import Screen
from ui.widgets.sheet import section, sheet

_LAYOUTLM_V3 = "microsoft/layoutlmv3-base"


class AdvancedPage(Screen):
    def __init__(self, project: Project, training: Training) -> None:
        super().__init__(project)
        self._training = training
        self.ocr = named(QComboBox(), self.tr("OCR engine"))
        self.ocr.addItem(self.tr("RapidOCR (recommended)"), "rapidocr")
        self.ocr.addItem(self.tr("EasyOCR (slower without a graphics card; downloads its models once)"), "easyocr")
        self.encoder = named(QComboBox(), self.tr("Encoder"))
        self.encoder.addItem(self.tr("LayoutLM (recommended; businesses may use it)"), DEFAULT_ENCODER)
        self.encoder.addItem(self.tr("LayoutLMv3 (non-commercial use only)"), _LAYOUTLM_V3)
        self.encoder.addItem(self.tr("Another one, by hub name or folder"), "")
        self.other_encoder = named(QLineEdit(), self.tr("Hub name or folder"))
        self.other_encoder.setPlaceholderText(self.tr("Hub name or folder"))
        self._stage = label(look="muted", wrap=True)
        self.deepen_button = button(self.tr("Fine-tune now"), training.deepen)

        reading = self.tr("Reads scans and photos. A PDF's own text is used where it is sound.")
        licence = self.tr(
            "An encoder is downloaded once. LayoutLMv3's weights, {0}, are licensed CC BY-NC-SA 4.0, "
            "which allows non-commercial use only."
        ).format(_LAYOUTLM_V3)
        deep = self.tr(
            "Fine-tuning trains the encoder too. With a graphics card it follows Train by itself; without one it "
            "takes minutes. You can go on working, and the result is used only if it is no worse."
        )
        self.addWidget(
            sheet(
                section(self.tr("OCR engine"), label(reading, "muted", wrap=True), 2, self.ocr),
                section(self.tr("Encoder"), label(licence, "muted", wrap=True), 2, self.encoder, self.other_encoder),
                section(
                    self.tr("Model"),
                    self._stage,
                    label(deep, "muted", wrap=True),
                    4,
                    row(self.deepen_button, None),
                ),
            )
        )
        self.ocr.activated.connect(lambda: project.configure(replace(project.settings, ocr=self.ocr.currentData())))
        self.encoder.activated.connect(self._choose_encoder)
        self.other_encoder.editingFinished.connect(lambda: self._use_encoder(self.other_encoder.text().strip()))
        training.changed.connect(self.refresh)

    def redraw(self) -> None:
        settings, model = self.project.settings, self.project.model
        listed = self.encoder.findData(settings.encoder)
        self.ocr.setCurrentIndex(self.ocr.findData(settings.ocr))
        self.encoder.setCurrentIndex(listed if listed >= 0 else self.encoder.count() - 1)
        self.other_encoder.setText(settings.encoder if listed < 0 else "")
        self.other_encoder.setVisible(listed < 0)
        if model is None:
            self._stage.setText(self.tr("Not trained yet."))
        elif model.settings != settings:
            self._stage.setText(self.tr("Click Train for these choices to take effect."))
        else:
            text = (
                self.tr("Trained. Samples used: {0}.")
                if model.stage == "fit"
                else self.tr("Fine-tuned. Samples used: {0}.")
            )
            self._stage.setText(text.format(len(model.lesson.samples) + len(model.learned)))
        idle = not self._training.running and not self._training.deepening
        self.deepen_button.setEnabled(model is not None and bool(model.lesson.samples) and idle)

    def _choose_encoder(self) -> None:
        self._use_encoder(self.encoder.currentData())
        self.other_encoder.setVisible(not self.encoder.currentData())

    def _use_encoder(self, name: str) -> None:
        if name:
            self.project.configure(replace(self.project.settings, encoder=name))
