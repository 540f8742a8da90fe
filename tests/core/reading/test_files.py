import io
import os
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from core.errors import UnreadableFile
from core.reading import cache, limits, pages
from core.reading.files import file_digest, page_sizes, read_document, render_page
from core.reading.words_file import WORDS_SUFFIX, write_words


def total(canvas):
    canvas.drawString(50, 200, "Total 12.50")


def encoded(image, kind):
    stream = io.BytesIO()
    image.save(stream, kind)
    return stream.getvalue()


def png_claiming(width, height):
    data = encoded(Image.new("1", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (60, 60, 3), np.uint8))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"", "empty", id="empty"),
        pytest.param(b"Dear customer", "not a PDF", id="text"),
        pytest.param(b"%PDF-1.7\n1 0 obj", "damaged", id="cut PDF"),
        pytest.param(encoded(NOISE, "JPEG")[:1500], "damaged", id="cut JPEG"),
        pytest.param(encoded(NOISE, "PNG")[:1500], "damaged", id="cut PNG"),
        pytest.param(png_claiming(60_000, 60_000), "too large", id="past Pillow's limit"),
        pytest.param(png_claiming(13_000, 13_000), "too large", id="past our limit"),
    ],
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    path = tmp_path / "bad.pdf"
    path.write_bytes(content)
    with pytest.raises(UnreadableFile, match=cause):
        read_document(path)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(UnreadableFile, match="not found"):
        read_document(tmp_path / "gone.pdf")
    with pytest.raises(UnreadableFile, match="folder"):
        read_document(tmp_path)


def test_password_is_not_blamed_for_the_next_file(make_pdf, tmp_path):
    with pytest.raises(UnreadableFile, match="password"):
        read_document(make_pdf(total, encrypt="secret"))
    pdfium.PdfDocument.new().save(tmp_path / "none.pdf")
    with pytest.raises(UnreadableFile, match="no pages"):
        read_document(tmp_path / "none.pdf")


@pytest.mark.parametrize(("limit", "cause"), [("MAX_PAGES", "too many pages"), ("MAX_BYTES", "too large")])
def test_limits(make_pdf, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(UnreadableFile, match=cause):
        read_document(make_pdf(total, total, total))


def test_content_decides_the_format_whatever_the_name(make_pdf, tmp_path):
    path = make_pdf(total).rename(tmp_path / "März 請求書.jpg")
    assert page_sizes(path) == [(400, 300)]


def test_a_copy_is_served_from_the_cache_and_a_damaged_entry_is_replaced(make_pdf, tmp_path, monkeypatch):
    path = make_pdf(total)
    monkeypatch.setenv("GC_STUDIO_HOME", str(tmp_path / "home"))
    document = read_document(path)
    (copy := tmp_path / "copy.pdf").write_bytes(path.read_bytes())
    with monkeypatch.context() as patch:
        patch.delattr(pages, "read_pages")
        assert read_document(copy) == document
    [entry] = (tmp_path / "home" / "readings").glob(f"{file_digest(path)}*")
    entry.write_bytes(entry.read_bytes()[:20])
    assert read_document(path) == document


def test_reading_survives_a_cache_that_cannot_be_written(make_pdf, monkeypatch):
    path = make_pdf(total)
    monkeypatch.setenv("GC_STUDIO_HOME", str(path))
    assert len(read_document(path).pages[0].words) == 2


def test_pages_render_alike_from_many_threads(make_pdf):
    path = make_pdf(total)
    with ThreadPoolExecutor(4) as pool:
        pictures = list(pool.map(lambda _: render_page(path, 0, 600), range(16)))
    assert {(picture.mode, picture.size) for picture in pictures} == {("RGB", (600, 450))}
    assert len({picture.tobytes() for picture in pictures}) == 1


def test_a_full_cache_drops_what_has_lain_unused_longest(make_pdf, tmp_path, monkeypatch):
    monkeypatch.setenv("GC_STUDIO_HOME", str(tmp_path / "home"))
    paths = [make_pdf(lambda canvas, n=n: canvas.drawString(50, 200, f"Total {n}0")) for n in range(3)]
    folder = tmp_path / "home" / "readings"
    for age, path in enumerate(paths[:2]):
        read_document(path)
        [entry] = folder.glob(f"{file_digest(path)}*")
        os.utime(entry, (age, age))
    monkeypatch.setattr(cache, "MOST_BYTES", 2.5 * entry.stat().st_size)
    read_document(paths[0])
    read_document(paths[2])
    assert {entry.name[:64] for entry in folder.iterdir()} == {file_digest(paths[0]), file_digest(paths[2])}


def test_a_file_of_words_has_its_pages_sizes(make_pdf, tmp_path):
    write_words(read_document(make_pdf(total, total)), path := tmp_path / f"sample{WORDS_SUFFIX}")
    assert page_sizes(path) == [(400, 300)] * 2
