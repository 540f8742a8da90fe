"""How long work reports on itself."""

from collections.abc import Callable

# Called with a sentence for the user and the share done (None if unknown). To cancel the work, it raises.
Progress = Callable[[str, float | None], None]


def silent(message: str, done: float | None) -> None:
    pass
