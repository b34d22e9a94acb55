"""Writing a file so that a power cut leaves either the old content or the new."""

import os
import tempfile
from pathlib import Path

from wearable.errors import WearableError


def replace_file(path: Path, content: bytes) -> None:
    """The new file is readable by its owner only."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(handle, "wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise WearableError(f"{path}: cannot be written: {error.strerror}") from error
