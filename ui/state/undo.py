"""Steps on an undo stack."""

import pickle
import zlib
from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QUndoCommand

T = TypeVar("T")


class Edit(QUndoCommand):
    """Pushed once it has been made, so that an edit which could not be saved leaves no step behind."""

    def __init__(self, text: str, make: Callable[[], None], unmake: Callable[[], None], show: Callable[[], None]):
        super().__init__(text)
        self._make, self._unmake, self._show = make, unmake, show
        self._pushed = False

    def redo(self) -> None:
        if self._pushed:
            self._make()
            self._show()
        self._pushed = True

    def undo(self) -> None:
        self._unmake()
        self._show()


class Packed(Generic[T]):
    """A value that is kept small, since one undo step may cover every document there is."""

    def __init__(self, value: T) -> None:
        self._bytes = zlib.compress(pickle.dumps(value), 1)

    def unpacked(self) -> T:
        return pickle.loads(zlib.decompress(self._bytes))
