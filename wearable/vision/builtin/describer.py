"""Turns a face's features into the vector that tells people apart."""

from typing import NamedTuple

import numpy as np

from wearable.records import Array
from wearable.vision.builtin.trained import Arrays
from wearable.vision.recognizer import unit

_FOCUS = 10  # how sharply a face belongs to the kinds nearest to it
_FAINT = 0.05  # the length of the conditions in a vector, too short to sway a correlation


def belonging(vectors: Array, kinds: Array) -> Array:
    """(..., kinds) shares that sum to 1, judged on the vectors' first, broadest axes."""
    weights = np.exp(_FOCUS * unit(vectors[..., : kinds.shape[1]]) @ kinds.T)
    return weights / weights.sum(-1, keepdims=True)


class Describer(NamedTuple):
    """Faces of one kind resemble each other, so what a face shares with its kind is taken out.

    A kind is a cluster of training people. The kinds stand in for a cohort, and none is a person.

    The vector ends with the conditions: light, pose, expression and camera. No projection removes
    them wholly, and what is left makes strangers in one room alike, so the open-set rule is told.
    """

    mean: Array  # (features,)
    projection: Array  # (features, axes): evens out how one person's photos vary
    kinds: Array  # (kinds, a few axes)
    shared: Array  # (kinds, axes)
    conditions: Array  # (features, a few axes): the ways in which one person's photos vary most

    @classmethod
    def among(cls, arrays: Arrays) -> "Describer":
        return cls(*(arrays[field] for field in cls._fields))

    def __call__(self, features: Array) -> Array:
        features = features - self.mean
        vectors = unit(features @ self.projection)
        own = unit(vectors - belonging(vectors, self.kinds) @ self.shared)
        return unit(np.concatenate([own, _FAINT * unit(features @ self.conditions)], axis=-1))
