import shutil
from contextlib import suppress

import pytest

from tests.headset import guest, host, image
from tests.headset.headset import Headset

PAIRED = host.WORK / "paired.qcow2"


@pytest.fixture(scope="session")
def tools():
    host.install_packages()


@pytest.fixture(scope="session")
def paired(tools):
    """The machine, saved in its first boot after the installer has paired the speaker."""
    image.build()
    print("Booting")
    guest.fresh_disk()
    headset = Headset()
    try:
        headset.boot()
        headset.call("speaker.pairing_mode", True)
        headset.set_up(f"--speaker {headset.call('speaker.address')}")
        headset.hear("Ready.", seconds=60)
        headset.wait(2)
        headset.sh("sync")
        headset.guest.save()
    finally:
        _end(headset, "pairing")
    return guest.OVERLAY.rename(PAIRED)


@pytest.fixture
def headset(paired, request):
    """Ready, and facing an empty room. Each check has a copy of its own."""
    shutil.copy(paired, guest.OVERLAY)
    headset = Headset(guest.Guest(saved=True))
    headset.forget_sound()
    yield headset
    _end(headset, request.node.name)


def _end(headset, name):
    with suppress(OSError, AttributeError):
        (host.LOGS / f"{name}.log").write_text(headset.sh("journalctl -b -o short-monotonic"))
    headset.cut_power()
