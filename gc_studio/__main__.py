"""The start and the end of the process, for `gc-studio` and `python -m gc_studio`."""

import gc
import sys

from gc_studio.cli import main


def launch() -> None:
    # Importing torch makes a million lasting objects, which the collector would otherwise scan over and over.
    gc.set_threshold(100_000)
    status = main(sys.argv[1:])
    gc.freeze()  # and once more on the way out
    sys.exit(status)


if __name__ == "__main__":
    launch()
