#!/usr/bin/env python3
"""Runs the engine's benchmarks, the engines in turn and each in a process of its own, and prints Markdown tables."""

from __future__ import annotations

import argparse
import json
import pathlib
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence

sys.dont_write_bytecode = True
import charts  # noqa: E402

Figures = dict[str, float]

SCENES = (
    *("pyramid", "large_pyramid", "wall", "column", "pile", "cylinders", "hulls", "fine_hulls", "furniture"),
    *("junkyard", "sleepers", "rooms", "terrain", "convex_vs_mesh", "trees", "fine_trees", "logs", "crowd"),
    *("high_speed", "bouncers", "chains", "joint_grid", "ragdolls", "ragdoll_field", "rain", "cars"),
    *("car_into_boxes", "vehicles", "vehicle_rays"),
)
# The figures of quality, where a scene has them. Lengths are in millimetres.
QUALITIES = (
    *("escaped", "sink", "drift", "fallen", "deepest", "mean_overlap", "joint_gap", "energy_percent", "awake"),
    *("crashed", "driven_metres", "missed", "room_kib"),
)
# These are too small to time, repeat another scene, or are no steps. They stay out of the mean and the chart.
UNCOMPARED = ("column", "logs", "vehicle_rays", "rays", "saving")
THREADED = ("pile", "ragdolls", "cars")
STAGES = ("pairs", "collide", "solve", "sweep", "trees", "events")
INTEGRATORS = ("euler", "semi_implicit_euler", "verlet", "rk4")
RATES = (15, 30, 60, 120, 240)
COUNTS = (1000, 10_000, 100_000)
TREES = ("bvh", "quadtree")


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def text(cell: object) -> str:
        return f"{float(f'{cell:.3g}'):,g}" if isinstance(cell, float) else str(cell)

    for row in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(map(text, row)) + " |")
    print(flush=True)


