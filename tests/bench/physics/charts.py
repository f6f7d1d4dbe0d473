"""The charts in the docs."""

from __future__ import annotations

import pathlib
from collections.abc import Mapping, Sequence
from typing import Any

COLORS = {"tumble": "#e8590c", "jolt": "#495057", "bullet": "#adb5bd"}


def new_figure(columns: int, height: float) -> tuple[Any, Any]:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "tumble", "axes.spines.top": False, "axes.spines.right": False}
    )
    figure = Figure(figsize=(8, height), layout="constrained")
    return figure, figure.subplots(1, columns)


def draw_speeds(times: Mapping[str, Mapping[str, float]], file: pathlib.Path) -> None:
    figure, axes = new_figure(1, 3.2)
    for place, engine in enumerate(next(iter(times.values()))):
        spots = [scene + 0.28 * (place - 1) for scene in range(len(times))]
        speeds = [ms["jolt"] / ms[engine] if engine in ms else 0 for ms in times.values()]
        bars = axes.bar(spots, speeds, 0.26, label=engine.title(), color=COLORS[engine])
        if engine == "tumble":
            axes.bar_label(bars, fmt="%.1f")
    axes.set_xticks(range(len(times)), list(times))
    axes.set_ylabel("times Jolt's speed, one thread")
    axes.legend(frameon=False)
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
