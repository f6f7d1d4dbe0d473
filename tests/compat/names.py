"""Asks the built programs for every name that they offer, and gives one line for each."""

import functools
import json
import os
import re
import tomllib

from programs import API_TOKEN, PROGRAMS, fetch
from releases import C_HEADER, json_lines, key_paths, output_of

TUMBLE = PROGRAMS / "tumble"

LUA_PROBE = """
local function list(prefix, names)
  for name, value in pairs(names) do
    world.broadcast(prefix .. name, type(value))
    if prefix == "" and type(value) == "table" and value ~= names then list(name .. ".", value) end
  end
end
function rules.start() list("", _ENV) end
"""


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


def lua_globals(folder):
    (folder / "probe.lua").write_text(LUA_PROBE)
    (folder / "probe.json").write_text('{"rules": "probe.lua"}')
    lines = json_lines(output_of(TUMBLE, "simulate", folder / "probe.json", "--ticks", 1))
    return (f"lua {line['topic']} {line['data']}" for line in lines if line["type"] == "message")


def keys_of(title, documents):
    return (f"{title} {path}" for document in documents for path in key_paths(document))


def simulated_lines(scene):
    for line in json_lines(output_of(TUMBLE, "simulate", scene, "--ticks", 30, "--every", 0)):
        yield from keys_of(f"line {line['type']}" + (f"/{line['event']}" if "event" in line else ""), [line])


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


def offered(case, release):
    parts = flags(), config_keys(), c_declarations(), lua_globals(case.folder), simulated_lines(release.scene)
    return set().union(*parts, served(case, release.scene))
