#!/usr/bin/python3
"""A Tumble client made of a TCP socket and generated FlatBuffers code.

It drops a ball, kicks it, and prints where it goes and what it hits. With --follow it watches another's body.
"""

from __future__ import annotations

import argparse
import socket
import struct
import sys
import time
from collections.abc import Iterator
from typing import Any

import flatbuffers
from tumble.wire.Action import Action
from tumble.wire.BodyDef import BodyDefT
from tumble.wire.Command import CommandT
from tumble.wire.EventKind import EventKind
from tumble.wire.Hello import HelloT
from tumble.wire.Impulse import ImpulseT
from tumble.wire.JoinWorld import JoinWorldT
from tumble.wire.Message import Message, MessageT
from tumble.wire.Payload import Payload
from tumble.wire.Ping import PingT
from tumble.wire.Shape import Shape
from tumble.wire.Spawn import SpawnT
from tumble.wire.Sphere import SphereT
from tumble.wire.Vec3 import Vec3T

SIZE = struct.Struct("<I")
PING_SECONDS = 1.0


def make(table: type, **fields: object) -> Any:
    value = table()
    for name, field in fields.items():
        setattr(value, name, field)
    return value


def restore_zero_vectors(result: Any) -> None:
    """The server leaves a zero vector out of a message, and the generated code then gives None for it."""
    for found in [result.hit, *(result.hits or []), *(result.contacts or [])]:
        if found is not None:
            found.point = found.point or Vec3T()
            found.normal = found.normal or Vec3T()


class Connection:
    """Each message is its size in four bytes, then a FlatBuffer."""

    def __init__(self, host: str, port: int) -> None:
        self.socket = socket.create_connection((host, port), timeout=10)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        self.send(Payload.Hello, make(HelloT, version=1, name="python"))

    def send(self, kind: int, payload: object) -> None:
        builder = flatbuffers.Builder()
        builder.Finish(make(MessageT, payloadType=kind, payload=payload).Pack(builder), b"TMBL")
        data = builder.Output()
        self.socket.sendall(SIZE.pack(len(data)) + data)

    def command(self, kind: int, action: object) -> None:
        self.send(Payload.Command, make(CommandT, actionType=kind, action=action))

    def read(self, size: int) -> bytes:
        data = self.stream.read(size)
        if len(data) < size:
            raise ConnectionError("the server closed the connection")
        return data

    def receive(self, seconds: float) -> Iterator[tuple[int, Any]]:
        """Yields each message's kind and payload, and pings so that the server knows we are here."""
        pinged = start = time.monotonic()
        while time.monotonic() - start < seconds:
            if time.monotonic() - pinged > PING_SECONDS:
                pinged = time.monotonic()
                self.send(Payload.Ping, PingT())
            (size,) = SIZE.unpack(self.read(SIZE.size))
            message = MessageT.InitFromObj(Message.GetRootAs(self.read(size)))
            if message.payloadType == Payload.CommandResult:
                restore_zero_vectors(message.payload)
            yield message.payloadType, message.payload


def drop_ball(server: Connection, name: str) -> None:
    ball = make(BodyDefT, name=name, shapeType=Shape.Sphere, shape=make(SphereT, radius=0.5), mass=2.0)
    ball.position = make(Vec3T, y=5.0)
    server.command(Action.Spawn, make(SpawnT, body=ball))
    server.command(Action.Impulse, make(ImpulseT, bodyName=name, impulse=make(Vec3T, x=6.0)))


def follow(server: Connection, name: str, seconds: float) -> None:
    names: dict[int, str] = {}
    for kind, payload in server.receive(seconds):
        if kind == Payload.Goodbye:
            raise ConnectionError(f"the server said goodbye: {(payload.detail or b'').decode()}")
        if kind == Payload.CommandResult and payload.error:
            sys.exit(f"refused: {payload.error.decode()}")
        if kind == Payload.Joined:
            print(f"joined {payload.world.name.decode()}", flush=True)
        if kind == Payload.Changes:
            names.update((body.id, body.name.decode()) for body in payload.spawned or [])
            for event in payload.events or []:
                if event.kind == EventKind.ContactBegin and name in (names[event.a], names[event.b]):
                    print(f"{names[event.b]} hit {names[event.a]} at {event.speed:.2f} m/s", flush=True)
            for body in payload.despawned if payload.despawned is not None else []:
                del names[body]
        if kind in (Payload.Changes, Payload.Snapshot):
            for state in payload.states or []:
                if names.get(state.id) == name:
                    print(f"{name} at {state.x:.3f} {state.y:.3f} {state.z:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", nargs="?", default="localhost:7777", metavar="HOST:PORT")
    parser.add_argument("--follow", metavar="BODY", help="watch this body instead of dropping a ball")
    parser.add_argument("--seconds", type=float, default=3, help="how long to stay (3)")
    args = parser.parse_args()
    host, _, port = args.address.rpartition(":")
    if not port.isdigit():
        parser.error("the address must be HOST:PORT")
    try:
        server = Connection(host.strip("[]"), int(port))
        server.send(Payload.JoinWorld, make(JoinWorldT, name="main"))
        name = args.follow or f"python-{server.socket.getsockname()[1]}"
        if not args.follow:
            drop_ball(server, name)
        follow(server, name, args.seconds)
    except OSError as error:
        sys.exit(f"{args.address}: {error}")


if __name__ == "__main__":
    main()
