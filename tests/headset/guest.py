"""QEMU, and calls to the rig inside it."""

import functools
import json
import socket
import subprocess
from typing import Any

from tests.headset import host, image, kernel

OVERLAY = host.WORK / "disk.qcow2"
PATIENCE = 900  # seconds of the host's time for one call; the checks' own limits are the guest's
_QEMU = "qemu-system-x86_64 -machine q35 -smp 1 -m 1536 -nic none -nodefaults -display none"
_KVM = "-accel kvm -cpu host"
# Time is counted in instructions, a nanosecond each. The guest then sees a steady 1 GHz processor
# however slow or busy the host is, and watchdogs and double presses keep their meaning.
_EMULATED = "-accel tcg -cpu Nehalem -icount shift=0"


def _qemu(processor: str, options: str) -> list[Any]:
    boot = ["-kernel", kernel.kernel() / "vmlinuz", "-append", f"panic=-1 {options}", "-no-reboot"]
    return [*_QEMU.split(), *processor.split(), *boot]


@functools.cache
def processor() -> str:
    """KVM, if a kernel with no disk gets as far as its panic. Some hosts open it and then hang."""
    try:
        subprocess.run(_qemu(_KVM, ""), check=True, capture_output=True, timeout=6)
    except subprocess.SubprocessError:
        return _EMULATED
    return _KVM


def fresh_disk() -> None:
    host.run("qemu-img", "create", "-f", "qcow2", "-b", image.DISK, "-F", "raw", OVERLAY)


class Guest:
    """One boot."""

    def __init__(self, options: str = "") -> None:
        ours, theirs = socket.socketpair()
        self._process = subprocess.Popen(
            [
                *_qemu(processor(), f"console=ttyS0 quiet mitigations=off {options}"),
                *("-initrd", kernel.kernel() / "initrd"),
                *("-drive", f"file={OVERLAY.name},if=virtio,cache=unsafe"),
                *("-chardev", "file,id=console,path=logs/console.log,append=on"),
                *("-serial", "chardev:console", "-device", "virtio-rng"),
                *("-chardev", f"socket,id=rig,fd={theirs.fileno()}", "-device", "virtio-serial"),
                *("-device", "virtserialport,chardev=rig,name=rig"),
            ],
            cwd=host.WORK,
            pass_fds=[theirs.fileno()],
        )
        theirs.close()
        ours.settimeout(PATIENCE)
        self._port = ours.makefile("rwb")

    def call(self, name: str, *arguments: object) -> Any:
        """Runs `part.method` in the rig."""
        self._port.write(json.dumps([name, arguments]).encode() + b"\n")
        self._port.flush()
        line = self._port.readline()
        if not line:
            raise ConnectionError("the guest has stopped")
        answer = json.loads(line)
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer["value"]

    def wait_until_off(self) -> None:
        self._process.wait(PATIENCE)

    def cut_power(self) -> None:
        """What the guest had not yet written to its disk is lost."""
        self._process.kill()
        self._process.wait()
