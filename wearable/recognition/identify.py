"""Naming the faces in one photo."""

from collections import Counter
from typing import NamedTuple

from wearable.media.photos import Photo
from wearable.policy.evidence import TWICE, Match
from wearable.recognition.gallery import Gallery
from wearable.records import Box, Flaw
from wearable.vision.recognizer import Recognizer
from wearable.vision.stills import find_faces


class Identified(NamedTuple):
    box: Box  # in the full-size upright photo
    name: str | None
    score: float
    flaw: Flaw | None
    why: str

    def fields(self) -> dict[str, object]:
        box = [round(value) for value in self.box]
        return {"box": box, "name": self.name, "score": round(self.score, 3), "why": self.why}

    def words(self, explain: bool) -> str:
        if self.flaw:
            return f"a face that is {self.flaw}"
        return (self.name or "not someone I know") + (f" ({self.why})" if explain else "")


def identify(recognizer: Recognizer, gallery: Gallery, photo: Photo) -> list[Identified]:
    found = find_faces(recognizer, photo.picture, photo.scale)
    matches = [
        Match(None, why=str(one.quality.flaw))
        if one.quality.flaw
        else gallery.match(recognizer.describe(one.picture, one.face))
        for one in found
    ]
    claims = Counter(match.person for match in matches)
    faces = []
    for one, match in zip(found, matches, strict=True):
        name, why = None, match.why
        if match.person is not None and claims[match.person] > 1:
            why = TWICE
        elif match.person is not None:
            name = gallery.people[match.person].name
        height, width = photo.picture.shape[:2]
        box = one.box.within(width, height).scaled(photo.scale)
        faces.append(Identified(box, name, match.score, one.quality.flaw, why))
    return faces
