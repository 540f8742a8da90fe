"""Times the window's work as a clerk meets it. Run it on an idle machine, with the encoder already downloaded.

python benchmarks/window.py [--documents 30]
"""

import argparse
import gc
import os
import statistics
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from stalls import Stalls, do_without_a_display

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("", "tests"))


def report(step, seconds, stall=None):
    print(f"{step:<48}{seconds:>9.2f}{'' if stall is None else round(stall * 1000):>20}", flush=True)


def time_work(folder, count):
    from clerk import Clerk
    from invoices import make_invoice

    samples = [make_invoice(folder / f"sample-{seed}.pdf", seed, rows=4) for seed in range(10)]
    (batch := folder / "batch").mkdir()
    for seed in range(count):
        make_invoice(batch / f"{seed}.pdf", 100 + seed)

    with closing(Clerk(folder / "workspace")) as clerk:
        gc.freeze()  # as the app does once it has started
        stalls = Stalls()

        @contextmanager
        def timed(step):
            stalls.restart()
            started = time.perf_counter()
            yield
            seconds = time.perf_counter() - started
            clerk.linger(0.02)
            report(step, seconds, stalls.longest)

        def train(step):
            clerk.wait_until_idle()
            with timed(step):
                clerk.train()
            clerk.view.training.cancel()  # on a GPU, the fine-tuning that follows would disturb the other timings

        clerk.start_template("Benchmark", samples[0].path)
        clerk.mark(*(label for label in samples[0].labels if label.row in (None, 0)))
        clerk.wait_until_idle()
        clerk.press("Confirm sample")
        train("Train on one page")

        clerk.drop(*(sample.path for sample in samples[1:]))
        clerk.wait(lambda: len(clerk.project.lesson.samples) == len(samples))
        for _ in samples[1:]:
            clerk.wait_for_page()
            clerk.wait_until_idle()
            clerk.press("Confirm sample")
        train("Train on ten pages")

        with timed(f"Extract {count} one-page PDFs"):
            clerk.extract(batch)

        clerk.review("0.pdf")
        turns = []
        stalls.restart()
        for _ in range(min(count - 1, 10)):
            clerk.linger(0.5)  # a glance at the document
            started = time.perf_counter()
            clerk.click(clerk.view.review.next_button)
            clerk.wait_for_page()
            turns.append(time.perf_counter() - started)
        report("Open the next document (median)", statistics.median(turns), stalls.longest)

        for number in range(200):
            clerk.studio.workspace.templates.create(f"Supplier {number}", clerk.project.lesson)
        with timed("List 200 templates and open one"):
            clerk.window.open_template(100)
            clerk.app.processEvents()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--documents", type=int, default=30, help="how many to extract, 2 or more")
    count = parser.parse_args().documents
    do_without_a_display()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GC_STUDIO_HOME"] = folder  # nothing is cached from an earlier run
        print(f"{'Step':<48}{'seconds':>9}{'longest stall, ms':>20}")
        time_work(Path(folder), count)


if __name__ == "__main__":
    main()
