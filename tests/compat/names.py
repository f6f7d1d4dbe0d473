"""Asks the built programs for every name that they offer, and gives one line for each."""

import functools
import hashlib
import json
import os
import re
import subprocess
import time
import tomllib

from programs import API_TOKEN, PATIENCE, PROGRAMS, fetch, run
from releases import C_HEADER, HERE, NODE_MODULES, json_lines, key_paths, output_of, play_bot

TUMBLE = PROGRAMS / "tumble"

PROBE = HERE / "probe"


def flags():
    subcommands = re.findall(r"^  (\w+)  ", output_of(TUMBLE, "--help").split("Subcommands:")[1], re.M)
    for program, *words in [["tumble"], ["tumble-client"], ["tumble-bots"], *(["tumble", s] for s in subcommands)]:
        command = " ".join([program, *words])
        text = output_of(PROGRAMS / program, *words, "--help")
        for flag, rest in re.findall(r"^  (?:-\w,)?(--[\w-]+)((?: \S+)*)", text, re.M):
            takes_value = rest and not rest.startswith((" Needs:", " Excludes:"))
            yield f"flag {command} {flag}" + (" VALUE" if takes_value else "")
            for choice in re.findall(r"\w+", "".join(re.findall(r"\{(.*?)\}", rest))):
                yield f"flag {command} {flag} {choice}"
        yield from (f"variable {command} {name}" for name in re.findall(r"Env:(\w+)", text))


def config_keys():
    defaults = tomllib.loads(output_of(TUMBLE, "check"))
    for line in key_paths(defaults):
        path, kind = line.split()
        may_loosen = path == "version" or (path.startswith(("limits.", "policy.")) and kind == "number")
        yield f"key {line}" + ("" if may_loosen else f" = {functools.reduce(dict.get, path.split('.'), defaults)}")


def c_declarations():
    header = re.sub(r"/\*.*?\*/", "", C_HEADER.read_text(), flags=re.S).replace("TUMBLE_API ", "")
    yield from (f"c constant {name} = {value}" for name, value in re.findall(r"(TUMBLE_\w+) = (\d+)", header))
    yield from (f"c type {name}: {type}" for type, name in re.findall(r"typedef (\w+) (\w+);", header))
    for name, fields in re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.S):
        yield from (f"c field {name} {i}: {field.strip()}" for i, field in enumerate(fields.split(";")[:-1]))
    for start, parameters in re.findall(r"^(\w[\w *]* tumble_\w+)\((.*?)\);", header, re.S | re.M):
        types = [re.sub(r" \w+$", "", parameter.strip()) for parameter in parameters.split(",")]
        yield f"c function {start}({', '.join(types)})"
    symbols = output_of("nm", "--dynamic", "--defined-only", os.environ["TUMBLE_LIBRARY"])
    yield from (f"c symbol {name} {version}" for name, version in re.findall(r" (tumble_\w+)@+(\S+)", symbols))
    yield "c library " + re.search(r"libtumble\.so\.\d+", os.environ["TUMBLE_LIBRARY"])[0]


def lua_names(ended):
    """What probe/names.lua has printed."""
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return re.findall(r"<(lua .*?)>", ended.stderr)


def typescript_exports():
    return output_of("node", PROBE / "exports.mjs", NODE_MODULES).splitlines() if NODE_MODULES else []


def keys_of(title, documents):
    return (f"{title} {path}" for document in documents for path in key_paths(document))


def line_keys(title, lines):
    for line in lines:
        yield from keys_of(f"{title} {line['type']}" + (f"/{line['event']}" if "event" in line else ""), [line])


def simulated_lines(scene, *options):
    return line_keys("line", json_lines(output_of(TUMBLE, "simulate", scene, "--ticks", 30, "--every", 0, *options)))


def replayed_lines(recording):
    lines = json_lines(output_of(TUMBLE, "replay", recording, "--json", "--every=0"))
    # Which events an old recording has depends on the engine.
    return line_keys("line replay", (line for line in lines if line["type"] != "event"))


