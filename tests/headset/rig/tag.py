"""A key-finder tag, which notifies once for each press."""

import asyncio

from bumble.gatt import Characteristic, Service
from bumble.hci import OwnAddressType

from .radio import device_on


class Tag:
    async def switch_on(self):
        """Returns its address."""
        # The controllers behind btvirt's sockets lack the extended advertising that Linux
        # connects by, so the tag takes over one of the kernel's.
        await (await asyncio.create_subprocess_exec("hciconfig", "hci2", "down")).wait()
        self.device = await device_on("hci-socket:2", name="iTAG")
        self.button = Characteristic(
            "FFE1", Characteristic.Properties.NOTIFY, Characteristic.READABLE, b"\x01"
        )
        self.device.add_service(Service("FFE0", [self.button]))
        await self.device.power_on()
        await self.device.start_advertising(
            own_address_type=OwnAddressType.PUBLIC, auto_restart=True
        )
        return self.device.public_address.to_string(with_type_qualifier=False)

    async def subscribed(self):
        return bool(self.device.gatt_server.subscribers)

    async def press(self):
        await self.device.notify_subscribers(self.button)
