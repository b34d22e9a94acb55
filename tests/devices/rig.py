import asyncio
import functools


def in_a_loop(test):
    """Run an async test in real time. The limit only keeps a broken test from hanging."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(asyncio.wait_for(test(*args, **kwargs), 60))

    return run


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)
