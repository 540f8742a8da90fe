import gzip
import json

import pytest
from invoices import KEYS, make_invoice, write_labels

from core.document import Box
from core.errors import StudioError
from core.given import read_given_documents
from core.labels_file import read_labels
from core.schema import Key, Label

TEXTS = ["004711", "14.03.2026", "1.234,50", "3", "2,50"]
BOXES = [[100, 100 + 40 * line, 180, 112 + 40 * line] for line in range(len(TEXTS))]
PAGE = {"width": 600, "height": 800, "words": [{"text": t, "box": b} for t, b in zip(TEXTS, BOXES, strict=True)]}


def marked(key, word=0, **more):
    return {"key": key, "page": 0, "boxes": [BOXES[word]], **more}


def sample(*values, **more):
    return {"id": "a", "pages": [PAGE], "values": values, **more}


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / "labels.jsonl").write_bytes(text.encode())
        return read_labels(tmp_path / "labels.jsonl")

    return read


def test_files_are_found_beside_the_labels(tmp_path):
    invoice = make_invoice(tmp_path / "a.pdf", seed=1)
    keys, (taught,) = read_labels(write_labels(tmp_path / "labels.jsonl", [invoice]))
    assert keys == list(KEYS)
    assert [(label.key, label.row) for label in taught.labels] == [(label.key, label.row) for label in invoice.labels]
    assert taught.document.pages[0].words


def test_a_path_written_on_windows(tmp_path, read):
    (tmp_path / "scans").mkdir()
    make_invoice(tmp_path / "scans" / "a.pdf", seed=1)
    assert read({"file": "scans\\a.pdf", "values": [marked("number")]})[1][0].document.pages


def test_what_is_not_declared_is_inferred(read):
    keys, _ = read(
        {"keys": [{"key": "total"}, {"key": "unseen"}, {"key": "code", "kind": "text", "repeats": "many"}]},
        sample(
            marked("number"), marked("date", 1), marked("total", 2), marked("code", 3, kind="number"),
            marked("quantity", 3, row=0), marked("quantity", 4, row=1), marked("refs"), marked("refs", 1),
        ),
    )  # fmt: skip
    assert keys == [
        Key("total", "amount"),
        Key("unseen"),
        Key("code", "text", "many"),
        Key("number"),
        Key("date", "date"),
        Key("quantity", "number", "column"),
        Key("refs", "text", "many"),
    ]


def test_unknown_keys_partial_rows_and_meanings(read):
    values = [marked("total", 2, value=1234.5), {"key": "price", "page": None, "boxes": [], "row": 1}]
    _, (taught,) = read(sample(*values, unscored=["date", "price#3"], partial_rows=True, remark="ignored"))
    assert taught.labels == (Label("total", 0, (Box(*BOXES[2]),), None, "1234.5"),)
    assert (taught.unknown, taught.partial_rows) == ({"date", "price#3", "price#1"}, True)


def test_a_meaning_may_be_typed_in_any_form_that_has_one_reading(read):
    typed = {"date": "14 March 2026", "amount": "1.234,50", "number": "1.250", "tick": True, "text": "007"}
    _, (taught,) = read(sample(*(marked(kind, kind=kind, value=value) for kind, value in typed.items())))
    assert [label.value for label in taught.labels] == ["2026-03-14", "1234.50", "1.250", "true", "007"]


def test_a_file_saved_by_notepad_reads_the_same(read):
    lines = [json.dumps({"keys": [{"key": "größe"}]}, ensure_ascii=False), json.dumps(sample(marked("größe")))]
    assert read("\ufeff" + lines[0] + "\r", " \r", lines[1] + "\r", "") == read(*lines)
    assert read("\r".join(lines)) == read(*lines)


def test_kinds_may_be_typed_in_any_case(read):
    keys, _ = read({"keys": [{"key": "a", "kind": " Amount", "repeats": "MANY"}]}, sample(marked("b", 1, kind="Date")))
    assert keys == [Key("a", "amount", "many"), Key("b", "date")]


def test_boxes_dragged_backwards_or_over_the_edge(read):
    _, (taught,) = read(sample(marked("a", boxes=[[180, 112, 100, 100], [-5, 790, 610, 805]])))
    assert taught.labels[0].boxes == (Box(100, 100, 180, 112), Box(0, 790, 600, 800))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "one whole JSON object"),
        ("[]", "Expected `object`"),
        ({"name": "a.pdf"}, "needs `keys`, `file` or `pages`"),
        ({"file": "a.pdf"}, "no `values`"),
        ({"file": "absent.pdf", "values": []}, "absent.pdf"),
        ({"keys": [{"key": "b", "kind": "money"}]}, '"money" must be one of text, date'),
        ({"keys": [{"key": "a", "kind": "date"}]}, "declared twice"),
        (sample(marked(" ")), r"values\[0\].key"),
        (sample(marked("a", kind="date"), marked("a", kind="amount")), "amount here and date earlier"),
        (sample(marked("a", kind="date", value="03/04/2026")), "3 April 2026 or 4 March 2026. Write it like"),
        (sample(marked("a", page=1)), "pages count from 0"),
        (sample(marked("a", page=None), pages=[PAGE, PAGE]), "needs a `page`"),
        (sample(marked("a", row=-1)), r"values\[0\].row"),
        (sample(marked("a", boxes=[1, 2, 3, 4])), r"boxes\[0\]"),
        (sample(marked("a", boxes=[["nan", 2, 3, 4]])), r"boxes\[0\]"),
        (sample(marked("a", boxes=[[100, 100, 80, 12]])), "a width and a height"),
        (sample(marked("a", boxes=[[900, 100, 980, 112]])), "outside the page, which is 600 by 800"),
        (sample(pages=[]), "no pages"),
        (sample(pages=[PAGE | {"width": 1, "height": 1}]), "units of its boxes"),
        (sample(pages=[PAGE | {"words": [{"text": "a", "box": [9, 99, 9, 9]}]}]), "a width and a height"),
    ],
)
def test_an_error_names_the_line_and_the_cause(read, line, cause):
    with pytest.raises(StudioError, match=f"labels.jsonl, line 3: .*{cause}"):
        read({"keys": [{"key": "a"}]}, "", line)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "names no key"), ("{}".encode("utf-16"), "not UTF-8"), (None, "cannot be read")]
)
def test_a_file_that_is_no_use_at_all(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "labels.jsonl").write_bytes(content)
    with pytest.raises(StudioError, match=cause):
        read_labels(tmp_path / "labels.jsonl")


def test_given_documents_may_be_gzipped(tmp_path):
    page = PAGE | {"words": [{"text": "Total\0\n", "box": [1, 2, 3, 4], "line": 7}, {"text": " ", "box": [1, 2, 3, 4]}]}
    page["words"].append({"text": None, "box": [1, 2, 3, 4]})
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(json.dumps({"id": 12, "pages": [page]}).encode()))
    ((name, document),) = read_given_documents(tmp_path / "in.jsonl.gz")
    assert (name, [(word.text, word.line) for word in document.pages[0].words]) == ("12", [("Total", 7)])
