"""Times each command as a whole process, start-up included, on files that it has not seen before."""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from workload import print_row, workload


def measure(name: str, *arguments: str | Path, pages: int = 0) -> None:
    start, peak, cpu = time.perf_counter(), 0, 0.0
    with tempfile.TemporaryFile("w+") as said:
        process = psutil.Popen([sys.executable, "-m", "gc_studio", *arguments], stdout=said, stderr=said)
        while process.poll() is None:
            with suppress(psutil.Error):  # it may end between the two looks
                peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        if process.returncode:
            said.seek(0)
            sys.exit(f"{said.read()}{name} ended with status {process.returncode}")
    print_row(name, seconds, cpu, f"{peak / 1e6:.0f}", pages / seconds if pages else "")


def main() -> None:
    with workload(__doc__) as work:
        template = work.folder / "trained.gctemplate"
        print_row("", "seconds", "CPU s", "peak MB", "pages/s")
        measure("--help", "--help")
        for name, labels in work.trainings():
            measure(name, "train", labels, "-o", template)
        measure("evaluate, 1 x 1 page, read before", "evaluate", template, labels)
        for name, path, pages in work.extractions():
            measure(name, "extract", template, path, "-o", work.folder / "out.xlsx", pages=pages)


if __name__ == "__main__":
    main()
