import shutil

import pytest
from commands import run
from invoices import make_invoice, write_labels


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("Büro files")


@pytest.fixture(scope="session")
def labels(folder):
    return write_labels(folder / "labels.jsonl", [make_invoice(folder / "sample.pdf", seed=1, rows=4)])


@pytest.fixture(scope="session")
def template(folder, labels):
    assert run("train", labels, "-o", folder / "larkfield.gctemplate", "--seed", 3) == 0
    return folder / "larkfield.gctemplate"


@pytest.fixture(scope="session")
def templates(template, tmp_path_factory):
    """A folder with both layouts."""
    both = tmp_path_factory.mktemp("templates")
    shutil.copy(template, both)
    sample = make_invoice(both / "sample.pdf", seed=1, rows=4, layout="nordlicht")
    assert run("train", write_labels(both / "labels.jsonl", [sample]), "-o", both / "nordlicht.gctemplate") == 0
    return both


@pytest.fixture(scope="session")
def invoice(folder):
    return make_invoice(folder / "new.pdf", seed=2, rows=3)
