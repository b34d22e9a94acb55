"""The words that the headset says: `enrollment/prompts.txt`, or a translation of it."""

import re
from collections.abc import Iterator
from pathlib import Path

from wearable.errors import WearableError
from wearable.home import Home, shipped

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
LARGEST = 100_000  # bytes; twenty times the English file


def load(translation: str | None = None) -> dict[str, str]:
    """The words for each key. A relative path starts from WEARABLE_HOME."""
    english = {key: words for _, key, words in _entries(shipped("enrollment/prompts.txt"))}
    if translation is None:
        return english
    path = Home.default().root / Path(translation).expanduser()
    translated: dict[str, str] = {}
    for where, key, words in _entries(path):
        if key not in english:
            from difflib import get_close_matches

            nearest = get_close_matches(key, english, 1, 0)[0]
            raise WearableError(f"{where}: unknown key {key!r}; did you mean {nearest!r}?")
        if key in translated:
            raise WearableError(f"{where}: {key} is given twice")
        wanted = sorted(PLACEHOLDER.findall(english[key]))
        if sorted(PLACEHOLDER.findall(words)) != wanted:
            needs = " and ".join(f"{{{name}}} once" for name in wanted) or "no {placeholder}"
            raise WearableError(f"{where}: {key} must have {needs}")
        translated[key] = words
    if not translated:
        raise WearableError(f"{path}: holds no prompts")
    # A translation that lacks a newer release's keys must not silence the headset.
    return english | translated


def _entries(path: Path) -> Iterator[tuple[str, str, str]]:
    try:
        if path.stat().st_size > LARGEST:
            raise WearableError(f"{path}: larger than {LARGEST:,} bytes, so not a prompts file")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise WearableError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise WearableError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    for number, line in enumerate(text.splitlines(), 1):
        key, _, words = (piece.strip() for piece in line.partition("="))
        if not line.strip() or key.startswith("#"):
            continue
        if not words:
            raise WearableError(f'{path}, line {number}: expected "key = words"')
        yield f"{path}, line {number}", key, words
