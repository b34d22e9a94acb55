"""Whether paper 4's mirroring, or paper 1's upper-face region, helps with partly hidden faces."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from wearable.cli.output import progress
from wearable.lab.hiding import COVERS, hide
from wearable.lab.papers import open_set
from wearable.lab.papers.open_set import Rows, person
from wearable.lab.portraits import subject
from wearable.lab.training.photos import listed
from wearable.media.photos import read_photo
from wearable.memory import CORRECTED, PLAIN
from wearable.records import Array, Face, Flaw, Picture
from wearable.vision import geometry, mirroring
from wearable.vision.recognizer import Recognizer

AS_IT_IS, MIRRORED, UPPER = "as it is", "mirrored", "upper face"
TRAINING_PEOPLE = 200


class Row(NamedTuple):
    recognizer: str
    dataset: str
    cover: str
    method: str
    named: float  # percentage of friends' photos, at the recogniser's own threshold
    wrong: int
    highest: float  # of the scores of wrong matches, whether or not they passed
    strangers: int


def photo_sets(data: Path, training: bool) -> Iterator[tuple[str, list[Path], list[Path]]]:
    """Each set's name, the photos to enrol, and those to cover."""
    if training:
        folders = (sorted(folder.glob("*.jpg")) for folder in listed(data, "lfw/train/*"))
        people = [paths for paths in folders if len(paths) >= 4][:TRAINING_PEOPLE]
        yield "lfw/train", [path for paths in people for path in paths[1:6]], [paths[0] for paths in people]
    else:
        yield "lfw", open_set.lfw(data, "enroll"), open_set.lfw(data, "probe")
    room = [path for path in listed(data, "london/*/*.jpg") if (int(person(path)) >= 61) == training]
    yield "london", [p for p in room if p.stem in ("front", "left", "right")], [p for p in room if p.stem == "smile"]


def _painted(picture: Picture, face: Face, corners: tuple[int, int, int, int], level: int) -> Picture:
    """With a grey rectangle on it, whose corners are given in the 112-pixel template."""
    left, top, right, bottom = corners
    outline = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    placed = geometry.apply(geometry.similarity(geometry.TEMPLATE, face.anchors), outline)
    return cv2.fillPoly(picture.copy(), [placed.round().astype(np.int32)], (level,) * 3)


def _covered(picture: Picture, face: Face, random: np.random.Generator) -> dict[str, Picture]:
    half = (-40, -20, 56, 140) if random.integers(2) else (56, -20, 152, 140)
    covered = {cover: hide(picture, face, cover, random) for cover in COVERS}
    return {"none": picture, **covered, "half": _painted(picture, face, half, int(random.integers(256)))}


def _describe(recognizer: Recognizer, picture: Picture, methods: tuple[str, ...]) -> dict[str, Array]:
    """The vector by each method that gives one."""
    found = subject(recognizer, picture)
    if found is None:
        return {}
    _, picture, face, quality = found
    vectors = {}
    if MIRRORED in methods:
        vectors[MIRRORED] = mirroring.describe(recognizer, picture, face, quality)
    if not quality.flaw:
        vectors[AS_IT_IS] = recognizer.describe(picture, face)
    if UPPER in methods and not quality.flaw:
        vectors[UPPER] = recognizer.describe(_painted(picture, face, (-20, 64, 132, 140), 128), face)
    return {method: vector for method, vector in vectors.items() if not isinstance(vector, Flaw)}


def measure(recognizer: Recognizer, placer: Recognizer, dataset: str, enrol: list[Path], show: list[Path]) -> Iterator[Row]:
    """`placer` finds the faces to cover, so that every recogniser is shown the same pictures."""
    random = np.random.default_rng(0)
    found: dict[tuple[str, str], list[tuple[Array, str]]] = defaultdict(list)
    everyone = []
    for path in progress(enrol, f"Enrolling {dataset}"):
        for method, vector in _describe(recognizer, read_photo(path).picture, (AS_IT_IS, UPPER)).items():
            found["enrolled", method].append((vector, person(path)))
    for path in progress(show, f"Covering {dataset}"):
        if not (clear := subject(placer, read_photo(path).picture)):
            continue
        everyone.append(person(path))
        for cover, picture in _covered(clear.picture, clear.face, random).items():
            vectors = _describe(recognizer, picture, (AS_IT_IS, MIRRORED, UPPER)[: 2 + (cover == "mask")])
            for method, vector in vectors.items():
                found[cover, method].append((vector, person(path)))

    rows = {key: Rows(*map(np.array, zip(*pairs, strict=True))) for key, pairs in found.items()}
    threshold = recognizer.calibration.threshold
    for (cover, method), shown in sorted(rows.items()):
        if cover == "enrolled":
            continue
        enrolled = rows["enrolled", UPPER if method == UPPER else AS_IT_IS]
        # Recall might mend what a cover spoils, so try leaving it out too.
        for label, form in ((method, CORRECTED), ("no recall", PLAIN))[: 1 + (method == AS_IT_IS)]:
            outcome = open_set.trial(open_set.product_rule(recognizer.calibration, form), enrolled, shown, everyone)
            named = round(outcome.named(threshold), 1)
            yield Row(recognizer.name, dataset, cover, label, named, outcome.wrong(threshold), round(outcome.threshold(0), 2), outcome.trials)
