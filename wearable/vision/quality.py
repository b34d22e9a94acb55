"""Whether a view of a face is good enough. Poor views make different people look alike."""

from typing import NamedTuple

import cv2
import numpy as np

from wearable.records import Face, Flaw, Picture
from wearable.vision import geometry

NARROWEST = 32
NARROWEST_TO_ENROL = 40
DARKEST = 28
BLURRIEST = 0.2
MOST_TURNED = 0.9
LEAST_CONFIDENCE = 0.5


class Quality(NamedTuple):
    width: float  # of the face in the source's own pixels
    light: float  # the level of the face's highlights, 0 to 255
    sharpness: float  # fine detail over coarse detail
    turn: float  # the nose's offset from the midline, in eye distances; negative to the left
    confidence: float
    inside: bool  # eyes and mouth are all in the picture

    @property
    def flaw(self) -> Flaw | None:
        """Why this view must not be given a name."""
        tests = (
            (Flaw.DARK, self.light < DARKEST),
            (Flaw.SMALL, self.width < NARROWEST),
            (Flaw.CUT_OFF, not self.inside),
            (Flaw.TURNED, abs(self.turn) > MOST_TURNED),
            (Flaw.BLURRED, self.sharpness < BLURRIEST),
            (Flaw.UNCLEAR, self.confidence < LEAST_CONFIDENCE),
        )
        return next((flaw for flaw, failed in tests if failed), None)

    @property
    def enrolment_flaw(self) -> Flaw | None:
        """Why this view must not be kept. A poor sample would attract strangers for good."""
        return Flaw.SMALL if self.width < NARROWEST_TO_ENROL else self.flaw

    @property
    def value(self) -> float:
        """From 0 to 1, for choosing among views."""
        size = min(self.width / 100, 1)
        sharp = min(self.sharpness / (2 * BLURRIEST), 1)
        facing = 1 - min(abs(self.turn), 1) / 2
        return size**0.5 * sharp * facing * self.confidence


def judge(picture: Picture, face: Face, scale: float = 1) -> Quality:
    """`scale` is the number of source pixels to one of `picture`."""
    grey = cv2.cvtColor(geometry.aligned(picture, face, 56), cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, coarse = cv2.GaussianBlur(grey, (0, 0), 0.8), cv2.GaussianBlur(grey, (0, 0), 2.0)
    core = np.s_[18:52, 14:42]  # brows to chin, with no background
    detail = float((grey - fine)[core].std() / ((fine - coarse)[core].std() + 0.5))
    # Highlights, not the mean, so that dark skin in good light does not count as darkness.
    light = float(np.sort(fine[core], axis=None)[-50])

    level = geometry.similarity(face.anchors[[0, 1, 3, 4]], geometry.TEMPLATE[[0, 1, 3, 4]])
    left, right, nose, *mouth = geometry.apply(level, face.anchors)[:, 0].tolist()
    turn = (nose - (left + right + sum(mouth)) / 4) / max(right - left, 1)

    height, width = picture.shape[:2]
    inside = bool((face.anchors >= 0).all() and (face.anchors < (width, height)).all())
    return Quality(face.box.w * scale, light, detail, turn, face.confidence, inside)
