"""Searching video frames for faces, doing as little as will find them.

Each look searches only where the picture changed, and only as finely as a face at 3 m needs. Now
and then a sweep searches everywhere, out to 4.5 m, for whatever that missed.
"""

import math

import cv2

from wearable.records import Box, Frame, Picture
from wearable.vision.changes import changes
from wearable.vision.quality import NARROWEST
from wearable.vision.recognizer import Recognizer

SWEEP_EVERY = 3.0
STILL_SWEEP_EVERY = 10.0  # when nothing has changed since the last one
NEAR = 1 / 23  # a face's share of the frame's width, at a little over 3 m
FAR = 1 / 30
_THUMBNAIL = 320  # pixels wide
_MARGIN = 1.2  # around a change, in near faces
_DARK = 25


def is_dark(picture: Picture) -> bool:
    return bool(picture[::8, ::8].max() < _DARK)


def decoded(frame: Frame, scale: float) -> tuple[Picture | None, int]:
    """The smallest picture that is about `scale` times full size or more, and its shrink."""
    shrink = next((shrink for shrink in (8, 4, 2) if scale * shrink <= 1.05), 1)
    return frame.picture(shrink), shrink


class Lookout:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._swept = -math.inf
        self._stirred = False
        self._unproven: list[Box] = []
        self.thumbnail: Picture | None = None  # of the latest frame, in grey
        self.dark = False

    def search(self, frame: Frame, known: list[Box], thorough: bool) -> list[Box] | None:
        """Where faces may be, or None for a damaged frame. `known` is where they were before."""
        side = max(frame.size)
        wait = SWEEP_EVERY if self._stirred else STILL_SWEEP_EVERY
        sweep = thorough or frame.time >= self._swept + wait
        narrowest = max(side * (FAR if sweep else NEAR), NARROWEST)
        scale = min(self._recognizer.smallest / narrowest, 1)
        picture, shrink = decoded(frame, max(scale, _THUMBNAIL / side))
        if picture is None:
            return None
        self.dark = is_dark(picture)
        zoom = max(side / _THUMBNAIL, 1)
        before, self.thumbnail = self.thumbnail, _thumbnail(picture, frame.size, zoom)

        whole = Box(0, 0, *frame.size)
        if sweep or before is None or before.shape != self.thumbnail.shape:
            self._swept, self._stirred, self._unproven = frame.time, False, []
            return self._find(picture, shrink, whole, scale)

        (dx, dy), changed = changes(before, self.thumbnail)
        self._stirred |= bool(changed or dx or dy)
        known = [box.moved(dx * zoom, dy * zoom) for box in known]
        changed = [region.scaled(zoom) for region in changed]
        # A face is often blurred as it arrives, and may then keep still: look there once more.
        regions = changed + self._unproven
        stirring = [box for box in known if any(box.overlap(region) for region in regions)]
        areas = _joined([_padded(box, _MARGIN * narrowest) for box in regions + stirring])
        areas = [area.within(*frame.size) for area in areas]
        if sum(area.w * area.h for area in areas) > 0.6 * whole.w * whole.h:
            areas = [whole]
        found = [box for area in areas for box in self._find(picture, shrink, area, scale)]
        self._unproven = [r for r in changed if not any(r.overlap(box) for box in found)]
        still = [box for box in known if box not in stirring]
        return found + [box for box in still if not any(box.overlap(b) > 0.2 for b in found)]

    def _find(self, picture: Picture, shrink: int, area: Box, scale: float) -> list[Box]:
        x, y, w, h = (round(value / shrink) for value in area)
        part, factor = picture[y : y + h, x : x + w], scale * shrink
        if min(part.shape[:2]) * factor < self._recognizer.smallest:
            return []
        if factor < 0.95:
            part = cv2.resize(part, None, fx=factor, fy=factor)
        else:
            factor = 1
        boxes = self._recognizer.find(part)
        return [box.scaled(1 / factor).moved(x, y).scaled(shrink) for box in boxes]


def _thumbnail(picture: Picture, size: tuple[int, int], zoom: float) -> Picture:
    wanted = max(round(size[0] / zoom), 1), max(round(size[1] / zoom), 1)
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, wanted, interpolation=cv2.INTER_AREA)


def _padded(box: Box, margin: float) -> Box:
    return Box(box.x - margin, box.y - margin, box.w + 2 * margin, box.h + 2 * margin)


def _joined(boxes: list[Box]) -> list[Box]:
    """Boxes that cover these and do not overlap each other."""
    apart: list[Box] = []
    for box in boxes:
        while touching := [other for other in apart if other.overlap(box)]:
            apart = [other for other in apart if other not in touching]
            group = [box, *touching]
            x, y = min(b.x for b in group), min(b.y for b in group)
            box = Box(x, y, max(b.x + b.w for b in group) - x, max(b.y + b.h for b in group) - y)
        apart.append(box)
    return apart
