"""How large a photo or a video may be. Each limit is above what phones produce."""

import stat
from pathlib import Path

from wearable.errors import WearableError

PHOTO_BYTES = 400_000_000
PHOTO_PIXELS = 210_000_000  # for what phones save: baseline JPEG, and HEIC
OTHER_PHOTO_PIXELS = 110_000_000
VIDEO_PIXELS = 40_000_000  # in a frame; 8K has 33 million
VIDEO_SECONDS = 12 * 3600


def file_size(path: Path | str) -> int:
    """Refuses what is missing or empty, and pipes and devices, which could block for ever."""
    try:
        status = Path(path).stat()
    except OSError as error:
        raise WearableError(f"{path}: {error.strerror}") from error
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
        raise WearableError(f"{path}: this is {kind}, not a file")
    if not status.st_size:
        raise WearableError(f"{path}: the file is empty")
    return status.st_size


def check_pixels(path: Path | str, width: int, height: int, limit: int) -> None:
    if width * height > limit:
        raise WearableError(
            f"{path}: too large at {width} × {height}; the limit is {limit // 10**6} megapixels"
        )
