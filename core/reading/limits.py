"""The most that one file may hold. Each is checked before the work that it bounds."""

from core.errors import UnreadableFile

MAX_BYTES = 500_000_000
MAX_PAGES = 2_000
MAX_PIXELS = 150_000_000  # of one image page; A3 at 600 dpi has 70 million


def check_bytes(count: int) -> None:
    if not count:
        raise UnreadableFile("The file is empty. Save or download it again.")
    if count > MAX_BYTES:
        raise UnreadableFile(f"The file is too large: the limit is {MAX_BYTES // 10**6} MB. Split it into parts.")


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise UnreadableFile(f"The file has too many pages: the limit is {MAX_PAGES:,}. Split it into parts.")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise too_many_pixels()


def too_many_pixels() -> UnreadableFile:
    return UnreadableFile(
        f"The image is too large: the limit is {MAX_PIXELS // 10**6} million pixels a page. Scan it at 300 dpi."
    )
