"""Searching video frames for faces."""

from wearable.records import Box, Frame, Picture
from wearable.vision.recognizer import Recognizer


class Lookout:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self.dark = False

    def search(self, frame: Frame) -> list[Box]:
        shrink = 2 if frame.size[0] > 800 else 1
        picture = frame.picture(shrink)
        if picture is None:
            return []
        self.dark = picture[::8, ::8].max() < 25
        return [box.scaled(shrink) for box in self._recognizer.find(picture)]


def is_dark(picture: Picture) -> bool:
    return bool(picture[::8, ::8].max() < 25)
