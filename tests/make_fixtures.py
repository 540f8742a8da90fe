"""Saves a template and a workspace as this version writes them, for every later version to open.

Run it once for each release: python tests/make_fixtures.py. It never writes over an earlier release's folder.

The template is whole. To keep the workspace small, its models are saved without their tensors and marked as older, so
that they are refitted from their samples.
"""

import json
import os
import sys
import tempfile
import tomllib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

# The root goes first, or tests/core would pass for the package core.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from invoices import CUSTOMER, DATE, NUMBER, ORDER, TOTAL, make_invoice
from office import decide, finish
from pages import invoice_sample

from core.export.profile import Column, Profile
from core.export.spool import write_draft
from core.extraction.extractor import Extractor
from core.jobs.learning import train
from core.progress import silent
from core.reading.files import read_document
from core.schema import Check, Rules, Settings
from core.teaching.lesson import lesson_from
from core.template import load_template, save_template
from core.workspace import backup, transfer
from core.workspace.documents.queue import Placement
from core.workspace.exporting import Exports
from core.workspace.profiles import Profiles
from core.workspace.templates import Model
from core.workspace.workspace import Workspace

TESTS = Path(__file__).resolve().parent
LEDGER = Profile(
    "Ledger",
    (
        Column("Account", "constant", by_template={"Larkfield": "70001"}),
        *(Column(name, "value", name) for name in (NUMBER, DATE, CUSTOMER, TOTAL)),
    ),
    format=".csv",
    delimiter=";",
    decimal=",",
    dates="DD.MM.YYYY",
)


def teach(workspace, scratch):
    """Trains twice, so that there is a version to go back to."""
    sample, templates = make_invoice(scratch / "sample.pdf", 1, rows=3), workspace.templates
    lesson = lesson_from(sample.keys, invoice_sample(sample), workspace.files.keep(sample.path))
    template_id = templates.create("Larkfield", lesson)
    for seed in (0, 1):
        templates.save_settings(template_id, settings := Settings(seed=seed))
        model = train(Model("", "fit", settings, lesson, {}), [], workspace.files, silent).model
        templates.save_model(template_id, model)
    rules = Rules("relaxed", dropped=(Check("required", model.ids[ORDER]),), identifier=model.ids[NUMBER])
    templates.save_rules(template_id, rules, "Order number may be empty")
    Profiles(workspace).save([LEDGER])
    return template_id


def extract(workspace, template_id, path):
    documents, model = workspace.documents, workspace.templates.model(template_id)
    documents.add(template_id, [Path(path.name)])  # by its name alone, so that no folder of this PC is kept
    (document_id,) = documents.uncopied(1)
    documents.record_copies({document_id: workspace.files.keep(path)})
    workspace.queue.place(documents.entry(document_id), [Placement(None, template_id)], "")
    result = Extractor(load_template(workspace.files.path(model.file))).extract(read_document(path), path.name)
    documents.record_result(document_id, result, model.lesson.fields, model.file)
    return document_id


def export(workspace, template_id, path):
    exports = Exports(workspace)
    survey = finish(exports.survey([template_id]))
    delivery = finish(exports.gather(list(survey.due), survey.shapes, path, lambda _: None))
    write_draft(exports.spool, len(delivery.documents), survey.shapes, LEDGER, path, delivery.draft, silent)
    exports.publish(delivery)
    finish(exports.settle())
    return path.read_text("utf-8-sig")


def make(folder, scratch):
    with closing(Workspace(scratch / "workspace")) as workspace:
        template_id = teach(workspace, scratch)
        names = ("corrected", "rejected", "undecided")
        invoices = [make_invoice(scratch / f"{name}.pdf", seed, rows=2) for seed, name in enumerate(names, 2)]
        corrected, rejected, _ = (extract(workspace, template_id, invoice.path) for invoice in invoices)
        decide(workspace, corrected, "approved", **{CUSTOMER: "Müller & Söhne"})
        decide(workspace, rejected, "rejected")
        expected = {
            "export": export(workspace, template_id, scratch / "ledger.csv"),
            "labels": len(workspace.templates.lesson(template_id).samples[0].labels),
            "audit": [line.action for line in workspace.audit.lines()],
            "undecided": [[key, row, value.value] for (key, row), value in invoices[-1].values.items()],
        }
        folder.mkdir(parents=True)
        (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")
        parcel = transfer.parcel_of(workspace, template_id)
        transfer.write_parcel(parcel, workspace.files, folder / "Larkfield.gctemplate", with_images=True)
        for path in (workspace.files.path(one.model.file) for one in workspace.templates.versions(template_id)):
            template = load_template(path)
            learned, versions = replace(template.learned, vocabulary={}), replace(template.versions, features=0)
            save_template(replace(template, learned=learned, versions=versions, tensors={}), path)
        backup.backing_up(workspace, folder / "workspace.gcbackup")(silent)


if __name__ == "__main__":
    version = tomllib.loads((TESTS.parent / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    target = Path(sys.argv[1] if sys.argv[1:] else TESTS / "fixtures") / version
    if target.exists():
        sys.exit(f"{target} is kept as it is. Raise the version first.")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"GC_STUDIO_HOME": scratch, "LOGNAME": "clerk"}  # the audit trail names the user
        make(target, Path(scratch))
