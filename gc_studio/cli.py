"""The commands, and the one place where a failure becomes a message and an exit status."""

import traceback
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import gc_studio
from gc_studio import Settings, StudioError
from gc_studio.arguments import build_parser
from gc_studio.terminal import counted, print_table, progress_bar, say

DONE, SOME_FAILED, NOTHING_DONE, INTERRUPTED = 0, 1, 2, 130


def main(arguments: Sequence[str]) -> int:
    parser = build_parser()
    options = parser.parse_args(arguments)
    if options.demo and options.command:
        parser.error("--demo opens the window, so it cannot go with a command")
    commands = {
        None: _window,
        "train": _train,
        "extract": _extract,
        "watch": _watch,
        "evaluate": _evaluate,
        "pretrain": _pretrain,
    }
    try:
        return commands[options.command](options)
    except KeyboardInterrupt:
        say("Stopped. What was read so far is kept, so the same command will be quicker next time.")
        return INTERRUPTED
    except StudioError as error:
        say(f"gc-studio: {error}")
    except MemoryError:
        say("gc-studio: There is not enough memory. Close other programs and try again.")
    except Exception:  # left to Python, this would end with 1, which says that results were written
        traceback.print_exc()
        say("gc-studio: This is a fault in GC Studio. The lines above say where.")
    return NOTHING_DONE


def _window(options: Namespace) -> int:
    from ui.app import run

    return run(demo=options.demo)


def _train(options: Namespace) -> int:
    if options.weights and not options.weights.is_file():
        raise StudioError(f"There is no file {options.weights}.")
    settings = Settings(
        ocr=options.ocr,
        encoder=_encoder(options.encoder),
        seed=options.seed,
        matcher=options.matcher,
        weights=options.weights and str(options.weights.resolve()),
        without=frozenset(options.without),
    )
    with progress_bar() as progress:
        template = gc_studio.train(
            options.labels, options.output, settings=settings, deep=options.deep, progress=progress
        )
    say(
        f"Wrote {options.output}: {counted(len(template.keys), 'key')} from {counted(len(template.samples), 'sample')}."
    )
    return DONE


def _extract(options: Namespace) -> int:
    from gc_studio.extract_command import extract

    return SOME_FAILED if extract(options) else DONE


def _watch(options: Namespace) -> int:
    from gc_studio.watch_command import watch

    return SOME_FAILED if watch(options) else DONE


def _evaluate(options: Namespace) -> int:
    with progress_bar() as progress:
        scores = gc_studio.evaluate(options.template, options.labels, progress=progress)
    rows = [
        [s.key, str(s.labelled), str(s.found), str(s.right), f"{s.f1:.1%}" if s.labelled or s.found else "-"]
        for s in scores
    ]
    print_table([["key", "labelled", "found", "right", "F1"], *rows])
    return DONE


def _pretrain(options: Namespace) -> int:
    from core.export.destination import check_destination

    if missing := [str(folder) for folder in options.folders if not folder.is_dir()]:
        raise StudioError(f"There is no folder {', '.join(missing)}.")
    check_destination(options.output, [".safetensors"], options.folders)

    from core.training.pretrain import pretrain

    with progress_bar() as progress:
        accuracies = pretrain(
            options.folders,
            options.output,
            options.steps,
            options.generated,
            options.seed,
            _encoder(options.encoder),
            progress,
        )
    print_table([["task", "held-out accuracy"], *([task, f"{share:.1%}"] for task, share in accuracies.items())])
    say(f"Wrote {options.output}.")
    return DONE


def _encoder(name: str) -> str:
    """A folder is recorded in full, so that the template works from any other folder."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name
