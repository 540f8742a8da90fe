"""What the command line shows: progress, messages and tables."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from core.progress import Progress, silent

_MOST_LISTED = 10


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, and nothing in a pipe or a log."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield silent
        return
    from tqdm import tqdm

    with tqdm(total=1, desc="Starting", bar_format="{desc}", leave=False, smoothing=0, dynamic_ncols=True) as bar:

        def show(message: str, done: float | None) -> None:
            measured = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
            bar.bar_format = "{desc} [{elapsed}]" if done is None else measured
            bar.n = min(done or 0, 1)
            bar.set_description_str(printable(message))

        yield show


def say(message: str) -> None:
    """Messages go to standard error, which leaves standard output to the tables."""
    print(printable(message), file=sys.stderr)


def say_list(heading: str, entries: Sequence[str]) -> None:
    if entries:
        more = [f"and {len(entries) - _MOST_LISTED} more"] if len(entries) > _MOST_LISTED else []
        say("\n  ".join([heading, *(entry.replace("\n", r"\n") for entry in entries[:_MOST_LISTED]), *more]))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column is set to the left and the figures to the right."""
    encoding = sys.stdout.encoding or "utf-8"
    cells = [[printable(cell).encode(encoding, "backslashreplace").decode(encoding) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]) for name, *figures in cells]
    try:
        print("\n".join(lines), flush=True)
    except BrokenPipeError:  # `head` has seen enough; Python would try once more on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def printable(text: str) -> str:
    """A file name or a key must not be able to send commands to the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
