"""Times each command with its start-up and its worker processes, on files that it has not seen before."""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from workload import print_row, workload


def measure(name: str, *arguments: str | Path, pages: int = 0) -> None:
    start, peak, cpu = time.perf_counter(), 0, {}
    with tempfile.TemporaryFile("w+") as said:
        process = psutil.Popen([sys.executable, "-m", "gc_studio", *arguments], stdout=said, stderr=said)
        while process.poll() is None:
            with suppress(psutil.Error):  # one may end between two looks
                family = [process, *process.children()]
                peak = max(peak, sum(one.memory_info().rss for one in family))
                cpu |= {one.pid: sum(one.cpu_times()[:2]) for one in family}
            time.sleep(0.05 if cpu and time.perf_counter() - start > 1 else 0.01)
        seconds = time.perf_counter() - start
        if process.returncode:
            said.seek(0)
            sys.exit(f"{said.read()}{name} ended with status {process.returncode}")
    print_row(name, seconds, sum(cpu.values()), f"{peak / 1e6:.0f}", pages / seconds if pages else "")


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
        for name, templates, pile, pages in work.piles(template):
            measure(f"extract, {name}", "extract", templates, pile, "-o", work.folder / "out.xlsx", pages=pages)
            measure("  again, 1 page", "extract", templates, min(pile.iterdir()), "-o", work.folder / "out.xlsx")
        for name, inbox, pages in work.inboxes():
            watch = ("watch", template, inbox, "-o", inbox / "out.jsonl", "--once", "--settle", "0")
            measure(name, *watch, pages=pages)
            measure("  again, nothing new", *watch)


if __name__ == "__main__":
    main()
