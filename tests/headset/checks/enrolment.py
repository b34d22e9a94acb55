"""Adding people by button, on good disks and bad."""

import pytest

from tests.headset.headset import FRIEND, HELPER, NEWCOMER, VISITOR


def check_a_stranger_enrolled_by_button_is_named_after_a_reboot(headset):
    headset.start_adding(NEWCOMER)
    headset.press()
    headset.hear("Saved")
    headset.shut_down()
    headset.switch_on()
    headset.names(NEWCOMER, HELPER)  # the headset has this name only as a recording


def check_a_power_cut_during_enrolment_loses_nobody_who_was_saved(headset):
    headset.start_adding(NEWCOMER)
    headset.press()
    headset.hear("Saved")
    headset.cut_power()
    headset.switch_on()
    saved = headset.people()
    assert saved.keys() == {FRIEND, "Person 1"}

    headset.start_adding(VISITOR)
    headset.cut_power()
    headset.switch_on()
    assert headset.people() == saved
    assert not headset.status()["faults"]
    headset.names(FRIEND)
    headset.names(NEWCOMER, HELPER)


@pytest.mark.parametrize("disk", ["full", "read-only"])
def check_a_bad_disk_still_boots_and_names_but_refuses_enrolment(headset, disk):
    if disk == "full":
        headset.call("shell.run", "fallocate -l 9G /filler || cat /dev/zero >/rest")
    headset.shut_down()
    headset.switch_on("systemd.mask=systemd-remount-fs.service" * (disk == "read-only"))
    status, complaint = headset.call("shell.run", "head -c 1M /dev/zero >/var/lib/wearable/probe")
    assert status and {"full": "No space", "read-only": "Read-only"}[disk] in complaint
    headset.hear("I can name people, but not add them.")
    headset.names(FRIEND)
    headset.show(NEWCOMER)
    headset.press(seconds=2.3)
    headset.hear("I cannot add anyone.", never="Adding. Face them.")
