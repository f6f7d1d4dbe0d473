"""Scenes of the kinds that games have, on which packed snapshots are trained and measured."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Vec = tuple[float, float, float]

TICKS = 600
FLOOR: Json = {"motion": "static", "shape": {"type": "plane"}}


def box(x: float, y: float, z: float) -> Json:
    return {"type": "box", "half_extents": (x, y, z)}


def sphere(radius: float) -> Json:
    return {"type": "sphere", "radius": radius}


def capsule(radius: float, low: float, high: float) -> Json:
    return {"type": "capsule", "radius": radius, "start": (0, low, 0), "end": (0, high, 0)}


def grid(side: int, pitch: float) -> list[tuple[float, float]]:
    return [((i - side / 2) * pitch, (k - side / 2) * pitch) for i in range(side) for k in range(side)]


def any_vector(dice: random.Random, size: float) -> Vec:
    return dice.gauss(0, size), dice.gauss(0, size), dice.gauss(0, size)


def any_shape(dice: random.Random) -> Json:
    return dice.choice([sphere(0.4), box(0.4, 0.4, 0.4), box(0.5, 0.2, 0.3), capsule(0.25, -0.25, 0.25)])


def height(x: float, z: float) -> float:
    return 0.7 * math.sin(x / 9) * math.cos(z / 7)


def hills() -> Json:
    side = range(-150, 151, 3)
    n = len(side)
    corners = [n * k + i for k in range(n - 1) for i in range(n - 1)]
    triangles = [t for a in corners for t in ((a, a + n, a + 1), (a + 1, a + n, a + n + 1))]
    vertices = [(x, height(x, z), z) for z in side for x in side]
    return {"motion": "static", "shape": {"type": "mesh", "vertices": vertices, "triangles": triangles}}


def debris(dice: random.Random) -> Json:
    """150 mixed bodies, each thrown in any direction every second or two."""
    bodies = [
        {"name": f"b{n}", "shape": any_shape(dice), "position": (x, 0.6, z), "restitution": dice.choice([0, 0, 0.5])}
        for n, (x, z) in enumerate(grid(13, 1.5)[:150])
    ]
    throws = [
        {
            "tick": tick,
            "type": "set",
            "body": body["name"],
            "velocity": (dice.choice([0, dice.gauss(0, 1)]), dice.uniform(2, 7), dice.choice([0, dice.gauss(0, 1)])),
            "angular_velocity": any_vector(dice, 3),
        }
        for body in bodies
        for tick in range(dice.randrange(60), TICKS, dice.randrange(60, 120))
    ]
    return {"bodies": [FLOOR, *bodies], "commands": throws}


def storm(dice: random.Random) -> Json:
    """400 cubes on a grid of 1 m, each thrown up spinning once a second."""
    cube = box(0.25, 0.25, 0.25)
    bodies = [{"name": f"b{n}", "shape": cube, "position": (x, 0.25, z)} for n, (x, z) in enumerate(grid(20, 1))]
    throws = [
        {"tick": tick, "type": "set", "body": f"b{n}", "velocity": (0, 4, 0), "angular_velocity": any_vector(dice, 2)}
        for n in range(400)
        for tick in range(n % 60, TICKS, 60)
    ]
    return {"bodies": [FLOOR, *bodies], "commands": throws}


def pile(dice: random.Random) -> Json:
    """640 mixed bodies, ten layers high, collapse in a pit."""
    walls = [
        {"motion": "static", "shape": box(*half), "position": (s * x, 5, s * z)}
        for half, x, z in (((0.5, 5, 8), 7, 0), ((8, 5, 0.5), 0, 7))
        for s in (-1, 1)
    ]
    bodies = [
        {"shape": any_shape(dice), "position": (x + dice.gauss(0.5, 0.03), 1 + 1.2 * layer, z + dice.gauss(0.5, 0.03))}
        for layer in range(10)
        for x, z in grid(8, 1.2)
    ]
    return {"bodies": [FLOOR, *walls, *bodies]}


def cars(dice: random.Random) -> Json:
    """64 cars, each a chassis and four wheels on hinges, drive over hills and steer by their motors."""
    bodies, joints, commands = [hills()], [], []
    for n, (x, z) in enumerate(grid(8, 11)):
        y = height(x, z) + 0.8
        bodies.append({"name": f"c{n}", "shape": box(0.7, 0.2, 1.8), "position": (x, y + 0.1, z), "mass": 900})
        speeds = [dice.uniform(10, 28) for _ in range(0, TICKS, 150)]
        for side, end in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            name, hub = f"c{n}:{side}:{end}", (x + 1.15 * side, y, z + 1.2 * end)
            bodies.append({"name": name, "shape": sphere(0.4), "position": hub, "mass": 30, "friction": 1})
            joints.append({"name": name, "type": "hinge", "a": name, "b": f"c{n}", "anchor": hub, "axis": (1, 0, 0)})
            commands += [
                {"tick": 150 * i, "type": "set_motor", "joint": name, "speed": v + side * (v % 3), "max_force": 300}
                for i, v in enumerate(speeds)
            ]
    return {"bodies": bodies, "joints": joints, "commands": commands}


def vehicles(dice: random.Random) -> Json:
    """64 vehicles weave over hills."""
    wheels = [
        {"position": (x, -0.3, z), "radius": 0.35, "max_torque": 400, "max_steer": 0.5 if z < 0 else 0}
        for z in (-1.3, 1.3)
        for x in (-0.8, 0.8)
    ]
    car = {"shape": box(0.9, 0.25, 2), "mass": 1000, "vehicle": {"wheels": wheels}}
    bodies = [{"name": f"c{n}", "position": (x, height(x, z) + 1, z), **car} for n, (x, z) in enumerate(grid(8, 14))]
    commands = [
        {"tick": tick, "type": "drive", "body": f"c{n}", "throttle": dice.uniform(0, 0.6), "steer": dice.gauss(0, 0.2)}
        for n in range(64)
        for tick in range(n, TICKS, 60)
    ]
    return {"bodies": [hills(), *bodies], "commands": commands}


def players(dice: random.Random) -> Json:
    """64 characters run, turn and jump among 36 damped balls."""
    runner = {"shape": capsule(0.3, 0.3, 1.5), "character": {}}
    ball = {"shape": sphere(0.4), "mass": 2, "restitution": 0.6, "linear_damping": 0.4, "angular_damping": 0.6}
    bodies = [{"name": f"p{n}", "position": (x, 0, z), **runner} for n, (x, z) in enumerate(grid(8, 3))]
    bodies += [{"position": (x + 1.5, 1, z + 1.5), "velocity": any_vector(dice, 3), **ball} for x, z in grid(6, 3)]
    moves = []
    for n in range(64):
        period, heading = dice.randrange(15, 120), dice.uniform(0, math.tau)
        for tick in range(n % period, TICKS, period):
            heading += dice.gauss(math.pi, 1)
            velocity = (5 * math.cos(heading), 0, 5 * math.sin(heading))
            jump = dice.choice([0, 0, 0, 5])
            moves.append({"tick": tick, "type": "move", "body": f"p{n}", "velocity": velocity, "jump": jump})
    return {"bodies": [FLOOR, *bodies], "commands": moves}


def ropes(dice: random.Random) -> Json:
    """25 limp chains of eight capsules are tossed about, like ragdolls."""
    bodies, joints, commands = [FLOOR], [], []
    for n, (x, z) in enumerate(grid(5, 2.5)):
        for i in range(8):
            bodies.append({"name": f"r{n}:{i}", "shape": capsule(0.08, -0.1, 0.1), "position": (x, 1 + 0.3 * i, z)})
            link = {"type": "ball", "a": f"r{n}:{i}", "b": f"r{n}:{i - 1}", "anchor": (x, 0.85 + 0.3 * i, z)}
            joints += [{**link, "axis": (0, 1, 0), "cone": 0.8, "twist": (-0.4, 0.4)}] if i > 0 else []
        commands += [
            {"tick": tick, "type": "set", "body": f"r{n}:3", "velocity": (dice.gauss(0, 6), 25, dice.gauss(0, 6))}
            for tick in range(4 * n, TICKS, 170)
        ]
    return {"bodies": bodies, "joints": joints, "commands": commands}


def rolling(dice: random.Random) -> Json:
    """100 balls roll, and 44 boxes slide, side by side over a plane."""
    vx, vz = dice.uniform(2, 4), dice.uniform(1, 2)
    bodies = [
        {
            **({"shape": sphere(0.3)} if n < 100 else {"shape": box(0.3, 0.3, 0.3), "friction": 0.002}),
            "position": (x, 0.3, z),
            "velocity": (vx + dice.gauss(0, 0.05), 0, vz + dice.gauss(0, 0.05)),
        }
        for n, (x, z) in enumerate(grid(12, 1.5))
    ]
    return {"bodies": [FLOOR, *bodies]}


def flight(dice: random.Random) -> Json:
    """216 cubes fall and spin side by side, and never land."""
    cube = box(0.2, 0.2, 0.2)
    bodies = [
        {"shape": cube, "position": (x, y, z), "velocity": any_vector(dice, 0.05), "angular_velocity": spin}
        for y in range(0, 12, 2)
        for x, z in grid(6, 2)
        for spin in [any_vector(dice, 2)]
    ]
    return {"bodies": bodies}


def flat(dice: random.Random) -> Json:
    """150 bodies in two dimensions rain on a floor."""
    bodies = [
        {"shape": any_shape(dice), "position": (dice.uniform(-6, 6), 1 + 1.1 * n, 0), "restitution": 0.3}
        for n in range(150)
    ]
    return {"world": {"dimensions": 2}, "bodies": [FLOOR, *bodies]}


SCENES: dict[str, Callable[[random.Random], Json]] = {
    scene.__name__: scene for scene in (storm, debris, pile, cars, vehicles, players, ropes, rolling, flight, flat)
}
