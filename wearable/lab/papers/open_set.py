"""Galleries of 25, each shown its own people's other photos and everybody else's."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wearable.lab.training.photos import listed
from wearable.memory import CORRECTED, Form
from wearable.recognition.matcher import Matcher
from wearable.records import Array
from wearable.vision.recognizer import Calibration

GALLERY = 25

# Takes enrolled rows, their people and query rows. Gives each query's likeliest person and score.
Method = Callable[[Array, Array, Array], tuple[Array, Array]]


class Rows(NamedTuple):
    """The photos in which a face was found."""

    rows: Array
    people: Array  # names

    @classmethod
    def of(cls, pairs: list[tuple[Array, str]]) -> "Rows":
        return cls(np.array([row for row, _ in pairs]), np.array([name for _, name in pairs]))


class Outcome(NamedTuple):
    friends: Array  # the score of each friend's photo; -inf if it was missed or matched wrongly
    others: Array  # the score of each stranger's photo, and of each friend's wrong match
    trials: int  # the number of strangers' photos shown

    def named(self, threshold: float) -> float:
        """The percentage of friends' photos."""
        return 100 * float(np.mean(self.friends > threshold))

    def wrong(self, threshold: float) -> int:
        return int((self.others > threshold).sum())

    def threshold(self, share: float) -> float:
        """The lowest at which the wrong names are at most this share of the strangers shown."""
        return float(np.sort(self.others)[-1 - int(share * self.trials)])


def lfw(data: Path, part: str) -> list[Path]:
    return listed(data, f"lfw/{part}/**/*.jpg")


def person(path: Path) -> str:
    return path.parent.name


def galleries(people: Array) -> Iterator[Array]:
    everyone = np.unique(people)
    yield from np.array_split(everyone, max(round(len(everyone) / GALLERY), 1))


def trial(method: Method, enrolled: Rows, shown: Rows, photos: list[str]) -> Outcome:
    """`photos` has the person of each photo shown, even if it gave no row."""
    if not len(shown.rows):
        return Outcome(np.full(len(photos), -np.inf), np.empty(0), 0)
    friends, others, trials = [], [], 0
    for gallery in galleries(enrolled.people):
        chosen = np.isin(enrolled.people, gallery)
        nearest, scores = method(
            enrolled.rows[chosen], np.searchsorted(gallery, enrolled.people[chosen]), shown.rows
        )
        known, right = np.isin(shown.people, gallery), gallery[nearest] == shown.people
        friends += [
            np.where(right, scores, -np.inf)[known],
            np.full(np.isin(photos, gallery).sum() - known.sum(), -np.inf),
        ]
        others.append(scores[~right])
        trials += int((~known).sum())
    return Outcome(np.concatenate(friends), np.concatenate(others), trials)


def product_rule(calibration: Calibration, form: Form = CORRECTED) -> Method:
    """The headset's own. A match with too small a lead scores less than any threshold."""

    def method(rows: Array, people: Array, queries: Array) -> tuple[Array, Array]:
        gallery = {int(one): rows[people == one] for one in np.unique(people)}
        found = Matcher(gallery, calibration, "numpy", form).neighbours(queries)
        return found.nearest, found.score(calibration) - 10 * (found.margin() < calibration.margin)

    return method
