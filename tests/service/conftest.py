import shutil
import zlib

import pytest

from wearable.home import Home
from wearable.lab.soak.wearer import Wearer, prepare
from wearable.service import mind
from wearable.settings import Settings
from wearable.vision.choose import open_recognizer


@pytest.fixture(autouse=True)
def no_runtime_directory(monkeypatch):
    monkeypatch.delenv("RUNTIME_DIRECTORY", raising=False)


@pytest.fixture(scope="session")
def prepared(tmp_path_factory, onnx_files):
    """A home with the demo's friends, and its recogniser, which searches each picture only once."""
    home = Home(tmp_path_factory.mktemp("prepared"))
    shutil.copytree(onnx_files, home.models)
    recognizer = open_recognizer(home, Settings(recognizer="learned"))
    find, found = recognizer.find, {}

    def find_once(picture, *sizes, **named):
        key = picture.shape, zlib.crc32(picture[::3, ::3].tobytes()), sizes, *named.items()
        if key not in found:
            found[key] = find(picture, *sizes, **named)
        return list(found[key])

    recognizer.find = find_once
    prepare(home, recognizer)
    return home, recognizer


@pytest.fixture
def wearer(home, prepared, monkeypatch):
    """Not yet wearing it, so that a test can break things before the start."""
    shutil.copytree(prepared[0].root, home.root, ignore=shutil.ignore_patterns("models"))
    monkeypatch.setattr(mind, "open_recognizer", lambda *_: prepared[1])
    return Wearer(home)
