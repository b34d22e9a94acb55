"""What the control socket's commands do. `wearable.control` lists them."""

import asyncio
import base64
from contextlib import suppress
from typing import Any

import cv2
from msgspec import Struct

from wearable.devices.parts import Nearby, now
from wearable.errors import WearableError
from wearable.service.headset import Headset
from wearable.service.pairing import SCAN
from wearable.signals import Device, Problem, Request

ADMIT_LIMIT = 35.0  # seconds: the question, and the time that the dialogue gives for a press

Answer = dict[str, Any]


class Command(Struct, forbid_unknown_fields=True):
    command: str
    person: int | None = None
    address: str = ""


def listed(speakers: list[Nearby]) -> list[Answer]:
    return [{"address": s.address, "name": s.name, "paired": s.paired} for s in speakers]


class Commands:
    def __init__(self, headset: Headset) -> None:
        self._headset = headset
        self._admitting = asyncio.Lock()

    async def answer(self, command: Command) -> Answer:
        headset = self._headset
        await headset.ready.wait()
        match command.command:
            case "status":
                return self._status()
            case "reload":
                await headset.reload()
            case "preview":
                return self._preview()
            case "say" | "enroll":
                self._request(command.command, command.person)
            case "admit":
                return {"admitted": await self._admit()}
            case "speakers":
                radio = headset.body.hardware.radio(headset.settings)
                return {"speakers": listed(await radio.scan(SCAN))}
            case "pair":
                await headset.body.hardware.radio(headset.settings).pair(command.address)
                if not await headset.choose_speaker(command.address.upper()):
                    raise WearableError(f"{headset.home.settings}: the speaker could not be saved")
            case unknown:
                raise WearableError(f"{unknown!r}: the service has no such command")
        return {}

    def _status(self) -> Answer:
        headset = self._headset
        settings, mind, body = headset.settings, headset.mind, headset.body
        return {
            "paused": settings.paused,
            "press_to_ask": settings.press_to_ask,
            "recognizer": mind.recognizer.name,
            "recognizer_why": mind.why,
            "backend": mind.gallery.backend,
            "people": len(mind.gallery.people),
            "faults": headset.health.details(),
            "speaker": {
                "device": settings.earphone or settings.speaker,
                "connected": body.speaker.works.is_set(),
                "battery": body.speaker.battery,
            },
            "temperature": body.hardware.board.temperature(),
            "power": body.hardware.board.power(),
            "uptime": round(now() - headset.started, 1),
            "frames": body.eyes.frames,
        }

    def _refuse_blind(self) -> None:
        if self._headset.settings.paused:
            raise WearableError("camera: the headset is paused")
        if self._headset.body.eyes.latest is None:
            raise WearableError("camera: it gives no picture")

    def _preview(self) -> Answer:
        self._refuse_blind()
        frame = self._headset.body.eyes.latest
        # Encoded afresh: a webcam's own JPEGs can lack the tables that a browser needs.
        picture = frame.picture(2 if frame.size[0] > 800 else 1) if frame else None
        if picture is None:
            raise WearableError("camera: its picture is damaged")
        self._headset.post(Request("preview"))
        return {"jpeg": base64.b64encode(cv2.imencode(".jpg", picture)[1].tobytes()).decode()}

    def _request(self, kind: str, person: int | None) -> None:
        headset = self._headset
        if kind == "enroll":
            self._refuse_blind()
            if headset.health.problem(Device.STORE) is Problem.UNWRITABLE:
                raise WearableError(f"{headset.home.store}: the disk is full or read-only")
        elif not headset.body.speaker.works.is_set():
            raise WearableError("speaker: it is not connected")
        if (person is not None or kind == "say") and person not in headset.mind.gallery.people:
            raise WearableError(f"person {person}: not enrolled")
        headset.post(Request(kind, person))

    async def _admit(self) -> bool:
        if self._admitting.locked():  # or one press would let two phones in
            raise WearableError("another phone is waiting for the button; try again in a minute")
        async with self._admitting:
            admitted = self._headset.admitted
            admitted.clear()
            self._headset.post(Request("admit"))
            with suppress(TimeoutError):
                await asyncio.wait_for(admitted.wait(), ADMIT_LIMIT)
            return admitted.is_set()
