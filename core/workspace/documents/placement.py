"""What a reader tells the workspace about a file. It stands alone, so that readers need not import the database."""

from typing import NamedTuple


class Placement(NamedTuple):
    """Where one document of a file belongs."""

    pages: tuple[int, ...] | None  # None for the whole file
    template_id: int | None
    route_doubt: str | None = None
    cut_doubt: str | None = None
    look: bytes | None = None  # if no template claims it
    heading: str = ""  # likewise: the first words of its letterhead
