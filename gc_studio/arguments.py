"""The command line's grammar and help. It imports nothing slow, so `--help` answers at once."""

from argparse import Action, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import get_args

import gc_studio
from core.schema import DEFAULT_ENCODER, DEFAULT_OCR, Matcher, OcrEngine, Strictness
from core.training.recipe import DEFAULT_GENERATED, DEFAULT_STEPS

PARTS = ("pretraining", "resampler", "prompt-awareness", "context", "encoder")


class _Version(Action):
    """Looks the version up only when it is asked for, since that takes as long as the rest of `--help`."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        print(f"{parser.prog} {gc_studio.__version__}")
        parser.exit()


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="gc-studio",
        description="Teach it one invoice and it reads the rest, offline. With no command, it opens the window.",
        epilog="Exit status: 0 done; 1 some documents failed and the rest were written; 2 nothing could be done.",
    )
    parser.add_argument("--demo", action="store_true", help="open the window on a few example invoices")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, purpose, describe in (
        ("train", "learn a template from labelled samples", _train),
        ("extract", "read documents with one template or a folder of them, and write the values", _extract),
        ("watch", "extract whatever arrives in a folder, until stopped", _watch),
        ("evaluate", "score a template on labelled documents, key by key", _evaluate),
        ("pretrain", "make starting weights from unlabelled and generated documents", _pretrain),
    ):
        describe(commands.add_parser(name, help=purpose, description=purpose.capitalize() + "."))
    return parser


def _train(parser: ArgumentParser) -> None:
    parser.add_argument("labels", type=Path, metavar="LABELS.jsonl", help="the samples and their boxes")
    _output(parser, "NAME.gctemplate", "the template to write")
    parser.add_argument(
        "--deep",
        nargs="?",
        const=True,
        default=False,
        choices=["full"],
        help="fine-tune the encoder too, through adapters or, with full, every weight (slow without a GPU)",
    )
    parser.add_argument(
        "--ocr", choices=get_args(OcrEngine), default=DEFAULT_OCR, help="the engine for scans (default: %(default)s)"
    )
    _model_options(parser)
    research = parser.add_argument_group("for experiments")
    research.add_argument("--matcher", choices=get_args(Matcher), help="default: training picks the better one")
    research.add_argument("--weights", type=Path, metavar="FILE", help="starting weights made by pretrain")
    research.add_argument(
        "--without",
        action="append",
        default=[],
        choices=PARTS,
        metavar="PART",
        help="leave out a part of the model; may be repeated: %(choices)s",
    )


def _extract(parser: ArgumentParser) -> None:
    _templates(parser)
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a PDF, an image, a folder of them, or a .jsonl of words and boxes"
    )
    _output(parser, "OUT", "the file to write: .xlsx, .csv or .jsonl")
    _result_options(parser)
    place = parser.add_mutually_exclusive_group()
    _readers(place.add_argument)
    place.add_argument(
        "--dask", metavar="ADDRESS", help="run on the Dask cluster with this scheduler, such as tcp://10.0.0.5:8786"
    )
    parser.epilog = "Example: gc-studio extract templates scans -o invoices.xlsx"


def _watch(parser: ArgumentParser) -> None:
    _templates(parser)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where files arrive; they are left as they are")
    _output(parser, "OUT", "a .jsonl to add to, or an .xlsx or .csv to keep up to date")
    _result_options(parser)
    _readers(parser.add_argument)
    parser.add_argument(
        "--settle",
        type=_seconds,
        default=2.0,
        metavar="SECONDS",
        help="how long a file must stay unchanged before it is read (default: 2)",
    )
    parser.add_argument("--once", action="store_true", help="stop when nothing new is left, for a scheduled task")
    parser.epilog = "What is done is noted in OUT.watch, so the same command carries on after any stop."


def _templates(parser: ArgumentParser) -> None:
    parser.add_argument(
        "templates",
        type=Path,
        metavar="TEMPLATES",
        help="a .gctemplate file, or a folder of them from which each document gets the one that it looks like",
    )


def _result_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rows",
        choices=["document", "item"],
        help="what a row of a spreadsheet stands for (default: item if there is a table)",
    )
    parser.add_argument(
        "--profile", metavar="NAME", help="columns and styles: a profile that the templates carry, or a .gcprofile file"
    )
    parser.add_argument(
        "--strictness",
        choices=get_args(Strictness),
        help="how readily a value is flagged (default: as each template says)",
    )


def _readers(add_argument: Callable[..., object]) -> None:
    add_argument(
        "--readers", type=_whole, metavar="N", help="processes that read files (default: up to 2; 0 starts none)"
    )


def _evaluate(parser: ArgumentParser) -> None:
    parser.add_argument("template", type=Path, metavar="NAME.gctemplate", help="the template to score")
    parser.add_argument("labels", type=Path, metavar="LABELS.jsonl", help="documents with the right answers")


def _pretrain(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="PDFs, images or .jsonl documents")
    _output(parser, "FILE", "the weights to write; a run that was stopped goes on from where it was")
    parser.add_argument("--steps", type=_whole, default=DEFAULT_STEPS, metavar="N", help="default: %(default)s")
    parser.add_argument(
        "--generated",
        type=_whole,
        default=DEFAULT_GENERATED,
        metavar="N",
        help="how many invoices, receipts and forms to generate (default: %(default)s)",
    )
    _model_options(parser)


def _output(parser: ArgumentParser, name: str, purpose: str) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar=name, help=purpose)


def _model_options(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=_whole, default=0, metavar="N", help="for the random draws (default: 0)")
    parser.add_argument(
        "--encoder",
        default=DEFAULT_ENCODER,
        metavar="NAME",
        help="a LayoutLM-family model, by hub name or folder (default: %(default)s, which businesses may use). "
        "The weights of LayoutLMv3 (microsoft/layoutlmv3-base) are non-commercial: CC BY-NC-SA 4.0",
    )


def _whole(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**32 - 1}")
    return int(text)


def _seconds(text: str) -> float:
    number = text.replace(",", ".")
    if not number.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a number of seconds")
    return float(number)
