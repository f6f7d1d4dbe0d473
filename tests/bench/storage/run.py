"""Kills, stops and records real servers on the loopback address. Run it with ./dev durability."""

import argparse
import json
import math
import random
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

TICK_RATE = 60
INTERVAL = 0.25  # Seconds between checkpoints.


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def require(holds, problem):
    if not holds:
        sys.exit(f"durability: {problem}")


class Deployment:
    """A data folder, and the one server at a time that runs on it."""

    def __init__(self, programs, interval):
        self.programs, self.interval, self.port = programs, interval, free_port()
        self.temporary = tempfile.TemporaryDirectory()
        self.folder = Path(self.temporary.name)
        self.children = []

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        if kind not in (None, SystemExit):
            print(self.log()[-2000:], file=sys.stderr)
        for child in self.children:
            child.kill()
            child.wait()
        self.temporary.cleanup()

    def spawn(self, program, *flags, **options):
        self.children.append(subprocess.Popen([self.programs / program, *flags], text=True, **options))
        return self.children[-1]

    def recordings(self):
        return set(self.folder.glob("data/recordings/main/*"))

    def launch(self, *flags, **variables):
        """Runs the server, and returns its ready line, which is empty if it refused to start."""
        flags += (f"--port={self.port}", "--http-port=0", f"--data-dir={self.folder}/data", "--log-level=debug")
        variables |= {
            "TUMBLE_STORAGE_CHECKPOINT_SECONDS": str(self.interval),
            "TUMBLE_LIMITS_LOG_LINES_PER_SECOND": "9999",
        }
        with open(self.folder / "log", "w") as log:
            self.server = self.spawn("tumble", "serve", *flags, stdout=subprocess.PIPE, stderr=log, env=variables)
        return self.server.stdout.readline()

    def start(self, *flags):
        """Starts the server. Sets `restored` to the tick that it starts from, and `recording` to its new file."""
        before = self.recordings()
        ready = self.launch(*flags)
        require(ready, f"the server did not start: {self.log()}")
        self.http_port = json.loads(ready)["http_port"]
        (self.recording,) = self.recordings() - before
        self.restored = int(re.search(r"tick(\d+)", self.recording.name)[1])

    def end(self, how):
        self.server.send_signal(how)
        status = self.server.wait()
        require(not re.search("damaged|without its solver|failed", self.log()), self.log())
        return status

    def log(self):
        return (self.folder / "log").read_text()

    def tick(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://127.0.0.1:{self.http_port}/metrics") as page:
            return self.restored + int(float(re.search(r"^tumble_ticks_total (\S+)", page.read().decode(), re.M)[1]))

    def bots(self, count, *flags):
        flags += (f"--bots={count}", "--json")
        return self.spawn(
            "tumble-bots", f"127.0.0.1:{self.port}", *flags, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )

    def replay(self, recording, *flags):
        ended = subprocess.run([self.programs / "tumble", "replay", recording, *flags], capture_output=True, text=True)
        require(ended.returncode == 0, f"{recording}: {ended.stderr}")
        return ended.stdout

    def state(self, recording, *flags):
        """The last state, once the recording has been verified up to there."""
        return json.loads(self.replay(recording, "--json", "--every=0", "--no-events", *flags).splitlines()[-2])


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        require(time.monotonic() < deadline, "gave up waiting")
        time.sleep(0.02)


def copy(programs):
    with tempfile.TemporaryDirectory() as folder:
        bench = subprocess.run([programs.parent / "tests/bench/storage/checkpoint_bench", folder])
    require(bench.returncode == 0, "the benchmark failed")


def kills(programs, count, timed):
    with Deployment(programs, INTERVAL) as deployment:
        deployment.start()
        load = ("--behaviour=spawn", "--rate=10", "--seconds=1e6", "--reconnect")
        swarms = [deployment.bots(10, *load, f"--transport={transport}") for transport in ("udp", "tcp")]
        ages, writes = [], [0]
        wait_for(lambda: deployment.log().count(" connected") >= 20)
        joined = deployment.tick()
        wait_for(lambda: deployment.tick() > joined + TICK_RATE)
        for _ in range(count):
            wait_for(lambda: deployment.log().count(" connected") >= 10)
            time.sleep(random.uniform(0.1, 1.6))
            asked = time.monotonic()
            tick = deployment.tick()
            deployment.server.kill()
            at_most = tick + 1 + math.floor((time.monotonic() - asked) * TICK_RATE)
            deployment.end(signal.SIGKILL)
            writes += map(int, re.findall(r"which took (\d+) ms", deployment.log()))
            killed = deployment.recording
            deployment.start()
            ages.append((at_most - deployment.restored) / TICK_RATE)
            then = f"--to={deployment.restored}"
            require(
                deployment.state(killed, then) == deployment.state(deployment.recording, then),
                "it restored a state that never was",
            )

        wait_for(lambda: deployment.log().count(" connected") >= 20)
        time.sleep(1)
        for swarm in swarms:
            swarm.send_signal(signal.SIGINT)
        reports = [json.loads(swarm.communicate()[0]) for swarm in swarms]
    back, same = (sum(report[key] for report in reports) for key in ("reconnects", "recognised"))
    print(
        f"{count} kills: each restored a recorded state, at most {max(ages) * 1000:.0f} ms old "
        f"(interval {INTERVAL * 1000:.0f} ms, longest write {max(writes)} ms); "
        f"{same} of {back} bots that came back were the same player"
    )
    require(same == back > 0, "a bot came back as a stranger")
    # The tick at the kill is only known to within one.
    require(not timed or max(ages) <= INTERVAL + max(writes) / 1000 + 1 / TICK_RATE, "a checkpoint was too old")


def stops(programs, count):
    """A client spawns a body every few milliseconds, until the server has gone."""
    total = 0
    with Deployment(programs, 3600) as deployment:
        deployment.start()
        deployment.bots(10, "--behaviour=push", "--rate=10", "--seconds=1e6", "--reconnect", "--transport=tcp")
        for stop in range(count):
            with open(deployment.folder / "results", "w") as results:
                client = deployment.spawn(
                    "tumble-client",
                    *(f"127.0.0.1:{deployment.port}", "--json"),
                    stdin=subprocess.PIPE,
                    stdout=results,
                    stderr=subprocess.DEVNULL,
                )
            wait_for(lambda: (deployment.folder / "results").stat().st_size > 0)
            stop_after = random.randrange(20, 50)
            for number in range(60):
                body = {"name": f"{stop}-{number}", "shape": {"type": "sphere", "radius": 0.1}, "gravity_scale": 0}
                body["position"] = [number, 50, stop]
                try:
                    print(
                        json.dumps({"type": "spawn", "id": body["name"], "body": body}), file=client.stdin, flush=True
                    )
                except BrokenPipeError:
                    break
                time.sleep(0.005)
                if number == stop_after:
                    wait_for(lambda: '"result"' in (deployment.folder / "results").read_text())
                    deployment.server.terminate()
            require(deployment.server.wait() == 0, f"SIGTERM: {deployment.log()}")
            client.wait()
            lines = map(json.loads, (deployment.folder / "results").read_text().splitlines())
            answered = {line["id"] for line in lines if line["type"] == "result" and line["ok"]}
            last = deployment.state(deployment.recording)
            deployment.start()
            restored = deployment.state(deployment.recording, f"--to={deployment.restored}")
            require(restored == last, "it did not restore its last state")
            names = {body["name"] for body in restored["bodies"] if body["name"].startswith(f"{stop}-")}
            require(names == answered and names, f"answered and restored spawns differ: {names ^ answered}")
            total += len(answered)
    print(f"{count} SIGTERMs: each restored its last state, with exactly the {total} spawns that had been answered")


def replay(programs, seconds):
    with Deployment(programs, 10) as deployment:
        deployment.start("--threads=1")
        link = ("--latency=100", "--jitter=20", "--loss=0.05")
        report = json.loads(deployment.bots(50, "--behaviour=spawn", f"--seconds={seconds}", *link).communicate()[0])
        require(deployment.end(signal.SIGTERM) == 0 and report["connected"] == 50, deployment.log())
        size = deployment.recording.stat().st_size
        print(f"{seconds} s of 50 bots at 5% loss: {report['commands']} commands in {size / 1e6:.1f} MB")
        for flags in (["--threads=1"], ["--threads=3", "--simd-width=4"]):
            start = time.monotonic()
            print(f"  {deployment.replay(deployment.recording, *flags).strip()}, in {time.monotonic() - start:.1f} s")


class FailingGame:
    """A deployment of failing_rules.lua, and the tick of its last checkpoint that the server called good."""

    SAVE_FAULTS = ("save_no_table", "save_too_large", "save_for_a_while")
    # Each with what the refusal must say.
    RESUME_FAULTS = {
        "resume_error": "as planned",
        "resume_loop": "instructions",
        "resume_memory": "bytes of memory",
        "lower_limit": "limits.script_bytes is 1048576",
    }

    def __init__(self, deployment):
        self.deployment, self.good_tick, self.killed = deployment, None, False
        self.scene = deployment.folder / "scene.json"
        self.scene.write_text('{"rules": "game.lua"}')

    def launch(self, kind, at, lasts):
        rules = Path(__file__).with_name("failing_rules.lua").read_text()
        fault = f"local fault = {{kind = '{kind}', at = {at}, lasts = {lasts}}}"
        self.scene.with_name("game.lua").write_text(f"{fault} {rules}")
        return self.deployment.launch(
            f"--scene={self.scene}",
            TUMBLE_LIMITS_SCRIPT_BYTES="1048576" if kind == "lower_limit" else "4000000",
            TUMBLE_LIMITS_SCRIPT_MILLISECONDS="1000",
        )

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in (self.deployment.folder / "data").rglob("*")}

    def refuse(self, kind, at):
        before = self.files()
        require(not self.launch(kind, at, 0), f"{kind}: the server started")
        status, log = self.deployment.server.wait(), self.deployment.log()
        require(status == 1 and self.RESUME_FAULTS[kind] in log, f"{kind}: status {status}: {log}")
        require(self.files() == before, f"{kind}: a refused start changed the data folder")

    def play(self, kind, at, lasts, how):
        log = self.deployment.log
        require(self.launch(kind, at, lasts), f"{kind}: the server did not start: {log()}")
        broken = kind in ("save_no_table", "save_too_large")
        wait_for(lambda: ("the fault is due" if broken else "the fault is over") in log())
        if broken and lasts % 2:
            wait_for(lambda: "the rules cannot save" in log())
        self.deployment.server.send_signal(how)
        status = self.deployment.server.wait()
        require(status == (-how if how == signal.SIGKILL else int(broken)), f"{kind}: status {status}: {log()}")
        if self.good_tick is not None:
            self.check_resumed(*map(int, re.search(r"resumed with (\d+) (\d+) (\S+) (\d+)", log()).groups()))
        self.good_tick = max([self.good_tick or 0, *map(int, re.findall(r"is checkpointed at tick (\d+)", log()))])
        self.killed = how == signal.SIGKILL

    def check_resumed(self, items, in_rules, in_world, tick):
        require(items == 100_000, f"{items} of 100,000 items came back")
        require(in_rules == in_world == tick, f"rules of tick {in_rules} came back with a world of tick {tick}")
        # A kill can come between a checkpoint and its line in the log.
        is_last = tick >= self.good_tick if self.killed else tick == self.good_tick
        require(is_last, f"tick {tick} came back, and the last good game was of tick {self.good_tick}")
        self.good_tick = tick


