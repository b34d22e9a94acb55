"""Reading one enrolment file into shots: a photo, or some frames spread over a video."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wearable.errors import WearableError
from wearable.media.either import read_either
from wearable.media.photos import Photo
from wearable.recognition.views import View, view_of
from wearable.records import Box, Flaw
from wearable.vision.recognizer import Recognizer
from wearable.vision.stills import Found, find_faces, find_upright, prominent

if TYPE_CHECKING:
    from wearable.media.videos import Video

FRAMES = 40  # looked at in a video
AROUND = 3.0  # seconds of video taken from a chosen time


class Candidate(NamedTuple):
    box: Box  # in the full-size upright picture
    view: View | Flaw
    prominent: bool


class Shot(NamedTuple):
    time: float | None  # None for a photo
    candidates: list[Candidate]  # left to right


def read_shots(path: Path, recognizer: Recognizer, at: float | None) -> list[Shot]:
    media = read_either(path)
    if isinstance(media, Photo):
        found = find_faces(recognizer, media.picture, media.scale)
        return [Shot(None, _candidates(recognizer, found, media.scale))]
    with media as video:
        return list(_video_shots(video, recognizer, at))


def _video_shots(video: "Video", recognizer: Recognizer, at: float | None) -> Iterator[Shot]:
    span = AROUND if at is not None else video.duration or 20.0
    step, taken = max(span / FRAMES, 0.05), 0
    video.skip_to(at or 0.0)
    for frame in video:
        if taken >= 3 * FRAMES or (at is not None and frame.time > at + AROUND):
            break
        if (picture := frame.picture()) is not None:
            yield Shot(frame.time, _candidates(recognizer, find_upright(recognizer, picture), 1))
            taken += 1
            video.skip_to(frame.time + step)
    if at is not None and not taken:
        raise WearableError(f"{video.path}: the video ends before {at:g} s")


def _candidates(recognizer: Recognizer, found: list[Found], scale: float) -> list[Candidate]:
    near = {one.box for one in prominent(found)}
    return [
        Candidate(
            one.box.scaled(scale),
            one.quality.enrolment_flaw or view_of(recognizer, one) or Flaw.UNCLEAR,
            one.box in near,
        )
        for one in found
    ]
