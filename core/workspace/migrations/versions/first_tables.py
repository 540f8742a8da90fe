"""Templates, their samples and models, documents, the audit trail and preferences."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "templates",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("demo", sa.Boolean, nullable=False),
        sa.Column("settings", sa.LargeBinary, nullable=False),
        sa.Column("fields", sa.LargeBinary, nullable=False),
        sa.Column("model", sa.LargeBinary, nullable=False),
        sa.Column("rules", sa.LargeBinary, nullable=False),
        sa.Column("deleted", sa.Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "samples",
        sa.Column("template_id", sa.Integer, sa.ForeignKey("templates.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("file", sa.String, nullable=False),
        sa.Column("marks", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "model_versions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("template_id", sa.Integer, sa.ForeignKey("templates.id", ondelete="CASCADE"), nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("model", sa.LargeBinary, nullable=False),
        sa.Column("file", sa.String, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("versions_by_template", "model_versions", ["template_id"])
    op.create_table(
        "outcomes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("template_id", sa.Integer, sa.ForeignKey("templates.id", ondelete="CASCADE"), nullable=False),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("outcome", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("outcomes_by_document", "outcomes", ["document_id"], unique=True)
    op.create_index("outcomes_by_template", "outcomes", ["template_id"])
    op.create_table(
        "exports",
        sa.Column("document_id", sa.Integer, primary_key=True),
        sa.Column("fingerprint", sa.Integer, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("template_id", sa.Integer),
        sa.Column("name", sa.String),
        sa.Column("digest", sa.String),
        sa.Column("pages", sa.LargeBinary),
        sa.Column("identity", sa.String),
    )
    op.create_index("exports_by_content", "exports", ["digest"])
    op.create_index("exports_by_identity", "exports", ["identity"])
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("template_id", sa.Integer, sa.ForeignKey("templates.id", ondelete="CASCADE")),
        sa.Column("source", sa.LargeBinary, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("added", sa.Double, nullable=False),
        sa.Column("stage", sa.String, nullable=False),
        sa.Column("file", sa.String),
        sa.Column("digest", sa.String),
        sa.Column("pages", sa.LargeBinary, nullable=False),
        sa.Column("part_of", sa.Integer),
        sa.Column("route_doubt", sa.String),
        sa.Column("cut_doubt", sa.String),
        sa.Column("shelf", sa.String),
        sa.Column("heading", sa.String, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("message", sa.String),
        sa.Column("model", sa.String),
        sa.Column("kinds", sa.LargeBinary, nullable=False),
        sa.Column("identity", sa.String),
        sa.Column("duplicate_of", sa.Integer),
        sa.Column("duplicate_note", sa.String),
        sa.Column("genuine", sa.Boolean, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("doubts", sa.Integer, nullable=False),
        sa.Column("fingerprint", sa.Integer, nullable=False),
        sa.Column("summary", sa.String, nullable=False),
        sa.Column("search", sa.String, nullable=False),
        sa.Column("look", sa.LargeBinary),
        sa.Column("extracted", sa.LargeBinary, nullable=False),
        sa.Column("corrections", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("documents_by_content", "documents", ["digest", "duplicate_of"])
    op.create_index("documents_by_identity", "documents", ["template_id", "identity", "duplicate_of"])
    op.create_index("documents_by_original", "documents", ["duplicate_of"])
    op.create_index("documents_by_shelf", "documents", ["template_id", "state", "shelf"])
    op.create_index("documents_by_stage", "documents", ["stage", "state"])
    op.create_index("documents_by_state", "documents", ["template_id", "state", "id", "fingerprint"])
    op.create_index("documents_by_whole", "documents", ["part_of"])
    op.create_index("documents_in_order", "documents", ["template_id", "id", "state"])
    op.create_index("documents_queued", "documents", ["template_id", "state", "stage"])
    op.create_table(
        "arrivals",
        sa.Column("path", sa.LargeBinary, primary_key=True),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("modified", sa.Integer, nullable=False),
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("user", sa.String, nullable=False),
        sa.Column("action", sa.String, nullable=False),
        sa.Column("template_id", sa.Integer),
        sa.Column("document_id", sa.Integer),
        sa.Column("name", sa.String),
        sa.Column("digest", sa.String),
        sa.Column("model", sa.String),
        sa.Column("field", sa.String),
        sa.Column("before", sa.String),
        sa.Column("after", sa.String),
    )
    op.create_index("audit_by_document", "audit", ["document_id"])
    op.create_index("audit_by_template", "audit", ["template_id"])
    op.create_table(
        "preferences",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("value", sa.LargeBinary, nullable=False),
    )
