"""Tracks: which face is which from look to look, and when each needs describing again."""

import itertools
import math
from dataclasses import dataclass, field

from wearable.policy.evidence import TWICE, Evidence, Match
from wearable.records import Array, Box, Flaw, Scene, Sighting, Verdict

FORGET = 0.7  # a track outlives a gap this long
RECHECK = 2.5
SOON = 0.06
BETTER_SEEN = 1.4  # times as wide as when last described
NO_MATCH = Match(None)


@dataclass
class Track:
    id: int
    box: Box
    seen: float
    evidence: Evidence = field(default_factory=Evidence)
    match: Match = NO_MATCH
    flaw: Flaw | None = None
    landmarks: Array | None = None
    examined: float = -math.inf
    examined_width: float = 0.0
    unsettled: int = 0  # examinations in a row that left the verdict open
    changed: bool = False  # it looks unlike it did when last examined

    @property
    def verdict(self) -> Verdict:
        # A poor view confirms nothing: somebody else may have stepped in.
        return Verdict.UNCLEAR if self.flaw else self.evidence.verdict

    @property
    def due(self) -> float:
        """When to examine it next. An open verdict is pursued, with growing pauses."""
        if self.unsettled:
            return self.examined + min(SOON * 1.5 ** min(self.unsettled - 1, 10), 1.0)
        better = self.verdict is Verdict.STRANGER and self.box.w > BETTER_SEEN * self.examined_width
        return self.examined + (0.5 if better or self.changed else RECHECK)

    def note(self, now: float, result: Match | Flaw) -> None:
        if isinstance(result, Flaw):
            self.flaw = result
        else:
            self.flaw, self.match, self.evidence = None, result, self.evidence.after(result)
        settled = self.verdict in (Verdict.FRIEND, Verdict.STRANGER)
        self.unsettled = 0 if settled else self.unsettled + 1
        self.examined, self.examined_width, self.changed = now, self.box.w, False


class Tracks:
    def __init__(self) -> None:
        self.all: list[Track] = []
        self._ids = itertools.count(1)

    def update(self, now: float, boxes: list[Box]) -> list[Box]:
        """Move tracks to the boxes nearest them. Returns the boxes that belong to none."""
        self.all = [track for track in self.all if now - track.seen <= FORGET]
        pairs = sorted(
            (_distance(track.box, box), t, b)
            for t, track in enumerate(self.all)
            for b, box in enumerate(boxes)
        )
        moved: set[int] = set()
        taken: set[int] = set()
        for distance, t, b in pairs:
            if distance < 1 and t not in moved and b not in taken:
                track = self.all[t]
                track.changed |= distance > 0.6
                track.box, track.seen = boxes[b], now
                moved.add(t)
                taken.add(b)
        return [box for b, box in enumerate(boxes) if b not in taken]

    def start(self, now: float, box: Box) -> Track:
        self.all.append(track := Track(next(self._ids), box, now))
        return track

    def scene(self, now: float, width: int, dark: bool) -> Scene:
        present = [track for track in self.all if track.seen == now]
        names = [track.evidence.person for track in present if track.verdict is Verdict.FRIEND]
        sightings = []
        for track in sorted(present, key=lambda track: track.box.centre[0]):
            verdict, person, why = track.verdict, None, track.flaw or track.match.why
            if verdict is Verdict.FRIEND and names.count(track.evidence.person) > 1:
                verdict, why = Verdict.STRANGER, TWICE
            elif verdict is Verdict.FRIEND:
                person = track.evidence.person
            elif verdict is Verdict.PENDING:
                why = f"waiting for another look; {why}" if why else "not examined yet"
            across = min(max(track.box.centre[0] / width, 0), 1)
            sightings.append(
                Sighting(
                    track.id, track.box, across, verdict, person, track.flaw, track.match.score,
                    str(why), track.landmarks,
                )
            )  # fmt: skip
        return Scene(now, tuple(sightings), dark)


def _distance(a: Box, b: Box) -> float:
    """Under 1 for boxes that may be one face, a moment apart."""
    return math.dist(a.centre, b.centre) / max(a.w, b.w) + abs(math.log(a.w / b.w))
