"""Paints a mask or a hand over part of a face."""

import cv2
import numpy as np

from wearable.records import Face, Picture
from wearable.vision import geometry

# Outlines in the 112-pixel template.
_MASK = [(14, 66), (40, 68), (56, 60), (72, 68), (98, 66), (90, 102), (56, 122), (22, 102)]
_HAND = [(2, 30), (24, 22), (44, 28), (50, 60), (48, 100), (36, 135), (0, 130), (-6, 80)]
COVERS = ("mask", "hand")


def hide(picture: Picture, face: Face, cover: str, random: np.random.Generator) -> Picture:
    """A mask hides nose and mouth. A hand hides one side, eye included."""
    outline = np.array(_MASK if cover == "mask" else _HAND, float) + random.normal(0, 2, (8, 2))
    if cover == "mask":
        colour = random.uniform(40, 230) * random.uniform(0.8, 1.1, 3)
    else:
        colour = geometry.aligned(picture, face)[62:80, 30:82].mean(axis=(0, 1))
        colour *= random.uniform(0.85, 1.1)
        if random.integers(2):
            outline[:, 0] = geometry.TEMPLATE_SIZE - outline[:, 0]
    placed = geometry.apply(geometry.similarity(geometry.TEMPLATE, face.anchors), outline)
    return cv2.fillPoly(picture.copy(), [placed.astype(np.int32)], colour.tolist(), cv2.LINE_AA)
