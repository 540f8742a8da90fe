"""Saves and loads templates: their settings, their lesson and which model they use."""

from dataclasses import dataclass

import msgspec
from sqlalchemy import delete, select
from sqlalchemy.orm import Session, sessionmaker

from core.extraction.parsing import Style
from core.schema import Settings
from core.workspace.lesson import Field, Lesson, MarkedSample
from core.workspace.tables import SampleRow, TemplateRow

TRAINED = select(TemplateRow.id).where(TemplateRow.model != b"null")


@dataclass(frozen=True, slots=True)
class Model:
    """A trained model's file, and what the window must know of it without loading it."""

    file: str
    stage: str
    settings: Settings
    lesson: Lesson  # what it was trained on
    styles: dict[str, Style]  # by field id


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
        with self._sessions() as session:
            return [
                SavedTemplate(template_id, name, demo, msgspec.json.decode(settings, type=Settings))
                for template_id, name, demo, settings in session.execute(columns.order_by(TemplateRow.id))
            ]

    def rename(self, template_id: int, name: str) -> None:
        with self._sessions.begin() as session:
            session.get_one(TemplateRow, template_id).name = name

    def delete(self, template_id: int) -> None:
        with self._sessions.begin() as session:
            session.execute(delete(TemplateRow).where(TemplateRow.id == template_id))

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
            model = session.scalar(select(TemplateRow.model).where(TemplateRow.id == template_id))
        return msgspec.json.decode(model or b"null", type=Model | None)

    def save_model(self, template_id: int, model: Model) -> None:
        with self._sessions.begin() as session:
            session.get_one(TemplateRow, template_id).model = msgspec.json.encode(model)

    def trained_ids(self) -> set[int]:
        with self._sessions() as session:
            return set(session.scalars(TRAINED))

    def files(self) -> set[str]:
        models = [self.model(template.id) for template in self.all()]
        with self._sessions() as session:
            return {*session.scalars(select(SampleRow.file)), *(model.file for model in models if model)}


def _write_lesson(session: Session, template_id: int, lesson: Lesson) -> None:
    session.get_one(TemplateRow, template_id).fields = msgspec.json.encode(lesson.fields)
    session.execute(delete(SampleRow).where(SampleRow.template_id == template_id))
    session.add_all(
        SampleRow(template_id=template_id, position=number, file=sample.file, marks=msgspec.json.encode(sample))
        for number, sample in enumerate(lesson.samples)
    )
