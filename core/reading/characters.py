"""What PDFium knows of every character on a page, fetched a column at a time."""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw


class Characters(NamedTuple):
    codes: list[int]
    objects: list[int | None]  # the address of each one's text object
    origins: np.ndarray  # x and y, in PDF coordinates
    boxes: np.ndarray  # left, top, right and bottom, by the font's metrics


def _unwrapped(function: Any, result: type, outputs: int = 0) -> Callable[..., Any]:
    """The function with plain addresses for pointers: making pointer objects costs more than the call."""
    prototype = ctypes.CFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int, *[ctypes.c_void_p] * outputs)
    return ctypes.cast(function, prototype)


_CODE = _unwrapped(raw.FPDFText_GetUnicode, ctypes.c_uint)
_OBJECT = _unwrapped(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_ORIGIN = _unwrapped(raw.FPDFText_GetCharOrigin, ctypes.c_int, 2)
_BOX = _unwrapped(raw.FPDFText_GetLooseCharBox, ctypes.c_int, 1)


def read_characters(text_page: Any) -> Characters:
    count = max(0, raw.FPDFText_CountChars(text_page))

    def each(function: Callable[..., Any], *outputs: np.ndarray) -> Iterable[Any]:
        places = (range(out.ctypes.data, out.ctypes.data + out.nbytes, out.strides[0] or 1) for out in outputs)
        return map(function, repeat(ctypes.addressof(text_page.contents)), range(count), *places)

    xs, ys, boxes = np.zeros(count), np.zeros(count), np.zeros((count, 4), np.float32)
    deque(each(_ORIGIN, xs, ys), 0)
    deque(each(_BOX, boxes), 0)
    return Characters(list(each(_CODE)), list(each(_OBJECT)), np.stack([xs, ys], 1), boxes.astype(float))
