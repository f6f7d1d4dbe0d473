"""Runs the project's programs for a test, on free ports of the loopback address."""

import http.client
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAMS = Path(os.environ["TUMBLE_PROGRAMS"])
DOCKER = Path(__file__).resolve().parents[2] / "docker"
API_TOKEN = "a-token-for-these-tests"
# A label has at most 63 bytes (RFC 1035), so the resolver fails on this name without asking any server.
UNKNOWN_HOST = "x" * 64 + ".invalid"
PATIENCE = 120  # Seconds. Only a hang takes this long, however loaded the machine is.
UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def environment(variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("TUMBLE_", "AGONES_"))}
    return inherited | {name: str(value) for name, value in variables.items()}


def run(program, *flags, **variables):
    return subprocess.run(
        [PROGRAMS / program, *map(str, flags)],
        env=environment(variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def fetch(port, path, method="GET", body=None, headers=None):
    """Returns the status and the text."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


class Server:
    def __init__(self, process, log):
        self.process = process
        self._log = log
        ready = json.loads(process.stdout.readline() or "null")
        assert ready, self.log()
        self.address = f"127.0.0.1:{ready['port']}"
        self.http_port = ready["http_port"]
        self.admin_secret = ready.get("admin_secret")
        self.ready = ready

    def log(self):
        return self._log.read_text()

    def get(self, path):
        return fetch(self.http_port, path)

    def api(self, method, path="", body=None):
        headers = {"Authorization": f"Bearer {API_TOKEN}"}
        status, text = fetch(self.http_port, "/api/v1/worlds" + path, method, body and json.dumps(body), headers)
        return status, json.loads(text)

    def metric(self, series):
        samples = dict(line.rsplit(" ", 1) for line in self.get("/metrics")[1].splitlines() if line[0] != "#")
        return float(samples["tumble_" + series])

    def players(self):
        return sum(self.metric(f'clients{{transport="{name}"}}') for name in ("udp", "tcp", "websocket"))

    def wait(self):
        return self.process.wait(PATIENCE)


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, command, variables=None, **streams):
        """Starts a program, which is killed if it outlives the test."""
        process = subprocess.Popen([*map(str, command)], env=environment(variables or {}), text=True, **streams)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def serve(self, *flags, **variables):
        log = self.folder / "server.log"
        with log.open("w") as errors:
            command = [PROGRAMS / "tumble", "serve", "--port=0", "--http-port=0", *flags]
            return Server(self.start(command, variables, stdout=subprocess.PIPE, stderr=errors), log)

    def join(self, server, *flags):
        """Starts a console client that stays until its input is closed. Returns once it has joined its world."""
        command = [PROGRAMS / "tumble-client", server.address, "--json", *flags]
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as output:
            client = self.start(command, stdin=subprocess.PIPE, stdout=output, stderr=subprocess.PIPE)
        self.until(lambda: Path(output.name).stat().st_size > 0 or client.poll() is not None)
        self.assertIsNone(client.poll(), "the client could not join")
        return client

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, "the condition never came true")
            time.sleep(0.02)
