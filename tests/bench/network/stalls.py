"""Measures how far apart one world's snapshots come while the server does heavy work for another."""

import http.client
import json
import math
import os
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from client import Connection, make
from tumble.wire.JoinWorld import JoinWorldT
from tumble.wire.Payload import Payload

API_TOKEN = "a-token-for-this-benchmark"


class Server:
    def __init__(self, ready):
        self.port, self.http_port = ready["port"], ready["http_port"]

    def api(self, method, path="", body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.http_port, timeout=60)
        connection.request(method, f"/api/v1/worlds{path}", json.dumps(body), {"Authorization": f"Bearer {API_TOKEN}"})
        response = connection.getresponse()
        if response.status >= 300:
            raise SystemExit(f"the API refused: {response.read().decode()}")

    def longest_pause(self, work):
        """Milliseconds between two snapshots of a small, moving world, at worst, while `work` runs."""
        self.api("POST", body={"name": "small", "scene": "orbit"})
        watcher = Connection("127.0.0.1", self.port)
        watcher.send(Payload.JoinWorld, make(JoinWorldT, name="small"))
        worker = threading.Thread(target=work)
        arrivals = []
        for kind, _ in watcher.receive(120):
            if kind != Payload.Snapshot:
                continue
            arrivals.append(time.monotonic())
            if worker.ident is None:
                worker.start()
            elif not worker.is_alive():
                break
        worker.join()
        return 1000 * max(later - earlier for earlier, later in pairwise(arrivals))


@contextmanager
def serving(programs, folder, scene):
    (folder / "scene.json").write_text(json.dumps(scene))
    command = [programs / "tumble", "serve", "--scene", folder / "scene.json", "--port=0", "--http-port=0"]
    environment = {**os.environ, "TUMBLE_API_TOKEN": API_TOKEN, "TUMBLE_LOG_LEVEL": "error"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            yield Server(json.loads(process.stdout.readline()))
        finally:
            process.terminate()


def write_hills(file, cells):
    """An OBJ file of 2 x cells x cells triangles."""
    side = cells + 1
    with file.open("w") as out:
        out.writelines(f"v {x} {math.sin(x / 7) * math.cos(z / 9):.3f} {z}\n" for z in range(side) for x in range(side))
        corners = (z * side + x + 1 for z in range(cells) for x in range(cells))
        out.writelines(f"f {n} {n + side} {n + 1}\nf {n + 1} {n + side} {n + side + 1}\n" for n in corners)


def while_building(programs):
    with tempfile.TemporaryDirectory() as name:
        write_hills(Path(name, "hills.obj"), 708)
        with serving(programs, Path(name), {"bodies": [{"shape": {"type": "mesh", "file": "hills.obj"}}]}) as server:

            def make_and_delete():
                server.api("POST", body={"name": "large"})
                time.sleep(0.5)
                server.api("DELETE", "/large")
                time.sleep(0.5)

            return server.longest_pause(make_and_delete)


def while_joining(programs, scene, transport):
    with tempfile.TemporaryDirectory() as name, serving(programs, Path(name), scene) as server:
        bots = [programs / "tumble-bots", f"127.0.0.1:{server.port}", "--bots=30", "--behaviour=watch", "--seconds=5"]
        bots += [f"--transport={transport}", "--check=0"]
        # Over UDP the bots do not get all of the world within their time, which they report as a failure.
        return server.longest_pause(lambda: subprocess.run(bots, capture_output=True, check=False))
