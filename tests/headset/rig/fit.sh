#!/bin/bash
# Run in the guest's root, after the installer. Adds the rig, and nothing that the product uses.
set -euo pipefail
units=/etc/systemd/system

cat >$units/btvirt.service <<'END'
[Unit]
After=systemd-modules-load.service
[Service]
# Two adapters for the headset and one for the tag, and a socket in /tmp for the speaker.
ExecStart=/opt/btvirt/ld-linux-x86-64.so.2 --library-path /opt/btvirt /opt/btvirt/btvirt -s -l3
ExecStartPost=sh -c 'until test -S /tmp/bt-server-bredrle; do sleep 0.1; done'
RuntimeDirectory=btvirt
BindPaths=/run/btvirt:/tmp
Nice=-10
END

cat >$units/rig.service <<'END'
[Unit]
Requires=btvirt.service
After=btvirt.service systemd-udev-trigger.service
# The host says when the world is ready, as it is before a real board is switched on.
Before=wearable.service
[Service]
Type=notify
NotifyAccess=all
TimeoutStartSec=infinity
WorkingDirectory=/opt/rig
ExecStart=/opt/rig/venv/bin/python -m rig
StandardOutput=journal+console
Nice=-10
[Install]
WantedBy=multi-user.target
END

printf '%s\n' virtio_console virtio_rng hci_vhci gpio-sim uinput snd-aloop >/etc/modules-load.d/rig.conf
echo 'SUBSYSTEM=="video4linux", SYMLINK+="v4l/by-id/usb-046d_081b_RIG-video-index0"' \
    >/etc/udev/rules.d/60-rig.rules
# btvirt drops what does not fit into a socket.
echo 'w /proc/sys/net/core/wmem_default - - - - 8000000' >/etc/tmpfiles.d/rig.conf

# A mock takes NetworkManager's name.
cat >/etc/dbus-1/system.d/rig.conf <<'END'
<busconfig>
  <policy user="root"><allow own="org.freedesktop.NetworkManager"/></policy>
</busconfig>
END
mkdir -p /etc/systemd/system.conf.d /var/lib/rig
printf '[Manager]\nDefaultEnvironment=NUMBA_CPU_NAME=generic\n' >/etc/systemd/system.conf.d/rig.conf
systemctl mask NetworkManager.service wpa_supplicant.service getty.target serial-getty@.service \
    apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_reap.service
systemctl enable rig.service

rm -rf /opt/rig/{rig,faces,source}
cp -r /src/tests/headset/rig /src/wearable/demo/faces /src/tests/web/network_manager.py /opt/rig/
mkdir -p /opt/rig/source && cp -r /src/deploy /src/systemd /opt/rig/source/
