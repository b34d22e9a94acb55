import pytest

from tests.scenery import ANNA, BEN
from wearable.demo.film import FACES
from wearable.recognition.gallery import Gallery
from wearable.recognition.gather import gather
from wearable.records import Person


@pytest.fixture(scope="session")
def gallery(either):
    """Anna is 1 and Ben is 2."""
    vectors = [gather([FACES / f"{face}.jpg"], either).vectors for face in (ANNA, BEN)]
    return Gallery([Person(1, "Anna"), Person(2, "Ben")], dict(enumerate(vectors, 1)), either)
