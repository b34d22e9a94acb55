"""A key-finder tag, which notifies once for each press."""

from bumble.gatt import Characteristic, Service
from bumble.hci import OwnAddressType

from .radio import device_on


class Tag:
    @classmethod
    async def create(cls):
        tag = cls(await device_on("le", name="iTAG"))
        await tag.device.power_on()
        return tag

    def __init__(self, device):
        self.device = device
        self.button = Characteristic(
            "FFE1", Characteristic.Properties.NOTIFY, Characteristic.READABLE, b"\x01"
        )
        device.add_service(Service("FFE0", [self.button]))

    async def switch_on(self):
        """Returns its address."""
        await self.device.start_advertising(
            own_address_type=OwnAddressType.PUBLIC, auto_restart=True
        )
        return self.device.public_address.to_string(with_type_qualifier=False)

    async def subscribed(self):
        return bool(self.device.gatt_server.subscribers)

    async def press(self):
        await self.device.notify_subscribers(self.button)
