"""Saves and loads templates: their settings, their lesson, their rules and which model they use."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import msgspec
from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session, sessionmaker

from core.extraction.parsing import Style
from core.learning.comparing import Replay
from core.learning.rules import Checking, checks_under
from core.schema import Check, Result, Rules, Settings, Value
from core.teaching.lesson import Field, LearnedSample, Lesson, MarkedSample
from core.workspace.audit import record
from core.workspace.tables import ModelVersionRow, SampleRow, TemplateRow

MOST_VERSIONS = 10
TRAINED = select(TemplateRow.id).where(TemplateRow.model != b"null", ~TemplateRow.deleted)
_MODEL = select(TemplateRow.model).where(TemplateRow.id == bindparam("template"))


@dataclass(frozen=True, slots=True)
class Model:
    """A trained model's file, and what the window must know of it without loading it."""

    file: str
    stage: str
    settings: Settings
    lesson: Lesson  # what it was trained on
    styles: dict[str, Style]  # by field id
    checks: tuple[Check, ...] = ()  # discovered, by field id
    learned: tuple[LearnedSample, ...] = ()  # the last of the samples in its file
    seen: int = 0  # the newest approval that it has had the chance to learn from
    replay: Replay | None = None  # only where it came of corrections, and not of Train

    @property
    def names(self) -> dict[str, str]:
        """What its file calls each field."""
        return {field.id: field.key.name for field in self.lesson.fields}

    @property
    def ids(self) -> dict[str, str]:
        return {field.key.name: field.id for field in self.lesson.fields}

    def by_id(self, result: Result) -> Result:
        return replace(result, values=_under(result.values, self.ids))

    def knowing(self, styles: Mapping[str, Style], checks: Iterable[Check]) -> "Model":
        """With what its file says, which goes by key names."""
        ids = self.ids
        own = {ids[name]: style for name, style in styles.items() if name in ids}
        return replace(self, styles=own, checks=checks_under(checks, ids))


@dataclass(frozen=True, slots=True)
class Version:
    number: int
    time: float
    model: Model


@dataclass(frozen=True, slots=True)
class SavedTemplate:
    id: int
    name: str
    demo: bool
    settings: Settings


class Templates:
    def __init__(self, sessions: sessionmaker[Session]) -> None:
        self._sessions = sessions

    def create(self, name: str, lesson: Lesson | None = None, demo: bool = False) -> int:
        with self._sessions.begin() as session:
            row = TemplateRow(name=name, demo=demo, settings=b"{}", fields=b"[]", model=b"null")
            session.add(row)
            session.flush()
            _write_lesson(session, row.id, lesson or Lesson())
            return row.id

    def all(self) -> list[SavedTemplate]:
        columns = select(TemplateRow.id, TemplateRow.name, TemplateRow.demo, TemplateRow.settings)
        listing = columns.where(~TemplateRow.deleted).order_by(TemplateRow.id)
        with self._sessions() as session:
            return [
                SavedTemplate(template_id, name, demo, msgspec.json.decode(settings, type=Settings))
                for template_id, name, demo, settings in session.execute(listing)
            ]

    def rename(self, template_id: int, name: str) -> None:
        with self._sessions.begin() as session:
            session.get_one(TemplateRow, template_id).name = name

    def delete(self, template_id: int) -> None:
        """Hides it until `restore` or `purge`."""
        self._hide(template_id, True, "template deleted")

    def restore(self, template_id: int) -> None:
        self._hide(template_id, False, "template restored")

    def purge(self) -> None:
        with self._sessions.begin() as session:
            session.execute(delete(TemplateRow).where(TemplateRow.deleted))

    def save_settings(self, template_id: int, settings: Settings) -> None:
        with self._sessions.begin() as session:
            session.get_one(TemplateRow, template_id).settings = msgspec.json.encode(settings)

    def lesson(self, template_id: int) -> Lesson:
        marks = select(SampleRow.marks).where(SampleRow.template_id == template_id).order_by(SampleRow.position)
        with self._sessions() as session:
            fields = msgspec.json.decode(session.get_one(TemplateRow, template_id).fields, type=tuple[Field, ...])
            return Lesson(fields, tuple(msgspec.json.decode(one, type=MarkedSample) for one in session.scalars(marks)))

    def save_lesson(self, template_id: int, lesson: Lesson) -> None:
        with self._sessions.begin() as session:
            _write_lesson(session, template_id, lesson)

    def model(self, template_id: int) -> Model | None:
        with self._sessions() as session:
            return model_of(session, template_id)

    def save_model(self, template_id: int, model: Model) -> list[str]:
        """A model with a new file is a new version. Returns the files that no version needs any longer."""
        with self._sessions.begin() as session:
            row, saved = session.get_one(TemplateRow, template_id), msgspec.json.encode(model)
            before, row.model, numbers = _decode_model(row.model), saved, _numbers(session, template_id)
            if model.file not in numbers:
                session.add(ModelVersionRow(template_id=template_id, file=model.file, model=saved))
                action = "learned" if model.replay else "trained" if model.stage == "fit" else "fine-tuned"
                record(session, action, template_id=template_id, model=model.file)
                return _prune(session, template_id)
            if before and before.file != model.file:
                record(session, "version restored", template_id=template_id, model=model.file)
            return []

    def versions(self, template_id: int) -> list[Version]:
        """Those that can be gone back to, newest first."""
        with self._sessions() as session:
            numbers = _numbers(session, template_id)
            return [Version(numbers[row.file], row.time, model) for row, model in _kept(session, template_id)]

    def version_numbers(self, template_id: int) -> dict[str, int]:
        """Of every model that the template ever had, by file."""
        with self._sessions() as session:
            return _numbers(session, template_id)

    def checking(self, template_id: int) -> Checking:
        with self._sessions() as session:
            return _checking_of(session, template_id)

    def rules(self, template_id: int) -> Rules:
        """The clerk's choices, by field id."""
        return self.checking(template_id).rules

    def save_rules(self, template_id: int, rules: Rules, change: str = "") -> None:
        """`change` says in words what is different, for the audit trail."""
        self._save_checking(template_id, replace(self.checking(template_id), rules=rules), change)

    def save_constants(self, template_id: int, constants: Sequence[Check]) -> None:
        self._save_checking(template_id, replace(self.checking(template_id), constants=tuple(constants)))

    def checks(self, template_id: int, fields: Iterable[Field] | None = None) -> list[Check]:
        """Those in force, under the names of `fields` or else under the model's."""
        names = None if fields is None else {field.id: field.key.name for field in fields}
        with self._sessions() as session:
            return checks_of(session, template_id, names)

    def named_rules(self, template_id: int, model: Model | None = None) -> Rules:
        """What to give the file of the model, by default the one in use, for it to apply the checks in force."""
        if (model := model or self.model(template_id)) is None:
            return Rules()
        return self.checking(template_id).named_rules(model.checks, model.names)

    def files(self) -> set[str]:
        with self._sessions() as session:
            saved = {*session.scalars(select(TemplateRow.model)), *session.scalars(select(ModelVersionRow.model))}
            files = set(session.scalars(select(SampleRow.file)))
        for model in filter(None, map(_decode_model, saved)):
            samples = (*model.lesson.samples, *(one.sample for one in model.learned))
            files.update((model.file, *(sample.file for sample in samples)))
        return files

    def _hide(self, template_id: int, hidden: bool, action: str) -> None:
        with self._sessions.begin() as session:
            row = session.get_one(TemplateRow, template_id)
            row.deleted = hidden
            record(session, action, template_id=template_id, name=row.name)

    def _save_checking(self, template_id: int, checking: Checking, change: str = "") -> None:
        with self._sessions.begin() as session:
            session.get_one(TemplateRow, template_id).rules = msgspec.json.encode(checking)
            if change:
                record(session, "checks changed", template_id=template_id, after=change)


