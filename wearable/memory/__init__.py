"""Amαβ-CMKNN: an αβ associative memory, then nearest neighbours by Pearson correlation."""

from wearable.memory.forms import CORRECTED, PLAIN, PUBLISHED, Form
from wearable.memory.memory import BACKENDS, Memory

__all__ = ["BACKENDS", "CORRECTED", "PLAIN", "PUBLISHED", "Form", "Memory"]
