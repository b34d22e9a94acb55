"""The comparison as a bar chart."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from wearable.files import replacing
from wearable.lab.papers.comparison import Row


def draw(rows: list[Row], path: Path) -> None:
    bars = {
        "Published: its paper's data, no strangers": (
            "#bbbbbb",
            [row.published or 0 for row in rows],
        ),
        "Other days: best match right": ("#56b4e9", [row.best_match for row in rows]),
        "Other days: named, at 1 stranger in 1,000": ("#003f6b", [row.named for row in rows]),
    }
    figure = Figure((8, 6), layout="constrained")
    axes = figure.subplots()
    places = np.arange(len(rows))
    for i, (label, (colour, values)) in enumerate(bars.items()):
        drawn = axes.barh(places + 0.28 * (i - 1), values, 0.28, color=colour, label=label)
        axes.bar_label(
            drawn, [f"{value:g}" if value or i else "" for value in values], padding=2, size=8
        )
    axes.set_yticks(places, [f"{row.method} {row.variant}".strip() for row in rows])
    axes.set(xlim=(0, 108), xlabel="Friends' photos, %")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", frameon=False)
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=90)
