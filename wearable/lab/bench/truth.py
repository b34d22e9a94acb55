"""Who was in view when, and whether the names that a program gave were right."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

_LATE = 1.0  # seconds after a friend has left in which their name is still right


class Visit(NamedTuple):
    name: str
    start: float
    end: float


class Score(NamedTuple):
    named: int
    friends: int
    wrong: int
    delays: dict[str, float]  # from coming into view to the first right name

    def __str__(self) -> str:
        words = f"{self.named} of {self.friends} named, {self.wrong} wrong"
        if self.delays:
            words += f", in a median {statistics.median(self.delays.values()):.2f} s"
        return words


def score_videos(lines: Iterable[dict[str, Any]], truth: Mapping[str, Sequence[Visit]]) -> Score:
    """`lines` are as `replay --json` prints them. A friend counts once in each file."""
    delays: dict[tuple[str, str], float] = {}
    wrong = 0
    for line in lines:
        if line.get("event") != "announce":
            continue
        file, name, time = line["file"], line["name"], line["t"]
        starts = [
            v.start
            for v in truth[file]
            if v.name == name and v.start - 0.1 <= time <= v.end + _LATE
        ]
        if starts:
            delays.setdefault((file, name), max(time - starts[-1], 0))
        else:
            wrong += 1
    friends = {(file, visit.name) for file, visits in truth.items() for visit in visits}
    return Score(len(delays), len(friends), wrong, {name: d for (_, name), d in delays.items()})


def score_photos(lines: Iterable[dict[str, Any]], truth: Mapping[str, str | None]) -> Score:
    """`lines` are as `identify --json` prints them. Any name but the subject's counts as wrong."""
    named = wrong = 0
    for line in lines:
        names = {face["name"] for face in line["faces"]} - {None}
        named += truth[line["file"]] in names
        wrong += len(names - {truth[line["file"]]})
    return Score(named, sum(name is not None for name in truth.values()), wrong, {})
