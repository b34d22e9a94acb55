"""From power to a name, with nobody logged in."""

import json

import pytest

from tests.headset.headset import FRIEND, VISITOR


@pytest.mark.parametrize("recognizer", ["learned", "builtin"])
def check_a_friend_is_heard_through_the_bluetooth_speaker(headset, recognizer):
    if recognizer == "builtin":
        headset.set_up("--recognizer builtin")
        headset.hear("Ready.")
    assert headset.status()["recognizer"] == recognizer
    headset.show(VISITOR)
    headset.wait(3)
    headset.press()
    headset.hear("Not someone I know", never=FRIEND)
    headset.names(FRIEND)
    assert not headset.sh("loginctl list-sessions --no-legend")
    assert FRIEND not in headset.sh("journalctl -b -o export")


def check_a_name_shorter_than_the_sound_buffer_is_heard(headset):
    headset.set_up("--set lead_in=0")
    headset.sh("systemctl stop wearable; wearable doctor --say Abby")
    headset.hear("Abby", seconds=3)


def check_the_installer_leaves_a_sound_and_confined_headset(headset):
    findings = [json.loads(line) for line in headset.sh("wearable doctor --json").splitlines()]
    assert len(findings) > 10 and all(finding["ok"] for finding in findings)
    process = headset.unit("MainPID")
    assert headset.sh(f"stat -c %U /proc/{process}") == "wearable"
    assert headset.sh(f"nsenter -n -t {process} ip -br link | cut -d' ' -f1") == "lo"
    assert headset.sh(f"readlink /proc/{process}/ns/net") != headset.sh("readlink /proc/1/ns/net")
    assert headset.sh(f"find /proc/{process}/root/tmp/cache -name '*.nbc'")  # numba's, warm
    assert headset.sh("cat /var/lib/nvpmodel-arguments") == "-m 3"  # 7W, in base.sh's list


def check_the_installer_tries_the_button_and_the_buzzer(headset):
    headset.sh("echo y | /opt/rig/source/deploy/install --devices-only &>/run/said &")
    headset.until("the request", lambda: "Press the button." in headset.sh("cat /run/said"))
    with headset.buzzing():
        headset.press()
    headset.until("the end", lambda: "== Done" in headset.sh("cat /run/said"))
    assert "PN.01 was pressed" in headset.sh("cat /run/said")
    headset.hear("Ready.")


def check_uninstalling_keeps_the_people_unless_told_otherwise(headset):
    uninstall = "/opt/rig/source/deploy/install --unattended --uninstall"
    headset.sh(uninstall)
    assert headset.unit("LoadState") == "not-found"
    assert not headset.sh("find /etc /opt /run /usr/local -iname '*wearable*' -not -path '*/rig/*'")
    headset.sh(f"grep -rq {FRIEND} /var/lib/wearable")
    headset.sh(f"{uninstall} --erase-people; test ! -e /var/lib/wearable")
