"""Answers the host's calls: one line of JSON each way over a virtio port."""

import asyncio
import json
import time
import traceback
from pathlib import Path

from .buttons import Key, Pins
from .camera import Camera
from .microphone import Microphone
from .speaker import Speaker
from .tag import Tag


class Shell:
    async def run(self, script):
        process = await asyncio.create_subprocess_exec(
            *("bash", "-ec", script),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        output, _ = await process.communicate()
        return process.returncode, output.decode(errors="replace")

    async def sleep(self, seconds):
        await asyncio.sleep(seconds)
        return time.monotonic()


async def main():
    parts = {
        "shell": Shell(),
        "camera": Camera(),
        "microphone": Microphone(),
        "pins": Pins(),
        "key": Key(),
        "speaker": await Speaker.create(),
        "tag": Tag(),
    }
    with Path("/dev/virtio-ports/rig").open("r+b", buffering=0) as port:
        calls = open(port.fileno(), "rb", closefd=False)  # noqa: SIM115
        answers = open(port.fileno(), "wb", closefd=False)  # noqa: SIM115
        while line := await asyncio.to_thread(calls.readline):
            name, arguments = json.loads(line)
            part, method = name.split(".")
            try:
                answer = {"return": await getattr(parts[part], method)(*arguments)}
            except Exception:
                answer = {"error": traceback.format_exc()}
            answers.write(json.dumps(answer).encode() + b"\n")
            answers.flush()


asyncio.run(main())
