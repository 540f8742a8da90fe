"""Makes the pictures in docs/images from the real window.

xvfb-run -s "-screen 0 2800x2100x24" python docs/make_screenshots.py [--all FOLDER]
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]
IN_THE_DOCS = {"teach-light": "teach", "items-light": "line-items", "extract-light": "extract"}
IN_THE_DOCS |= {"review-light": "review", "review-dark": "review-dark", "export-light": "export"}
IN_THE_DOCS |= {"columns-light": "columns"}


def tour(folder, size):
    """Does a clerk's whole job, and yields at each sight worth keeping."""
    from clerk import Clerk
    from invoices import CUSTOMER, DATE, DUE, NET, NUMBER, TAX, TOTAL, make_invoice

    from ui.state.project import Step

    sample = make_invoice(folder / "larkfield-sample.pdf", 2, rows=4)
    batch = folder / "March"
    batch.mkdir()
    for seed in range(3, 13):
        rows = 40 if seed == 9 else 4
        make_invoice(batch / f"larkfield-{seed:02}.pdf", seed, rows, scanned=seed == 7, wrong_total=seed in (4, 7))
    (batch / "larkfield-13.pdf").write_bytes(sample.path.read_bytes()[:900])
    single = {label.key: label for label in sample.labels if label.row is None}

    clerk = Clerk(folder / "workspace", size=size)
    try:
        yield clerk, "welcome"
        clerk.window.create_template("Nordlicht")
        yield clerk, "teach-empty"
        clerk.start_template("Larkfield invoices", sample.path)
        clerk.mark(*(single[name] for name in (NUMBER, DATE, DUE)))
        clerk.draw(single[CUSTOMER])
        yield clerk, "teach"
        clerk.type(CUSTOMER, clerk.view.teach.prompt.name)
        clerk.mark(*(single[name] for name in (NET, TAX, TOTAL)))
        clerk.mark(*(label for label in sample.labels if label.row == 0))
        clerk.wait_until_idle()
        yield clerk, "items"
        clerk.press("Confirm rows")
        clerk.train()
        clerk.go_to(Step.EXTRACT)
        yield clerk, "extract-empty"
        clerk.window.toast.hide()
        clerk.extract(batch)
        yield clerk, "extract"
        clerk.review("larkfield-04.pdf")
        yield clerk, "review"
        clerk.keys("F7")
        clerk.wait(lambda: clerk.view.review.columns.tiles.tiles and clerk.view.review.columns.is_drawn())
        yield clerk, "columns"
        clerk.press("Documents")
        clerk.review("larkfield-07.pdf")
        yield clerk, "review-scan"
        clerk.review("larkfield-09.pdf")
        yield clerk, "review-pages"
        clerk.go_to(Step.EXPORT)
        yield clerk, "export"
        clerk.go_to(Step.ADVANCED)
        yield clerk, "advanced"
        clerk.go_to(Step.TEACH)
        clerk.drop(batch / "larkfield-09.pdf")
        clerk.wait(lambda: clerk.view.teach.tabs.count() == 2)
        clerk.wait_for_page()
        clerk.wait_until_idle()
        yield clerk, "prefilled"
    finally:
        clerk.close()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--all", type=Path, help="save every screen, light and dark, in this folder instead")
    parser.add_argument("--size", type=int, nargs=2, default=(1366, 1000), metavar=("WIDTH", "HEIGHT"))
    arguments = parser.parse_args()
    everything = arguments.all
    os.environ.setdefault("QT_SCALE_FACTOR", "2")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("GC_STUDIO_HOME", folder)
        from PySide6.QtCore import Qt

        from ui import theme

        for clerk, sight in tour(Path(folder), arguments.size):
            for scheme in (Qt.ColorScheme.Dark, Qt.ColorScheme.Light):
                name = f"{sight}-{scheme.name.lower()}"
                if everything or name in IN_THE_DOCS or scheme == Qt.ColorScheme.Light:
                    theme.apply(clerk.app, scheme)
                    clerk.linger(1)
                    picture = clerk.window.screen().grabWindow(clerk.window.winId())
                    if everything:
                        picture.save(str(everything / f"{name}.png"))
                    elif name in IN_THE_DOCS:
                        picture.save(str(ROOT / "docs" / "images" / f"{IN_THE_DOCS[name]}.png"))


if __name__ == "__main__":
    main()