class Bench:
    def __init__(self, program: str, runs: int, pictures: pathlib.Path | None) -> None:
        self.program, self.runs, self.pictures = program, runs, pictures
        listed = subprocess.run([program, "--benchmark_list_tests"], check=True, capture_output=True, text=True)
        self.names = {line.split("/iterations")[0] for line in listed.stdout.split()}

    def run_once(self, name: str) -> Figures:
        print(f"running {name}", file=sys.stderr)
        command = [self.program, f"--benchmark_filter=^{name}/iterations", "--benchmark_format=json"]
        (result,) = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["benchmarks"]
        return {key: float(value) for key, value in result.items() if isinstance(value, int | float)}

    def measure(self, names: Iterable[str]) -> dict[str, Figures]:
        """The medians of runs that take turns, so that a machine's changing speed hits all alike."""
        known = [name for name in names if name in self.names]
        rounds = [{name: self.run_once(name) for name in known} for _ in range(self.runs)]
        return {
            name: {key: statistics.median(figures[name][key] for figures in rounds) for key in rounds[0][name]}
            for name in known
        }

    def scenes(self, scenes: Sequence[str], engines: Sequence[str]) -> None:
        found: dict[str, Figures] = {}
        for scene in scenes:
            found |= self.measure(f"{scene}/{engine}" for engine in engines)
        present = [engine for engine in engines if f"pile/{engine}" in self.names]

        timings = [(scene, scene, "ms") for scene in scenes]
        if "pile" in scenes:
            timings += [("rays", "pile", "rays_ms"), ("saving", "pile", "save_ms")]
        times = {
            label: {e: found[f"{scene}/{e}"][key] for e in present if key in found.get(f"{scene}/{e}", {})}
            for label, scene, key in timings
        }
        speeds = {label: ms["jolt"] / ms["tumble"] for label, ms in times.items() if "jolt" in ms}
        print_table(
            ["ms", *present, "times Jolt's speed", "worst step", "times the mean around it"],
            (
                [label, *(ms.get(e, "") for e in present), speeds.get(label, "")]
                + [found.get(f"{label}/tumble", {}).get(key, "") for key in ("worst_ms", "spike")]
                for label, ms in times.items()
            ),
        )
        compared = {label: speed for label, speed in speeds.items() if label not in UNCOMPARED}
        if compared:
            print(f"Geometric mean of the speeds: {statistics.geometric_mean(compared.values()):.2f}\n")
        print_table(
            ["quality", *present],
            (
                [f"{s}: {key}", *(found.get(f"{s}/{e}", {}).get(key, "") for e in present)]
                for s in scenes
                for key in (*QUALITIES, *(["peak_mib"] if s == "pile" else []))
                if key in found[f"{s}/tumble"]
            ),
        )
        print_table(
            ["ms by stage", *STAGES, "of the last 50 steps, those that allocate"],
            (
                [scene, *(own[f"stage {stage}"] for stage in STAGES), own["allocating_steps"]]
                for scene in scenes
                for own in [found[f"{scene}/tumble"]]
            ),
        )
        if self.pictures and compared:
            charts.draw_speeds(compared, self.pictures / "engine-speed.svg")

    def threads(self) -> None:
        found = self.measure(f"{prefix}{scene}/tumble" for scene in THREADED for prefix in ("", "two_threads/"))
        print_table(
            ["scene", "two threads, times one"],
            ([s, found[f"{s}/tumble"]["ms"] / found[f"two_threads/{s}/tumble"]["ms"]] for s in THREADED),
        )

    def integrators(self) -> None:
        found = self.measure(f"orbit/{name}/{rate}" for name in INTEGRATORS for rate in RATES)
        print_table(
            ["at 60 Hz", "position error, m", "energy drift", "ns a body a step"],
            (
                [name, own["error"], own["energy_drift"], own["cpu_time"] / own["body_steps"]]
                for name in INTEGRATORS
                for own in [found[f"orbit/{name}/60"]]
            ),
        )
        if self.pictures:
            series = {name: [found[f"orbit/{name}/{rate}"] for rate in RATES] for name in INTEGRATORS}
            charts.draw_errors(RATES, series, self.pictures / "integrators.svg")

    def history(self) -> None:
        counts = (0, 100, 10_000)
        found = self.measure(f"history/{count}" for count in counts)
        print_table(
            ["of 10,000 bodies, moving", "step, us", "recording it, us", "a ray into the past, us"],
            ([n, *(found[f"history/{n}"][key] for key in ("step_us", "record_us", "ray_us"))] for n in counts),
        )

    def scaling(self) -> None:
        spreads = [f"{spread}/{tree}" for spread in ("layer", "cube") for tree in TREES]
        found = self.measure(f"wander/{spread}/{count}" for spread in spreads for count in COUNTS)
        found |= self.measure(f"heaps/{tree}/{count}" for tree in TREES for count in COUNTS)
        rows: list[list[object]] = [
            [
                f"move and search in a {spread}, us",
                *(found[f"wander/{spread}/{n}"]["cpu_time"] / n / 1000 for n in COUNTS),
            ]
            for spread in spreads
        ]
        for tree in TREES:
            heaps = [found[f"heaps/{tree}/{count}"] for count in COUNTS]
            rows.append([f"whole step with {tree}, us", *(1000 * own["ms"] / own["bodies"] for own in heaps)])
            rows.append([f"memory with {tree}, KiB", *(own["grown_kib"] / own["bodies"] for own in heaps)])
        print_table(["per body", *(f"{count:,} bodies" for count in COUNTS)], rows)


def main() -> None:
    parts = [*SCENES, "threads", "integrators", "scaling", "history"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peers", default="jolt,bullet", help="a list with commas, or none")
    parser.add_argument("--charts", type=pathlib.Path, metavar="FOLDER", help="draw charts there; needs Matplotlib")
    args = parser.parse_intermixed_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(unknown)}")

    bench = Bench(args.program, args.runs, args.charts)
    chosen = args.parts or parts
    if scenes := [part for part in chosen if part in SCENES]:
        bench.scenes(scenes, ["tumble", *args.peers.split(",")])
    if "threads" in chosen:
        bench.threads()
    if "integrators" in chosen:
        bench.integrators()
    if "scaling" in chosen:
        bench.scaling()
    if "history" in chosen:
        bench.history()


if __name__ == "__main__":
    main()
