"""How each fault is told: its words, its buzz and how often it is repeated."""

from math import inf
from typing import NamedTuple

from wearable.signals import Device, Problem


class Trouble(NamedTuple):
    prompt: str
    buzz: str
    remind: float  # the longest wait between reminders


# A fault that would pass for an empty room is repeated. The camera's buzzes start with one long
# buzz, and the sound's with two.
TROUBLES = {
    (Device.CAMERA, Problem.STALLED): Trouble("camera.stalled", "-..", 300),
    (Device.CAMERA, Problem.MISSING): Trouble("camera.missing", "-.", 300),
    (Device.CAMERA, Problem.BUSY): Trouble("camera.busy", "-...", 300),
    (Device.SPEAKER, Problem.MISSING): Trouble("speaker.missing", "--", 300),
    (Device.SPEAKER, Problem.LOW_BATTERY): Trouble("speaker.low_battery", "--..", 900),
    (Device.SPEECH, Problem.STALLED): Trouble("speech.stalled", "--.", 300),
    (Device.MICROPHONE, Problem.MISSING): Trouble("microphone.missing", ".--", inf),
    (Device.BUTTON, Problem.MISSING): Trouble("button.missing", ".-", 1800),
    (Device.BUTTON, Problem.LOW_BATTERY): Trouble("button.low_battery", ".-..", inf),
    (Device.STORE, Problem.UNWRITABLE): Trouble("store.unwritable", "..-", inf),
    (Device.STORE, Problem.DAMAGED): Trouble("store.damaged", "..--", 1800),
    (Device.BOARD, Problem.HOT): Trouble("board.hot", "---", 1800),
    (Device.SETTINGS, Problem.DAMAGED): Trouble("settings.damaged", "..-.", inf),
    (Device.RECOGNIZER, Problem.DAMAGED): Trouble("recognizer.damaged", "...-", 1800),
}


def trouble(device: Device, problem: Problem) -> Trouble:
    """A problem with no words of its own is told as its device's first."""
    first = next(told for (of, _), told in TROUBLES.items() if of is device)
    return TROUBLES.get((device, problem), first)


def silencer(faults: dict[Device, Problem]) -> Trouble | None:
    """The fault that keeps the headset from speaking, if any does."""
    for device in Device.SPEAKER, Device.SPEECH:
        if faults.get(device) not in (None, Problem.LOW_BATTERY):
            return trouble(device, faults[device])
    return None