def saves(programs, count, seed):
    """Each round's script fails in one way, at a random point. Every way comes once before any comes again."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    dice = random.Random(seed)
    kinds = [*FailingGame.SAVE_FAULTS, *FailingGame.RESUME_FAULTS]
    rounds = [kind for _ in range(0, count, len(kinds)) for kind in dice.sample(kinds, len(kinds))][:count]
    with Deployment(programs, 0.1) as deployment:
        game = FailingGame(deployment)
        game.play("none", 1, 1, signal.SIGTERM)
        for kind in rounds:
            if kind in FailingGame.RESUME_FAULTS:
                game.refuse(kind, dice.randrange(10000))
            else:
                how = dice.choice([signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
                game.play(kind, dice.randrange(30), dice.randrange(1, 20), how)
        game.play("none", 1, 1, signal.SIGTERM)
    refused = sum(kind in FailingGame.RESUME_FAULTS for kind in rounds)
    print(
        f"{count} restarts with failing rules (seed {seed}): {refused} could not resume and changed nothing, "
        f"{count - refused} could not save, and each start had the last good game, up to tick {game.good_tick}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path)
    parser.add_argument("cases", nargs="*", default=["copy", "kills", "stops", "replay", "saves"])
    parser.add_argument("--seed", type=int, default=1, help="chooses the faults of the case saves")
    parser.add_argument("--quick", action="store_true", help="a few rounds, and no limit on time")
    arguments = parser.parse_args()
    programs, quick = arguments.programs.resolve(), arguments.quick
    cases = {
        "copy": lambda: copy(programs),
        "kills": lambda: kills(programs, 3 if quick else 100, timed=not quick),
        "stops": lambda: stops(programs, 2 if quick else 20),
        "replay": lambda: replay(programs, 3 if quick else 300),
        "saves": lambda: saves(programs, 7 if quick else 100, arguments.seed),
    }
    for case in arguments.cases:
        require(case in cases, f"the cases are {', '.join(cases)}")
        cases[case]()
