"""The board's temperature and power, from sysfs."""

import contextlib
from pathlib import Path


def _number(path: Path) -> int | None:
    # Three of the Orin Nano's zones are dead, and reading one can raise TypeError.
    with contextlib.suppress(OSError, TypeError, ValueError):
        return int(path.read_text())
    return None


class SysfsBoard:
    def __init__(self, sys: Path = Path("/sys")) -> None:
        self._sensors = sorted(sys.glob("class/thermal/thermal_zone*/temp"))
        self._meters = sorted(sys.glob("bus/i2c/drivers/ina3221/*/hwmon/hwmon*"))

    def temperature(self) -> float | None:
        readings = (_number(sensor) for sensor in self._sensors)
        # A sensor that is powered down reads -256 °C.
        return max((r / 1000 for r in readings if r and 0 < r < 150_000), default=None)

    def power(self) -> float | None:
        for meter in self._meters:  # channel 1 is VDD_IN, the whole module
            millivolts, milliamps = _number(meter / "in1_input"), _number(meter / "curr1_input")
            if millivolts and milliamps:
                return millivolts * milliamps / 1e6
        return None
