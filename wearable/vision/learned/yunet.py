"""YuNet: boxes and five landmarks."""

from pathlib import Path

import cv2
import numpy as np

from wearable.records import Box, Face, Picture
from wearable.vision.learned import files
from wearable.vision.learned.networks import open_network

_STRIDES = (8, 16, 32)
_MOST_CELLS = 2000


class YuNet:
    def __init__(self, folder: Path) -> None:
        self._network = open_network(files.YUNET, folder)

    def detect(self, picture: Picture, least: float) -> list[Face]:
        """The faces that score `least` or more, best first."""
        height, width = picture.shape[:2]
        padded = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
        padded[0, :, :height, :width] = cv2.split(picture)
        outputs = self._network.run(None, {"input": padded})

        cells = []
        for level in range(len(_STRIDES)):
            squares = (outputs[level] * outputs[3 + level]).ravel()
            hits = np.flatnonzero(squares >= least**2)
            cells += [
                (square, level, cell)
                for square, cell in zip(squares[hits].tolist(), hits.tolist(), strict=True)
            ]

        faces: list[Face] = []
        for square, level, cell in sorted(cells, reverse=True)[:_MOST_CELLS]:
            stride = _STRIDES[level]
            row, column = divmod(cell, padded.shape[3] // stride)
            dx, dy, log_w, log_h = outputs[6 + level][0, cell].tolist()
            w, h = 2.718281828**log_w, 2.718281828**log_h
            box = Box(column + dx - w / 2, row + dy - h / 2, w, h).scaled(stride)
            if all(box.overlap(face.box) < 0.3 for face in faces):
                points = (
                    outputs[9 + level][0, cell].reshape(5, 2) + np.array([column, row])
                ) * stride
                faces.append(Face(box, points, points, square**0.5))
        return faces
