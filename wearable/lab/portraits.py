"""The labelled face of a photo in a data set."""

import math

from wearable.records import Picture
from wearable.vision.recognizer import Recognizer
from wearable.vision.stills import Found, find_faces


def subject(recognizer: Recognizer, picture: Picture) -> Found | None:
    """The face at the centre. Others may be in the picture."""
    centre = picture.shape[1] / 2, picture.shape[0] / 2
    central = [
        f for f in find_faces(recognizer, picture) if math.dist(f.box.centre, centre) < f.box.w
    ]
    return min(central, key=lambda found: math.dist(found.box.centre, centre), default=None)
