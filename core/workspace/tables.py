"""The database's tables. A change here needs a new file in migrations/versions. Times are seconds since 1970."""

import time

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Base(DeclarativeBase):
    pass


class TemplateRow(Base):
    __tablename__ = "templates"
    __table_args__ = ({"sqlite_autoincrement": True},)  # a late answer about a deleted row must not reach a new one

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    demo: Mapped[bool]
    settings: Mapped[bytes]  # JSON, as is every column of bytes but a document's source
    fields: Mapped[bytes]
    model: Mapped[bytes]
    rules: Mapped[bytes] = mapped_column(default=b"{}")  # by field id
    profiles: Mapped[bytes] = mapped_column(default=b"null")  # for exporting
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
    note: Mapped[str] = mapped_column(default="")


class DocumentRow(Base):
    __tablename__ = "documents"
    __table_args__ = (
        Index("documents_by_state", "template_id", "state"),
        Index("documents_by_content", "digest"),
        Index("documents_by_identity", "template_id", "identity"),
        Index("documents_by_original", "duplicate_of"),
        Index("documents_in_queue", "state", "id"),
        Index("documents_to_copy", "file", "state"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    template_id: Mapped[int | None] = mapped_column(ForeignKey("templates.id", ondelete="CASCADE"))  # None: the inbox
    source: Mapped[bytes]  # the original's path, which need not be valid Unicode
    name: Mapped[str] = mapped_column(default="")  # the original's file name
    added: Mapped[float] = mapped_column(default=time.time)
    file: Mapped[str | None]  # the workspace's own copy, once it is made
    digest: Mapped[str | None]
    pages: Mapped[bytes] = mapped_column(default=b"null")  # null, unless it is a part of the file
    cut: Mapped[bool] = mapped_column(default=False)  # its pages are settled, and it is not split again
    look: Mapped[bytes | None]  # of an unsorted document, to group it with its like
    status: Mapped[str] = mapped_column(default="waiting")
    message: Mapped[str | None]
    model: Mapped[str | None]  # the file of the model that extracted it
    identity: Mapped[str | None]
    duplicate_of: Mapped[int | None]
    genuine: Mapped[bool] = mapped_column(default=False)  # the clerk has said that it is no duplicate
    exported: Mapped[float | None]

    # Derived from the other columns, to count, filter, sort and search without decoding.
    state: Mapped[str] = mapped_column(default="waiting")
    doubts: Mapped[int] = mapped_column(default=0)  # flagged values
    summary: Mapped[str] = mapped_column(default="{}")  # JSON: the value of each field outside the table, by field id
    search: Mapped[str] = mapped_column(default="")  # the file name and all values, case-folded

    # Last, since SQLite reads a row from its start.
    extracted: Mapped[bytes] = mapped_column(default=b"[]")
    corrections: Mapped[bytes] = mapped_column(default=b"{}")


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
