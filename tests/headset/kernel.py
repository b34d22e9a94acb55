"""The guest's kernel and its Bluetooth emulator, which are slow to make and rarely change."""

from pathlib import Path

from tests.headset import host

TOOLS = "busybox-static bzip2 cpio kmod linux-headers-amd64 linux-source-6.1 v4l2loopback-source"


def kernel() -> Path:
    """A folder with `vmlinuz`, `initrd` and `modules`."""

    def build(folder: Path) -> None:
        root = host.WORK / "kernel-builder"
        host.run("rm", "-rf", "--one-file-system", root)
        host.debian(root, TOOLS)
        host.inside(root, "/src/tests/headset/kernel.sh")
        (root / "out").rename(folder)
        host.run("rm", "-rf", "--one-file-system", root)

    return host.layer("kernel", [host.HERE / "kernel.sh"], build)


def emulator() -> Path:
    """A folder with Debian 13's `btvirt`, which is steadier than 12's, and its C library."""

    def build(folder: Path) -> None:
        root = host.WORK / "emulator-builder"
        host.run("rm", "-rf", "--one-file-system", root)
        host.debian(root, "bluez-test-tools", "--variant=extract", suite="trixie")
        folder.mkdir()
        (root / "usr/bin/btvirt").rename(folder / "btvirt")
        for library in ("libc.so.6", "ld-linux-x86-64.so.2"):
            (root / "usr/lib/x86_64-linux-gnu" / library).rename(folder / library)
        host.run("rm", "-rf", "--one-file-system", root)

    return host.layer("emulator", [], build)
