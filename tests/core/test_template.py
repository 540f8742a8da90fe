import json
import zipfile
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from invoices import DUE, NET, TOTAL, make_invoice
from office import rename_field
from pages import expected, found, invoice_sample

from core.errors import StudioError
from core.export.profile import Column, Profile
from core.extraction.extractor import Extractor
from core.reading.files import read_document
from core.schema import Check, Rules, Settings
from core.template import FEATURES, FORMAT, load_template, save_template
from core.training.fit import fit
from core.workspace import transfer
from core.workspace.profiles import Profiles
from core.workspace.workspace import Workspace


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


def changing_tensors(change):
    def spoil(entries):
        tensors = safetensors.numpy.load(entries["weights.safetensors"])
        change(tensors, next(name for name in tensors if name.startswith("model.")))
        return entries | {"weights.safetensors": safetensors.numpy.save(tensors)}

    return spoil


def changing_description(change):
    def spoil(entries):
        description = json.loads(entries["template.json"])
        change(description["template"])
        return entries | {"template.json": json.dumps(description)}

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (changing_tensors(lambda tensors, name: tensors.pop(name)), "missing or have the wrong shape"),
        (changing_tensors(lambda tensors, name: tensors.update({name: np.ones((3, 1, 2))})), "wrong shape"),
        (changing_tensors(lambda tensors, name: tensors.update({name: tensors[name] * np.nan})), "not valid"),
        (changing_description(lambda template: template["learned"]["steps"].pop()), "wrong shape"),
        (changing_description(lambda template: template["keys"].pop()), "do not agree"),
        (changing_description(lambda template: template["samples"][0]["labels"][0].update(page=3)), "not there"),
        (lambda entries: entries | {"weights.safetensors": b"12345678{}"}, "model cannot be read"),
        (lambda entries: {"template.json": entries["template.json"]}, "weights.safetensors is missing"),
        (lambda entries: entries | {"../outside": b""}, "unsafe name"),
        (lambda entries: entries | {"/outside": b""}, "unsafe name"),
    ],
)
def test_a_sound_zip_with_unsound_contents_is_refused(saved, tmp_path, spoil, cause):
    with zipfile.ZipFile(saved) as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        for name, content in spoil({name: good.read(name) for name in good.namelist()}).items():
            bad.writestr(name, content)
    with pytest.raises(StudioError, match=f"damaged: .*{cause}"):
        load_template(tmp_path / "bad")


def test_an_oversized_entry_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "big", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("template.json", "{}")
        archive.getinfo("template.json").file_size = 10**9
    with pytest.raises(StudioError, match="too large"):
        load_template(tmp_path / "big")


@pytest.fixture
def offices(tmp_path):
    with closing(Workspace(tmp_path / "ours")) as ours, closing(Workspace(tmp_path / "theirs")) as theirs:
        yield ours, theirs


def imported(workspace, path):
    return transfer.add_parcel(workspace, transfer.read_parcel(path, workspace.files))


def shared(workspace, template_id, path, with_images=False):
    transfer.write_parcel(transfer.parcel_of(workspace, template_id), workspace.files, path, with_images)
    return path


def test_a_renamed_field_travels_with_its_rules_and_profiles_and_needs_no_training(saved, offices, tmp_path):
    ours, theirs = offices
    own = imported(ours, saved)
    ids = ours.templates.model(own).ids
    ours.templates.save_rules(
        own, Rules("strict", (Check("iban", ids[DUE]),), (Check("required", ids[NET]),), ids[TOTAL])
    )
    columns = (Column("Code", "constant", by_template={"t": "A1"}), Column("Sum", "value", TOTAL))
    Profiles(ours).save([Profile("Books", columns)])
    rename_field(ours, own, TOTAL, "Gross")
    rename_field(ours, own, NET, TOTAL)

    template, other = (
        load_template(shared(ours, own, tmp_path / "Acme.gctemplate")),
        make_invoice(tmp_path / "o.pdf", 2),
    )
    names = {TOTAL: "Gross", NET: TOTAL}
    result = Extractor(template).extract(read_document(other.path), "")
    assert found(result) == {(names.get(key, key), row): value for (key, row), value in expected(other).items()}
    assert [value.key for value in result.values if any("IBAN" in flag for flag in value.flags)] == [DUE]
    assert (template.rules.strictness, template.rules.identifier) == ("strict", "Gross")
    assert [(check.rule, check.key) for check in template.rules.dropped] == [("required", TOTAL)]

    for _ in range(2):
        there = imported(theirs, tmp_path / "Acme.gctemplate")
    assert theirs.templates.named_rules(there) == template.rules
    (profile,) = Profiles(theirs).all()
    assert [column.content_for("Acme (2)") for column in profile.columns] == ["A1", "Gross"]
    assert profile.columns[0].content_for("A new supplier") == ""


def test_without_images_it_gives_training_the_very_same_samples(saved, offices):
    ours, _ = offices
    lesson, (sample,) = ours.templates.lesson(imported(ours, saved)), load_template(saved).samples
    (marked,) = lesson.samples
    assert lesson.for_training(marked, read_document(ours.files.path(marked.file))) == sample


def test_images_go_only_when_asked_for(saved, offices, tmp_path):
    ours, theirs = offices
    own, original = imported(ours, saved), saved.with_name("sample.pdf")
    model = ours.templates.model(own)
    lesson = model.lesson.with_sample(replace(model.lesson.samples[0], file=ours.files.keep(original)))
    ours.templates.save_model(own, replace(model, lesson=lesson))
    assert b"%PDF" not in shared(ours, own, tmp_path / "bare.gctemplate").read_bytes()
    (sample,) = theirs.templates.lesson(imported(theirs, shared(ours, own, tmp_path / "a.gctemplate", True))).samples
    assert theirs.files.path(sample.file).read_bytes() == original.read_bytes()

    part = lesson.with_sample(replace(lesson.samples[0], pages=(0,)))  # its file holds other documents too
    ours.templates.save_model(own, replace(model, lesson=part))
    assert b"%PDF" not in shared(ours, own, tmp_path / "part.gctemplate", True).read_bytes()


def test_a_duplicate_outlives_its_original(saved, tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        original = imported(workspace, saved)
        workspace.templates.save_rules(original, Rules("strict"))
        copy = transfer.duplicate(workspace, original, "t")
        workspace.templates.delete(original)
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        assert [one.name for one in workspace.templates.all()] == ["t (2)"]
        template = load_template(shared(workspace, copy, tmp_path / "copy.gctemplate"))
    assert (template.samples, template.rules.strictness) == (load_template(saved).samples, "strict")
