"""The service's log. It holds no names: nothing spoken is logged, and no exception's own words."""

import logging
import os
import traceback
from typing import Any

log = logging.getLogger("wearable")
log.addHandler(logging.NullHandler())  # `doctor` uses the same parts, and has its own report


class _Nameless(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        # An unexpected exception may quote its data, so only its type and place are kept.
        return "".join(traceback.format_tb(ei[2])) + ei[0].__name__


def start() -> None:
    """Log to the journal under systemd, and to standard error elsewhere."""
    handler: logging.Handler = logging.StreamHandler()
    if "JOURNAL_STREAM" in os.environ and "NOTIFY_SOCKET" in os.environ:
        from systemd.journal import JournalHandler

        handler = JournalHandler(SYSLOG_IDENTIFIER="wearable")
    handler.setFormatter(_Nameless())
    logging.getLogger().addHandler(handler)
    log.setLevel(logging.INFO)
