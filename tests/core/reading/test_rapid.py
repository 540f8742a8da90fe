import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from core.reading.engines import load_engine
from core.reading.rapid import RapidEngine
from core.reading.strips import read_strip, read_with_care, text_of


def strip_of(sheet, text):
    strip = sheet((20 * len(text) + 8, 48))
    strip.write(8, 4, text, 32)
    return np.asarray(strip.image)


def test_clear_print_is_read_at_a_glance(sheet):
    engine = RapidEngine()
    engine.recognise = None
    assert text_of(read_strip(engine, strip_of(sheet, "Total 1,100.05"))) == "Total 1,100.05"


@pytest.mark.parametrize("width", [16, 104, 328, 1000])
def test_no_strip_gets_fewer_columns_than_its_width_gives(width):
    # Doubled figures in tight print were read as one, with no doubt, when strips were narrowed.
    engine, strip = load_engine("rapidocr"), np.full((48, width, 3), 255, np.uint8)
    assert len(engine.glance(strip)) == len(engine.recognise(strip)) >= width / 8


def test_a_doubtful_score_comes_from_the_careful_reading(sheet):
    engine = load_engine("rapidocr")
    smudged = np.asarray(Image.fromarray(strip_of(sheet, "Ref 8B30e6c5")).resize((36, 7)).resize((248, 48)))
    characters = read_strip(engine, smudged)
    assert min(character.score for character in characters) < 0.9
    assert characters == read_with_care(engine, smudged)


class FaintPoint:
    """Its glance is sure of "12", and all but sees a point between the two."""

    alphabet = ("", " ", "1", "2", ".")

    def glance(self, strip):
        return np.array([[0, 0, 1, 0, 0], [0.6, 0, 0, 0, 0.4], [0, 0, 0, 1, 0]])

    def recognise(self, strip):
        return np.eye(5)[[2, 4, 3]]


def test_a_character_that_a_glance_nearly_saw_earns_a_careful_reading():
    assert text_of(read_strip(FaintPoint(), np.zeros((48, 24, 3), np.uint8))) == "1.2"


def test_rare_characters_are_still_read(sheet):
    strip = sheet((100, 48))
    strip.draw.rectangle((10, 9, 40, 39), outline="black", width=3)
    for stroke in (
        (25, 9, 25, 39),
        (10, 24, 40, 24),
        (57, 10, 87, 10),
        (60, 24, 84, 24),
        (55, 38, 89, 38),
        (72, 10, 72, 38),
    ):
        strip.draw.line(stroke, "black", 3)
    assert text_of(read_strip(load_engine("rapidocr"), np.asarray(strip.image))) == "田王"


def test_each_line_of_a_page_detected_in_bands_is_found_once(sheet):
    page = sheet((1000, 1300))
    for y in range(10, 1280, 23):
        page.write(20, y, "Payable within thirty days of the date of this invoice", 14)
    lines = load_engine("rapidocr").find_lines(np.asarray(page.image))
    assert sorted(corners[:, 1].mean() for corners in lines) == pytest.approx(range(19, 1289, 23), abs=3)


SCRIPT = """
import sys, pathlib
from core.reading.threads import use_threads
use_threads(1)
from core.reading.files import read_document
print(*(word.text for word in read_document(pathlib.Path(sys.argv[1])).pages[0].words))

import cv2
from core.reading.engines import load_engine
model = load_engine("rapidocr")._detector._request.get_compiled_model()
assert model.get_property("INFERENCE_PRECISION_HINT").get_type_name() == "f32"
assert model.get_property("INFERENCE_NUM_THREADS") == cv2.getNumThreads() == 1
assert "torch" not in sys.modules
"""


def test_a_reader_process_with_one_thread_and_no_bf16(invoice, tmp_path):
    invoice.image.save(tmp_path / "scan.png")
    settings = {"GC_STUDIO_BF16": "0", "GC_STUDIO_HOME": str(tmp_path)}
    command = [sys.executable, "-c", SCRIPT, tmp_path / "scan.png"]
    said = subprocess.check_output(command, env=os.environ | settings, text=True)
    assert sorted(said.split()) == sorted(invoice.boxes)
