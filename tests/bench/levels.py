"""levels.py TUMBLE times `tumble check` on levels of several sizes, and prints a Markdown table."""

import json
import math
import multiprocessing
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

# Each node is a wavy grid of 100 triangles.
COLUMNS, ROWS = 11, 6
CELLS = [row * COLUMNS + column for row in range(ROWS - 1) for column in range(COLUMNS - 1)]
CORNERS = [at + step for at in CELLS for step in (0, COLUMNS, 1, 1, COLUMNS, COLUMNS + 1)]

# What to call it, its nodes, its meshes, the extras of each node, and the triangles that a mesh claims.
CASES = [
    ("a mesh for each node", 2_500, 2_500, {}, 100),
    ("a mesh for each node", 10_000, 10_000, {}, 100),
    ("a mesh for each node", 40_000, 40_000, {}, 100),
    ("one mesh for all", 10_000, 1, {}, 100),
    ("a dynamic hull for each node", 10_000, 10_000, {"mass": 1}, 100),
    ("past the limit on triangles", 10_000, 10_000, {}, 2_000),
]


def write_level(path, nodes, meshes, extras, triangles):
    data = bytearray(struct.pack(f"<{len(CORNERS)}H", *CORNERS))
    accessors = [{"bufferView": 0, "componentType": 5123, "type": "SCALAR", "count": 3 * triangles}]
    count = COLUMNS * ROWS
    for mesh in range(meshes):
        accessors.append(
            {"bufferView": 0, "byteOffset": len(data), "componentType": 5126, "type": "VEC3", "count": count}
        )
        for at in range(count):
            data += struct.pack("<3f", at % COLUMNS, math.sin(mesh + at), at // COLUMNS)
    gltf = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(nodes))}],
        "nodes": [
            {"name": f"n{i}", "mesh": i % meshes, "translation": [i % 200 * 12, 0, i // 200 * 7], "extras": extras}
            for i in range(nodes)
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": i + 1}, "indices": 0}]} for i in range(meshes)],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def check(tumble, scene):
    """Whether the scene loads, the processor's seconds, and the peak memory in MB."""
    process = subprocess.Popen([tumble, "check", scene], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    return status == 0, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main():
    print("| level | nodes | triangles | file, MB | result | processor time, s | peak memory, MB |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        scene, level = Path(folder, "scene.json"), Path(folder, "level.glb")
        scene.write_text('{"import": [{"file": "level.glb"}]}')
        for name, nodes, *rest in CASES:
            # A child's peak memory starts from its parent's, so another process writes the level.
            writer = multiprocessing.Process(target=write_level, args=(level, nodes, *rest))
            writer.start()
            writer.join()
            loads, seconds, memory = check(sys.argv[1], scene)
            print(
                f"| {name} | {nodes:,} | {nodes * rest[-1]:,} | {level.stat().st_size / 1e6:.1f} "
                f"| {'loads' if loads else 'refused'} | {seconds:.2f} | {memory:.0f} |"
            )


if __name__ == "__main__":
    main()
