"""Image files as pages: upright by their tags, with square pixels, in 8-bit RGB on white."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from core.errors import UnreadableFile
from core.reading import limits

pi_heif.register_heif_opener(thumbnails=False)
# Pillow's own, lower threshold only warns; `limits` refuses.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "HEIF")
_SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)


class ImageFile:
    def __init__(self, path: Path) -> None:
        with _explaining_failures():
            self._image = Image.open(path, formats=_FORMATS)

    def close(self) -> None:
        self._image.close()

    def page_sizes(self) -> list[tuple[float, float]]:
        sizes: list[tuple[float, float]] = []
        with _explaining_failures():
            # Further frames of other formats are previews, depth maps or animation.
            count = self._image.n_frames if isinstance(self._image, TiffImagePlugin.TiffImageFile) else 1
            limits.check_pages(count)
            for number in range(count):
                self._image.seek(number)
                width, height = self._displayed_size()
                sizes.append((float(width), float(height)))
        return sizes

    def picture(self, number: int) -> Image.Image:
        """The page at its displayed size."""
        with _explaining_failures():
            self._image.seek(number)
            size = self._displayed_size()
            picture = _to_rgb(ImageOps.exif_transpose(self._image))
            return picture if picture.size == size else picture.resize(size, Image.Resampling.BICUBIC)

    def render(self, number: int, long_side: int) -> Image.Image:
        picture = self.picture(number)
        scale = long_side / max(picture.size)
        size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
        return picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)

    def _displayed_size(self) -> tuple[int, int]:
        image = self._image
        width, height = image.size
        limits.check_pixels(width, height)
        across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
        if image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS_ORIENTATIONS:
            across, down = down, across
            if image.format != "TIFF":  # whose size Pillow gives already turned
                width, height = height, width
        # A fax has fewer dots down than across.
        if across > 0 and down > 0 and 1.05 < max(across, down) / min(across, down) < 5:
            width, height = round(width * max(1, down / across)), round(height * max(1, across / down))
            limits.check_pixels(width, height)
        return width, height


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # deep grey, which `convert` would clip to white
        levels = np.asarray(image, np.float32)
        image = Image.fromarray((levels.clip(0) * (255 / (levels.max() or 1))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


@contextmanager
def _explaining_failures() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise limits.too_many_pixels() from error
    except UnidentifiedImageError as error:
        raise UnreadableFile(
            "The file is not a PDF, PNG, JPEG, TIFF, WebP or HEIC file, or it is damaged. Save it again as a PDF."
        ) from error
    except (OSError, ValueError, EOFError, SyntaxError, TypeError, KeyError, RuntimeError, struct.error) as error:
        # Pillow's decoders report bad data in all these ways.
        raise UnreadableFile("The image is damaged or incomplete. Scan or download it again.") from error
