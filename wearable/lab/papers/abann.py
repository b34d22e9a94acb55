"""Paper 1's detector: AdaBoost alone, the network alone, and the network checking AdaBoost.

The cascade and the network are the built-in recogniser's.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wearable.cli.output import progress
from wearable.lab.papers.results import Result
from wearable.lab.training import stages
from wearable.records import Box, Picture
from wearable.vision.builtin import BuiltinRecognizer, detector
from wearable.vision.builtin.detector import GROWTH, WINDOW
from wearable.vision.builtin.trained import Network

STRIDE = 2  # the paper's
AGREEING = 3  # overlapping windows that make a detection; the paper does not say
PUBLISHED = {"abann": (91.91, 13), "adaboost": (92.11, 202)}


def scan(network: Network, grey: Picture) -> list[Box]:
    """The network alone, on every window of a pyramid."""
    windows = []
    scale = 1.0
    while min(grey.shape) / scale >= WINDOW:
        level = cv2.resize(grey, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
        grid = sliding_window_view(level.astype(np.float32), (WINDOW, WINDOW))[::STRIDE, ::STRIDE]
        for y, row in enumerate(grid):
            odds = network(detector.levelled(row.reshape(len(row), -1)))[:, 0]
            windows += [
                [round(side * scale) for side in (x * STRIDE, y * STRIDE, WINDOW, WINDOW)]
                for x in np.flatnonzero(odds > 0)
            ]
        scale *= GROWTH
    return [Box(*map(float, box)) for box in cv2.groupRectangles(windows, AGREEING - 1)[0]]


def run(recognizer: BuiltinRecognizer, data: Path) -> Iterator[Result]:
    tallies = stages.detector_figures(recognizer.detector, data)
    alone = [
        stages.tally(
            scan(recognizer.detector.network, cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)), truths
        )
        for path, truths in progress(stages.cmu_mit(data).items(), "Paper 1, the network alone")
    ]
    methods = {
        "abann": tallies["abann"],
        "adaboost": tallies["haar"],
        "ann": stages.Tally(*np.sum(alone, axis=0).tolist()),
    }
    for method, (found, faces, false) in methods.items():
        result = Result(
            1,
            method,
            "cmu_mit",
            "detection",
            100 * found / faces,
            measure="found",
            details={"false boxes": false},
        )
        if method in PUBLISHED:
            figure, false_then = PUBLISHED[method]
            result = result._replace(
                figures={"cmu_mit": figure},
                details={**result.details, "published false boxes": false_then},
            )
        yield result
