"""Each fault is announced or buzzed, and the headset recovers by itself."""

import pytest

from tests.headset.headset import FRIEND


def check_an_unplugged_camera(headset):
    headset.call("camera.stop")
    headset.hear("The camera has stopped.")
    # Only vivid can be pulled out while it streams. It has no MJPG, and another number.
    headset.sh("until rmmod v4l2loopback; do sleep 0.1; done")
    headset.sh("modprobe vivid node_types=1 num_inputs=1 input_types=0 vid_cap_nr=5")
    headset.hear("The camera is back.")
    headset.sh("echo vivid.0 >/sys/bus/platform/drivers/vivid/unbind")
    headset.hear("The camera is unplugged.")
    headset.plug_in_camera()
    headset.hear("The camera is back.")
    headset.names(FRIEND)


def check_a_lost_speaker(headset):
    with headset.buzzing():
        headset.call("speaker.switch", False)
    headset.wait(5)
    headset.call("speaker.switch", True)
    headset.hear("The sound is back.", seconds=60)
    headset.names(FRIEND)


@pytest.mark.parametrize("order", ["restart bluetooth", "kill -s9 bluetooth", "kill -s9 bluealsa"])
def check_a_lost_daemon(headset, order):
    with headset.buzzing():
        headset.sh(f"systemctl {order}")
    headset.hear("The sound is back.", seconds=60)
    headset.names(FRIEND)


@pytest.mark.parametrize("signal", ["STOP", "KILL"], ids=["hung", "killed"])
def check_the_service_comes_back(headset, signal):
    with headset.buzzing(seconds=60):
        headset.sh(f"kill -{signal} {headset.unit('MainPID')}")
    headset.hear("Ready.", seconds=90)
    assert headset.unit("NRestarts") == "1"
    headset.names(FRIEND)
