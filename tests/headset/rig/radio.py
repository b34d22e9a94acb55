"""A Bluetooth device with its own stack, Bumble, which BlueZ can reach only over the air."""

from bumble.device import Device, DeviceConfiguration
from bumble.pairing import PairingConfig
from bumble.transport import open_transport


async def device_on(controller, **configuration):
    transport = await open_transport(controller)
    device = Device.from_config_with_hci(DeviceConfiguration(**configuration), *transport)
    device.pairing_config_factory = lambda _: PairingConfig(mitm=False)
    return device
