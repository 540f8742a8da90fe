"""How many threads this process gives to reading."""

import os

_VARIABLE = "OPENCV_FOR_THREADS_NUM"  # OpenCV's own, so that setting it imports nothing


def use_threads(count: int) -> None:
    """Call it before the process reads anything. Several readers of one thread each beat one of many threads."""
    os.environ[_VARIABLE] = str(count)


def thread_count() -> int:
    """0 leaves the choice to the libraries, which take every core."""
    return int(os.environ.get(_VARIABLE, 0))
