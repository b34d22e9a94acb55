"""How commands talk: results on standard output, everything else on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def _printable(text: str) -> str:
    """Control characters in a name or a path must not drive the terminal."""
    return "".join(
        ascii(c)[1:-1] if c < " " or "\x7f" <= c <= "\x9f" or "\ud800" <= c <= "\udfff" else c
        for c in text
    )


def _wipe_bar() -> None:
    if sys.stderr.isatty():
        click.echo("\r\x1b[K", err=True, nl=False)


def show(text: str) -> None:
    """Print one line of the result."""
    _wipe_bar()
    click.echo(_printable(text))


def show_json(**fields: object) -> None:
    _wipe_bar()
    click.echo(json.dumps(fields))


def tell(text: str) -> None:
    """Print one line that is not part of the result."""
    _wipe_bar()
    click.echo(_printable(text), err=True)


def progress(items: Iterable[T], label: str, length: int | None = None) -> Iterator[T]:
    """`items`, with a progress bar when standard error is a terminal."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(items, length, label, hidden=hidden, file=sys.stderr) as bar:
        yield from bar
