"""The open-set rule: is this vector one of the gallery's people, or nobody?

A fixed threshold on correlation fails in one room with one camera, where everyone looks alike to
the model. So what the gallery has in common is taken out of every vector, and the best person is
scored by their lead over the next few, less a penalty for being like everybody. Where a vector also
tells of the light, pose and expression, a face seen just as that person was enrolled must match by
more.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wearable.memory import CORRECTED, PUBLISHED, Form, Memory
from wearable.policy.evidence import Match
from wearable.records import Array
from wearable.vision.recognizer import Calibration, unit

RIVALS = 8
PRIOR_PEOPLE = 10  # a small gallery says little about what its camera adds
SURE = 0.1  # beyond the threshold, either way


class Neighbours(NamedTuple):
    """One entry for each query."""

    nearest: Array  # person ids
    best: Array  # their correlation
    rivals: Array  # the next few correlations, padded with -1
    shared: Array  # the likeness to everybody else, which one camera in one room gives
    coinciding: Array  # how alike its conditions are to those of the nearest person's samples

    def score(self, rule: Calibration) -> Array:
        crowd = np.maximum(self.rivals, rule.floor).mean(axis=1)
        room = rule.room * np.maximum(self.shared, 0)
        return self.best - crowd - room - rule.coincidence * np.maximum(self.coinciding, 0)

    def margin(self) -> Array:
        return self.best - self.rivals[:, 0]

    def passes(self, rule: Calibration) -> Array:
        return (self.score(rule) >= rule.threshold) & (self.margin() >= rule.margin)


class Matcher:
    def __init__(
        self,
        people: Mapping[int, Array],
        calibration: Calibration,
        backend: str = "auto",
        form: Form = CORRECTED,
    ) -> None:
        """`people` holds each person's vectors, one to a row. There must be somebody."""
        self.calibration = calibration
        self.ids = np.array(list(people))
        self.means = unit(np.array([vectors.sum(axis=0) for vectors in people.values()]))
        self._common = self.means.sum(axis=0) / (len(people) + PRIOR_PEOPLE)
        self.memory = Memory(self._corrected(self.means), form, backend)
        self._enrolled_in = np.array([self._conditions(rows).mean(0) for rows in people.values()])

    def _conditions(self, vectors: Array) -> Array:
        return unit(vectors[:, vectors.shape[1] - self.calibration.conditions :])

    def _corrected(self, vectors: Array) -> Array:
        return unit(vectors - self._common)

    def neighbours(self, queries: Array) -> Neighbours:
        order, correlations = self.memory.nearest(self._corrected(queries), 1 + RIVALS)
        rivals = np.full((len(queries), RIVALS), -1.0)
        rivals[:, : order.shape[1] - 1] = correlations[:, 1:]
        others = self._common - self.means[order[:, 0]] / (len(self.ids) + PRIOR_PEOPLE)
        shared = (queries * others).sum(axis=1)
        coinciding = (self._conditions(queries) * self._enrolled_in[order[:, 0]]).sum(axis=1)
        return Neighbours(self.ids[order[:, 0]], correlations[:, 0], rivals, shared, coinciding)

    def match(self, vector: Array) -> Match:
        found, rule = self.neighbours(vector[None]), self.calibration
        nearest, score, margin = (
            found.nearest.item(),
            found.score(rule).item(),
            found.margin().item(),
        )
        threshold, least = rule.threshold, rule.margin
        if found.passes(rule)[0]:
            sure = score >= threshold + SURE and margin >= least + SURE
            return Match(nearest, nearest, score, sure, f"score {score:.2f} passes {threshold:.2f}")
        if score < threshold:
            why = f"score {score:.2f} is under {threshold:.2f}"
        else:
            why = f"two people match: a lead of {margin:.2f} is under {least:.2f}"
        return Match(None, nearest, score, score < threshold - SURE, why)


class PaperMatcher:
    """Paper 0 as written, for study: every sample is learned, and every face gets a name."""

    def __init__(self, people: Mapping[int, Array], backend: str) -> None:
        self._ids = [person for person, vectors in people.items() for _ in vectors]
        self.memory = Memory(np.concatenate(list(people.values())), PUBLISHED, backend)

    def match(self, vector: Array) -> Match:
        order, correlations = self.memory.nearest(vector[None], 1)
        person, score = self._ids[order[0, 0]], float(correlations[0, 0])
        return Match(person, person, score, False, "the nearest sample; paper 0 has no strangers")
