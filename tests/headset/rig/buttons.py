"""A switch and a buzzer on gpio-sim lines, and a camera shutter on uinput."""

import asyncio
import re
from pathlib import Path

from evdev import UInput, ecodes

CHIP = Path("/sys/kernel/config/gpio-sim/rig")
TRACING = Path("/sys/kernel/tracing")


class Pins:
    """The chip is named as a Jetson's is, so the installer's default for pin 15 applies."""

    def __init__(self):
        bank = CHIP / "bank"
        (bank / "line0").mkdir(parents=True)
        (bank / "line0/name").write_text("PN.01")
        (bank / "label").write_text("tegra234-gpio")
        (bank / "num_lines").write_text("2")
        (CHIP / "live").write_text("1")
        device, chip = (
            path.read_text().strip() for path in (CHIP / "dev_name", bank / "chip_name")
        )
        self.pull = Path("/sys/devices/platform", device, chip, "sim_gpio0/pull")
        self.pull.write_text("pull-up")
        # The kernel's own record of the buzzer's line misses no beep, as polling could.
        (TRACING / "events/gpio/gpio_value/enable").write_text("1")

    async def press(self, times, seconds):
        for _ in range(times):
            self.pull.write_text("pull-down")
            await asyncio.sleep(seconds)
            self.pull.write_text("pull-up")
            await asyncio.sleep(0.08)

    async def beeps(self):
        """How often the buzzer's line has gone high since the boot."""
        return len(re.findall(r"gpio_value: \d+ set 1", (TRACING / "trace").read_text()))


class Key:
    def __init__(self):
        self.device = UInput({ecodes.EV_KEY: [ecodes.KEY_VOLUMEUP]}, name="AB Shutter3")

    async def press(self):
        for value in (1, 0):
            self.device.write(ecodes.EV_KEY, ecodes.KEY_VOLUMEUP, value)
            self.device.syn()
            await asyncio.sleep(0.08)
