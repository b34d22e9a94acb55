"""Every recognition method through one open-set test: other days, strangers, and time a face."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from wearable.cli.output import progress
from wearable.lab.papers import (
    amab,
    datasets,
    dct_ga_svm,
    dwt_pca_svd,
    gica_mann,
    hdg_svm,
    open_set,
    svm,
)
from wearable.lab.papers.datasets import Portrait
from wearable.lab.papers.descriptors import DESCRIPTORS
from wearable.lab.papers.open_set import Method, Rows, person
from wearable.lab.portraits import subject
from wearable.media.photos import read_photo
from wearable.memory import CORRECTED, PLAIN, PUBLISHED, Memory
from wearable.records import Array
from wearable.vision.builtin import BuiltinRecognizer
from wearable.vision.recognizer import Recognizer

STRANGERS_NAMED = 1 / 1000

# From the published memory to the corrected one, a change at a time.
_LEVELS = PUBLISHED._replace(scale="deviations", clamp=True)
ABLATION = {
    "published": PUBLISHED,
    "+ 64 levels, clamped": _LEVELS,
    "+ min memory": _LEVELS._replace(memories=2),
    "+ bands of 16": CORRECTED._replace(background=0),
    "+ background (corrected)": CORRECTED,
    "no recall (plain)": PLAIN,
}


class Row(NamedTuple):
    method: str
    variant: str
    best_match: float  # percentage of friends' photos
    named: float  # the same, at the threshold that gives 1 wrong name to 1,000 strangers
    milliseconds: float  # of CPU, to describe a face that has been found and fitted
    published: float | None = None  # its paper's headline, on other data and with no strangers


def _best(scores: Array) -> tuple[Array, Array]:
    return scores.argmax(axis=1), scores.max(axis=1)


def _cmknn(rows: Array, people: Array, queries: Array) -> tuple[Array, Array]:
    nearest, correlations = Memory(rows, PUBLISHED, "numpy").nearest(queries, 1)
    return people[nearest[:, 0]], correlations[:, 0]


def _mann(rows: Array, people: Array, queries: Array) -> tuple[Array, Array]:
    known, unknown = gica_mann.project(rows, queries, independent=True)
    return _best(gica_mann.Mann(known, people).scores(unknown))


def _ga_svm(rows: Array, people: Array, queries: Array) -> tuple[Array, Array]:
    within = euclidean_distances(rows, squared=True)
    rbf = partial(dct_ga_svm.rbf, sigma=dct_ga_svm.tune(within, people))
    model = svm.train(rbf(within), people, dct_ga_svm.PENALTY)
    return _best(svm.margins(model, rbf(euclidean_distances(queries, rows, squared=True))))


def _linear_svm(rows: Array, people: Array, queries: Array) -> tuple[Array, Array]:
    return _best(svm.margins(svm.train(rows @ rows.T, people, hdg_svm.PENALTY), queries @ rows.T))


def _eigenfaces(rows: Array, people: Array, queries: Array) -> tuple[Array, Array]:
    nearest, scores = _best(-dwt_pca_svd.distances(rows, queries))
    return people[nearest], scores


class Entry(NamedTuple):
    describe: Callable[[Portrait], Array]
    method: Method
    published: float | None


PAPERS = {
    ("amab-cmknn", "distances"): Entry(amab.FEATURES["distances"], _cmknn, None),
    ("amab-cmknn", "ratios"): Entry(amab.FEATURES["ratios"], _cmknn, amab.HEADLINE),
    ("gica-mann", ""): Entry(gica_mann.describe, _mann, None),
    ("dct-ga-svm", ""): Entry(
        lambda one: dct_ga_svm.describe(one.head),
        _ga_svm,
        dct_ga_svm.PUBLISHED["dct-ga-svm"]["orl"],
    ),
    ("hdg-svm", ""): Entry(
        lambda one: DESCRIPTORS["hdg"](one.face), _linear_svm, hdg_svm.IDENTITY["hdg"]
    ),
    ("hdgg-svm", ""): Entry(
        lambda one: DESCRIPTORS["hdgg"](one.face), _linear_svm, hdg_svm.IDENTITY["hdgg"]
    ),
    ("dwt-pca-svd", "whole face"): Entry(
        lambda one: dwt_pca_svd.describe(one.face), _eigenfaces, dwt_pca_svd.VIEWS["left half"][1]
    ),
}


class Described:
    """Every method's rows for some photos. The papers' methods get the built-in landmarks."""

    def __init__(self, builtin: BuiltinRecognizer, learned: Recognizer, paths: list[Path]) -> None:
        self.people = [person(path) for path in paths]
        self._found: dict[object, list[tuple[Array, str]]] = defaultdict(list)
        self._seconds: dict[object, float] = defaultdict(float)
        for path in progress(paths, "Describing"):
            picture = read_photo(path).picture
            for recognizer in builtin, learned:
                if not (found := subject(recognizer, picture)):
                    continue
                self._add(recognizer.name, path, recognizer.describe, found.picture, found.face)
                if recognizer is builtin:
                    portrait = datasets.portray(
                        builtin, path, found.picture, found.face, person(path)
                    )
                    for key, entry in PAPERS.items():
                        self._add(key, path, entry.describe, portrait)

    def _add(
        self, key: object, path: Path, describe: Callable[..., Array], *inputs: object
    ) -> None:
        start = time.process_time()
        self._found[key].append((describe(*inputs), person(path)))
        self._seconds[key] += time.process_time() - start

    def rows(self, key: object) -> Rows:
        return Rows.of(self._found[key])

    def seconds_each(self, key: object) -> float:
        return self._seconds[key] / len(self._found[key])


def compare(builtin: BuiltinRecognizer, learned: Recognizer, data: Path) -> Iterator[Row]:
    """One row for each method, and then the memory's ablation under each recogniser."""
    to_enrol = open_set.lfw(data, "enroll")
    to_show = open_set.lfw(data, "probe") + open_set.lfw(data, "strangers")
    enrolled, shown = Described(builtin, learned, to_enrol), Described(builtin, learned, to_show)

    def figures(key: object, method: Method) -> tuple[float, float, float]:
        outcome = open_set.trial(method, enrolled.rows(key), shown.rows(key), shown.people)
        named = outcome.named(outcome.threshold(STRANGERS_NAMED))
        return (
            round(outcome.named(-np.inf), 1),
            round(named, 1),
            round(1000 * shown.seconds_each(key), 2),
        )

    for key, entry in PAPERS.items():
        yield Row(*key, *figures(key, entry.method), entry.published)
    for recognizer in builtin, learned:
        yield Row(
            recognizer.name,
            "",
            *figures(recognizer.name, open_set.product_rule(recognizer.calibration)),
        )
    for recognizer in builtin, learned:
        for name, form in ABLATION.items():
            rule = open_set.product_rule(recognizer.calibration, form)
            yield Row(recognizer.name, f"memory: {name}", *figures(recognizer.name, rule))
