"""Describing a face with one side hidden, by paper 4's idea: mirror the side that shows.

Mirroring alone names fewer people than doing nothing, because landmarks fitted to half a face miss
its midline. So the mirror is moved about until it shows a convincing face, and that face's
landmarks are used on both the mirrored picture and the real one.
"""

from itertools import product

import numpy as np

from wearable.records import Array, Face, Picture
from wearable.vision import geometry
from wearable.vision.recognizer import Recognizer

WHOLE = 0.91  # 98% of clear faces are fitted more confidently than this, and 1% of half faces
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


def describe(recognizer: Recognizer, picture: Picture, face: Face) -> Array:
    """As `recognizer.describe`, and the same unless just one half of the face mirrors to a face."""
    if face.confidence > WHOLE or recognizer.features != "appearance":
        return recognizer.describe(picture, face)
    back = geometry.similarity(geometry.TEMPLATE, face.anchors)

    def view(shift: float, tilt: float) -> Picture:
        x, y = geometry.apply(back, _CENTRE + np.array([shift, 0])).tolist()
        scale, roll = 1 / geometry.scale_of(back), geometry.roll_of(face) + tilt
        return geometry.cut(picture, geometry.window((x, y), scale, roll, _SIZE), _SIZE)

    def refit(real: Picture, keep_left: bool) -> Face | None:
        return recognizer.fit(mirrored(real, keep_left), _BOX)

    straight = view(0, 0)
    left, right = (refit(straight, keep_left) is not None for keep_left in (True, False))
    if left == right:
        return recognizer.describe(picture, face)
    views = (view(shift if left else -shift, tilt) for shift, tilt in product(_SHIFTS, _TILTS))
    fits = [(fit, real) for real in views if (fit := refit(real, left))]
    fits.sort(key=lambda pair: -pair[0].confidence)
    total = np.sum(
        [
            recognizer.describe(shown, fit)
            for fit, real in fits[:BEST]
            for shown in (real, mirrored(real, left))
        ],
        axis=0,
    )
    return total / np.linalg.norm(total)
