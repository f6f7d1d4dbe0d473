"""Floods a server, plays rough in it, and churns it, on the loopback address. Run it with ./dev stress."""

import argparse
import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import flatbuffers
from client import SIZE, Connection, make
from rough import rough_play
from tumble.wire.Action import Action
from tumble.wire.Command import CommandT
from tumble.wire.JoinWorld import JoinWorldT
from tumble.wire.Message import MessageT
from tumble.wire.Payload import Payload
from tumble.wire.RayCast import RayCastT
from tumble.wire.Vec3 import Vec3T

LIMIT = 4000  # The default of limits.cost_per_second, where a ray costs 1.
BATCH = 1000
TICK_MS = 1000 / 60


@contextmanager
def serving(programs):
    command = [programs / "tumble", "serve", "--port=0", "--http-port=0", "--log-level=error"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield server.pid, json.loads(server.stdout.readline())["port"]
        finally:
            server.terminate()


def start_bots(programs, port, count, behaviour, seconds, transport="udp"):
    flags = [
        f"--bots={count}",
        f"--behaviour={behaviour}",
        f"--seconds={seconds}",
        f"--transport={transport}",
        "--check=20",
        "--patience=30",
        "--json",
    ]
    return subprocess.Popen([programs / "tumble-bots", f"127.0.0.1:{port}", *flags], stdout=subprocess.PIPE)


def ray_cast():
    ray = make(RayCastT, from_=make(Vec3T, y=10.0), to=make(Vec3T, y=-1.0))
    command = make(CommandT, actionType=Action.RayCast, action=ray)
    builder = flatbuffers.Builder()
    builder.Finish(make(MessageT, request=1, payloadType=Payload.Command, payload=command).Pack(builder), b"TMBL")
    return SIZE.pack(len(builder.Output())) + builder.Output()


def drain(stream):
    while stream.recv(1 << 20):
        pass


def flood(programs):
    with serving(programs) as (_, port):
        flooder = Connection("127.0.0.1", port)
        flooder.send(Payload.JoinWorld, make(JoinWorldT, name="main"))
        threading.Thread(target=drain, args=[flooder.socket], daemon=True).start()
        bots = start_bots(programs, port, 50, "push", 15)
        batch, sent, start = ray_cast() * BATCH, 0, time.monotonic()
        while bots.poll() is None:
            flooder.socket.sendall(batch)
            sent += BATCH
            time.sleep(max(0, start + sent / (100 * LIMIT) - time.monotonic()))
        times = sent / (time.monotonic() - start) / LIMIT
        flooder.socket.shutdown(socket.SHUT_RDWR)
    p99 = json.load(bots.stdout)["command_ms_p99"]
    print(f"flood at {times:.0f} times the limit: the others' p99 is {p99:.1f} ms, or {p99 / TICK_MS:.2f} ticks")
    return bots.returncode == 0 and p99 < 3 * TICK_MS


def usage(pid):
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["VmRSS"].split()[0]) / 1024, len(list(Path(f"/proc/{pid}/fd").iterdir()))


def churn(programs, seconds):
    """Half of the bots use each transport, as only streams take descriptors."""
    with serving(programs) as (pid, port):
        swarms = [start_bots(programs, port, 150, "churn", seconds, transport) for transport in ("udp", "tcp")]
        samples = []
        for tenth in range(1, 10):
            time.sleep(seconds / 10)
            samples.append(usage(pid))
            print(
                f"churn at {tenth * seconds / 10:.0f} s: {samples[-1][0]:.1f} MiB, {samples[-1][1]} files", flush=True
            )
        for bots in swarms:
            print(bots.communicate()[0].decode(), end="")
    (early_memory, early_files), (memory, files) = samples[2], samples[-1]
    return all(bots.returncode == 0 for bots in swarms) and memory < 1.1 * early_memory and files < early_files + 30


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="flood, rough or churn (all)")
    parser.add_argument("--mixes", type=int, default=10, help="how many seeded mixes of rough play to try (10)")
    parser.add_argument("--seconds", type=float, default=600, help="how long to churn (600)")
    args = parser.parse_intermixed_args()
    cases = {
        "flood": lambda: flood(args.programs),
        "rough": lambda: rough_play(args.programs, args.mixes),
        "churn": lambda: churn(args.programs, args.seconds),
    }
    if unknown := set(args.cases) - set(cases):
        parser.error(f"no case is called {unknown.pop()}")
    results = [cases[name]() for name in args.cases or cases]
    sys.exit(0 if all(results) else "stress: a figure is out of bounds")


if __name__ == "__main__":
    main()
