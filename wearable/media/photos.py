"""Photos as people really have them, turned into upright 8-bit BGR pictures."""

import math
import warnings
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from wearable.errors import WearableError
from wearable.records import Picture

LONG_SIDE = 2000  # a large photo is shrunk, but no further, so that faces in a group survive


class NotAPhoto(WearableError):
    """The file is in no photo format, so it may be a video."""


class Photo(NamedTuple):
    picture: Picture
    scale: float  # pixels of the full-size upright photo for each pixel of `picture`


def read_photo(path: Path | str) -> Photo:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            full = max(image.size)
            factor = max(full // LONG_SIDE, 1)
            image.draft(None, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
            ImageOps.exif_transpose(image, in_place=True)
            picture = cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)
            return Photo(picture, full / max(picture.shape[:2]))
    except UnidentifiedImageError as error:
        raise NotAPhoto(f"{path}: not a photo") from error
    except OSError as error:
        raise WearableError(f"{path}: {error.strerror or error}") from error
