"""Where a picture differs from the one before, once the sway of the head is taken out."""

from typing import NamedTuple

import cv2
import numpy as np

from wearable.records import Box, Picture

_LEVELS = 14  # a smaller difference is noise or exposure
_CELL = 8
_FILLED = 0.08  # the share of a cell that must differ
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Changes(NamedTuple):
    sway: tuple[float, float]  # how far the whole picture moved
    regions: list[Box]


def changes(before: Picture, after: Picture) -> Changes:
    """Both pictures are grey, of one size, and about 320 pixels wide."""
    height, width = after.shape
    if cv2.norm(before, after, cv2.NORM_INF) <= _LEVELS:
        return Changes((0, 0), [])
    dx, dy = _sway(before, after)
    shift = np.array([[1, 0, dx], [0, 1, dy]], float)
    flags = cv2.INTER_NEAREST
    before = cv2.warpAffine(
        before, shift, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    # Comparing with the range of the neighbouring pixels forgives a slight roll or zoom.
    excess = cv2.max(
        cv2.subtract(after, cv2.dilate(before, _NEIGHBOURS)),
        cv2.subtract(cv2.erode(before, _NEIGHBOURS), after),
    )
    differs = cv2.threshold(excess, _LEVELS, 255, cv2.THRESH_BINARY)[1]
    rows, columns = max(height // _CELL, 1), max(width // _CELL, 1)
    cells = cv2.resize(
        differs[: rows * _CELL, : columns * _CELL], (columns, rows), interpolation=cv2.INTER_AREA
    )
    marked = (cells > 255 * _FILLED).astype(np.uint8)
    outlines = cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return Changes(
        (dx, dy), [Box(*cv2.boundingRect(outline)).scaled(_CELL) for outline in outlines]
    )


def _sway(before: Picture, after: Picture) -> tuple[int, int]:
    """The shift that best lines up the pictures' column and row profiles."""

    def along(axis: int) -> int:
        old, new = (
            np.diff(cv2.reduce(picture, axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()).astype(
                np.float32
            )
            for picture in (before, after)
        )
        reach = len(old) // 10
        if not reach:
            return 0
        # Square roots, so that one new strong edge cannot outvote the background.
        old, new = (np.sign(edges) * np.sqrt(np.abs(edges)) for edges in (old, new))
        return int(np.correlate(new, old[reach:-reach]).argmax()) - reach

    return along(0), along(1)
