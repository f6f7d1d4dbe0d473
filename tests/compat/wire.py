"""Messages over TCP, written and read by flatc alone, with any release's schemas."""

import json
import socket
import struct
import tempfile
from pathlib import Path

from flatbuffers.number_types import Uint8Flags, Uint32Flags
from flatbuffers.table import Table
from programs import PATIENCE
from releases import FLATC, output_of

SIZE = struct.Struct("<I")
CHANGES = 14  # The number of Changes in the union Payload.


def envelope(message):
    """Returns a message's request number and the number of its payload's type."""
    root = Table(message, SIZE.unpack_from(message)[0])
    return root.GetSlot(4, 0, Uint32Flags), root.GetSlot(6, 0, Uint8Flags)


def request_of(message):
    return envelope(message)[0]


def encode(schemas, message):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "message.json").write_text(json.dumps(message))
        output_of(FLATC, "--binary", schemas / "session.fbs", "message.json", cwd=folder)
        return Path(folder, "message.bin").read_bytes()


def decode(schemas, message, root="Message"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "message.bin").write_bytes(message)
        flags = ["--json", "--strict-json", "--defaults-json", "--natural-utf8", "--raw-binary"]
        output_of(
            FLATC,
            *flags,
            "--root-type",
            f"tumble.wire.{root}",
            schemas / "session.fbs",
            "--",
            "message.bin",
            cwd=folder,
        )
        return json.loads(Path(folder, "message.json").read_text())


class Stream:
    def __init__(self, connected):
        self.socket = connected
        self.socket.settimeout(PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._file = connected.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._file.close()
        self.socket.close()

    def send(self, message):
        self.socket.sendall(SIZE.pack(len(message)) + message)

    def __iter__(self):
        """The messages that come, until the other side closes."""
        while size := self._file.read(SIZE.size):
            yield self._file.read(SIZE.unpack(size)[0])

    def wait_for(self, request):
        return next(message for message in self if request_of(message) == request)


class Connection(Stream):
    def __init__(self, address, schemas):
        host, port = address.split(":")
        super().__init__(socket.create_connection((host, int(port))))
        self._schemas = schemas
        self._requests = 0

    def ask(self, kind, **fields):
        """Returns the answer's payload. What comes before it is skipped."""
        self._requests += 1
        self.send(encode(self._schemas, {"request": self._requests, "payload_type": kind, "payload": fields}))
        answer = decode(self._schemas, self.wait_for(self._requests))["payload"]
        assert "error" not in answer, answer
        return answer

    def look(self):
        """Joins "main", which must be paused, and returns all that a client can know of it."""
        joined = self.ask("JoinWorld", predict=True)
        world = {key: [] for key in ("spawned", "states", "joints_added", "shapes", "shape_ids")}
        while len(world["spawned"]) < joined["in_view"] or not world["joints_added"]:
            changes = decode(self._schemas, next(message for message in self if envelope(message)[1] == CHANGES))
            for key, items in world.items():
                items += changes["payload"].get(key, [])
        # These shapes are small enough to come in one piece each.
        shapes = {piece["id"]: bytes(piece["bytes"]) for piece in world.pop("shapes")}
        for body, shape in zip(world["spawned"], world.pop("shape_ids"), strict=True):
            body |= decode(self._schemas, shapes[shape], "ShapeFile")
        for state in world["states"]:
            del state["asleep"], state["grounded"]  # Another engine works these out anew.
        for items in world.values():
            items.sort(key=lambda item: item["id"])
        about = {key: joined["world"][key] for key in ("settings", "tick", "paused", "files") if key in joined["world"]}
        return world | about | {key: joined[key] for key in ("values", "water") if key in joined}
