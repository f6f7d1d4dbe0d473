"""The JSON Schema of scenes, read by an independent validator, against the loader."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

SOURCE = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ["TUMBLE_PROGRAMS"])
SCHEMA = json.loads((SOURCE / "server/schema/scene.schema.json").read_text())
VALIDATOR = Draft7Validator(SCHEMA)
PROBES = [None, True, "text", 1.0, 1.5, -1, 2**32, {}, [], [1, 2], [1, 2, 0.5], [0, 0, 0, 1], [[1, 2, 0.5]], [None]]


def alternatives(schema):
    """What a schema stands for, with references followed and null left out."""
    if "$ref" in schema:
        return alternatives(SCHEMA["definitions"][schema["$ref"].split("/")[-1]])
    if inner := schema.get("anyOf", schema.get("allOf")):
        return [found for each in inner for found in alternatives(each)]
    return [] if schema.get("type") == "null" else [schema]


def least(schema):
    """The smallest value that fits."""
    schema = alternatives(schema)[0]
    if "const" in schema or "enum" in schema:
        return schema.get("const") or schema["enum"][0]
    kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
    if kind == "object":
        return {key: least(schema["properties"][key]) for key in schema.get("required", [])}
    if kind == "array":
        return [least(schema["items"]) for _ in range(schema.get("minItems", 0))]
    return {"string": "a", "number": 0.5, "integer": 1, "boolean": True}[kind]


def objects(schema, place=lambda value: value, seen=None):
    """Each kind of object, once, with a function that makes a scene around one."""
    seen = set() if seen is None else seen
    for kind in alternatives(schema):
        if "items" in kind:
            yield from objects(kind["items"], lambda value: place([value]), seen)
        elif "properties" in kind and id(kind) not in seen:
            seen.add(id(kind))
            yield kind, place
            for key, inner in kind["properties"].items():
                yield from objects(inner, lambda value, kind=kind, key=key: place(least(kind) | {key: value}), seen)


def variations():
    """For every key of every object: without it, misspelt, and with a value of every form."""
    for kind, place in objects(SCHEMA):
        plain = least(kind)
        for key, inner in kind["properties"].items():
            yield place({other: value for other, value in plain.items() if other != key})
            yield place(plain | {key + "x": least(inner)})
            for value in [least(inner), *inner.get("enum", []), *PROBES]:
                yield place(plain | {key: value})


def loader_verdicts(scenes):
    lines = "".join(json.dumps(scene) + "\n" for scene in scenes)
    ended = subprocess.run([TOOLS / "judge_scenes"], input=lines, capture_output=True, text=True, check=True)
    return ended.stdout.splitlines()


class Schema(unittest.TestCase):
    def assert_both_say(self, good, scenes):
        for scene, verdict in zip(scenes, loader_verdicts(scenes), strict=True):
            self.assertEqual((VALIDATOR.is_valid(scene), verdict == "ok"), (good, good), f"{verdict}: {scene}")

    def test_it_is_a_schema_and_describes_every_key(self):
        Draft7Validator.check_schema(SCHEMA)
        bare = [
            (least(kind), key)
            for kind, _ in objects(SCHEMA)
            for key, inner in kind["properties"].items()
            if not inner["description"]
        ]
        self.assertEqual(bare, [], "give these a /// comment in protocol/schema")

    def test_the_examples_fit(self):
        files = [*SOURCE.glob("server/scenes/*.json"), *SOURCE.glob("tests/fuzz/scenes/*.json")]
        self.assertGreater(len(files), 10)
        self.assert_both_say(True, [json.loads(re.sub(r"(?m)^\s*//.*$", "", file.read_text())) for file in files])

    def test_both_refuse_the_usual_mistakes(self):
        ball = {"type": "sphere", "radius": 1}
        bodies = [{}, {"shape": {"type": "ball"}}, {"shape": ball | {"half_extents": [1, 1, 1]}}]
        bodies += [{"shape": ball, "motion": "Static"}, {"shape": ball, "tick": 3}, {"shape": ball, "mass": "2"}]
        self.assert_both_say(False, [[], {"version": 2}, {"version": 0}, *({"bodies": [body]} for body in bodies)])

    def test_both_keep_a_script_within_the_folder(self):
        self.assert_both_say(True, [{"rules": name} for name in ["a.lua", "règles/A.LUA", "./a..b/c.lua"]])
        self.assert_both_say(False, [{"rules": name} for name in ["a.py", "/a.lua", "../a.lua", "a/../b.lua", ".lua"]])

    def test_both_judge_every_variation_of_every_key_alike(self):
        scenes = list(variations())
        verdicts = loader_verdicts(scenes)
        differing = [
            (scene, verdict)
            for scene, verdict in zip(scenes, verdicts, strict=True)
            if VALIDATOR.is_valid(scene) != (verdict == "ok")
        ]
        self.assertEqual(differing, [])
        self.assertTrue(500 < verdicts.count("ok") < len(scenes) - 500, "both verdicts must be common")
