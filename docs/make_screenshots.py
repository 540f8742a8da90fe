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
SMALL_DISPLAY = 728  # what a window gets of 768 pixels
# Of the pictures that the docs use.
HEIGHTS = {"teach": 860, "review": 950, "extract": 640, "columns": 640, "export": 640, "quality": 728, "inbox": 640}


def teach(clerk, folder):
    from invoices import CUSTOMER, DATE, DUE, NET, NUMBER, TAX, TOTAL, make_invoice

    sample = make_invoice(folder / "sample.pdf", 2, rows=4)
    single = {label.key: label for label in sample.labels if label.row is None}
    yield "welcome"
    clerk.start_template("Larkfield invoices", sample.path)
    clerk.mark(*(single[name] for name in (NUMBER, DATE, DUE)))
    clerk.draw(single[CUSTOMER])
    yield "naming"
    clerk.type(CUSTOMER, clerk.view.teach.prompt.name)
    clerk.mark(*(single[name] for name in (NET, TAX, TOTAL)))
    clerk.mark(*(label for label in sample.labels if label.row == 0))
    clerk.wait_until_idle()
    clerk.canvas.setFocus()
    clerk.canvas.verticalScrollBar().setValue(0)
    yield "teach"
    clerk.press("Confirm sample")
    clerk.train()


def review(clerk, folder):
    from invoices import make_invoice

    (batch := folder / "March").mkdir()
    for seed in range(3, 19):
        make_invoice(batch / f"larkfield-{seed:02}.pdf", seed, 4, scanned=seed == 7, wrong_total=seed in (4, 7))
    (batch / "larkfield-19.pdf").write_bytes((folder / "sample.pdf").read_bytes()[:900])
    clerk.extract(batch)
    yield "extract"
    clerk.window.resize(clerk.window.width(), HEIGHTS["review"])  # first, so that the page opens at its top
    clerk.review("larkfield-04.pdf")
    clerk.wait(clerk.view.review.cards.current.crop.picture)
    yield "review"
    clerk.keys("F7")
    clerk.wait(lambda: clerk.view.review.columns.tiles.tiles and clerk.view.review.columns.is_drawn())
    yield "columns"
    clerk.press("Documents")


def finish(clerk, folder):
    from ui.state.project import Step

    clerk.go_to(Step.EXTRACT)
    clerk.click(clerk.view.extract.approve_button)
    clerk.go_to(Step.QUALITY)
    for name, tab in zip(("record", "quality"), clerk.view.quality.tabs.values(), strict=False):
        clerk.click(tab)
        yield name
    clerk.go_to(Step.EXPORT)
    clerk.press("New…")
    editor = clerk.app.activeModalWidget()
    editor.name.setText("Ledger")
    editor.choices["format"].pick(".xlsx")
    editor.choices["rows"].pick("document")
    clerk.click(editor.save_button)
    clerk.activate()
    clerk.wait(lambda: clerk.view.export.settled)
    yield "export"


def sort(clerk, folder):
    from invoices import invent_supplier, make_invoice

    (post := folder / "Post").mkdir()
    suppliers = [{}] * 3 + [{"layout": "nordlicht"}] * 4 + [{"supplier": invent_supplier(1)}] * 2
    for seed, supplier in enumerate(suppliers, 30):
        make_invoice(post / f"scan-{seed}.pdf", seed, 4, **supplier)
    (post / "scan-39.pdf").write_bytes(b"")
    clerk.window.open_inbox()
    clerk.drop(post)
    clerk.wait(lambda: clerk.window.inbox.inbox.groups and not clerk.window.activities.lines)
    clerk.linger(3)  # the groups follow a moment later
    yield "inbox"


def save(clerk, scheme, path, height=SMALL_DISPLAY):
    from PIL import Image
    from PySide6.QtCore import Qt

    from ui import theme

    theme.apply(clerk.app, Qt.ColorScheme[scheme])
    clerk.window.resize(clerk.window.width(), height)
    clerk.window.toast.hide()
    clerk.linger(2)
    clerk.window.screen().grabWindow(clerk.window.winId()).save(str(path))
    Image.open(path).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--all", type=Path, help="save every screen, light and dark, in this folder instead")
    arguments = parser.parse_args()
    os.environ.setdefault("QT_SCALE_FACTOR", "2")
    with tempfile.TemporaryDirectory() as name:
        os.environ["GC_STUDIO_HOME"], folder = name, Path(name)
        from clerk import Clerk

        clerk = Clerk(folder / "workspace", size=(1366, SMALL_DISPLAY))
        try:
            for sight in (sight for part in (teach, review, finish, sort) for sight in part(clerk, folder)):
                if arguments.all:
                    for scheme in ("Dark", "Light"):
                        save(clerk, scheme, arguments.all / f"{sight}-{scheme.lower()}.png")
                elif sight in HEIGHTS:
                    save(
                        clerk,
                        "Dark" if sight == "columns" else "Light",
                        ROOT / "docs" / "images" / f"{sight}.png",
                        HEIGHTS[sight],
                    )
        finally:
            clerk.close()


if __name__ == "__main__":
    main()
