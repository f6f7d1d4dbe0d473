"""What the programs make of stored files, as far as it does not depend on the engine's results."""

import struct

from programs import PROGRAMS
from releases import json_lines, output_of

FILE_HEADER = struct.Struct("<8sI4x")  # The magic and the version.
BLOCK_HEADER = struct.Struct("<IH2xQ8x")  # The size, the table and the tick.
STORED_WORLD = 1
WORKED_OUT = "asleep", "grounded", "ground", "ground_normal", "rpm"  # Another engine works these out anew.


def mechanics(state):
    bodies = [{key: body[key] for key in body if key not in WORKED_OUT} for body in state["bodies"]]
    bodies = [body | {"wheels": len(body["wheels"])} if "wheels" in body else body for body in bodies]
    bodies = [body | {"name": "#"} if body["name"].startswith("#") else body for body in bodies]
    return {"tick": state["tick"], "bodies": bodies}


def printed(*words):
    return json_lines(output_of(PROGRAMS / "tumble", *words))


def scene_summary(scene):
    """The state as loaded, and what became of each command."""
    lines = printed("simulate", scene, "--ticks", 5)
    results = {line["id"]: [line["ok"], line.get("body")] for line in lines if line["type"] == "result"}
    return {"loaded": mechanics(lines[0]), "results": results}


def keyframe_ticks(recording):
    data = recording.read_bytes()
    place, ticks = FILE_HEADER.size, []
    while place + BLOCK_HEADER.size <= len(data):
        size, table, tick = BLOCK_HEADER.unpack_from(data, place)
        ticks += [tick] if table == STORED_WORLD else []
        place += BLOCK_HEADER.size + size
    return ticks


def recording_summary(recording):
    """The state at each keyframe, and what there is when the whole has been played."""

    def last_state(*flags):
        return [line for line in printed("replay", recording, "--json", "--every=0", *flags) if "hash" in line][-2]

    end = last_state()
    return {
        "keyframes": [mechanics(last_state("--from", tick, "--to", tick)) for tick in keyframe_ticks(recording)],
        "end": {"tick": end["tick"], "bodies": [body["name"] for body in end["bodies"]]},
    }
