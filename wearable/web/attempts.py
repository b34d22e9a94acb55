"""The limit on attempts to sign in."""

import threading
import time
from collections import deque

ATTEMPTS = 5  # in any minute, from everyone together, since an address is easily changed


class Attempts:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=ATTEMPTS)
        self._lock = threading.Lock()

    def allow(self) -> bool:
        with self._lock:
            now = time.monotonic()
            if len(self._times) == ATTEMPTS and now - self._times[0] < 60:
                return False
            self._times.append(now)
            return True
