"""YuNet and SFace behind the common interface."""

from pathlib import Path

import numpy as np

from wearable.records import Array, Box, Face, Picture
from wearable.vision import geometry
from wearable.vision.learned import files
from wearable.vision.learned.networks import REWRITE, open_network
from wearable.vision.learned.yunet import YuNet
from wearable.vision.recognizer import Calibration

_WINDOW = 128
_WINDOW_FACE = 64
_LEVEL = 8  # degrees


class LearnedRecognizer:
    name = "learned"
    features = "appearance"
    smallest = 14
    tilts: tuple[int, ...] = (0,)

    def __init__(self, folder: Path) -> None:
        self._yunet = YuNet(folder)
        self._sface = open_network(files.SFACE, folder)
        self.version = f"{REWRITE}"
        self.calibration = Calibration(0.15, 0.27, 0.08, 0.5, 0.2)

    def find(self, picture: Picture, narrowest: float = 0, widest: float = 1e9) -> list[Box]:
        return [face.box for face in self._yunet.detect(picture, 0.5)]

    def fit(self, picture: Picture, box: Box) -> Face | None:
        roll = 0.0
        for _ in range(4):
            face = self._fit_once(picture, box, roll)
            if face is None:
                return None
            before, box, roll = roll, face.box, geometry.roll_of(face)
            if abs(roll - before) < _LEVEL:
                break
        return face

    def _fit_once(self, picture: Picture, box: Box, roll: float) -> Face | None:
        size = _WINDOW, _WINDOW
        view = geometry.window(box.centre, _WINDOW_FACE / box.w, roll, size)
        expected = geometry.carry_box(view, box)
        faces = self._yunet.detect(geometry.cut(picture, view, size), 0.6)
        face = max(faces, key=lambda face: face.box.overlap(expected), default=None)
        if face is None or face.box.overlap(expected) < 0.2:
            return None
        return geometry.carry_face(geometry.invert(view), face)

    def raw(self, picture: Picture, face: Face) -> Array:
        return self._sface.run(None, {"bgr": geometry.aligned(picture, face)[None]})[0][0]

    def describe(self, picture: Picture, face: Face) -> Array:
        vector = self.raw(picture, face)
        return vector / np.linalg.norm(vector)
