"""A Bluetooth key-finder tag (iTag and its clones) as a button, through bleak."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import NoReturn

from bleak import BleakClient, BleakError
from dbus_fast import DBusFastError

from wearable.devices.parts import DeviceError, OnPress, tap

PRESSED = "0000ffe1-0000-1000-8000-00805f9b34fb"
SEARCH_LIMIT = 10.0  # seconds
_REMEDY = "switch the tag on, and check its battery, `tag_button` and `tag_adapter`"
_FAILURES = (BleakError, DBusFastError, OSError, EOFError)


class TagButton:
    def __init__(self, address: str, adapter: str) -> None:
        self.name, self._adapter = address, adapter

    async def watch(self, on_ready: Callable[[], None], on_press: OnPress) -> NoReturn:
        lost = asyncio.Event()
        client = BleakClient(
            self.name, lambda _: lost.set(), timeout=SEARCH_LIMIT, bluez={"adapter": self._adapter}
        )
        try:
            await client.connect()
            await client.start_notify(PRESSED, lambda *_: tap(on_press))
            on_ready()
            await lost.wait()
        except _FAILURES as error:
            raise DeviceError(f"{self.name}: {str(error) or 'no answer'}", _REMEDY) from error
        finally:
            with contextlib.suppress(*_FAILURES):
                await asyncio.wait_for(client.disconnect(), 3)
        raise DeviceError(f"{self.name}: disconnected", _REMEDY)
