"""One measured figure, beside its target."""

from typing import NamedTuple

from wearable.lab.bench.truth import Score


class Figure(NamedTuple):
    measure: str
    value: float
    unit: str
    least: float | None = None
    most: float | None = None
    detail: str = ""
    score: Score | None = None  # of the names that the product gave while it was timed

    @property
    def met(self) -> bool | None:
        if self.least is not None:
            return self.value >= self.least
        return None if self.most is None else self.value <= self.most

    def __str__(self) -> str:
        words = f"{self.measure}: {self.value:.3g} {self.unit}"
        if self.met is not None:
            target = f"at most {self.most:g}" if self.least is None else f"at least {self.least:g}"
            words += f" ({target}: {'met' if self.met else 'MISSED'})"
        return "; ".join(filter(None, [words, str(self.score or ""), self.detail]))
