"""Small square frames in a picture's ink."""

from collections.abc import Iterator

import cv2
import numpy as np

from core.reading.ink import find_blots

_SOLID = 0.92  # of a side is inked
_MARKED = 0.06  # of the inside is inked


def find_squares(
    ink: np.ndarray, least: float, most: float, angle: float, letters: np.ndarray
) -> Iterator[tuple[tuple[float, float], float, bool]]:
    """The centre and side of each free-standing frame that is turned by `angle`, and whether there is a mark in it.

    `letters` are boxes, as left, top, right and bottom, whose blots need no look.
    """
    blots, seeds = find_blots(ink)
    short, long = blots[:, 2:].min(1), blots[:, 2:].max(1)
    # A pen's tick may reach well beyond its box.
    likely = (short >= least) & (long <= 1.8 * most) & (long <= 1.8 * short)
    left, top, width, height = blots[likely].T[:, :, None]
    x0, y0, x1, y1 = letters.T
    likely[likely] = ~((x0 <= left) & (y0 <= top) & (x1 >= left + width) & (y1 >= top + height)).any(1)
    for left, top, width, height, x, y in np.hstack([blots, seeds])[likely][::-1].tolist():
        window = np.s_[top : top + height, left : left + width]
        labels = cv2.connectedComponents(ink[window])[1]
        blot = labels == labels[y - top, x - left]
        if np.count_nonzero(blot) < 3.4 * least:
            continue
        centre, size = ((width - 1) / 2, (height - 1) / 2), max(width, height) + 4
        turn = cv2.getRotationMatrix2D(centre, angle, 1)
        turn[:, 2] += size // 2 - np.floor(centre)
        own = cv2.warpAffine(blot.astype(np.uint8) * 255, turn, (size, size)) > 100
        frame = _frame(own, least, most)
        if frame:
            x0, y0, x1, y1, stroke = frame
            inset = stroke + max(1, round(0.08 * (x1 - x0)))
            inside = cv2.warpAffine(ink[window], turn, (size, size))[y0 + inset : y1 - inset, x0 + inset : x1 - inset]
            if inside.size:
                x, y = cv2.invertAffineTransform(turn) @ ((x0 + x1 - 1) / 2, (y0 + y1 - 1) / 2, 1)
                yield (
                    (float(left + x + 0.5), float(top + y + 0.5)),
                    (x1 - x0 + y1 - y0) / 2,
                    inside.mean() > 255 * _MARKED,
                )


def _frame(blot: np.ndarray, least: float, most: float) -> tuple[int, int, int, int, int] | None:
    """The edges and the stroke of a thin square frame with sharp corners, if the blot has one."""
    rows, columns = blot.sum(1), blot.sum(0)
    long_rows, long_columns = (np.flatnonzero(counts >= 0.8 * counts.max()) for counts in (rows, columns))
    x0, x1, y0, y1 = int(long_columns[0]), int(long_columns[-1]) + 1, int(long_rows[0]), int(long_rows[-1]) + 1
    width, height = x1 - x0, y1 - y0
    stroke = -(-max(len(long_rows), len(long_columns)) // 2)
    if not (least <= min(width, height) <= most and 0.85 < width / height < 1.18 and stroke <= 0.18 * width):
        return None
    square, depth = blot[y0:y1, x0:x1], max(2, stroke)
    sides = square[:depth].any(0), square[-depth:].any(0), square[:, :depth].any(1), square[:, -depth:].any(1)
    # The thick ring of an "O" or a punched hole holds a square too, but bulges out of every side.
    across, down = blot[:, x0:x1], blot[y0:y1]
    beyond = across[: y0 - 1].any(0), across[y1 + 1 :].any(0), down[:, : x0 - 1].any(1), down[:, x1 + 1 :].any(1)
    is_square = all(side.mean() >= _SOLID for side in sides) and sum(side.mean() > 0.2 for side in beyond) < 3
    return (x0, y0, x1, y1, stroke) if is_square else None
