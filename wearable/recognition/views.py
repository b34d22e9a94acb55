"""Candidate samples, and choosing the ones to keep."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wearable.records import Array, Sample
from wearable.vision.crops import describe_crop, make_crop
from wearable.vision.recognizer import Recognizer
from wearable.vision.stills import Found

WANTED = 13


class View(NamedTuple):
    sample: Sample
    vector: Array  # from the sample's crop, as a rebuilt cache would give it
    turn: float


def view_of(recognizer: Recognizer, found: Found) -> View | None:
    crop = make_crop(found.picture, found.face)
    vector = describe_crop(recognizer, crop)
    if vector is None:
        return None
    return View(Sample(crop, found.quality.value), vector, found.quality.turn)


def varied(views: Sequence[View], count: int) -> list[View]:
    """The best view, then each time the one that best combines quality with being new."""
    if len(views) <= count:
        return list(views)
    vectors = np.array([view.vector for view in views])
    quality = np.array([view.sample.quality for view in views])
    novelty = np.full(len(views), 0.3)  # capped, since the oddest views are the poor ones
    chosen: list[int] = []
    for _ in range(count):
        worth = quality * (np.maximum(novelty, 0) + 0.05)
        worth[chosen] = -1
        chosen.append(int(worth.argmax()))
        novelty = np.minimum(novelty, 1 - vectors @ vectors[chosen[-1]])
    return [views[index] for index in sorted(chosen)]


def same_person(vectors: Array, pictures: Sequence[int], least: float) -> list[list[int]]:
    """The rows, grouped by average correlation. Two faces of one picture are two people."""
    groups = [[row] for row in range(len(vectors))]
    if len(groups) < 2:
        return groups
    alike = vectors @ vectors.T
    alike[np.equal.outer(pictures, pictures)] = -np.inf
    while alike.max() >= least:
        a, b = divmod(int(alike.argmax()), len(groups))
        share = len(groups[a]) / (len(groups[a]) + len(groups[b]))
        alike[a] = alike[:, a] = share * alike[a] + (1 - share) * alike[b]
        alike[b] = alike[:, b] = -np.inf
        groups[a], groups[b] = groups[a] + groups[b], []
    return sorted((sorted(group) for group in groups if group), key=len, reverse=True)
