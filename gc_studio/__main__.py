"""The start and the end of the process, for `gc-studio` and `python -m gc_studio`."""

import gc
import os
import sys

from gc_studio.cli import main


def launch() -> None:
    if getattr(sys, "frozen", False):  # a packaged program is started again for each worker process
        from multiprocessing import freeze_support

        freeze_support()
    if {"extract", "watch"}.intersection(sys.argv[1:2]):
        # The model's idle threads would otherwise spin on the cores that the readers need.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # Importing torch makes a million lasting objects, which the collector would otherwise scan over and over.
    gc.set_threshold(100_000)
    status = main(sys.argv[1:])
    gc.freeze()  # and once more on the way out
    sys.exit(status)


if __name__ == "__main__":
    launch()
