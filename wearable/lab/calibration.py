"""Fitting the open-set rule's numbers on people whom the recogniser was not fitted on."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from wearable.memory import PLAIN
from wearable.recognition.matcher import Matcher
from wearable.records import Array
from wearable.vision.recognizer import Calibration

STRANGERS_NAMED = 1 / 3000  # a third of the limit, so that the limit holds on other cameras
HEADROOM = 0.01
SIZES = (1, 5, 25, 150)
_FLOORS = (0.05, 0.1, 0.15, 0.2)
_MARGIN = 0.06
_ENROLLED_IN_ALL = 1000  # over the galleries drawn for one size

People = Mapping[Any, Array]


def calibrate(news: People, room: People) -> Calibration:
    """`news` is photos from many cameras, and `room` from one; each maps a person to vectors.

    The threshold is the highest that any gallery size needs, in either set. The floor is the one
    that then names the most friends.
    """
    candidates = []
    for floor in _FLOORS:
        rule = Calibration(floor, 0, _MARGIN, 0, 0)
        trials = [trial for people in (news, room) for trial in _trials(people, rule)]
        needed = max(np.quantile(strangers, 1 - STRANGERS_NAMED) for _, strangers in trials)
        named = np.mean([np.mean(friends >= needed + HEADROOM) for friends, _ in trials])
        candidates.append((named, floor, float(needed) + HEADROOM))
    _, floor, threshold = max(candidates)

    genuine, impostor = _pairs(news)
    same = max(np.quantile(impostor, 0.9999), np.quantile(_pairs(room)[1], 0.999))
    other = min(np.quantile(genuine, 0.02), np.quantile(impostor, 0.9999))
    return Calibration(*(round(float(x), 3) for x in (floor, threshold, _MARGIN, same, other)))


def _trials(people: People, rule: Calibration) -> Iterator[tuple[Array, Array]]:
    """For each gallery size, the scores of friends and of strangers over seeded galleries."""
    random = np.random.default_rng(0)
    rows = [vectors for vectors in people.values() if len(vectors) > 1]
    everyone = np.concatenate(rows)
    owners = np.repeat(np.arange(len(rows)), [len(vectors) for vectors in rows])
    for size in sorted({min(size, len(rows) // 2) for size in SIZES}):
        friends, strangers = [], []
        for _ in range(min(max(_ENROLLED_IN_ALL // size, 20), 200)):
            chosen = random.permutation(len(rows))[:size].tolist()
            shuffled = {person: random.permutation(rows[person]) for person in chosen}
            gallery = {person: vectors[1:6] for person, vectors in shuffled.items()}
            matcher = Matcher(gallery, rule, "numpy", PLAIN)
            own = matcher.scores(np.array([vectors[0] for vectors in shuffled.values()]))
            friends.append(np.where(own.nearest == chosen, own.score, -1))
            strangers.append(matcher.scores(everyone[~np.isin(owners, chosen)]).score)
        yield np.concatenate(friends), np.concatenate(strangers)


def _pairs(people: People) -> tuple[Array, Array]:
    """The correlations between photos of one person, and between photos of two."""
    everyone = np.concatenate(list(people.values()))
    owners = np.repeat(np.arange(len(people)), [len(vectors) for vectors in people.values()])
    alike, once = everyone @ everyone.T, np.tri(len(everyone), k=-1, dtype=bool)
    one_person = np.equal.outer(owners, owners)
    return alike[once & one_person], alike[once & ~one_person]
