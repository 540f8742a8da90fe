"""The command line's grammar and help. It imports nothing slow, so `--help` answers at once."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import get_args

from core.schema import DEFAULT_ENCODER, DEFAULT_OCR, Matcher, OcrEngine
from core.training.recipe import DEFAULT_GENERATED, DEFAULT_STEPS

PARTS = ("pretraining", "resampler", "prompt-awareness", "context", "encoder")


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="gc-studio",
        description="Teach it one invoice and it reads the rest, offline. With no command, it opens the window.",
        epilog="Exit status: 0 done; 1 some documents failed and the rest were written; 2 nothing could be done.",
    )
    parser.add_argument("--demo", action="store_true", help="open the window on a few example invoices")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, purpose, describe in (
        ("train", "learn a template from labelled samples", _train),
        ("extract", "read documents with a template and write the values", _extract),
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
    _template(parser)
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a PDF, an image, a folder of them, or a .jsonl of words and boxes"
    )
    _output(parser, "OUT", "the file to write: .xlsx, .csv or .jsonl")
    parser.add_argument(
        "--rows",
        choices=["document", "item"],
        help="what a row of a spreadsheet stands for (default: item if the template has a table)",
    )


def _evaluate(parser: ArgumentParser) -> None:
    _template(parser)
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


def _template(parser: ArgumentParser) -> None:
    parser.add_argument("template", type=Path, metavar="NAME.gctemplate", help="the template to use")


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
