import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageOps

from core.reading.files import page_sizes, read_document, render_page

# The program's own HEIC library only decodes, so the files are written by its sibling.
Image.register_save("HEIF", pillow_heif.as_plugin._save_heif)


def turned_with_tag(image, path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif.tobytes())


def deep_grey(image, path):
    Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 240 + 4000).save(path)


def transparent(image, path):
    ink = Image.new("RGBA", image.size)
    ink.putalpha(ImageOps.invert(image.convert("L")))
    ink.save(path)


def fax(image, path):
    squashed = image.resize((image.width, image.height // 2)).convert("1", dither=Image.Dither.NONE)
    squashed.save(path, compression="group4", dpi=(200, 100))


def with_preview(image, path):
    image.save(path, "MPO", save_all=True, append_images=[image.reduce(4)])


@pytest.mark.parametrize(
    ("suffix", "save"),
    [
        *[(suffix, Image.Image.save) for suffix in ("png", "jpg", "tif", "webp", "heic")],
        *[(suffix, turned_with_tag) for suffix in ("png", "jpg", "tif", "webp", "heic")],
        ("tif", deep_grey),
        ("png", deep_grey),
        ("png", transparent),
        ("tif", fax),
        ("jpg", with_preview),
        ("jpg", lambda image, path: image.convert("CMYK").save(path)),
    ],
)
def test_every_way_of_saving_shows_the_same_page(invoice, tmp_path, suffix, save):
    path = tmp_path / f"page.{suffix}"
    save(invoice.image, path)
    assert page_sizes(path) == [invoice.image.size]
    shown = np.asarray(render_page(path, 0, invoice.image.width), float)
    original = np.asarray(invoice.image, float)
    assert np.corrcoef(shown.ravel(), original.ravel())[0, 1] > 0.8
    assert np.median(shown) > 250


def test_each_frame_of_a_tiff_is_a_page(sheet, tmp_path):
    first, second = sheet((400, 100)), sheet((300, 120))
    first.write(20, 30, "First sheet")
    second.write(20, 30, "Second one")
    first.image.save(tmp_path / "two.tif", save_all=True, append_images=[second.image])
    pages = read_document(tmp_path / "two.tif").pages
    assert [(page.width, [word.text for word in page.words]) for page in pages] == [
        (400, ["First", "sheet"]),
        (300, ["Second", "one"]),
    ]
