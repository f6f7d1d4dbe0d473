"""The cases that run a real server and real clients in virtual time, and so give the same figures on any machine."""

from __future__ import annotations

import json
import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from packed_scenes import SCENES, Json

Show = Callable[[str, float], None]

# The tables were trained on the scenes of another seed.
SEED = 2
SECONDS = 5


def bits_by_version(build: Path, scene: Json, snapshot_rate: int) -> list[float]:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        command = [str(build / "tests/bench/network/packed_size"), file.name, str(snapshot_rate), str(SECONDS)]
        return [float(word) for word in subprocess.check_output(command).split()]


def compare_versions(build: Path, storm: Json, show: Show) -> None:
    for name, make in SCENES.items():
        scene = storm if name == "storm" else make(random.Random(SEED))
        first, second, with_wheels = bits_by_version(build, scene, 60)
        show(f"{name}, {100 * second / first:.0f}% of version 1's {first:.1f}", second)
        if any("vehicle" in body for body in scene["bodies"]):
            show(f"{name} with their wheels, which version 1 lacks", with_wheels)


def time_commands(build: Path, show: Show) -> None:
    for line in subprocess.check_output([build / "tests/bench/network/bad_links"], text=True).splitlines():
        median, p99, label = line.split(maxsplit=2)
        show(f"{label}: median", float(median))
        show(f"{label}: p99", float(p99))
