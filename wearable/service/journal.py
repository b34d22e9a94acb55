"""The service's log. It holds no names: nothing spoken is logged, and no exception's own words."""

import logging
import os
import traceback

log = logging.getLogger("wearable")
log.addHandler(logging.NullHandler())  # `doctor` uses the same parts, and has its own report


def nameless(record: logging.LogRecord) -> bool:
    """An unexpected exception may quote its data, so keep only its type and place.

    A formatter would not do: the journal's handler also sends the record's own fields.
    """
    kind, _, trace = record.exc_info or (None, None, None)
    if kind:
        heading = record.getMessage().partition("\n")[0]
        record.msg = f"{heading}\n{''.join(traceback.format_tb(trace))}{kind.__name__}"
        record.args = record.exc_info = record.exc_text = None
    return True


def start() -> None:
    """Log to the journal under systemd, and to standard error elsewhere."""
    handler: logging.Handler = logging.StreamHandler()
    if "JOURNAL_STREAM" in os.environ and "NOTIFY_SOCKET" in os.environ:
        from systemd.journal import JournalHandler

        handler = JournalHandler(SYSLOG_IDENTIFIER="wearable")
    handler.addFilter(nameless)
    logging.getLogger().addHandler(handler)
    log.setLevel(logging.INFO)
