"""The settings file: flat YAML, validated."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from wearable.home import Home


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    recognizer: Literal["auto", "builtin", "learned"] = "auto"
    backend: Literal["auto", "numpy", "numba", "cuda", "reference"] = "auto"

    paused: bool = False
    press_to_ask: bool = False
    stranger_tone: bool = False
    volume: Annotated[int, Meta(ge=10, le=100)] = 40
    voice: str = "en-gb"
    speech_rate: Annotated[int, Meta(ge=80, le=450)] = 175
    prompts: str | None = None

    camera: str | None = None
    microphone: str | None = None
    speaker: str | None = None
    earphone: str | None = None
    lead_in: Annotated[float, Meta(ge=0, le=3)] = 0.7
    gpio_button: str | None = None
    key_button: str | None = None
    tag_button: str | None = None
    buzzer: str | None = None


def load(home: Home) -> Settings:
    import yaml

    if not home.settings.exists():
        return Settings()
    return msgspec.convert(yaml.safe_load(home.settings.read_bytes()) or {}, Settings)
