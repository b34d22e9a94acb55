"""Frames in, scenes out."""

import math

from wearable.policy.tracks import Tracks
from wearable.recognition.gallery import Gallery
from wearable.records import Frame, Scene
from wearable.vision.lookout import Lookout
from wearable.vision.quality import judge
from wearable.vision.recognizer import Recognizer


class Watcher:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self.slowdown = 1.0
        self.reset()

    def reset(self) -> None:
        self._lookout = Lookout(self._recognizer)
        self._tracks = Tracks()
        self._hurried = self.due = -math.inf

    def hurry(self, until: float) -> None:
        self._hurried, self.due = until, -math.inf

    def look(self, frame: Frame, gallery: Gallery) -> Scene:
        now = frame.time
        for box in self._tracks.update(now, self._lookout.search(frame)):
            self._tracks.start(now, box)
        for track in list(self._tracks.all):
            if track.seen == now and (track.due <= now or now <= self._hurried):
                picture = frame.picture()
                face = None if picture is None else self._recognizer.fit(picture, track.box)
                if picture is None or face is None:
                    self._tracks.all.remove(track)
                    continue
                track.landmarks = face.landmarks
                flaw = judge(picture, face).flaw
                track.note(now, flaw or gallery.match(self._recognizer.describe(picture, face)))
        self.due = now + (0.1 if now <= self._hurried else 0.2 * self.slowdown)
        return self._tracks.scene(now, frame.size[0], self._lookout.dark)
