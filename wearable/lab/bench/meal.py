"""A long meal with friends, who come and go from view as the wearer glances about."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from wearable.lab.bench.stage import HEIGHT, WIDTH, Guest, Stage

_SEAT = 520  # pixels from one friend to the next, so that two or three are in view at once
_TURN = 0.5  # seconds that a turn of the head takes


class Meal(Stage):
    """`photos` holds portraits of each friend, with the face in the middle.

    The wearer mostly turns to a neighbour of whoever they are facing, so those at the far end can
    be out of view for minutes. One look in four is away from everyone, as at the plate.
    """

    def __init__(
        self, photos: Mapping[str, Sequence[Path]], minutes: float = 30, seed: int = 0
    ) -> None:
        rng = np.random.default_rng(seed)
        guests = [
            Guest(name, its, _SEAT * seat, HEIGHT * rng.uniform(0.4, 0.55), rng.uniform(85, 150))
            for seat, (name, its) in enumerate(photos.items())
        ]
        times: list[float] = []
        lefts: list[float] = []
        time, seat = 0.0, len(guests) // 2
        while time < 60 * minutes:
            if times and rng.random() < 0.25:
                middle = -WIDTH if seat < len(guests) / 2 else guests[-1].x + WIDTH
            else:
                jump = rng.choice([-3, -1, -1, 1, 1, 3])
                seat = int(np.clip(seat + jump, 0, len(guests) - 1))
                middle = guests[seat].x + rng.normal(0, 100)
            stay = float(np.clip(rng.lognormal(1.8, 1.1), 0.5, 150))
            times += time, time + stay
            lefts += [middle - WIDTH / 2] * 2
            time += stay + _TURN
        track = np.array([times, lefts])
        wall = cv2.resize(rng.integers(70, 190, (18, 32, 3), np.uint8), (320, 180))
        super().__init__(wall, guests, 60 * minutes, lambda at: float(np.interp(at, *track)))
