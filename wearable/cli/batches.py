"""Working through many files: listing folders, and using every core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 4  # each may hold a decoded 48-megapixel photo


def files_in(paths: Iterable[str]) -> list[str]:
    """The paths as given, with each folder replaced by the files below it that are not hidden."""
    files: list[str] = []
    for path in paths:
        before = len(files)
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            files += [str(Path(folder, name)) for name in sorted(names) if not name.startswith(".")]
        if len(files) == before:  # a file; or an empty folder, which its reader will report
            files.append(path)
    return files


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Results in order. Only a few items are in hand at once, so memory stays flat."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[R]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
