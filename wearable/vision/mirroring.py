"""Describing a face with one side hidden, by paper 4's idea: mirror the side that shows.

Mirroring alone names fewer people than doing nothing, because landmarks fitted to half a face miss
its midline. So the mirror is moved about until it shows a convincing face, and that face's
landmarks are used on both the mirrored picture and the real one.
"""

from itertools import product

import numpy as np

from wearable.records import Array, Face, Flaw, Picture
from wearable.vision import geometry
from wearable.vision.quality import Quality
from wearable.vision.recognizer import Recognizer, unit

# Confidences, chosen on training people.
WHOLE = 0.85  # 19 in 20 clear faces are above it, and so cost nothing here
LOPSIDED = 0.35  # between the two halves' mirror images, when one is hidden
BEST = 3  # places of the mirror whose vectors are averaged

_SIZE = 176, 176
_CENTRE = np.array([geometry.TEMPLATE[:, 0].mean(), 64])  # of a view, in the template
_BOX = geometry.TEMPLATE_FACE.moved(*(87.5 - _CENTRE))
_SHIFTS = (0, 6, 12)  # of the mirror towards the hidden side, in the template's pixels
_TILTS = (0, -8, 8)


def mirrored(picture: Picture, keep_left: bool) -> Picture:
    """A whole picture made of one half of `picture`, whose width must be even."""
    half = (picture if keep_left else picture[:, ::-1])[:, : picture.shape[1] // 2]
    return np.hstack([half, half[:, ::-1]])


def describe(
    recognizer: Recognizer, picture: Picture, face: Face, quality: Quality
) -> Array | Flaw:
    """The face's vector, or why this view must not be named.

    A hidden side makes a face doubtful. Mirroring can lift that doubt, but no other flaw.
    """
    doubtful = face.confidence < WHOLE and quality.flaw in (None, Flaw.UNCLEAR)
    if (
        doubtful
        and recognizer.features == "appearance"
        and (views := _mend(recognizer, picture, face))
    ):
        flaw = quality._replace(confidence=views[0][1].confidence).flaw
        return flaw or unit(np.sum([recognizer.describe(*view) for view in views], axis=0))
    return quality.flaw or recognizer.describe(picture, face)


def _mend(recognizer: Recognizer, picture: Picture, face: Face) -> list[tuple[Picture, Face]]:
    """Better views of the face, best first; none unless just one half mirrors to a face."""
    back = geometry.similarity(geometry.TEMPLATE, face.anchors)

    def view(shift: float, tilt: float) -> Picture:
        x, y = geometry.apply(back, _CENTRE + np.array([shift, 0])).tolist()
        scale, roll = 1 / geometry.scale_of(back), geometry.roll_of(face) + tilt
        return geometry.cut(picture, geometry.window((x, y), scale, roll, _SIZE), _SIZE)

    def refit(real: Picture, keep_left: bool) -> Face | None:
        return recognizer.fit(mirrored(real, keep_left), _BOX)

    straight = view(0, 0)
    left, right = (
        fit.confidence if (fit := refit(straight, side)) else 0 for side in (True, False)
    )
    if abs(left - right) < LOPSIDED:
        return []
    keep_left = left > right
    reals = (view(shift if keep_left else -shift, tilt) for shift, tilt in product(_SHIFTS, _TILTS))
    fits = [(real, fit) for real in reals if (fit := refit(real, keep_left))]
    fits.sort(key=lambda pair: -pair[1].confidence)
    return [
        (shown, fit) for real, fit in fits[:BEST] for shown in (real, mirrored(real, keep_left))
    ]
