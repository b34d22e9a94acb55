"""Everyone enrolled, as one recogniser sees them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from wearable.people.store import Store
from wearable.policy.evidence import Match
from wearable.recognition.matcher import Matcher, PaperMatcher
from wearable.records import Array, Person
from wearable.vision.crops import describe_crop
from wearable.vision.recognizer import Recognizer

_STORED = np.dtype("<f4")


def cache_key(recognizer: Recognizer) -> str:
    return f"{recognizer.name}/{recognizer.features}/{recognizer.version}"


def pack(vector: Array | None) -> bytes:
    return b"" if vector is None else vector.astype(_STORED).tobytes()


def load_vectors(store: Store, recognizer: Recognizer) -> dict[int, Array]:
    """Each person's vectors, one to a row. Those not yet cached are made from the crops."""
    key = cache_key(recognizer)
    made = {
        sample: pack(describe_crop(recognizer, crop)) for sample, crop in store.lacking_vectors(key)
    }
    if made:
        store.cache_vectors(key, made)
    packed = defaultdict(list)
    for person, vector in store.vectors(key):
        if vector:
            packed[person].append(vector)
    return {
        person: np.frombuffer(b"".join(vectors), _STORED).reshape(len(vectors), -1)
        for person, vectors in packed.items()
    }


class Gallery:
    def __init__(
        self,
        people: Iterable[Person],
        vectors: Mapping[int, Array],
        recognizer: Recognizer,
        backend: str = "auto",
    ) -> None:
        self.people = {person.id: person for person in people}
        self.vectors = {person: rows for person, rows in vectors.items() if person in self.people}
        self._calibration = recognizer.calibration
        self._matcher: Matcher | PaperMatcher | None = None
        if self.vectors and recognizer.features == "appearance":
            self._matcher = Matcher(self.vectors, recognizer.calibration, backend)
        elif self.vectors:
            self._matcher = PaperMatcher(self.vectors, backend)

    @classmethod
    def load(cls, store: Store, recognizer: Recognizer, backend: str = "auto") -> "Gallery":
        return cls(store.people(), load_vectors(store, recognizer), recognizer, backend)

    @property
    def backend(self) -> str:
        if self._matcher is None:
            return "none, because nobody is enrolled"
        return f"{self._matcher.memory.backend}: {self._matcher.memory.why}"

    def match(self, vector: Array) -> Match:
        if self._matcher is None:
            return Match(None, sure=True, why="nobody is enrolled")
        return self._matcher.match(vector)

    def look_alikes(self) -> list[tuple[int, int]]:
        """Pairs of people so alike that neither may be named."""
        if not isinstance(self._matcher, Matcher):
            return []
        means, ids = self._matcher.means, self._matcher.ids.tolist()
        alike = np.argwhere(np.triu(means @ means.T > self._calibration.same, 1))
        return [(ids[a], ids[b]) for a, b in alike.tolist()]
