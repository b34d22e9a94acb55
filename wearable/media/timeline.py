"""Turning a video's timestamps into a time that only moves forwards."""

_JITTER = 0.5  # seconds; a smaller step back is sloppy stamping, not a restart
_NUDGE = 0.001


class Timeline:
    def __init__(self, gap: float) -> None:
        self.gap = gap  # the usual seconds between frames
        self.time = -gap  # of the latest frame
        self.offset = 0.0  # what is added to a stamp, since the stamps last fell back
        self._stamp = 0.0
        self._offset_before = 0.0

    def place(self, stamp: float | None) -> float:
        """The time of the next frame, which bears `stamp` seconds."""
        if stamp is None:
            self.time += self.gap
            return self.time
        if 0 < stamp + self._offset_before - self.time <= _JITTER:
            self.offset = self._offset_before  # the fall was a glitch, and the old count goes on
        behind = self.time - (stamp + self.offset)
        if behind > _JITTER or (stamp <= 0 and behind >= 0):
            if self._stamp > 0:
                self._offset_before = self.offset
            self.offset = self.time + self.gap - stamp
        self._stamp = stamp
        self.time = max(stamp + self.offset, self.time + _NUDGE, 0.0)
        return self.time
