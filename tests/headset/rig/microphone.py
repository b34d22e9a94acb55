"""Someone who speaks into the microphone, which is the far side of snd-aloop."""

import asyncio
from pathlib import Path

RECORDER = Path("/proc/asound/Loopback/pcm1c/sub0/status")


class Microphone:
    async def say_when_recording(self, wav):
        self.waiting = asyncio.create_task(self._say(wav))

    async def _say(self, wav):
        while "RUNNING" not in RECORDER.read_text():
            await asyncio.sleep(0.1)
        await asyncio.sleep(0.3)
        player = await asyncio.create_subprocess_exec("aplay", "-qD", "plughw:Loopback,0", wav)
        await player.wait()
