"""Which approved documents have been exported. Long work yields now and then, to be run in slices."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from sqlalchemy import bindparam, insert, select, tuple_

from core.chunks import chunks
from core.export.destination import explaining
from core.export.spool import Shape, Stored, append
from core.workspace.audit import record_each
from core.workspace.documents.rows import touch
from core.workspace.files import printable
from core.workspace.profiles import Profiles
from core.workspace.tables import DocumentRow, ExportRow
from core.workspace.workspace import Workspace

_T = TypeVar("_T")
Sliced = Generator[None, None, _T]

_UNDER_WAY = "export under way"
_LISTED_AT_ONCE, _READ_AT_ONCE, _RECORDED_AT_ONCE = 2000, 50, 250
_field_ids = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_CHOSEN = DocumentRow.id.in_(bindparam("ids", expanding=True))
_LISTING = (
    select(DocumentRow.id, DocumentRow.fingerprint, ExportRow.fingerprint, ExportRow.time)
    .outerjoin(ExportRow, ExportRow.document_id == DocumentRow.id)
    .where(DocumentRow.template_id == bindparam("template"), DocumentRow.state == "approved")
    .where(tuple_(DocumentRow.fingerprint, DocumentRow.id) > tuple_(bindparam("fingerprint"), bindparam("after")))
    .order_by(DocumentRow.fingerprint, DocumentRow.id)  # as the index has them
    .limit(_LISTED_AT_ONCE)
)
_CONTENTS = (
    select(
        DocumentRow.id,
        DocumentRow.state,
        DocumentRow.fingerprint,
        DocumentRow.template_id,
        DocumentRow.source,
        DocumentRow.pages,
        DocumentRow.corrections,
    )
    .where(_CHOSEN)
    .order_by(DocumentRow.id)
)


class Survey(NamedTuple):
    """The approved documents of some templates. Each is listed by its id, with the fingerprint of its values."""

    shapes: dict[int, Shape]  # of the templates that have any
    approved: dict[int, int]
    due: dict[int, int]  # never exported, or changed since
    changed: int  # how many of those were exported before
    earlier: dict[float, dict[int, int]]  # by the time of their last export


@dataclass(frozen=True, slots=True)
class Delivery:
    """An export under way. It is saved at each step, so that a kill leaves enough to finish it or clear it away."""

    target: bytes
    token: uuid.UUID
    time: float
    documents: dict[int, int]
    written: tuple[int, int] | None = None  # the finished draft's size and time, which renaming keeps
    in_place: bool = False

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.target))

    @property
    def draft(self) -> Path:
        return self.path.with_name(f".{self.token.hex}.part")


class Exports:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # The writer's scratch files go in the same folder, so that a killed one leaves no invoices lying about.
        self.spool = workspace.folder / "exporting" / "spool"

    def survey(self, template_ids: Collection[int]) -> Sliced[Survey]:
        found, changed, listed = Survey({}, {}, {}, 0, {}), 0, Profiles(self._workspace).templates
        for template_id in (one for one in listed if one in template_ids):
            after = fingerprint = 0
            while rows := self._listing(template_id, fingerprint, after):
                for document_id, fingerprint, exported_as, when in rows:
                    found.approved[document_id] = fingerprint
                    if fingerprint == exported_as:
                        found.earlier.setdefault(when, {})[document_id] = fingerprint
                    else:
                        found.due[document_id] = fingerprint
                        changed += exported_as is not None
                after = rows[-1][0]
                yield
            if after:
                name, lesson = listed[template_id]
                model = self._workspace.templates.model(template_id)
                fields = (lesson.read_as_in(model.lesson) if model else lesson).fields
                found.shapes[template_id] = Shape(name, {field.id: field.key for field in fields})
            yield
        return found._replace(changed=changed)

    def read(self, ids: Sequence[int], shapes: dict[int, Shape]) -> Iterator[dict[tuple[int, int], Stored]]:
        """A few at a time, by id and fingerprint, without those that are no longer approved."""
        for some in chunks(ids, _READ_AT_ONCE):
            with self._workspace.sessions() as session:
                rows = session.connection().execute(_CONTENTS, {"ids": some}).all()
            yield {
                (one, fingerprint): (template, printable(source), pages, self._values(one, pinned, shapes[template]))
                for one, state, fingerprint, template, source, pages, pinned in rows
                if state == "approved" and template in shapes
            }

    def gather(
        self, ids: Sequence[int], shapes: dict[int, Shape], path: Path, progress: Callable[[float], None]
    ) -> Sliced[Delivery]:
        """Puts the documents in the spool, for `write_draft`."""
        taken: dict[int, int] = {}
        self.spool.parent.mkdir(exist_ok=True)
        with explaining(self.spool), self.spool.open("wb") as spool:
            for documents in self.read(ids, shapes):
                append(list(documents.values()), spool)
                taken.update(documents.keys())
                progress(len(taken) / len(ids))
                yield
        return self._saved(Delivery(os.fsencode(os.path.realpath(path)), uuid.uuid4(), time.time(), taken))

    def publish(self, delivery: Delivery) -> None:
        """Gives the finished draft its name."""
        with explaining(delivery.path):
            delivery = self._saved(replace(delivery, written=_stamp(delivery.draft)))
            delivery.draft.replace(delivery.path)
        self._saved(replace(delivery, in_place=True))

    def settle(self) -> Sliced[None]:
        """Ends the export under way, if any. Its documents count as exported only if their file is there."""
        shutil.rmtree(self.spool.parent, ignore_errors=True)
        delivery: Delivery | None = self._workspace.preferences.get(_UNDER_WAY, None, Delivery | None)
        if delivery is None:
            return
        if delivery.in_place or (delivery.written and delivery.written == _stamp(delivery.path)):
            for ids in chunks(delivery.documents, _RECORDED_AT_ONCE):
                yield
                self._record(delivery, ids)
            yield
        with suppress(OSError):  # its drive may be gone
            delivery.draft.unlink()
        self._workspace.preferences.set(_UNDER_WAY, None)

    def _listing(self, template_id: int, fingerprint: int, after: int) -> list[tuple[int, int, int | None, float]]:
        place = {"template": template_id, "fingerprint": fingerprint, "after": after}
        with self._workspace.sessions() as session:
            return list(session.connection().execute(_LISTING, place))

    def _values(self, document_id: int, pinned: bytes, shape: Shape) -> bytes:
        """An approval pins every value, except those of a field that was added later."""
        if _field_ids(pinned).keys() >= shape.keys.keys() or not (
            entry := self._workspace.documents.entry(document_id)
        ):
            return pinned
        return msgspec.json.encode(entry.approving(()))

    def _saved(self, delivery: Delivery) -> Delivery:
        self._workspace.preferences.set(_UNDER_WAY, delivery)
        return delivery

    def _record(self, delivery: Delivery, ids: list[int]) -> None:
        recorded = select(ExportRow.document_id).where(ExportRow.document_id.in_(ids), ExportRow.time == delivery.time)
        with self._workspace.sessions.begin() as session:
            if left := sorted(set(ids).difference(session.scalars(recorded))):
                rows = [
                    {"document_id": one, "fingerprint": delivery.documents[one], "time": delivery.time} for one in left
                ]
                session.connection().execute(insert(ExportRow).prefix_with("OR REPLACE"), rows)
                record_each(session, "exported", left, printable(delivery.target))
                touch(session, left)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
