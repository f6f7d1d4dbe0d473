"""Has one player do its worst to a world's step, on the loopback address, and watches what another player gets."""

import json
import random
import re
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from ctypes import byref, c_void_p
from pathlib import Path

import libtumble
from libtumble import Kind
from rough_plays import PLAYS, box, joint, mix, spawn, sphere

SECONDS = 10
TICK_RATE = 60
LEAST_SPEED = 0.8
TCP = 1


class Player(libtumble.Client):
    """Over TCP, which delivers a burst of commands to one tick."""

    def __init__(self, port):
        self.library, self.handle = libtumble.load(), c_void_p()
        self.library.tumble_connect(f"127.0.0.1:{port}".encode(), libtumble.Options(flags=TCP), byref(self.handle))
        self.joined, self.unanswered, self.refusals, self.messages = False, 0, [], []
        self.join()
        while not self.joined:
            self.listen(0.1)

    def send(self, commands):
        for command in commands:
            self.command(command)
        self.unanswered += len(commands)

    def listen(self, seconds=0):
        for notice in self.poll(seconds):
            if notice.kind == Kind.CLOSED:
                raise ConnectionError(notice.text.decode())
            self.joined |= notice.kind == Kind.JOINED
            self.unanswered -= notice.kind == Kind.RESULT
            if notice.kind == Kind.RESULT and notice.text:
                self.refusals.append(notice.text.decode())
            if notice.kind == Kind.MESSAGE:
                self.messages.append(notice.text.decode())


class Bystander(Player):
    """Keeps a stack, a pendulum and a ball that it kicks, away from the rough play."""

    def __init__(self, port):
        super().__init__(port)
        things = [spawn(box(0.5, 0.5, 0.5), [300, 0.5 + i, 0]) for i in range(10)]
        things += [spawn(sphere(0.5), [310, 5, 0], name="bob"), joint("ball", "bob", None, [313, 5, 0])]
        del things[-1]["joint"]["b"]
        self.send([json.dumps(thing) for thing in [*things, spawn(sphere(0.5), [320, 1, 0], name="kicked")]])

    def kick(self):
        self.send([json.dumps({"type": "set", "body": "kicked", "velocity": [0, 1, 0]})])

    def losses(self):
        end = time.monotonic() + 5
        while self.unanswered and time.monotonic() < end:
            self.listen(0.05)
        standing = [body for body in self.bodies() if body.owner == self.player and body.position.y > 0.4]
        return len(self.refusals) + len(self.messages) + self.unanswered + 12 - len(standing)


class Server:
    def __init__(self, ready):
        self.port, self.url = ready["port"], f"http://127.0.0.1:{ready['http_port']}"
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def healthy(self):
        try:
            return self.opener.open(f"{self.url}/healthz", timeout=5).status == 200
        except (urllib.error.URLError, TimeoutError):
            return False

    def metric(self, name):
        text = self.opener.open(f"{self.url}/metrics", timeout=5).read().decode()
        return float(re.search(rf"^tumble_{name} (\S+)", text, re.MULTILINE)[1])


@contextmanager
def serving(programs, folder):
    flags = ["--port=0", "--http-port=0", "--log-level=error", f"--scene={folder}/floor.json"]
    command = [programs / "tumble", "serve", *flags, f"--data-dir={folder}/data"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield Server(json.loads(server.stdout.readline()))
        finally:
            server.terminate()


def watch(server, bystander, act):
    """Calls `act` about 20 times a second. Returns the world's speed, and whether the server was always healthy."""
    first, start, healthy = server.metric("ticks_total"), time.monotonic(), True
    while time.monotonic() < start + SECONDS:
        act()
        bystander.kick()
        bystander.listen(0)
        healthy &= server.healthy()
        time.sleep(0.05)
    return (server.metric("ticks_total") - first) / (time.monotonic() - start) / TICK_RATE, healthy


def try_play(programs, label, play, seed):
    """The player plays again every two seconds. With an odd seed it leaves its bodies behind for a restart too."""
    leaves = seed % 2 == 1
    rounds = [[json.dumps(command) for command in play(random.Random(seed), f"r{i}")] for i in range(SECONDS // 2)]
    with tempfile.TemporaryDirectory() as folder:
        scene = {"world": {"keep_bodies": leaves}, "bodies": [{"shape": {"type": "plane"}}]}
        Path(folder, "floor.json").write_text(json.dumps(scene))
        with serving(programs, folder) as server, Bystander(server.port) as bystander, Player(server.port) as rough:
            start = time.monotonic()

            def act():
                if rounds and time.monotonic() - start >= SECONDS - 2 * len(rounds):
                    rough.send(rounds.pop(0))
                rough.listen()

            speed, healthy = watch(server, bystander, act)
            losses, frozen = bystander.losses(), server.metric("frozen_bodies_total")
            told = frozen == 0 or bool(rough.messages)
            rough.close()
            bystander.listen(0.2)
        line = f"{label:12} {speed:4.0%} of real time, {frozen:5.0f} frozen, the other player lost {losses}"
        if leaves:
            with serving(programs, folder) as server, Player(server.port) as visitor:
                visitor.kick = lambda: None
                later, still_healthy = watch(server, visitor, lambda: None)
            line += f", {later:4.0%} after a restart"
            speed, healthy = min(speed, later), healthy and still_healthy
    print(line + ("" if healthy else ", unhealthy") + ("" if told else ", not told why"), flush=True)
    return speed >= LEAST_SPEED and healthy and told and losses == 0


def rough_play(programs, mixes):
    results = [try_play(programs, play.__name__, play, seed) for seed, play in enumerate(PLAYS, 1)]
    return all(results + [try_play(programs, f"mix {seed}", mix, seed) for seed in range(1, mixes + 1)])
