"""A file's way to extraction: listed, copied, then placed (read, split and routed). Each step is one transaction."""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from sqlalchemy import String, bindparam, cast, func, insert, select
from sqlalchemy.orm import Session, sessionmaker

from core.errors import StudioError
from core.review.entries import Entry
from core.routing import look
from core.text import folded, joined
from core.workspace.audit import record
from core.workspace.documents.placement import Placement
from core.workspace.documents.rows import WHOLE_ROWS, entry_of, refresh, touch
from core.workspace.files import digest_of, printable
from core.workspace.tables import ArrivalRow, DocumentRow, TemplateRow
from core.workspace.templates import TRAINED

Arrival = tuple[str, int, int]  # path, size, time of last change

_NEXT = WHOLE_ROWS.order_by(None).limit(1)
_WAITING = _NEXT.where(DocumentRow.state == "waiting", DocumentRow.stage == bindparam("stage")).order_by(
    DocumentRow.template_id, DocumentRow.id
)
_IN_TEMPLATES = _WAITING.where(DocumentRow.template_id.in_(bindparam("templates", expanding=True)))
_NEW_IN_INBOX = _WAITING.where(DocumentRow.template_id.is_(None))
_STALE = [  # an index finds "less" and "greater" at once, whereas "unequal" would read every row
    _NEXT.where(DocumentRow.template_id.is_(None), DocumentRow.state == "unsorted", differs)
    for differs in (DocumentRow.shelf < bindparam("mark"), DocumentRow.shelf > bindparam("mark"))
]
_HOMES = (
    select(DocumentRow.template_id, TemplateRow.deleted)
    .outerjoin(TemplateRow)
    .where(DocumentRow.digest == bindparam("digest"), DocumentRow.source == bindparam("source"))
)


class Shelved(NamedTuple):
    """The trained templates."""

    models: dict[int, tuple[str, str]]  # by id: a name that no other has, and the model's file
    mark: str  # changes when they may claim a document that they did not before


class Unplaced(NamedTuple):
    entry: Entry
    cut: bool


