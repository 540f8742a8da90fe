import random
from importlib.resources import files
from shutil import copytree
from urllib.error import URLError

import numpy as np
import pytest
from PIL import Image

from core.document import Box, Page, Word
from core.errors import ModelUnavailable
from core.reading.closeup import reread
from core.reading.engines import load_engine
from core.reading.files import read_document
from core.reading.placing import moved
from core.reading.strip_words import split_words, strip_ink, unexplained_print
from core.reading.strips import Character


@pytest.fixture
def read(tmp_path):
    def read(image, ocr="rapidocr"):
        image.save(tmp_path / "scan.png")
        return read_document(tmp_path / "scan.png", ocr).pages[0]

    return read


def by_text(page):
    return {word.text: word for word in page.words}


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 2.5, 353, 93])
def test_boxes_land_on_the_words_of_a_turned_scan(invoice, read, angle):
    image = invoice.image.rotate(-angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    page = read(image)
    words = by_text(page)
    assert words.keys() == invoice.boxes.keys()
    assert abs((page.angle - angle + 180) % 360 - 180) < 0.4
    assert not page.unread
    for text, printed in invoice.boxes.items():
        x, y = np.subtract(printed.centre, np.divide(invoice.image.size, 2))
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        expected = image.width / 2 + x * cos - y * sin, image.height / 2 + x * sin + y * cos
        assert page.to_displayed(words[text].box).centre == pytest.approx(expected, abs=6)
        assert words[text].box.width == pytest.approx(printed.width, abs=8)
        assert words[text].box.height == pytest.approx(26, abs=5)
    assert words["Total"].box.y1 == pytest.approx(words["1,200.50"].box.y1, abs=5)


def test_starts_cut_a_caption_from_its_value(sheet, read):
    page = sheet((400, 90))
    page.write(30, 30, "RM")
    page.write(page.boxes["RM"].x1, 30, "511.30")
    [word] = read(page.image).words
    assert word.text == "RM511.30"
    assert word.starts[2] == pytest.approx(page.boxes["511.30"].x0, abs=4)


@pytest.mark.parametrize(("size", "print_size"), [((420, 7000), 20), ((3500, 4900), 20), ((300, 200), 9)])
def test_long_large_and_coarse_pages(sheet, read, size, print_size):
    page = sheet(size)
    page.write(20, 20, "Receipt 100,00", print_size)
    page.write(20, size[1] - 60, "Balance 5500.00", print_size)
    assert by_text(read(page.image)).keys() == page.boxes.keys()


@pytest.mark.parametrize("size", [(1, 1), (600, 800), (3000, 2)])
def test_blank_paper_has_no_words(read, size):
    assert read(Image.new("RGB", size, "white")).words == ()


def test_a_space_that_the_recogniser_dropped_is_put_back(sheet):
    strip = sheet((200, 48))
    strip.write(8, 4, "27 MAR", 32)
    middles = [18, 38, 73, 97, 119]
    words = split_words(
        strip_ink(np.asarray(strip.image)), [Character(*pair, 1) for pair in zip("27MAR", middles, strict=True)]
    )
    assert [word.text for word in words] == ["27", "MAR"]


@pytest.mark.parametrize(("text", "noted"), [("Gesamt", 1), ("..............", 0), ("||||||||||", 0), ("______", 0)])
def test_letters_that_were_not_read_are_noted_but_dots_and_bars_are_not(sheet, text, noted):
    strip = sheet((320, 48))
    strip.write(8, 4, f"5 {text}", 32)
    assert len(unexplained_print(strip_ink(np.asarray(strip.image)), [Character("5", 18, 1)])) == noted


def test_reread_of_a_turned_page(invoice, read, tmp_path):
    page = read(invoice.image.rotate(90, expand=True))
    readings = reread(tmp_path / "scan.png", 0, page, by_text(page)["1,200.50"].box, "rapidocr")
    assert readings[0][0] == "1,200.50"
    assert 0.5 < readings[0][1] <= 1
    assert reread(tmp_path / "scan.png", 0, page, Box(300, 360, 400, 390), "rapidocr") == []


def test_reread_sees_a_file_that_took_the_name_of_the_last(sheet, read, tmp_path):
    for amount in "1,200.50", "9,847.15":
        printed = sheet((300, 90))
        printed.write(30, 30, amount)
        page = read(printed.image)
        assert reread(tmp_path / "scan.png", 0, page, page.words[0].box, "rapidocr")[0][0] == amount


def test_words_moved_between_frames_stay_where_they_are_displayed():
    chance = random.Random(0)
    for _ in range(100):
        x, y, zoom = chance.uniform(0, 200), chance.uniform(0, 100), chance.uniform(0.2, 3)
        part = Page(300, 200, (Word("a", Box(x, y, x + 30, y + 10)),), chance.choice([0, 90, 180, 270]))
        page = moved(part, Page(800, 900, angle=chance.choice([0, 90, 180, 270])), zoom, (7, 9))
        expected = np.multiply(part.to_displayed(part.words[0].box), zoom) + np.array([7, 9, 7, 9])
        assert page.to_displayed(page.words[0].box) == pytest.approx(tuple(expected))


@pytest.fixture
def easyocr_folder(tmp_path, monkeypatch):
    """EasyOCR's empty folder, on a PC with no network."""

    def offline(*_, **__):
        raise URLError("no network")

    monkeypatch.setattr("easyocr.easyocr.MODULE_PATH", str(tmp_path))
    monkeypatch.setattr("easyocr.utils.urlretrieve", offline)
    load_engine.cache_clear()
    yield tmp_path / "model"
    load_engine.cache_clear()


def test_easyocr_without_its_models_says_what_to_do(easyocr_folder, invoice, read):
    with pytest.raises(ModelUnavailable, match="Connect to the internet once"):
        read(invoice.image, "easyocr")


def test_easyocr_gives_word_boxes_on_a_turned_scan(easyocr_folder, sheet, read):
    copytree(files("easyocr_en_models") / "models", easyocr_folder)
    printed = sheet((520, 160))
    printed.write(30, 30, "Invoice number 2041")
    printed.write(30, 90, "Payable within thirty days")
    page = read(printed.image.rotate(180), "easyocr")
    words = by_text(page)
    assert round(page.angle) == 180
    assert words.keys() == printed.boxes.keys()
    for text, box in printed.boxes.items():
        assert words[text].box.centre == pytest.approx(box.centre, abs=6)
