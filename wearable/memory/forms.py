"""The variants of the memory. `Form._replace` gives the steps between them."""

from typing import Literal, NamedTuple


class Form(NamedTuple):
    # How features become integer levels; `coding` describes each.
    scale: Literal["hundredths", "deviations", "range"]
    memories: int  # 0: no recall; 1: the max memory; 2: its sum with the dual min memory
    clamp: bool = False  # keep each feature of a query within the range that was learned
    band: int | None = None  # features to each separate memory; None: all in one
    background: int = 0  # seeded patterns that are learned but are never an answer


PUBLISHED = Form("hundredths", memories=1)
# As published, one low feature drags all the others down. Each change here limits that.
CORRECTED = Form("deviations", memories=2, clamp=True, band=16, background=1000)
PLAIN = Form("range", memories=0)
