"""Runs the whole job from an installed or packaged gc-studio, as a PC with no Python and no models would.

The invoices come from the tests' generator, so the Python that runs this script needs the `dev` extra.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in (".", "tests")]

import openpyxl
import pillow_heif
from commands import lines_of, values_of
from invoices import DATE, NUMBER, TOTAL, Invoice, make_invoice, write_labels
from smoke_window import check_window

_SECONDS = 900


@dataclass(frozen=True)
class Pc:
    program: Path
    folder: Path
    environment: dict[str, str]

    def run(self, *arguments: str) -> None:
        print("gc-studio", *arguments, flush=True)
        subprocess.run([self.program, *arguments], cwd=self.folder, env=self.environment, timeout=_SECONDS, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the gc-studio to try")
    parser.add_argument("--download", action="store_true", help="allow the encoder's download, if it comes with none")
    parser.add_argument("--extras", action="store_true", help="also try deep training, LayoutLMv3 and EasyOCR")
    parser.add_argument("--window", type=Path, metavar="PNG", help="also try the window (X11), and save a picture")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        pc = bare_pc(options.program.resolve(), Path(folder), options.download)
        pc.run("--version")
        check_commands(pc)
        if options.window:
            check_window(pc.program, pc.folder, pc.environment, options.window)
        if options.extras:
            check_extras(pc)
        downloaded = any((pc.folder / "models").rglob("*.safetensors"))
        assert downloaded == options.download, f"downloaded: {downloaded}"
        faults = [text for log in pc.folder.rglob("faults.log") if (text := log.read_text(encoding="utf-8"))]
        assert not faults, "\n".join(faults)
    print("All passed.")


def bare_pc(program: Path, folder: Path, online: bool) -> Pc:
    # A user's own files, named like our packages, must not be imported in their place.
    for name in ("core.py", "resources.py", "ui/__init__.py"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"raise SystemExit('{name} was imported from the current folder')")
    foreign = ("PYTHON", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "QT_", "HF_HUB_CACHE")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    environment |= {
        "PATH": str(folder / "no-programs"),
        "GC_STUDIO_HOME": str(folder / "home"),
        "EASYOCR_MODULE_PATH": str(folder / "easyocr"),
        "HF_HOME": str(folder / "models"),
        "HF_HUB_OFFLINE": str(int(not online)),
    }
    return Pc(program, folder, environment)


def check_commands(pc: Pc) -> None:
    pillow_heif.register_heif_opener()
    write_labels(pc.folder / "labels.jsonl", [make_invoice(pc.folder / "sample.pdf", 0, rows=5)])
    (pile := pc.folder / "pile").mkdir()
    names = ("digital.pdf", "photo.heic", "scan.jpg")
    invoices = [make_invoice(pile / name, seed, rows=3) for seed, name in enumerate(names, 1)]
    numbers = {invoice.values[NUMBER, None].value for invoice in invoices}

    pc.run("train", "labels.jsonl", "-o", "demo.gctemplate")
    pc.run("extract", "demo.gctemplate", "pile", "-o", "out.jsonl", "--readers", "2")
    check_values(pc.folder / "out.jsonl", invoices)
    pc.run("extract", "demo.gctemplate", "pile", "-o", "out.xlsx", "--readers", "0")
    assert numbers <= {cell for row in openpyxl.load_workbook(pc.folder / "out.xlsx").active.values for cell in row}
    pc.run("extract", "demo.gctemplate", "pile", "-o", "out.csv", "--readers", "0")
    with (pc.folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert numbers <= {row[NUMBER] for row in csv.DictReader(file)}


def check_extras(pc: Pc) -> None:
    """These import transformers and EasyOCR, which the usual job never does."""
    from pages import tiny_encoder

    for family in ("layoutlm", "layoutlmv3"):
        encoder = tiny_encoder(pc.folder / family, family)
        pc.run("train", "labels.jsonl", "-o", "deep.gctemplate", "--encoder", encoder, "--deep")

    shutil.copytree(str(files("easyocr_en_models") / "models"), pc.folder / "easyocr" / "model")
    scan = make_invoice(pc.folder / "easy.png", 4, rows=1)
    pc.run("train", "labels.jsonl", "-o", "easy.gctemplate", "--ocr", "easyocr")
    pc.run("extract", "easy.gctemplate", "easy.png", "-o", "easy.jsonl")
    check_values(pc.folder / "easy.jsonl", [scan])


def check_values(output: Path, invoices: list[Invoice]) -> None:
    for result, invoice in zip(lines_of(output), invoices, strict=True):
        wanted = {(key, None): invoice.values[key, None].value for key in (NUMBER, DATE, TOTAL)}
        assert values_of(result).items() >= wanted.items(), f"wanted {wanted} in {result}"


if __name__ == "__main__":
    main()
