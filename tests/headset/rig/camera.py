"""A webcam: v4l2loopback, fed with JPEGs."""

import asyncio
import base64
import fcntl
import itertools
import os
import struct

RATE = 15
VIDIOC_S_FMT, OUTPUT, PROGRESSIVE = 0xC0D05605, 2, 1


class Camera:
    def __init__(self):
        self.feeding = None

    async def show(self, frames):
        self.frames = itertools.cycle([base64.b64decode(frame) for frame in frames])

    async def start(self, node):
        device = os.open(node, os.O_WRONLY)
        v4l2_format = struct.pack("I4xII4sI184x", OUTPUT, 1280, 720, b"MJPG", PROGRESSIVE)
        fcntl.ioctl(device, VIDIOC_S_FMT, bytearray(v4l2_format))
        self.feeding = asyncio.create_task(self._feed(device))

    async def stop(self):
        self.feeding.cancel()
        await asyncio.wait([self.feeding])

    async def _feed(self, device):
        try:
            while True:
                os.write(device, next(self.frames))
                await asyncio.sleep(1 / RATE)
        finally:
            os.close(device)
