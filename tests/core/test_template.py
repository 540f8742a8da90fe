import json
import zipfile
from dataclasses import replace

import pytest
from invoices import make_invoice
from pages import expected, found, invoice_sample

from core.errors import StudioError
from core.extraction.extractor import Extractor
from core.reading.files import read_document
from core.schema import Settings
from core.template import FEATURES, FORMAT, load_template, save_template
from core.training.fit import fit


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    invoice = make_invoice(folder / "sample.pdf", 1)
    save_template(fit(invoice.keys, [invoice_sample(invoice)], Settings()), folder / "t.gctemplate")
    return folder / "t.gctemplate"


def test_the_file_is_json_and_safetensors_and_names_no_folder(saved):
    with zipfile.ZipFile(saved) as archive:
        assert archive.namelist() == ["template.json", "weights.safetensors"]
        assert saved.parent.name not in archive.read("template.json").decode()


def test_a_template_with_older_features_is_refitted_from_its_samples(saved, tmp_path):
    template, other = load_template(saved), make_invoice(tmp_path / "other.pdf", 2)
    extractor = Extractor(replace(template, versions=replace(template.versions, features=FEATURES - 1), tensors={}))
    assert extractor.template.versions == template.versions
    assert found(extractor.extract(read_document(other.path), "")) == expected(other)


def test_damaged_missing_and_newer_files_are_refused(saved, tmp_path):
    (tmp_path / "cut").write_bytes(saved.read_bytes()[:5000])
    with zipfile.ZipFile(tmp_path / "newer", "w") as archive:
        archive.writestr("template.json", json.dumps({"format": FORMAT + 1}))
    for name, message in (("cut", "damaged"), ("newer", "newer GC Studio"), ("gone", "cannot be opened")):
        with pytest.raises(StudioError, match=message):
            load_template(tmp_path / name)