class Queue:
    def __init__(self, sessions: sessionmaker[Session]) -> None:
        self._sessions = sessions

    def take_arrivals(self, arrivals: Sequence[Arrival]) -> None:
        """Lists files from the watched folder and remembers them together, so a kill loses none and doubles none."""
        known = [{"path": os.fsencode(path), "size": size, "modified": modified} for path, size, modified in arrivals]
        with self._sessions.begin() as session:
            session.connection().execute(insert(ArrivalRow).prefix_with("OR REPLACE"), known)
            list_files(session, None, [Path(path) for path, _, _ in arrivals])

    def arrivals(self) -> Iterable[Arrival]:
        """Fetched now and decoded on demand, so that another thread can take the time."""
        with self._sessions() as session:
            rows = session.connection().execute(select(*ArrivalRow.__table__.columns)).all()
        return ((os.fsdecode(path), size, modified) for path, size, modified in rows)

    def shelved(self) -> Shelved:
        model = cast(TemplateRow.model, String)
        facts = (func.json_extract(model, "$.file"), func.json_array_length(model, "$.lesson.samples"))
        query = select(TemplateRow.id, TemplateRow.name, *facts).where(TemplateRow.id.in_(TRAINED))
        with self._sessions() as session:
            rows = session.execute(query.order_by(TemplateRow.id)).all()
        models, taken = {}, set()
        for template_id, name, file, _ in rows:
            models[template_id] = (f"{name} ({template_id})" if name in taken else name, file)
            taken.add(name)
        taught = [(template_id, samples) for template_id, _, _, samples in rows]
        return Shelved(models, hashlib.sha256(msgspec.json.encode((look.VERSION, taught))).hexdigest()[:16])

    def next_to_place(self, shelved: Shelved, first: int | None) -> Unplaced | None:
        """New files come before unsorted ones, which are tried again when the templates have changed."""
        values = {"mark": shelved.mark, "stage": "copied"}
        favoured, trained = ({"templates": list(ids)} for ids in (shelved.models.keys() & {first}, shelved.models))
        tries = [(_IN_TEMPLATES, favoured), (_NEW_IN_INBOX, {}), (_IN_TEMPLATES, trained), *((q, {}) for q in _STALE)]
        with self._sessions() as session:
            for query, chosen in tries:
                if row := session.connection().execute(query, values | chosen).first():
                    return Unplaced(entry_of(row), row.part_of is not None)
        return None

    def next_to_extract(self, template_ids: Iterable[Collection[int]]) -> Entry | None:
        """From the first set of templates that has one."""
        with self._sessions() as session:
            for ids in filter(None, template_ids):
                values = {"stage": "placed", "templates": list(ids)}
                if row := session.connection().execute(_IN_TEMPLATES, values).first():
                    return entry_of(row)
        return None

    def still_wanted(self, entry: Entry) -> bool:
        """False if the clerk has moved, cut or removed the document since work on it began."""
        with self._sessions() as session:
            return _is_still(session.get(DocumentRow, entry.id), entry)

    def place(self, entry: Entry, placements: Sequence[Placement], mark: str) -> bool:
        """Says whether it was still wanted."""
        with self._sessions.begin() as session:
            row = session.get(DocumentRow, entry.id)
            if row is None or not _is_still(row, entry) or (row.state, row.stage) == ("waiting", "placed"):
                return False
            homes = {placement.template_id for placement in placements}
            trained = set(session.scalars(TRAINED.where(TemplateRow.id.in_(homes))))  # one may have been deleted
            row.part_of = row.part_of or row.id
            parts = [row, *(sibling_of(row) for _ in placements[1:])]
            for part, placement in zip(parts, placements, strict=True):
                if (part.state, placement.template_id) == ("unsorted", None):
                    part.look, part.shelf = placement.look, mark
                    continue
                part.stage, part.pages = "placed", msgspec.json.encode(placement.pages)
                # A file is split only once, so a doubt about its cuts must outlast its being routed again.
                part.route_doubt, part.cut_doubt = placement.route_doubt, placement.cut_doubt or part.cut_doubt
                if placement.template_id in trained or entry.template_id is not None:
                    part.template_id, part.look, part.message = placement.template_id, None, None
                    part.state = part.status = "waiting"
                else:
                    part.look, part.shelf, part.heading = placement.look, mark, placement.heading
                    part.message = joined(part.route_doubt, part.cut_doubt)
                    part.state = part.status = "unsorted"
            session.add_all(parts)
            session.flush()
            touch(session, [part.id for part in parts])
            if len(parts) > 1:
                record(session, "split", row, after=f"{len(parts)} documents")
            return True


def _is_still(row: DocumentRow | None, entry: Entry) -> bool:
    then = (entry.template_id, entry.state, msgspec.json.encode(entry.pages))
    return row is not None and (row.template_id, row.state, row.pages) == then


def sibling_of(row: DocumentRow) -> DocumentRow:
    """A new row for other pages of the same file."""
    shared = ("template_id", "source", "name", "added", "file", "digest", "part_of", "search")
    return DocumentRow(**{column: getattr(row, column) for column in shared})


def list_files(session: Session, template_id: int | None, originals: Iterable[Path]) -> None:
    rows = []
    for path in originals:
        name = printable(path.name)
        rows.append({"template_id": template_id, "source": os.fsencode(path), "name": name, "search": folded(name)})
    if rows:
        touch(session, session.connection().scalars(insert(DocumentRow).returning(DocumentRow.id), rows))


def note_copies(session: Session, copies: Mapping[int, str | StudioError]) -> int:
    repeats = 0
    for row in session.scalars(select(DocumentRow).where(DocumentRow.id.in_(copies)).order_by(DocumentRow.id)).all():
        copy = copies[row.id]
        if isinstance(copy, StudioError):
            row.state, row.status, row.message = "failed", "failed", str(copy)
            refresh(session, row)
        elif _is_listed(session, row, digest_of(copy)):
            session.delete(row)
            touch(session, [row.id])
            repeats += 1
        else:
            row.file, row.digest, row.stage = copy, digest_of(copy), "copied"
            touch(session, [row.id])
    return repeats


def _is_listed(session: Session, row: DocumentRow, digest: str) -> bool:
    """The very same file is in this template already or, for the inbox, anywhere."""
    homes = session.execute(_HOMES, {"digest": digest, "source": row.source})
    return any(not deleted and row.template_id in (None, home) for home, deleted in homes)
