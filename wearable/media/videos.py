"""Video files as lazily decoded frames."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

import av

from wearable.errors import WearableError
from wearable.media.frames import JpegFrame, PictureFrame
from wearable.records import Frame


class Video:
    def __init__(self, path: Path | str) -> None:
        try:
            self._container = av.open(str(Path(path).absolute()))
            self._stream = self._container.streams.video[0]
        except (av.FFmpegError, IndexError) as error:
            raise WearableError(f"{path}: not a video") from error
        length = self._container.duration
        self.duration = length / av.time_base if length else None
        self.rate = float(self._stream.guessed_rate or 30)
        self._wanted = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def skip_to(self, time: float) -> None:
        self._wanted = time

    def __iter__(self) -> Iterator[Frame]:
        stream = self._stream
        for packet in self._container.demux(stream):
            if stream.codec_context.name == "mjpeg":
                if packet.size and (time := float(packet.pts * stream.time_base)) >= self._wanted:
                    yield JpegFrame(time, (stream.width, stream.height), packet)
                continue
            for frame in packet.decode():
                if frame.time >= self._wanted:
                    yield PictureFrame(frame.time, frame.to_ndarray(format="bgr24"))


def read_video(path: Path | str) -> Video:
    return Video(path)
