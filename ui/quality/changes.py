"""What learning would change, wherever that needs the clerk's word."""

from ui.quality.parts import banner
from ui.quality.table import TextTable, difference_rows, replay_rows, replay_table
from ui.state.project import Project, Step
from ui.state.training import Training
from ui.widgets.basics import button, column, frame, label
from ui.widgets.empty import EmptyState
from ui.widgets.screen import Screen


class ChangesPage(Screen):
    def __init__(self, project: Project, training: Training) -> None:
        super().__init__(project)
        self._learner, self._repairs = training.learner, training.repairs
        text = self.tr(
            "The template learns from the documents that you correct or confirm. "
            "If that would change documents that are waiting, you see it here first."
        )
        self._nothing = EmptyState("sparkle", "", text)
        self.addWidget(self._nothing)

        widths = {
            self.tr("Document"): 240,
            self.tr("Field"): 170,
            self.tr("Reads now"): 320,
            self.tr("Would read"): 200,
        }
        self.repairs = TextTable(self.tr("Changes to waiting documents"), widths)
        self.repair_button = button(self.tr("Repair these documents"), self._repair, "primary")
        self._repair_title = label(look="heading")
        text = self.tr(
            "Nothing that you have edited is touched, and Undo takes it back. "
            "If you leave them, they stay flagged for Review. Double-click one to see it."
        )
        self._offer = frame("", column(banner(self._repair_title, text, self.repair_button), self.repairs, gap=0))

        self.replay = replay_table(self.tr("Changes on approved documents"))
        self.keep_button = button(self.tr("Keep the old one"), self._learner.decline)
        self.use_button = button(self.tr("Use the new one"), self._learner.accept)
        self._verdict = label(look="muted", wrap=True)
        title = self.tr("A new version was held back")
        top = banner(title, self._verdict, self.keep_button, self.use_button)
        self._held = frame("", column(top, self.replay, gap=0))
        self.addWidget(frame("", column(self._offer, self._held, gap=0)))

        self.repairs.activated.connect(lambda index: self._open(index.row()))
        self.replay.activated.connect(lambda index: self._open_approved(index.row()))
        training.changed.connect(self.refresh)
        project.documents_changed.connect(self.refresh)

    def take_focus(self) -> None:
        if self.currentIndex():
            (self.repair_button if self._repairs.documents else self.keep_button).setFocus()
        else:
            self.setFocus()

    def redraw(self) -> None:
        documents, held = self._repairs.documents, self._learner.held_back
        self.setCurrentIndex(1 if documents or held else 0)
        busy = self._learner.running or self._repairs.running
        self._nothing.title.setText(
            self.tr("Learning from your corrections…") if busy else self.tr("Nothing to decide")
        )
        self._offer.setVisible(bool(documents))
        self._held.setVisible(held is not None)
        title = self.tr("Waiting documents that would change: {0}").format(len(documents))
        self._repair_title.setText(title + (self.tr(" so far") if self._repairs.running else ""))
        self.repairs.present(difference_rows(self.project, self._repairs.differences))
        if held and (replay := held.replay):
            text = self.tr(
                "It learned from your latest corrections, and was then tried on {0} approved documents. Fields that it "
                "reads worse: {1}; better: {2}. If an approval had a mistake, double-click it to correct it."
            )
            self._verdict.setText(text.format(replay.documents, len(replay.worse), len(replay.better)))
            self.replay.present(replay_rows(self.project, replay))

    def _repair(self) -> None:
        self._repairs.apply()
        self.project.step_wanted.emit(Step.REVIEW)

    def _open(self, at: int) -> None:
        self.project.document_wanted.emit(self._repairs.differences[at].document_id)

    def _open_approved(self, at: int) -> None:
        if (held := self._learner.held_back) and held.replay:
            self.project.document_wanted.emit((*held.replay.worse, *held.replay.better)[at].document_id)
