"""Collecting one person's samples from the live camera."""

from typing import NamedTuple

import numpy as np

from wearable.recognition.gallery import Gallery
from wearable.recognition.views import WANTED, View, same_person, varied, view_of
from wearable.records import Flaw, Frame, Sample
from wearable.vision.lookout import is_dark
from wearable.vision.recognizer import Recognizer, unit
from wearable.vision.stills import find_upright, prominent

_MOST_KEPT = 4 * WANTED
_ENOUGH_TURN = 0.15


class Progress(NamedTuple):
    faces: int  # near the camera; a sample is taken only when there is one
    flaw: Flaw | None
    enough: bool
    varied: bool


class Collector:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._views: list[View] = []

    def offer(self, frame: Frame) -> Progress:
        picture = frame.picture()
        faces = (
            [] if picture is None else prominent(find_upright(self._recognizer, picture), picture)
        )
        flaw = None
        if len(faces) == 1:
            flaw = faces[0].quality.enrolment_flaw
            if not flaw and (view := view_of(self._recognizer, faces[0])):
                self._views = [*self._views[1 - _MOST_KEPT :], view]
        elif not faces and picture is not None and is_dark(picture):
            flaw = Flaw.DARK
        turns = [view.turn for view in self._one_person()]
        turned = bool(turns) and max(turns) - min(turns) >= _ENOUGH_TURN
        return Progress(len(faces), flaw, len(turns) >= WANTED, turned)

    def samples(self) -> tuple[Sample, ...]:
        return tuple(view.sample for view in varied(self._one_person(), WANTED))

    def resembles(self, gallery: Gallery) -> int | None:
        """The enrolled person whom the samples so far pass for."""
        vectors = [view.vector for view in self._one_person()]
        return gallery.match(unit(np.mean(vectors, axis=0))).person if vectors else None

    def _one_person(self) -> list[View]:
        vectors = np.array([view.vector for view in self._views])
        groups = same_person(vectors, range(len(vectors)), self._recognizer.calibration.same)
        return [self._views[row] for row in groups[0]] if groups else []
