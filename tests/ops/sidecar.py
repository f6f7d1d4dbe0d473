"""A strict stand-in for the REST API of Agones's sidecar. Whatever the real one would not take is noted as a fault."""

import json
import queue
import random
import socket
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

READ_ROOMS = "GET /v1beta1/counters/rooms"
ROOMS = "PATCH /v1beta1/counters/rooms"
ADD = "POST /v1beta1/lists/players:addValue"
REMOVE = "POST /v1beta1/lists/players:removeValue"


class Refusal(Exception):
    def __init__(self, status, message):
        self.status = status
        self.message = message


class Sidecar:
    """Holds a port from the start, and refuses connections until start()."""

    def __init__(self, public_port):
        self.public_port = public_port
        self.state = "Scheduled"
        self.allocations = 0
        self.rooms = 0  # None: the Fleet does not declare the counter.
        self.room_capacity = 9
        self.address = "127.0.0.1"
        self.other_addresses = []
        self.players = []
        self.player_capacity = 10
        self.calls = []
        self.faults = []
        self.failures = Counter()  # How many of each call are yet to get 500.
        self.hangups = Counter()  # How many of each call are yet to get no answer.
        self._lock = threading.RLock()
        self._watchers = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self._server.sidecar = self
        self._server.server_bind()
        self._thread = threading.Thread(target=self._server.serve_forever, args=[0.02])
        self.port = self._server.server_address[1]

    def start(self):
        self._server.server_activate()
        self._thread.start()

    def close(self):
        self.break_watches()
        if self._thread.is_alive():
            self._server.shutdown()
        self._server.server_close()

    def game_server(self):
        # The address is known once the pod has a node.
        placed = self.state != "Starting"
        return {
            "object_meta": {
                "name": "tumble-abcde",
                "generation": "1",
                "annotations": {"agones.dev/last-allocated": str(self.allocations), "note": "é\n" * 20},
            },
            "status": {
                "state": self.state,
                "address": self.address if placed else "",
                "addresses": [{"type": "ExternalIP", "address": address} for address in self.other_addresses],
                "ports": [{"name": "game", "port": self.public_port}] if placed else [],
                "counters": {} if self.rooms is None else {"rooms": self._counter()},
            },
        }

    def _counter(self):
        return {"count": str(self.rooms), "capacity": str(self.room_capacity)}

    def allocate(self):
        """Does what the shipped allocation does. Returns whether the server had room."""
        with self._lock:
            if self.rooms >= self.room_capacity:
                return False
            self.rooms += 1
            self.move_to("Allocated")
            return True

    def move_to(self, state):
        with self._lock:
            self.state = state
            self.allocations += state == "Allocated"
            self._announce()

    def _announce(self):
        self.send_line(json.dumps({"result": self.game_server()}, ensure_ascii=False))

    def send_line(self, line):
        with self._lock:
            for watcher in self._watchers:
                watcher.put(line.encode() + b"\n")

    def break_watches(self):
        with self._lock:
            while self._watchers:
                self._watchers.pop().put(None)

    def watch(self):
        """Opens a watch, which is sent only the changes that come later."""
        with self._lock:
            self._watchers.append(queue.Queue())
            return self._watchers[-1]

    def watched(self):
        return bool(self._watchers)

    def answer(self, call, text):
        with self._lock:
            if self.failures[call] > 0:
                self.failures[call] -= 1
                raise Refusal(500, "made to fail")
            if call in ("GET /gameserver", "GET /watch/gameserver"):
                return self.game_server()
            if call in ("POST /ready", "POST /health", "POST /shutdown"):
                read_body(text, [])
                if state := {"POST /ready": "Ready", "POST /shutdown": "Shutdown"}.get(call):
                    threading.Timer(0.2, self.move_to, [state]).start()
                return {}
            if call in (READ_ROOMS, ROOMS) and self.rooms is None:
                raise Refusal(404, "rooms counter not found")
            if call == READ_ROOMS:
                return {"name": "rooms"} | self._counter()
            if call == ROOMS:
                return self._edit_rooms(text)
            if call in (ADD, REMOVE):
                return self._edit_players(call, read_body(text, ["value"])["value"])
            raise Refusal(404, "no such route")

    def _edit_rooms(self, text):
        """The real sidecar also lets the count be set, but that would overwrite an allocation's reservation."""
        key = "capacity" if "capacity" in text else "countDiff"
        amount = int(read_body(text, [key])[key])
        if key == "capacity":
            self.room_capacity = amount
            self.rooms = min(self.rooms, amount)
        elif amount != 0 and 0 <= self.rooms + amount <= self.room_capacity:
            self.rooms += amount
        else:
            raise Refusal(400, "out of range")
        self._announce()
        return {"name": "", "count": "0", "capacity": "0"}  # Some versions answer with an empty counter.

    def _edit_players(self, call, value):
        if (value in self.players) == (call == ADD):
            raise Refusal(500, "already exists" if call == ADD else "not found")
        if call == ADD and len(self.players) >= self.player_capacity:
            raise Refusal(500, "out of range")
        (self.players.append if call == ADD else self.players.remove)(value)
        return {"name": "players", "capacity": str(self.player_capacity), "values": self.players}


def read_body(text, keys):
    """Parses a JSON object that must have exactly the given keys, each with a string."""
    try:
        body = json.loads(text)
    except ValueError:
        raise Refusal(400, f"{text!r} is not JSON") from None
    if not isinstance(body, dict) or list(body) != keys or not all(isinstance(item, str) for item in body.values()):
        raise Refusal(400, f"{text!r} must have just the strings {keys}")
    return body


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle_call(self):
        sidecar = self.server.sidecar
        call = f"{self.command} {self.path}"
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.close_connection = True
        try:
            if sidecar.hangups[call] > 0:
                sidecar.hangups[call] -= 1
                return
            if "Host" not in self.headers or (text and self.headers["Content-Type"] != "application/json"):
                raise Refusal(400, "a header is missing")
            status, answer = 200, sidecar.answer(call, text)
        except Refusal as refusal:
            status, answer = refusal.status, {"code": 2, "message": refusal.message, "details": []}
            if status != 500:
                sidecar.faults.append(f"{call}: {refusal.message}")
        sidecar.calls.append((call, status))
        if call == "GET /watch/gameserver" and status == 200:
            return self.stream(sidecar.watch())
        body = json.dumps(answer).encode()
        self.dribble(b"HTTP/1.1 %d Status\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body))

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = handle_call

    def stream(self, lines):
        """Chunks may end anywhere in a line. The HTTP header is not sent until the first chunk is."""
        header = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
        while line := lines.get():
            chunks = b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces(line, 60))
            self.dribble(header + chunks)
            header = b""

    def dribble(self, data):
        """Splits the bytes, so that TCP segments also end anywhere in a line."""
        try:
            self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for piece in pieces(data, 12):
                self.wfile.write(piece)
                time.sleep(0.0005)
        except OSError:
            pass  # The server has ended.

    def log_message(self, *_):
        pass


def pieces(data, longest):
    sizes = random.Random(data)
    while data:
        size = sizes.randint(1, longest)
        yield data[:size]
        data = data[size:]
