import pytest
from clerk import Clerk
from invoices import DATE, NUMBER, TOTAL, make_invoice
from sqlalchemy import delete

from core.workspace.tables import ExportRow
from ui import theme


@pytest.fixture(scope="session")
def shared_clerk(qapp, tmp_path_factory):
    """One window for most tests, so that its worker loads the encoder once."""
    theme.follow_system(qapp)
    clerk = Clerk(tmp_path_factory.mktemp("workspace"))
    yield clerk
    clerk.close()


@pytest.fixture
def clerk(shared_clerk):
    shared_clerk.activate()
    shared_clerk.notices.clear()
    yield shared_clerk
    # Or the next test's files, which may be the same, would be duplicates of these.
    workspace = shared_clerk.studio.workspace
    workspace.filing.remove([one for home in workspace.documents.counts() for one in workspace.documents.states(home)])
    with workspace.sessions.begin() as session:
        session.execute(delete(ExportRow))
    shared_clerk.studio.announce()


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return make_invoice(tmp_path_factory.mktemp("sample") / "sample.pdf", 1, rows=4)


@pytest.fixture(scope="session")
def labels(sample):
    """The sample's labels outside its table, by name."""
    return {label.key: label for label in sample.labels if label.row is None}


@pytest.fixture
def teaching(clerk, sample):
    clerk.start_template("Larkfield", sample.path)
    return clerk


@pytest.fixture
def trained(teaching, labels):
    teaching.mark(labels[NUMBER], labels[DATE], labels[TOTAL])
    teaching.train()
    assert teaching.project.model, teaching.notices
    return teaching
