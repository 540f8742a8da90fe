"""The database's tables. A change here needs a new file in migrations/versions."""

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
    settings: Mapped[bytes]  # JSON, as are fields, model, marks, extracted and corrections
    fields: Mapped[bytes]
    model: Mapped[bytes]


class SampleRow(Base):
    __tablename__ = "samples"

    template_id: Mapped[int] = mapped_column(ForeignKey("templates.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    file: Mapped[str]
    marks: Mapped[bytes]


class DocumentRow(Base):
    __tablename__ = "documents"
    __table_args__ = (
        Index("documents_by_state", "template_id", "state"),
        Index("documents_by_content", "template_id", "digest"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    template_id: Mapped[int] = mapped_column(ForeignKey("templates.id", ondelete="CASCADE"))
    source: Mapped[bytes]  # the original's path, which need not be valid Unicode
    file: Mapped[str | None]  # the workspace's own copy, once it is made
    digest: Mapped[str | None]
    state: Mapped[str] = mapped_column(default="waiting")  # derived from the columns below, to count and filter by
    status: Mapped[str] = mapped_column(default="waiting")
    message: Mapped[str | None]
    extracted: Mapped[bytes] = mapped_column(default=b"[]")
    corrections: Mapped[bytes] = mapped_column(default=b"{}")
