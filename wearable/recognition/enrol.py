"""Saving gathered samples as a person."""

from wearable.errors import WearableError
from wearable.people.store import Store
from wearable.recognition.gallery import cache_key, pack
from wearable.recognition.gather import Gathered
from wearable.records import Person
from wearable.vision.recognizer import Recognizer


def enrol(
    store: Store, recognizer: Recognizer, name: str, gathered: Gathered, add: bool = False
) -> Person:
    """Save a new person, or with `add` give the samples to whoever has that name."""
    if not gathered.samples:
        raise WearableError(f"{name} was not saved: no file gave a usable face")
    with store.transaction(write=True):
        person = store.named(name) if add else None
        if person:
            ids = store.add_samples(person.id, gathered.samples)
        else:
            person = store.add(name, gathered.samples)
            ids = list(store.samples(person.id))
        vectors = dict(zip(ids, map(pack, gathered.vectors), strict=True))
        store.cache_vectors(cache_key(recognizer), vectors)
        return store.person(person.id)
