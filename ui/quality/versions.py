"""The models that the template has had, what each changed, and the way back to one."""

from core.extraction.checks import describe
from core.learning.rules import checks_under, subject
from core.workspace.templates import MOST_VERSIONS, Model, Version
from ui.quality.parts import banner
from ui.quality.table import Row, TextTable, field_names, replay_rows, replay_table
from ui.state.project import Project
from ui.state.training import Training
from ui.widgets import wording
from ui.widgets.basics import button, column, frame, label
from ui.widgets.screen import Screen


class VersionsPage(Screen):
    def __init__(self, project: Project, training: Training) -> None:
        super().__init__(project)
        self._training = training
        self._versions: list[Version] = []
        widths = {self.tr("Version"): 130, self.tr("Made"): 170, self.tr("From"): 400, self.tr("Samples"): 200}
        self.table = TextTable(self.tr("Versions"), widths)
        self.use_button = button(self.tr("Use this version"), self._use)
        self.replay = replay_table(self.tr("What the version changed"))
        self._title, self.details = label(look="heading"), label(look="muted", wrap=True)
        text = self.tr(
            "Each Train, and each lesson from your corrections, makes a version. The latest {0} are kept. "
            "Going back to one changes no approved document."
        ).format(MOST_VERSIONS)
        chosen = frame("footer", column(banner(self._title, self.details, self.use_button), margins=(0, 1, 0, 0)))
        layout = column(banner(self.tr("Versions"), text), self.table, chosen, self.replay, gap=0)
        layout.setStretchFactor(self.table, 2)
        layout.setStretchFactor(self.replay, 1)
        self.addWidget(frame("", layout))
        self.table.selectionModel().currentRowChanged.connect(self._show_chosen)

    def take_focus(self) -> None:
        self.table.setFocus()

    def redraw(self) -> None:
        chosen = self._chosen()
        self._versions = self.studio.workspace.templates.versions(self.project.id)
        self.table.present([self._row(version) for version in self._versions])
        self.table.selectRow(self._versions.index(chosen) if chosen and chosen in self._versions else 0)
        self._show_chosen()

    def _chosen(self) -> Version | None:
        at = self.table.currentIndex().row()
        return self._versions[at] if 0 <= at < len(self._versions) else None

    def _is_used(self, version: Version) -> bool:
        return self.project.model is not None and version.model.file == self.project.model.file

    def _row(self, version: Version) -> Row:
        model = version.model
        number = self.tr("{0} (in use)").format(version.number) if self._is_used(version) else str(version.number)
        made = wording.spelt_time(version.time)
        text = self.tr("{0} of yours, {1} learned") if model.learned else self.tr("{0} of yours")
        return number, made, self._origin(version), text.format(len(model.lesson.samples), len(model.learned))

    def _origin(self, version: Version) -> str:
        if version.model.replay is None:
            return self.tr("Training") if version.model.stage == "fit" else self.tr("Fine-tuning")
        if version.model.replay.taught:
            return self.tr("Approving {0}").format(", ".join(version.model.replay.taught))
        return self.tr("Taking back an approval")

    def _show_chosen(self) -> None:
        if (version := self._chosen()) is None:
            return
        replay, sentences = version.model.replay, []
        if replay:
            text = self.tr("Tried on {0} approved documents. Fields that it reads better: {1}; worse: {2}.")
            sentences.append(text.format(replay.documents, len(replay.better), len(replay.worse)))
        if older := next((other for other in self._versions if other.number == version.number - 1), None):
            for text, words in (
                (self.tr("New checks: {0}."), self._checks_only_in(version.model, older.model)),
                (self.tr("Checks that it gave up: {0}."), self._checks_only_in(older.model, version.model)),
            ):
                sentences += [text.format(words)] if words else []
        self._title.setText(self.tr("Version {0}").format(version.number))
        self.details.setText(" ".join(sentences) or self._origin(version))
        self.replay.present(replay_rows(self.project, replay) if replay else [])
        self.replay.setVisible(bool(self.replay.rows))
        self.use_button.setEnabled(not self._is_used(version))

    def _checks_only_in(self, model: Model, other: Model) -> str:
        own = (check for check in model.checks if subject(check) not in map(subject, other.checks))
        return "; ".join(map(describe, checks_under(own, field_names(self.project))))

    def _use(self) -> None:
        if version := self._chosen():
            self.table.setFocus()
            self._training.roll_back(version)
