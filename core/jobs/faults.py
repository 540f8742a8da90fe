"""What happens to an error that nobody foresaw: a calm message, and a log that is safe to send to anyone."""

import faulthandler
import logging
import traceback
from pathlib import Path

from core.errors import StudioError
from core.storage import home

_LONGEST_LOG = 1_000_000


class _CodeOnly(logging.Formatter):
    """Writes places in the code and never a message, which could quote a document or name its file."""

    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.levelname} in {record.processName}, {record.name}:{record.lineno}"]
        error, told = record.exc_info[1] if record.exc_info else None, set()
        while error is not None and id(error) not in told:
            told.add(id(error))
            lines.append(f"  {type(error).__module__}.{type(error).__qualname__}")
            for frame, number in traceback.walk_tb(error.__traceback__):
                lines.append(f"    {frame.f_globals.get('__name__')}:{number} in {frame.f_code.co_qualname}")
            error = error.__cause__ or error.__context__
        return "\n".join(lines)


def log_path() -> Path:
    return home() / "faults.log"


def start_log() -> None:
    """For each process. They all append to one file."""
    path = log_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.FileHandler(path, encoding="utf-8")
    except OSError:  # the workspace, which lies beside it, reports the cause
        return
    if path.stat().st_size > _LONGEST_LOG and handler.stream:
        handler.stream.truncate(0)
    handler.setFormatter(_CodeOnly())
    logging.getLogger().addHandler(handler)
    faulthandler.enable(handler.stream or 2)  # a crash in a library leaves the names of functions, and no values


def explained(error: BaseException) -> StudioError:
    """The error as something to show a clerk. One that nobody foresaw is logged too."""
    if isinstance(error, StudioError):
        return error
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return StudioError(
        f"Something unexpected went wrong ({type(error).__name__}). Your earlier work is saved. "
        f"If it happens again, pass {log_path()} to whoever supports you: it holds nothing from your documents."
    )
