"""Legal commands with which one player can make a world's step slow. Each play is a list of commands, as in a scene."""

import math


def spawn(shape, position, **keys):
    return {"type": "spawn", "body": {"shape": shape, "position": position, **keys}}


def box(x, y, z):
    return {"type": "box", "half_extents": [x, y, z]}


def sphere(radius):
    return {"type": "sphere", "radius": radius}


def cylinder(radius, half_height):
    return {"type": "cylinder", "radius": radius, "half_height": half_height}


def direction(random, size=3):
    vector = [random.gauss(0, 1) for _ in range(size)]
    return [part / math.hypot(*vector) for part in vector]


def scaled(vector, factor):
    return [part * factor for part in vector]


def compound(random, child, count, spread=0.0):
    children = [
        {"shape": child, "position": scaled(direction(random), spread), "rotation": direction(random, 4)}
        for _ in range(count)
    ]
    return {"type": "compound", "children": children}


def joint(kind, a, b, anchor, **keys):
    return {"type": "add_joint", "joint": {"type": kind, "a": a, "b": b, "anchor": anchor, **keys}}


def compounds(random, _name):
    shape = compound(random, cylinder(0.5, 0.5), 128)
    return [spawn(shape, [0, 2, 0]) for _ in range(16)]


def sheets(_random, _name):
    return [spawn(box(35, 0.01, 35), [0, 0.01 + 0.021 * i, 0]) for i in range(1000)]


def needles(_random, _name):
    along = {"type": "capsule", "start": [-28, -28, -28], "end": [28, 28, 28], "radius": 0.02}
    return [spawn(along, [0.1 * (i % 40), 30, 0.1 * (i // 40)]) for i in range(1600)]


def hub(_random, name):
    commands = [spawn(box(1, 1, 1), [0, 3, 0], name=name)]
    for i in range(1500):
        place = [0.3 * (i % 40) - 6, 5, 0.3 * (i // 40) - 6]
        commands += [spawn(sphere(0.1), place, name=f"{name}-{i}"), joint("ball", f"{name}-{i}", name, place)]
    return commands


def pair(random, name):
    ends = [spawn(box(0.5, 0.5, 0.5), [2 * i, 3, 0], name=f"{name}-{i}") for i in range(2)]
    anchors = [[1 + random.random(), 3 + random.random(), random.random()] for _ in range(4000)]
    return ends + [joint("ball", f"{name}-0", f"{name}-1", anchor) for anchor in anchors]


def hull_heaps(random, _name):
    """Many spots, each as crowded as the policy allows, with hulls of many corners."""
    hull = {"type": "hull", "points": [direction(random) for _ in range(100)]}
    return [spawn(hull, [6 * (i // 32), 2, 0], rotation=direction(random, 4)) for i in range(160)]


def meeting(random, _name):
    """Bodies that start far apart, and so pass the check for crowds, all arrive at one spot at once."""
    shape, count = random.choice([(sphere(0.5), 3000), (compound(random, cylinder(0.4, 0.4), 64, 0.3), 200)])
    ways = [direction(random) for _ in range(count)]
    return [
        spawn(shape, [40 * x, 50 + 40 * y, 40 * z], velocity=scaled([x, y, z], -400), gravity_scale=0, bullet=True)
        for x, y, z in ways
    ]


def ghosts(random, _name):
    """Two groups that ignore their own kind gather at a spot each, and then one falls on the other."""
    commands = []
    for i in range(4000):
        x, y, z = direction(random)
        y, height = (abs(y), 65) if i % 2 else (-abs(y), 50)
        keys = {"layer": 2 << i % 2, "mask": 4 >> i % 2, "gravity_scale": i % 2, "linear_damping": 2}
        place = [45 * x, height + 45 * y, 45 * z]
        commands.append(spawn(sphere(1), place, velocity=scaled([x, y, z], -90), **keys))
    return commands


def whirls(random, _name):
    shape = compound(random, box(2, 0.05, 0.05), 100, 1)
    places = [[3 * (i % 5), 4 + 3 * (i // 25), 3 * (i // 5 % 5)] for i in range(125)]
    return [spawn(shape, place, angular_velocity=scaled(direction(random), 190), restitution=1) for place in places]


def walkers(_random, name):
    capsule = {"type": "capsule", "start": [0, 0.3, 0], "end": [0, 1.5, 0], "radius": 0.3}
    commands = []
    for i in range(3000):
        commands.append(spawn(capsule, [0.01 * (i % 50), 0, 0.01 * (i // 50)], name=f"{name}-{i}", character={}))
        commands.append({"type": "move", "body": f"{name}-{i}", "velocity": [0.1, 0, 0]})
    return commands


def tangle(random, name):
    """Joints between random pairs, with masses far apart."""
    places = [[0.5 * (i % 10), 1 + 0.5 * (i // 100), 0.5 * (i // 10 % 10)] for i in range(800)]
    commands = [
        spawn(sphere(0.2), place, name=f"{name}-{i}", mass=10 ** random.uniform(-2, 4))
        for i, place in enumerate(places)
    ]
    for _ in range(3500):
        a, b = random.sample(range(len(places)), 2)
        commands.append(joint("hinge", f"{name}-{a}", f"{name}-{b}", places[a], axis=direction(random)))
    return commands


def centipedes(random, name):
    """Vehicles with as many wheels as they may have, each wheel far larger than its chassis, drive over each other."""
    wheels = [{"position": scaled(direction(random), 2), "radius": 3, "max_torque": 1000} for _ in range(64)]
    commands = []
    for i in range(400):
        place = [3 * (i % 10), 4 + 2 * (i // 100), 3 * (i // 10 % 10)]
        commands.append(spawn(cylinder(1, 0.5), place, name=f"{name}-{i}", vehicle={"wheels": wheels}))
        commands.append({"type": "drive", "body": f"{name}-{i}", "throttle": 1})
    return commands


def scrum(_random, name):
    """Pushable characters all run to one spot."""
    capsule = {"type": "capsule", "start": [0, 0.3, 0], "end": [0, 1.5, 0], "radius": 0.3}
    commands = []
    for i in range(2500):
        x, z = 0.7 * (i % 50) - 17, 0.7 * (i // 50) - 17
        commands.append(spawn(capsule, [x, 0, z], name=f"{name}-{i}", character={"pushable": True}))
        commands.append({"type": "move", "body": f"{name}-{i}", "velocity": [-x / 3, 0, -z / 3]})
    return commands


def swelling(random, name):
    """Small bodies that lie apart are edited into large compounds that reach into each other."""
    shape = compound(random, cylinder(1.5, 1.5), 100, 1)
    places = [[0.8 * (i % 12), 1, 0.8 * (i // 12)] for i in range(144)]
    commands = [spawn(sphere(0.1), place, name=f"{name}-{i}") for i, place in enumerate(places)]
    return commands + [{"type": "set", "body": f"{name}-{i}", "shape": shape} for i in range(len(places))]


PLAYS = [compounds, sheets, needles, hub, pair, hull_heaps, meeting, ghosts, whirls, walkers, tangle]
PLAYS += [centipedes, scrum, swelling]


def mix(random, name):
    """The first parts of a few plays, all at the same place."""
    commands = []
    for index, play in enumerate(random.sample(PLAYS, random.randint(2, 4))):
        part = play(random, f"{name}-{index}")
        commands += part[: max(16, int(len(part) * random.uniform(0.2, 0.6)))]
    return commands
