"""What a worker does for the documents that no template claims."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import Image

from core.progress import Progress
from core.reading.pdf import PdfFile
from core.reading.source import open_source
from core.routing.groups import group_looks
from core.routing.look import Look, decode_look
from core.workspace.files import FileStore, name_of


class Group(NamedTuple):
    name: str  # from the top of its first page; empty if that has no words
    ids: list[int]  # the best sample first


def group(unsorted: Mapping[int, tuple[bytes | None, str]], progress: Progress) -> list[Group]:
    """Takes each document's look and heading, by id."""
    ids = list(unsorted)
    looks = [decode_look(look or b"") or Look(()) for look, _ in unsorted.values()]
    return [Group(unsorted[ids[places[0]]][1], [ids[at] for at in places]) for places in group_looks(looks)]


def excerpt(files: FileStore, file: str, pages: Sequence[int], progress: Progress) -> str:
    """Keeps some pages as a file of their own, since a sample is a whole file."""
    path, name = files.path(file), f"{Path(name_of(file)).stem[:80]} page {pages[0] + 1}"
    with tempfile.TemporaryDirectory() as folder, open_source(path) as source:
        if isinstance(source, PdfFile):
            target = Path(folder) / f"{name}.pdf"
            with pypdfium2.PdfDocument(path) as whole:
                for number in sorted(set(range(len(whole))) - set(pages), reverse=True):
                    whole.del_page(number)
                whole.save(target)
        else:
            target, sizes = Path(folder) / f"{name}.tif", source.page_sizes()
            pictures: list[Image.Image] = [source.render(page, round(max(sizes[page]))) for page in pages]
            pictures[0].save(target, save_all=True, append_images=pictures[1:], compression="tiff_deflate")
        return files.keep(target)
