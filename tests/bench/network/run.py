#!/usr/bin/env python3
"""Measures replication with the real server on one core and real bots on another, over loopback."""

from __future__ import annotations

import argparse
import contextlib
import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import stalls
import virtual_time

Json = dict[str, Any]

CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, BOT_CORE = str(CORES[0]), str(CORES[-1])
CROWD = ("--view", 10, "--budget", 32_000)


def ground(half: float) -> Json:
    return {"motion": "static", "shape": {"type": "box", "half_extents": (half, 1, half)}, "position": (0, -1, 0)}


def cube(half: float, x: float, z: float) -> Json:
    return {"shape": {"type": "box", "half_extents": (half, half, half)}, "position": (x, half, z)}


def storm(seconds: float) -> Json:
    """900 cubes of 0.5 m on a 30 x 30 grid, each thrown up spinning once a second for that long."""
    cubes = [{"name": f"b{n}", **cube(0.25, n // 30 - 14.5, n % 30 - 14.5)} for n in range(900)]
    kicks = [
        {
            "tick": tick,
            "type": "set",
            "body": f"b{n}",
            "velocity": (0, 4, 0),
            "angular_velocity": (3 * math.sin(12.9 * n + tick), 2, 3 * math.cos(n + tick)),
        }
        for tick in range(int(60 * seconds))
        for n in range(tick % 60, 900, 60)
    ]
    return {"bodies": [ground(100), *cubes], "commands": kicks}


def sleepers(count: int) -> Json:
    """That many cubes at rest 2 m apart, and 100 balls that bounce for ever between those in the middle."""
    side = math.ceil(math.sqrt(count))
    cubes = [cube(0.5, 2 * (n % side - side // 2), 2 * (n // side - side // 2)) for n in range(count)]
    ball = {"shape": {"type": "sphere", "radius": 0.25}, "restitution": 1}
    balls = [{**ball, "position": (4 * (n % 10) - 19, 3 + math.sin(n), 4 * (n // 10) - 19)} for n in range(100)]
    return {"bodies": [ground(side + 5), *cubes, *balls]}


@dataclass
class Server:
    programs: Path
    port: int
    pid: int

    def bot_command(self, count: int, seconds: float, *flags: object) -> list[str]:
        words = [self.programs / "tumble-bots", f"127.0.0.1:{self.port}", "--bots", count, "--seconds", seconds, *flags]
        return ["taskset", "-c", BOT_CORE, *map(str, words), "--json"]

    def play(self, count: int, seconds: float, *flags: object) -> Json:
        ended = subprocess.run(self.bot_command(count, seconds, *flags), capture_output=True, text=True)
        if ended.returncode != 0:
            raise SystemExit(f"the bots failed:\n{ended.stderr}{ended.stdout}")
        return json.loads(ended.stdout)

    def resident_kib(self) -> float:
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1024

    def thread_seconds(self) -> dict[int, float]:
        """The processor time of each thread, by its id. The network thread's is the process's."""
        tasks = Path(f"/proc/{self.pid}/task").iterdir()
        return {int(task.name): int((task / "schedstat").read_text().split()[0]) / 1e9 for task in tasks}

    def await_rest(self) -> None:
        """Until the bodies that will fall asleep have."""
        for _ in range(60):
            if self.play(1, 1, "--behaviour", "watch", "--view", 1)["late_ticks"] < 5:
                return


def show(label: str, value: float) -> None:
    print(f"  {label:<58}{value:>10.2f}", flush=True)


def cost_per_snapshot(report: Json) -> float:
    """Microseconds of the server's processor time, steps aside."""
    return 1e6 * (report["server_cpu"] - report["server_step_cpu"]) / (report["bots"] * report["snapshots_per_second"])


@dataclass
class Bench:
    build: Path
    seconds: float

    @contextlib.contextmanager
    def serve(self, scene: Json, *flags: str, threads: int = 1) -> Iterator[Server]:
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(scene, file)
            file.flush()
            cores = SERVER_CORE if threads == 1 else ",".join(map(str, CORES))
            command = ["taskset", "-c", cores, str(self.build / "bin/tumble"), "serve", "--scene", file.name]
            command += ["--port", "0", "--http-port", "0", "--threads", str(threads), "--log-level", "error", *flags]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                try:
                    yield Server(self.build / "bin", json.loads(process.stdout.readline())["port"], process.pid)
                finally:
                    process.terminate()

    def floor(self) -> float:
        program = self.build / "tests/bench/network/send_floor"
        return float(subprocess.check_output([program, SERVER_CORE, BOT_CORE]))

    def bits(self) -> None:
        """The storm at 60 snapshots a second, with a round trip of 100 ms, 5% loss and no events"""
        with self.serve(storm(self.seconds + 10), "--snapshot-rate", "60") as server:
            time.sleep(2)
            report = server.play(
                1, self.seconds, "--behaviour", "watch", "--no-events", "--latency", 100, "--loss", 0.05
            )
        show("bits a body a snapshot", 8 * report["down_bytes_per_second"] / report["states_per_second"])
        show("% of bodies that arrive", report["states_per_second"] / (9 * 60))

    def versions(self) -> None:
        """Bits a moving body in each version of packed snapshots, on the same link in virtual time"""
        virtual_time.compare_versions(self.build, storm(20), show)

    def lossy(self) -> None:
        """Seconds from a command to its result at 30% loss each way and a round trip of 300 ms, in virtual time"""
        virtual_time.time_commands(self.build, show)

    def idle(self) -> None:
        """1,000 clients that see all of the storm's cubes at rest"""
        with self.serve(storm(0)) as server:
            server.await_rest()
            before = server.resident_kib()
            command = server.bot_command(1000, self.seconds, "--behaviour", "watch")
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as bots:
                time.sleep(self.seconds + 4)
                after = server.resident_kib()
                report = json.load(bots.stdout)
        show("bytes a second a client", report["down_bytes_per_second"])
        show("KiB of the server's memory a client", (after - before) / 1000)

    def crowd(self) -> None:
        """The storm with 1,000 bots that push, each with a roaming view of 10 m and 32 KB/s"""
        reports = {}
        floors = [self.floor()]
        for count in (100, 1000):
            with self.serve(storm(self.seconds + 20)) as server:
                reports[count] = server.play(count, self.seconds, *CROWD)
        floors.append(self.floor())
        floor, report = sum(floors) / 2, reports[1000]
        show("snapshots a second a bot", report["snapshots_per_second"])
        show("bytes a second a bot", report["down_bytes_per_second"])
        show("median tick, ms", report["tick_ms_p50"])
        show("p99 tick, ms", report["tick_ms_p99"])
        show("% of ticks that were late", report["late_percent"])
        show("lost or mismatched", report["commands_lost"] + report["events_lost"] + report["mismatches"])
        show("us of server time a snapshot, steps aside", cost_per_snapshot(report))
        show("us for a bare encrypted sendto", floor)
        show("ratio", cost_per_snapshot(report) / floor)
        show("cost of 1,000 clients against 100", 10 * cost_per_snapshot(report) / cost_per_snapshot(reports[100]))

    def threads(self) -> None:
        """How a server with --threads 4 and every core shares the work of 400 bots"""
        loads = {
            "the storm": (storm(self.seconds + 20), CROWD),
            "100 worlds": ({"world": {"gravity": (0, 0, 0)}}, ("--worlds", 100, "--behaviour", "spawn")),
        }
        for name, (scene, flags) in loads.items():
            with self.serve(scene, threads=4) as server:
                before = server.thread_seconds()
                report = server.play(400, self.seconds, *flags)
                spent = {thread: total - before.get(thread, 0) for thread, total in server.thread_seconds().items()}
            percent = 100 / sum(spent.values())
            show(f"{name}: snapshots a second a bot", report["snapshots_per_second"])
            show(f"{name}: % of a core", 100 * report["server_cpu"])
            show(f"{name}: % of the work on the network thread", percent * spent[server.pid])
            show(f"{name}: % of the work on the busiest thread", percent * max(spent.values()))

    def cores(self) -> None:
        """How many clients like the crowd's the storm can have over in-memory links, before a tick takes 16.7 ms"""
        program = self.build / "tests/bench/network/crowd_capacity"
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(storm(40), file)
            file.flush()
            one, two = (
                float(subprocess.check_output(["taskset", "-c", cores, program, file.name, threads]))
                for cores, threads in ((SERVER_CORE, "1"), (f"{SERVER_CORE},{BOT_CORE}", "2"))
            )
        show("clients on one core", one)
        show("clients on two cores", two)
        show("ratio", two / one)

    def worlds(self) -> None:
        """Worlds of 4 bots each, which spawn, push and despawn"""
        cpu = {}
        for count in (10, 100):
            with self.serve({"world": {"gravity": (0, 0, 0)}}) as server:
                cpu[count] = server.play(4 * count, self.seconds, "--worlds", count, "--behaviour", "spawn")[
                    "server_cpu"
                ]
            show(f"% of a core for {count}", 100 * cpu[count])
        show("cost of 100 worlds against 10", cpu[100] / cpu[10])

    def bodies(self) -> None:
        """100 balls among sleeping cubes, and 100 bots that watch with views of 10 m"""
        cpu = {}
        for count in (10_000, 100_000):
            with self.serve(sleepers(count)) as server:
                server.await_rest()
                cpu[count] = server.play(100, self.seconds, "--behaviour", "watch", *CROWD)["server_cpu"]
            show(f"% of a core for {count:,}", 100 * cpu[count])
        show("cost of 100,000 bodies against 10,000", cpu[100_000] / cpu[10_000])

    def stalls(self) -> None:
        """The longest pause between a small world's snapshots, which are 33 ms apart as a rule"""
        programs = self.build / "bin"
        show("ms, while a world of a million triangles comes and goes", stalls.while_building(programs))
        for transport in ("udp", "tcp"):
            pause = stalls.while_joining(programs, sleepers(100_000), transport)
            show(f"ms, while 30 clients join 100,000 bodies over {transport.upper()}", pause)


def main() -> None:
    cases = ["bits", "versions", "lossy", "idle", "crowd", "threads", "cores", "worlds", "bodies", "stalls"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(cases))
    parser.add_argument("--seconds", type=float, default=10, help="of each measurement")
    args = parser.parse_args()
    if unknown := set(args.cases) - set(cases):
        parser.error(f"unknown case: {', '.join(unknown)}")
    for name in args.cases or cases:
        case = getattr(Bench(args.build, args.seconds), name)
        print(f"{name}: {case.__doc__}", flush=True)
        case()


if __name__ == "__main__":
    main()
