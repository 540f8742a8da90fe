import os
import re
import subprocess
import sys
from collections import Counter
from statistics import median

import numpy as np
import pytest

from core.training.synthetic import generate
from core.training.synthetic.lexicon import roles


@pytest.fixture(scope="module")
def made():
    return [generate(seed) for seed in range(400)]


def words_of(generated):
    return generated.document.pages[0].words


def text_of(generated, boxes):
    """The characters under each box, which must lie within exactly one word."""
    texts = []
    for box in boxes:
        [word] = [
            word
            for word in words_of(generated)
            if (word.box.y0, word.box.y1) == (box.y0, box.y1) and word.box.x0 <= box.x0 < box.x1 <= word.box.x1
        ]
        if box == word.box:
            texts.append(word.text)
        else:
            texts.append("".join(c for c, x in zip(word.text, word.starts, strict=True) if box.x0 <= x < box.x1))
    return texts


def test_a_seed_gives_the_same_document_in_every_process():
    code = "from core.training.synthetic import generate; print(ascii([generate(seed) for seed in range(12)]))"
    env = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True).stdout
    assert printed.strip() == ascii([generate(seed) for seed in range(12)])


def test_words_are_whole_and_on_the_page(made):
    for generated in made:
        [page] = generated.document.pages
        for word in page.words:
            assert 0 <= word.box.x0 < word.box.x1 <= page.width
            assert 0 <= word.box.y0 < word.box.y1 <= page.height
            assert word.line is not None
            assert not re.search(r"\s|[{}|]\w|<[A-Z]", word.text)
            assert len(word.starts) in (0, len(word.text))


def test_words_overlap_no_more_than_loose_ocr_boxes_do(made):
    for seed, generated in enumerate(made):
        boxes = np.array([word.box for word in words_of(generated)])
        shared = np.minimum(boxes[:, None, 2:], boxes[None, :, 2:]) - np.maximum(boxes[:, None, :2], boxes[None, :, :2])
        np.fill_diagonal(shared[..., 0], 0)
        heights = boxes[:, 3] - boxes[:, 1]
        assert (shared.min(axis=2) < 0.4 * np.maximum(heights[:, None], heights)).all(), seed


def test_values_and_captions_cover_printed_characters(made):
    for generated in made:
        for field in generated.fields:
            assert field.key.repeats != "one" or len(field.values) <= 1
            for value, caption in zip(field.values, field.captions, strict=True):
                assert value and all(text_of(generated, value + caption))
                assert all(box.centre[0] < value[0].centre[0] for box in caption)


def test_values_look_like_their_kind(made):
    figures = [
        "".join(text_of(generated, value))
        for generated in made
        for field in generated.fields
        for value in field.values
        if field.key.kind in ("amount", "number", "date")
    ]
    # The rest are OCR slips, such as l for 1, and figures that were not read beside their currency.
    assert sum(any(map(str.isdigit, text)) for text in figures) > 0.98 * len(figures)


def test_a_name_means_one_role_within_a_document(made):
    for generated in made:
        owners = {}
        for field in generated.fields:
            for name in (field.key.name, *field.names):
                assert owners.setdefault(re.sub(r"[\W_]", "", name.lower()), field.role) == field.role


def test_a_name_that_fits_a_printed_value_is_not_given_to_an_absent_field_in_another_spelling(made):
    for generated in made:
        fields = {field.role: field for field in generated.fields}
        if "cash" in fields and fields["cash"].values and "wallet" in fields:
            assert not [name for name in fields["wallet"].names if re.search("am.*t.?paid", name.lower())]


def test_the_mix_is_compact_and_shows_every_usual_role(made):
    families = Counter(generated.family for generated in made)
    assert families["receipt"] > families["invoice"] > families["form"] > 0
    assert median(len(words_of(generated)) for generated in made) < 100
    assert all(any(not field.values for field in generated.fields) for generated in made)
    printed = {field.role for generated in made for field in generated.fields if field.values}
    usual = {role.id for role in roles().values() if role.group in ("seller", "buyer", "items", "options", "payment")}
    assert usual <= printed


def test_an_order_is_not_said_to_lack_an_order_number(made):
    orders = 0
    for generated in made:
        fields = {field.role: field for field in generated.fields}
        title = " ".join(text_of(generated, fields["title"].values[0])).lower() if "title" in fields else ""
        if generated.family == "invoice" and "order" in title:
            orders += 1
            assert "order_number" not in fields
    assert orders
