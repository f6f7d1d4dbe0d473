#!/usr/bin/env python3
"""Plays the gallery's football through the C API, until somebody scores. First it tries to cheat, and is refused."""

from __future__ import annotations

import argparse
import json
import os
import sys

from libtumble import Body, Client, Kind, TumbleError, Vec3

KICK = 1
RUN_SPEED = 5.0


def spot(body: Body) -> complex:
    return complex(body.position.x, body.position.z)


def scaled(way: complex, length: float) -> complex:
    return way * length / max(abs(way), 1e-9)


def play(client: Client) -> None:
    """Runs to just behind the ball, and kicks it at the goal."""
    bodies, player = client.bodies(), client.player
    me = next((body for body in bodies if body.owner == player), None)
    ball = next((body for body in bodies if body.tag == b"ball"), None)
    if me is None or ball is None:
        return
    aim = scaled((19 if me.tag == b"red" else -19) - spot(ball), 1)
    move = scaled(spot(ball) - aim - spot(me), RUN_SPEED)
    near = abs(spot(ball) - spot(me)) < 2
    client.set_input(Vec3(move.real, 0, move.imag), Vec3(aim.real, 0, aim.imag), KICK if near else 0)


def run(client: Client, world: str) -> int:
    join = client.join(world)
    client.command(json.dumps({"type": "set", "body": "ball", "position": [19, 1, 0]}))
    scored = closing = False
    while True:
        for notice in client.poll(1 / 60):
            text = notice.text.decode()
            if notice.kind == Kind.CLOSED:
                if not closing:
                    print(f"striker: {text}", file=sys.stderr)
                return 0 if scored else 1
            if notice.kind == Kind.RESULT and text:
                print(f"refused: {text}")
                closing |= notice.request == join
            if notice.kind == Kind.MESSAGE:
                print(text)
                if notice.name == b"goal":
                    print(f"red {client.value('red')}, blue {client.value('blue')}")
                    scored = closing = True
        if closing:
            client.close()
        else:
            play(client)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", nargs="?", default="localhost:7777", metavar="HOST:PORT")
    parser.add_argument("--world", default="main")
    arguments = parser.parse_args()
    try:
        with Client(arguments.address, "striker", os.environ.get("TUMBLE_TOKEN", "")) as client:
            return run(client, arguments.world)
    except (OSError, TumbleError) as error:
        print(f"striker: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
