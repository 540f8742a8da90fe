"""The database's tables. A change here needs a new file in migrations/versions. Times are seconds since 1970."""

import time

from sqlalchemy import ForeignKey, Index, select
from sqlalchemy.orm import DeclarativeBase, Mapped, column_property, mapped_column


class Base(DeclarativeBase):
    pass


class TemplateRow(Base):
    __tablename__ = "templates"
    __table_args__ = ({"sqlite_autoincrement": True},)  # a late answer about a deleted row must not reach a new one

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    demo: Mapped[bool]
    settings: Mapped[bytes]  # JSON, as are most columns of bytes
    fields: Mapped[bytes]
    model: Mapped[bytes]
    rules: Mapped[bytes] = mapped_column(default=b"{}")  # by field id
    deleted: Mapped[bool] = mapped_column(default=False)  # hidden, and gone for good when the workspace closes


class SampleRow(Base):
    __tablename__ = "samples"

    template_id: Mapped[int] = mapped_column(ForeignKey("templates.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    file: Mapped[str]
    marks: Mapped[bytes]


class ModelVersionRow(Base):
    __tablename__ = "model_versions"
    __table_args__ = (Index("versions_by_template", "template_id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    template_id: Mapped[int] = mapped_column(ForeignKey("templates.id", ondelete="CASCADE"))
    time: Mapped[float] = mapped_column(default=time.time)
    model: Mapped[bytes]
    file: Mapped[str]


class OutcomeRow(Base):
    """How the model did on an approved document. It outlives the document."""

    __tablename__ = "outcomes"
    __table_args__ = (
        Index("outcomes_by_template", "template_id"),
        Index("outcomes_by_document", "document_id", unique=True),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    template_id: Mapped[int] = mapped_column(ForeignKey("templates.id", ondelete="CASCADE"))
    document_id: Mapped[int]
    outcome: Mapped[bytes]


class ExportRow(Base):
    """A document's last export. With no foreign key, it outlives the document."""

    __tablename__ = "exports"
    __table_args__ = (Index("exports_by_content", "digest"), Index("exports_by_identity", "identity"))

    document_id: Mapped[int] = mapped_column(primary_key=True)
    fingerprint: Mapped[int]
    time: Mapped[float]

    # Taken over from the document when it is removed, so that a later copy is still known as one.
    template_id: Mapped[int | None]
    name: Mapped[str | None]
    digest: Mapped[str | None]
    pages: Mapped[bytes | None]
    identity: Mapped[str | None]


class DocumentRow(Base):
    __tablename__ = "documents"
    __table_args__ = (
        Index("documents_by_state", "template_id", "state", "id", "fingerprint"),
        Index("documents_in_order", "template_id", "id", "state"),
        Index("documents_queued", "template_id", "state", "stage"),
        Index("documents_by_shelf", "template_id", "state", "shelf"),
        Index("documents_by_stage", "stage", "state"),
        Index("documents_by_content", "digest", "duplicate_of"),
        Index("documents_by_identity", "template_id", "identity", "duplicate_of"),
        Index("documents_by_original", "duplicate_of"),
        Index("documents_by_whole", "part_of"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    template_id: Mapped[int | None] = mapped_column(ForeignKey("templates.id", ondelete="CASCADE"))  # None: the inbox
    source: Mapped[bytes]  # the original's path, which need not be valid Unicode
    name: Mapped[str] = mapped_column(default="")  # the original's file name
    added: Mapped[float] = mapped_column(default=time.time)
    stage: Mapped[str] = mapped_column(default="listed")  # then "copied", then "placed": read, split and routed
    file: Mapped[str | None]  # the workspace's own copy, once it is made
    digest: Mapped[str | None]
    pages: Mapped[bytes] = mapped_column(default=b"null")  # null, unless it is a part of the file
    part_of: Mapped[int | None]  # shared by the parts of one file; once it is set, the cuts are settled
    route_doubt: Mapped[str | None]  # about its template, until it is moved
    cut_doubt: Mapped[str | None]  # about its pages, until the clerk has seen them
    shelf: Mapped[str | None]  # the set of templates that did not claim an unsorted document
    heading: Mapped[str] = mapped_column(default="")  # of an unsorted document, to name its group
    status: Mapped[str] = mapped_column(default="waiting")
    message: Mapped[str | None]
    model: Mapped[str | None]  # the file of the model that extracted it
    kinds: Mapped[bytes] = mapped_column(default=b"{}")  # by field id: the kind and repeating that its values are of
    identity: Mapped[str | None]
    duplicate_of: Mapped[int | None]
    duplicate_note: Mapped[str | None]
    genuine: Mapped[bool] = mapped_column(default=False)  # the clerk has said that it is no duplicate

    # Derived from the other columns, to count, filter, search and sort without decoding.
    state: Mapped[str] = mapped_column(default="waiting")
    doubts: Mapped[int] = mapped_column(default=0)  # flagged values
    fingerprint: Mapped[int] = mapped_column(default=0)  # of its values
    summary: Mapped[str] = mapped_column(default="{}")  # JSON: each value outside the table by field id, and "rows"
    search: Mapped[str] = mapped_column(default="")  # the file name and all values, folded

    # Last, since SQLite reads a row from its start.
    look: Mapped[bytes | None]  # of an unsorted document, to group it with its like
    extracted: Mapped[bytes] = mapped_column(default=b"[]")
    corrections: Mapped[bytes] = mapped_column(default=b"{}")

    exported: Mapped[float | None] = column_property(
        select(ExportRow.time).where(ExportRow.document_id == id).scalar_subquery()
    )


class ArrivalRow(Base):
    """A file that was taken from the watched folder, and is not taken again."""

    __tablename__ = "arrivals"

    path: Mapped[bytes] = mapped_column(primary_key=True)
    size: Mapped[int]
    modified: Mapped[int]


class AuditRow(Base):
    """Refers to no other row, so that it outlives the document that it is about."""

    __tablename__ = "audit"
    __table_args__ = (Index("audit_by_template", "template_id"), Index("audit_by_document", "document_id"))

    id: Mapped[int] = mapped_column(primary_key=True)
    time: Mapped[float]
    user: Mapped[str]
    action: Mapped[str]
    template_id: Mapped[int | None]
    document_id: Mapped[int | None]
    name: Mapped[str | None]
    digest: Mapped[str | None]
    model: Mapped[str | None]
    field: Mapped[str | None]  # its name at the time
    before: Mapped[str | None]
    after: Mapped[str | None]


class PreferenceRow(Base):
    __tablename__ = "preferences"

    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[bytes]
