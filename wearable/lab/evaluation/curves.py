"""Friends named against strangers named, as the threshold moves."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from wearable.files import replacing
from wearable.lab.evaluation.trials import Trials

_STRANGERS = np.geomspace(1e-4, 0.6, 200)
_COLOURS = {"learned": "#003f6b", "builtin": "#56b4e9", "Zoo": "#d55e00"}


def draw(panels: Mapping[str, Mapping[str, Trials]], path: Path) -> None:
    figure = Figure((4 * len(panels), 3.6), layout="constrained")
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, contenders) in zip(row, panels.items(), strict=True):
        for name, trials in contenders.items():
            counts, colour = trials.counts(), _COLOURS[name]
            axes.plot(1000 * _STRANGERS, 100 * trials.named_at(_STRANGERS), colour, label=name)
            strangers = max(counts["strangers_named"] / counts["strangers"], _STRANGERS[0])
            named = counts["named"] / counts["probes"]
            axes.plot(1000 * strangers, 100 * named, "o", color=colour, clip_on=False)
        axes.axvline(1, color="grey", linestyle=":")
        axes.set(title=title, xscale="log", xlabel="Strangers named, per 1,000", ylim=(0, 102))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.spines[["top", "right"]].set_visible(False)
    row[0].set_ylabel("Friends' photos named, %")
    row[-1].legend(title="Dots: default settings", loc="lower right", frameon=False)
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=90)
