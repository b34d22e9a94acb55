"""Whether paper 4's mirroring, or paper 1's upper-face region, helps with partly hidden faces."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wearable.cli.output import progress
from wearable.lab.hiding import COVERS, SIDES, hide, upper_face
from wearable.lab.papers import open_set
from wearable.lab.papers.open_set import Rows, person
from wearable.lab.portraits import subject
from wearable.lab.training.photos import listed
from wearable.media.photos import read_photo
from wearable.memory import CORRECTED, PLAIN
from wearable.records import Array, Box, Picture
from wearable.vision import mirroring
from wearable.vision.recognizer import Recognizer, unit
from wearable.vision.stills import Found, find_faces

AS_IT_IS, MIRRORED, UPPER, NO_RECALL = "as it is", "mirrored", "upper face", "no recall"
CLEAR, ANY_SIDE = "none", "any side"
JUDGED_PHOTOS = 4  # training people with this many judge the remedies; those with fewer fit them
JUDGED_PEOPLE = 200
_SAME_FACE = 0.15  # overlap; the box around half a face is far from the whole face's


class Photos(NamedTuple):
    dataset: str
    enrolled: list[Path]
    shown: list[Path]


class Row(NamedTuple):
    recognizer: str
    dataset: str
    cover: str
    method: str
    named: float  # percentage of friends' photos, at the recogniser's own threshold
    wrong: int
    strangers: int  # showings of a photo to a gallery that its person is not in


def _training_people(data: Path) -> list[list[Path]]:
    return [sorted(folder.glob("*.jpg")) for folder in listed(data, "lfw/train/*")]


def photo_sets(data: Path, training: bool) -> Iterator[Photos]:
    if training:
        people = [own for own in _training_people(data) if len(own) >= JUDGED_PHOTOS]
        people = people[:JUDGED_PEOPLE]
        yield Photos("lfw/train", [p for own in people for p in own[1:6]], [o[0] for o in people])
    else:
        yield Photos("lfw", open_set.lfw(data, "enroll"), open_set.lfw(data, "probe"))
    room = [p for p in listed(data, "london/*/*.jpg") if (int(person(p)) >= 61) == training]
    enrolled = [path for path in room if path.stem in ("front", "left", "right")]
    yield Photos("london", enrolled, [path for path in room if path.stem == "smile"])


def fitting_photos(data: Path) -> list[Path]:
    return [own[0] for own in _training_people(data) if len(own) < JUDGED_PHOTOS]


def _clear_faces(
    recognizer: Recognizer, paths: list[Path], label: str
) -> Iterator[tuple[str, Found]]:
    for path in progress(paths, label):
        if found := subject(recognizer, read_photo(path).picture):
            yield person(path), found


def _found_at(recognizer: Recognizer, picture: Picture, box: Box) -> Found | None:
    near = [one for one in find_faces(recognizer, picture) if one.box.overlap(box) > _SAME_FACE]
    return max(near, key=lambda one: one.box.overlap(box), default=None)


def fit_drift(recognizer: Recognizer, placer: Recognizer, paths: list[Path]) -> Array:
    """The mean of mended vectors. That of clear ones is zero, since they are centred."""
    random, vectors = np.random.default_rng(0), []
    for (_, clear), cover in zip(_clear_faces(placer, paths, "Fitting"), cycle(SIDES)):
        found = _found_at(recognizer, *hide(clear.picture, clear.face, cover, random))
        if found and (vector := mirroring.mend(recognizer, *found[1:])) is not None:
            vectors.append(vector)
    return np.mean(vectors, axis=0)


def _vectors(recognizer: Recognizer, found: Found, upper: bool) -> dict[str, Array]:
    """A face's vector by each method that needs no mirror, unless it is flawed."""
    if found.quality.flaw:
        return {}
    pictures = {AS_IT_IS: found.picture}
    if upper:
        pictures[UPPER] = upper_face(found.picture, found.face)
    return {method: recognizer.describe(shown, found.face) for method, shown in pictures.items()}


def measure(recognizer: Recognizer, placer: Recognizer, photos: Photos) -> Iterator[Row]:
    """`placer` finds the faces to cover, so that every recogniser is shown the same pictures."""
    label = f"{recognizer.name}, {photos.dataset}"
    enrolled, shown = defaultdict(list), defaultdict(list)
    for name, face in _clear_faces(recognizer, photos.enrolled, f"Enrolling: {label}"):
        for method, vector in _vectors(recognizer, face, upper=True).items():
            enrolled[method].append((vector, name))

    random, everyone = np.random.default_rng(0), []
    for name, clear in _clear_faces(placer, photos.shown, f"Covering: {label}"):
        everyone.append(name)
        covered = {cover: hide(clear.picture, clear.face, cover, random) for cover in COVERS}
        for cover, (picture, box) in {CLEAR: (clear.picture, clear.face.box), **covered}.items():
            if not (found := _found_at(recognizer, picture, box)):
                continue
            vectors = _vectors(recognizer, found, upper=cover == "mask")
            if (mended := mirroring.mend(recognizer, *found[1:])) is not None:
                vectors[MIRRORED] = unit(mended - mirroring.drifts().get(recognizer.name, 0))
            elif vectors:
                vectors[MIRRORED] = vectors[AS_IT_IS]
            for method, vector in vectors.items():
                shown[cover, method].append((vector, name))

    def row(label: str, covers: tuple[str, ...], method: str) -> Row:
        described = AS_IT_IS if method == NO_RECALL else method
        outcome = open_set.trial(
            open_set.product_rule(
                recognizer.calibration, PLAIN if method == NO_RECALL else CORRECTED
            ),
            Rows.of(enrolled[UPPER if method == UPPER else AS_IT_IS]),
            Rows.of([pair for cover in covers for pair in shown[cover, described]]),
            everyone * len(covers),
        )
        threshold = recognizer.calibration.threshold
        figures = round(outcome.named(threshold), 1), outcome.wrong(threshold), outcome.trials
        return Row(recognizer.name, photos.dataset, label, method, *figures)

    for cover in CLEAR, *COVERS:
        yield from (row(cover, (cover,), method) for method in (AS_IT_IS, MIRRORED))
    # The memory's recall might itself mend what a cover spoils, so try leaving it out too.
    yield from (row("mask", ("mask",), method) for method in (UPPER, NO_RECALL))
    yield from (row(ANY_SIDE, SIDES, method) for method in (AS_IT_IS, MIRRORED, NO_RECALL))
