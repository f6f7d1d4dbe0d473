#!/usr/bin/env python3
"""Times `tumble simulate` on generated scenes, with events on and sleep off."""

from __future__ import annotations

import argparse
import itertools
import json
import math
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]


def box(half_extents: Sequence[float], position: Sequence[float], motion: str = "dynamic") -> Json:
    return {"shape": {"type": "box", "half_extents": half_extents}, "position": position, "motion": motion}


GROUND = box((100, 1, 100), (0, -1, 0), "static")
CUBE = (0.5, 0.5, 0.5)


def pyramid() -> Json:
    """1,240 cubes in 15 square layers."""
    cells = [(i, j, k) for j in range(15) for k in range(15 - j) for i in range(15 - j)]
    return {"bodies": [GROUND] + [box(CUBE, (i + j / 2, j + 0.5, k + j / 2)) for i, j, k in cells]}


def wall() -> Json:
    """5,050 cubes in 100 rows."""
    return {"bodies": [GROUND] + [box(CUBE, (i + j / 2 - 50, j + 0.5, 0)) for j in range(100) for i in range(100 - j)]}


def pile() -> Json:
    """4,000 spheres, cubes and capsules that fall into a pit."""
    shapes = [
        {"type": "sphere", "radius": 0.5},
        {"type": "box", "half_extents": CUBE},
        {"type": "capsule", "start": (0, -0.25, 0), "end": (0, 0.25, 0), "radius": 0.3},
    ]
    bodies = [GROUND]
    for side in (-13.5, 13.5):
        bodies += [box((0.5, 15, 14), (side, 15, 0), "static"), box((14, 15, 0.5), (0, 15, side), "static")]
    for n, (j, k, i) in enumerate(itertools.product(range(10), range(20), range(20))):
        position = (1.2 * i - 11.4 + 0.08 * math.sin(n), 1 + 1.2 * j, 1.2 * k - 11.4 + 0.08 * math.cos(n))
        bodies.append({"shape": shapes[(i + j + k) % 3], "position": position})
    return {"bodies": bodies}


SCENES = {scene.__name__: scene for scene in (pyramid, wall, pile)}


def step_ms(program: str, file: str, ticks: int, threads: int) -> float:
    command = [program, "simulate", file, f"--ticks={ticks}", f"--threads={threads}", "--every=0", "--no-events"]
    summary = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1]
    return float(json.loads(summary)["step_ms"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=", ".join(SCENES))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--ticks", type=int, default=200)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    if unknown := set(args.scenes) - set(SCENES):
        parser.error(f"unknown scene: {', '.join(unknown)}")

    print(f"{'scene':<10}{'bodies':>8}{'median ms a step':>18}{'fastest':>10}{'slowest':>10}")
    for name in args.scenes or SCENES:
        scene = {"world": {"sleep": False}, **SCENES[name]()}
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(scene, file)
            file.flush()
            times = [step_ms(args.program, file.name, args.ticks, args.threads) for _ in range(args.runs)]
        figures = f"{statistics.median(times):>18.2f}{min(times):>10.2f}{max(times):>10.2f}"
        print(f"{name:<10}{len(scene['bodies']):>8}{figures}", flush=True)


if __name__ == "__main__":
    main()
