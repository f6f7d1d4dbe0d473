"""The charts in the docs."""

from __future__ import annotations

import pathlib
from collections.abc import Mapping, Sequence
from typing import Any


def new_figure(columns: int, height: float) -> tuple[Any, Any]:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "tumble", "axes.spines.top": False, "axes.spines.right": False}
    )
    figure = Figure(figsize=(8, height), layout="constrained")
    return figure, figure.subplots(1, columns)


def draw_speeds(speeds: Mapping[str, float], file: pathlib.Path) -> None:
    figure, axes = new_figure(1, 0.8 + 0.2 * len(speeds))
    scenes = sorted(speeds, key=lambda scene: speeds[scene])
    bars = axes.barh(scenes, [speeds[scene] for scene in scenes], color="#e8590c")
    axes.bar_label(bars, fmt="%.1f", padding=2)
    axes.axvline(1, color="#495057", linewidth=1)
    axes.set_xlabel("times Jolt's speed, one thread")
    axes.margins(y=0.01)
    figure.savefig(file, metadata={"Date": None})


def draw_errors(rates: Sequence[int], series: Mapping[str, Sequence[Mapping[str, float]]], file: pathlib.Path) -> None:
    figure, plots = new_figure(2, 3.2)
    for axes, key, title in zip(plots, ("error", "energy_drift"), ("Position error, m", "Energy drift"), strict=True):
        for name, runs in series.items():
            axes.loglog(rates, [abs(run[key]) for run in runs], marker="o", label=name)
        axes.minorticks_off()
        axes.set_xticks(rates, [str(rate) for rate in rates])
        axes.set(title=title, xlabel="ticks a second")
    plots[1].legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    figure.savefig(file, metadata={"Date": None})
