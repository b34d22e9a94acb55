"""Turns a fitted face into the vector that tells people apart."""

import cv2
import numpy as np

from wearable.records import Array, Picture
from wearable.vision.builtin import gradients, points
from wearable.vision.builtin.aam import ShapeModel
from wearable.vision.builtin.patches import Pose, as_complex, cut, grey
from wearable.vision.builtin.trained import Arrays


class Describer:
    def __init__(self, arrays: Arrays, model: ShapeModel) -> None:
        self.arrays = arrays
        self.model = model

    def describe(self, picture: Picture, shape: Array) -> Array:
        pose = self.model.pose(as_complex(shape))
        pose = Pose(pose.place(-0.15j), pose.axis)
        patch, z = grey(cut(picture, pose, 96, 160)), pose.undo(as_complex(shape))
        features = np.zeros_like(self.arrays["mean"])
        for view, upright in ((patch, z), (cv2.flip(patch, 1), -z[points.MIRROR].conj())):
            maps = gradients.halved(gradients.directions(view))
            pooled = gradients.pool(maps, self.arrays["sites"] @ upright * 48, 0.07 * 48, 4)
            features += gradients.rooted(pooled, 0.05).ravel() / 2
        vector = (features - self.arrays["mean"]) @ self.arrays["projection"]
        return vector / np.linalg.norm(vector)
