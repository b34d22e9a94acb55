import subprocess

import pytest

CONFIG = """<busconfig><listen>unix:path={}</listen><auth>EXTERNAL</auth><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


@pytest.fixture
def private_bus(tmp_path_factory, monkeypatch):
    """A D-Bus daemon of the test's own, standing as the system bus."""
    folder = tmp_path_factory.mktemp("bus")
    (folder / "conf").write_text(CONFIG.format(folder / "socket"))
    command = ["dbus-daemon", f"--config-file={folder / 'conf'}", "--nofork", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield
        daemon.terminate()


@pytest.fixture(params=["fake", "real"])
def real(request):
    """Each contract runs on the shipped fake, and on the driver over a stand-in for its device."""
    return request.param == "real"
