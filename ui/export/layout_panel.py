"""Choosing how the file is laid out: the standard columns, or one of the office's profiles."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from core.export.profile import Profile
from core.export.profile_file import PROFILE_SUFFIX, load_profile, save_profile
from core.schema import Result
from core.workspace.profiles import Profiles, unused_name
from ui.export import choices
from ui.export.choices import Choice
from ui.export.profile_editor import ProfileEditor, first_draft
from ui.export.saved import say_saved
from ui.state.project import Project, Step
from ui.widgets.basics import below, button, icon_button, new_menu, row
from ui.widgets.dialogs import choose_file, choose_target

_CHOSEN, _STANDARD = "export profile", "standard export"


class LayoutPanel(QWidget):
    changed = Signal()

    def __init__(self, project: Project, examples: Callable[[], Sequence[Result]]) -> None:
        super().__init__()
        self._project, self._studio, self._examples = project, project.studio, examples
        self._workspace = project.studio.workspace
        self.profile = Profile()  # with no columns, if it is the standard one
        self.profiles = Choice(self.tr("Profile"), partial(self._remember, _CHOSEN))
        self.format = Choice(self.tr("Format"), lambda one: self._set_standard(format=one), choices.formats())
        self.rows = Choice(self.tr("Rows"), lambda one: self._set_standard(rows=one), choices.rows())
        self.edit_button = button(self.tr("Edit…"), lambda: self._open_editor(self.profile))
        self.new_button = button(self.tr("New…"), lambda: self._open_editor(None))
        self.more_button = icon_button("more", self.tr("Save, open or delete a profile"), self._open_menu)
        choosing = row(self.profiles, self.edit_button, self.new_button, self.more_button, gap=4)
        choosing.setStretch(0, 1)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 4, 0, 0)
        self._form.addRow(self.tr("Profile"), choosing)
        self._form.addRow(self.tr("Format"), self.format)
        self._form.addRow(self.tr("Rows"), self.rows)

    def load(self) -> None:
        preferences, profiles = self._workspace.preferences, Profiles(self._workspace)
        known = {one.name: one for one in profiles.all()}
        self.profile = known.get(preferences.get(_CHOSEN)) or preferences.get(_STANDARD, Profile(), Profile)
        self.profiles.offer({"": self.tr("Standard: every field"), **{name: name for name in known}})
        self.profiles.select(self.profile.name)
        self.edit_button.setVisible(bool(self.profile.name))
        self.format.select(self.profile.format)
        self.rows.select(self.profile.rows)
        self._form.setRowVisible(self.format, not self.profile.name)
        has_items = self._project.lesson.columns or len(profiles.templates) > 1
        self._form.setRowVisible(
            self.rows, bool(has_items) and not self.profile.name and self.profile.format != ".jsonl"
        )

    def _set_standard(self, **settings: str) -> None:
        self._remember(_STANDARD, replace(self.profile, **settings))  # type: ignore[arg-type]

    def _remember(self, key: str, value: object) -> None:
        self._workspace.preferences.set(key, value)
        self.load()
        self.changed.emit()

    def _open_editor(self, old: Profile | None) -> None:
        profiles = Profiles(self._workspace)
        own = profiles.templates[self._project.id]
        templates = {name: lesson.keys for name, lesson in (own, *profiles.templates.values())}
        profile = old or first_draft({own.name: own.lesson.keys})
        taken = [one.name for one in profiles.all() if not old or one.name != old.name]
        saved = partial(self._edit, self.tr("Save profile"), old)
        ProfileEditor(self, profile, templates, self._examples(), taken, saved).open()

    def _open_menu(self) -> None:
        menu, own = new_menu(self), bool(self.profile.name)
        menu.addAction(self.tr("Make a copy…"), self._copy).setEnabled(own)
        menu.addAction(self.tr("Save as a file…"), self._ask_save).setEnabled(own)
        menu.addAction(self.tr("Open a profile file…"), self._ask_open)
        menu.addAction(self.tr("Delete"), self._delete).setEnabled(own)
        menu.popup(below(self.more_button))

    def _copy(self) -> None:
        self._add(self.profile)
        self._open_editor(self.profile)

    def _ask_save(self) -> None:
        def save(path: Path) -> None:
            work = partial(save_profile, self.profile, path)
            self._studio.threads.run(work, lambda _: say_saved(self._studio, path), self._studio.warn)

        choose_target(self, self.tr("Save the profile"), self.profile.name, PROFILE_SUFFIX, save)

    def _ask_open(self) -> None:
        def load(path: Path) -> None:
            self._studio.threads.run(partial(load_profile, path), self._add, self._studio.warn)

        choose_file(self, self.tr("Open a profile"), PROFILE_SUFFIX, load)

    def _add(self, profile: Profile) -> None:
        if not self._project.closed:
            name = unused_name(
                profile.name or self.tr("Profile"), (one.name for one in Profiles(self._workspace).all())
            )
            columns = profile.columns or first_draft({"": self._project.lesson.keys}).columns
            self._edit(self.tr("Add profile"), None, replace(profile, name=name, columns=columns))

    def _delete(self) -> None:
        name = self.profile.name
        self._edit(self.tr("Delete profile"), self.profile, None)
        self._project.offer_undo(self.tr("{0} is deleted.").format(name))

    def _edit(self, text: str, old: Profile | None, new: Profile | None) -> None:
        make, unmake = partial(self._swap, old, new), partial(self._swap, new, old)
        self._project.edit(text, make, unmake, partial(self._project.step_wanted.emit, Step.EXPORT))

    def _swap(self, old: Profile | None, new: Profile | None) -> None:
        profiles = Profiles(self._workspace)
        kept = [one for one in profiles.all() if not old or one.name != old.name]
        if new:
            kept.append(new := replace(new, name=unused_name(new.name, (one.name for one in kept))))
        profiles.save(sorted(kept, key=lambda one: one.name.casefold()))
        self._remember(_CHOSEN, new.name if new else "")