def console_lines(case, server):
    command = [PROGRAMS / "tumble-client", server.address, "--json"]
    console = case.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    lines = []
    for given, awaited in [
        ({"type": "wait", "seconds": 0, "id": "wait"}, "event"),
        ({"type": "input", "pressed": 2, "id": "input"}, "control_event"),
        ({"type": "message", "topic": "echo", "data": "data", "id": "message"}, "message"),
        ({"type": "message", "topic": "move"}, "moved"),
    ]:
        print(json.dumps(given), file=console.stdin, flush=True)
        deadline = time.monotonic() + PATIENCE
        while not any(line["type"] == awaited for line in lines):
            case.assertLess(time.monotonic(), deadline, f"the console printed no {awaited}")
            lines.append(json.loads(console.stdout.readline()))
    console.kill()
    return line_keys("line console", lines)


def routes(server):
    for path in ("/healthz", "/readyz", "/metrics"):
        yield f"route GET {path} {server.get(path)[0]}"
    yield f"route GET /api/v1/worlds with no token {fetch(server.http_port, '/api/v1/worlds')[0]}"
    for method, path, body in [
        ("POST", "", {"name": "NAME", "scene": "bounce", "lasting": True}),
        ("POST", "", {"name": "NAME"}),
        ("POST", "", {"name": "other", "world": {"tick_rate": 20}}),
        ("POST", "", {"name": "."}),
        ("GET", "", None),
        ("GET", "/NAME", None),
        ("DELETE", "/NAME", None),
        ("GET", "/NAME", None),
    ]:
        status, answer = server.api(method, path, body)
        yield from keys_of(f"route {method} /api/v1/worlds{path} {status}", [answer])


def metrics(server):
    text = server.get("/metrics")[1]
    yield from (f"metric {name} {kind}" for name, kind in re.findall(r"^# TYPE (\w+) (\w+)", text, re.M))
    for name, labels in re.findall(r"^(\w+)\{(.*)\}", text, re.M):
        for label, value in re.findall(r'(\w+)="(.*?)"', labels):
            yield f"metric {name} {label}" + ("" if label in ("le", "stage", "version") else f"={value}")


def served(case, scene):
    server = case.serve_scene(scene, "--log-format=json", TUMBLE_API_TOKEN=API_TOKEN)
    yield from keys_of("line ready", [server.ready])
    yield from routes(server)
    yield from metrics(server)
    report = output_of(PROGRAMS / "tumble-bots", server.address, "--bots=1", "--seconds=0.1", "--json")
    yield from keys_of("line bots", [json.loads(report)])
    case.until(lambda: "\n" in server.log())
    yield from keys_of("line log", json_lines(server.log().split("\n")[0]))


def probed(case):
    """What takes a world with rules, a control script and a file to show."""
    yield from lua_names(run("tumble", "test", PROBE / "test.lua"))
    yield from simulated_lines(PROBE / "scene.json", "--params", '{"finish": true}')
    server = case.serve_scene(PROBE / "scene.json", TUMBLE_API_TOKEN=API_TOKEN)
    yield from console_lines(case, server)
    bots = play_bot(server, PROBE / "bot.lua")
    yield from lua_names(bots)
    # A run this short may have compared no prediction, which leaves some values null.
    yield from (f"line bots {key}" for key in json.loads(bots.stdout) if key.startswith(("correction", "late_inputs")))

    digest = hashlib.sha256((PROBE / "names.lua").read_bytes()).hexdigest()
    yield f"route GET /files/HASH {server.get(f'/files/{digest}')[0]}"
    yield f"route GET /files/UNKNOWN {server.get('/files/' + '0' * 64)[0]}"
    status = server.api("POST", "", {"name": "FINISHED", "params": {"finish": True}, "seed": 1})[0]
    yield f"route POST /api/v1/worlds with params and a seed {status}"
    case.until(lambda: server.api("GET", "/FINISHED")[1].get("finished"))
    yield from keys_of("route GET /api/v1/worlds/FINISHED", [server.api("GET", "/FINISHED")[1]])


def offered_to_all(case):
    """The names that do not depend on a release's files."""
    return set().union(flags(), config_keys(), c_declarations(), typescript_exports(), probed(case))


def offered_with(case, release):
    recording = release.frozen / "main.recording"
    return set().union(simulated_lines(release.scene), replayed_lines(recording), served(case, release.scene))
