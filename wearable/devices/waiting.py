"""Ways to wait that asyncio lacks."""

import asyncio
import math
from collections.abc import Awaitable, Iterable
from typing import Any


async def stop(*tasks: asyncio.Future[Any]) -> None:
    """Cancel tasks, and wait until they have let go of their devices."""
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def race(*jobs: Awaitable[Any]) -> Any:
    """The result or exception of the first job to end. The others are stopped."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        await stop(*tasks)


async def readable(descriptors: Iterable[int], limit: float | None = None) -> None:
    """Wait until one of the files can be read, or for `limit` seconds."""
    loop, alarm = asyncio.get_running_loop(), Alarm()
    descriptors = list(descriptors)
    alarm.set(math.inf if limit is None else loop.time() + limit)
    for descriptor in descriptors:
        loop.add_reader(descriptor, alarm.set, -math.inf)
    try:
        await alarm.wait()
    finally:
        for descriptor in descriptors:
            loop.remove_reader(descriptor)


class Alarm:
    """A time to wake one task, which can be moved while the task sleeps."""

    def __init__(self) -> None:
        self.time = math.inf
        self._rung: asyncio.Future[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    def set(self, time: float) -> None:
        if time != self.time:
            self.time = time
            self._arm()

    async def wait(self) -> None:
        """Always lets other tasks run, even when the time has passed."""
        self._rung = asyncio.get_running_loop().create_future()
        self._arm()
        try:
            await self._rung
        finally:
            self._rung = None
            self._arm()

    def _arm(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._rung and self.time < math.inf:
            self._timer = self._rung.get_loop().call_at(max(self.time, 0), self._ring)

    def _ring(self) -> None:
        if self._rung and not self._rung.done():
            self._rung.set_result(None)
