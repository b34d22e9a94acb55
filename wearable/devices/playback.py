"""Playing sound on a laptop, for `demo` and `replay --speak`."""

import subprocess

from wearable.devices.sound import RATE
from wearable.errors import WearableError
from wearable.records import Array

RAW_SAMPLES = ("--quiet", "--file-type=raw", "--format=S16_LE", "--channels=1", f"--rate={RATE}")


def play(samples: Array) -> None:
    """Play on the default output, and wait for the end."""
    limit = len(samples) / RATE + 10
    try:
        subprocess.run(
            ["aplay", *RAW_SAMPLES],
            input=samples.tobytes(),
            capture_output=True,
            check=True,
            timeout=limit,
        )
    except FileNotFoundError as error:
        raise WearableError("no sound device: aplay is missing; install alsa-utils") from error
    except subprocess.SubprocessError as error:
        raise WearableError("no sound device: ALSA's default output does not play") from error