def model_of(session: Session, template_id: int | None) -> Model | None:
    return _decode_model(session.connection().scalar(_MODEL, {"template": template_id}) or b"null")


def checks_of(session: Session, template_id: int | None, names: Mapping[str, str] | None = None) -> list[Check]:
    if (model := model_of(session, template_id)) is None:
        return []
    in_force = _checking_of(session, template_id).in_force(model.checks)
    return list(checks_under(in_force, model.names if names is None else names))


def _checking_of(session: Session, template_id: int | None) -> Checking:
    saved = session.scalar(select(TemplateRow.rules).where(TemplateRow.id == template_id))
    return msgspec.json.decode(saved or b"{}", type=Checking)


def _numbers(session: Session, template_id: int) -> dict[str, int]:
    query = select(ModelVersionRow.file).filter_by(template_id=template_id).order_by(ModelVersionRow.id)
    return {file: number for number, file in enumerate(session.scalars(query), 1)}


def _kept(session: Session, template_id: int) -> list[tuple[ModelVersionRow, Model]]:
    query = select(ModelVersionRow).filter_by(template_id=template_id).where(ModelVersionRow.model != b"null")
    rows = session.scalars(query.order_by(ModelVersionRow.id.desc()))
    return [(row, model) for row in rows if (model := _decode_model(row.model))]


def _prune(session: Session, template_id: int) -> list[str]:
    """However many corrections follow, the clerk can go back to what the last Train gave."""
    kept = _kept(session, template_id)
    trained = next((row for row, model in kept if not model.replay), None)
    surplus = [row for row, _ in kept[MOST_VERSIONS:] if row is not trained]
    for row in surplus:
        row.model = b"null"
    shared = select(ModelVersionRow.file).where(ModelVersionRow.model != b"null")  # with a copy of the template
    files = {row.file for row in surplus}
    return sorted(files.difference(session.scalars(shared.where(ModelVersionRow.file.in_(files)))))


def _under(values: Iterable[Value], ids: Mapping[str, str]) -> tuple[Value, ...]:
    return tuple(replace(one, key=ids[one.key], alternatives=_under(one.alternatives, ids)) for one in values)


@lru_cache(maxsize=16)  # a batch asks for the model with every document
def _decode_model(saved: bytes) -> Model | None:
    return msgspec.json.decode(saved, type=Model | None)


def _write_lesson(session: Session, template_id: int, lesson: Lesson) -> None:
    session.get_one(TemplateRow, template_id).fields = msgspec.json.encode(lesson.fields)
    session.execute(delete(SampleRow).where(SampleRow.template_id == template_id))
    session.add_all(
        SampleRow(template_id=template_id, position=number, file=sample.file, marks=msgspec.json.encode(sample))
        for number, sample in enumerate(lesson.samples)
    )
