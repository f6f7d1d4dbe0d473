"""Writes the JSON Schema of scene files."""

import copy
import json
from collections.abc import Callable
from typing import Any

from .model import (
    REALS,
    REFERENCES,
    UNSIGNED,
    Enum,
    Field,
    List,
    Primitive,
    Schema,
    SchemaError,
    Struct,
    Table,
    Type,
    Union,
    snake_case,
)

Json = dict[str, Any]

SCRIPT_NAME: Json = {"type": ["string", "null"], "pattern": r"^(?!/)(?!(.*/)?\.\./).*[^/]\.[lL][uU][aA]$"}

# The keys that no message describes. server/assets/scene_file.cpp reads them.
OUTLINE: Json = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "$comment": "Written by ./dev generate. It holds the form of a scene; tumble check also tests ranges and names.",
    "title": "A Tumble scene",
    "description": "A world, and commands to run in it. Units are SI and radians, and the axes right-handed with Y up.",
    "allowComments": True,
    "allowTrailingCommas": True,
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "$schema": {"description": "Where editors find this schema.", "type": ["string", "null"]},
        "version": {"description": "The version of the scene format.", "enum": [1, None], "default": 1},
        "rules": {"description": "The world's Lua script: a .lua file in or below the scene's folder.", **SCRIPT_NAME},
        "control": {"description": "The control script, which moves driven bodies: another such file.", **SCRIPT_NAME},
        "files": {
            "description": "Files in or below the scene's folder that clients may download.",
            "type": ["array", "null"],
            "items": {"type": "string"},
        },
        "params": {"description": "Given to the rules' start, unless a match has its own.", "type": ["object", "null"]},
        "seed": {
            "description": "Seeds the rules' random numbers. If it is left out, a server draws one for each world.",
            "type": ["integer", "null"],
            "minimum": 0,
            "maximum": 2**53 - 1,
        },
    },
}

# The keys that a scene's command has beside its own.
COMMAND_ENVELOPE: Json = {
    "properties": {
        "tick": {"description": "The state that it runs on.", "type": ["integer", "null"], "minimum": 0, "default": 0},
        "id": {"description": "Asks tumble simulate to print the result.", "type": ["string", "number", "null"]},
    }
}

# Keys that take more in a scene than on the wire.
WIDER_KEYS: dict[tuple[str, str], Json] = {
    ("SetMotor", "target"): {
        "type": ["number", "array", "null"],
        "items": {"type": "number"},
        "minItems": 4,
        "maxItems": 4,
    }
}

# The names under "definitions" that are not the schema's. Other people's schemas may refer to them.
DEFINITION_NAMES = {"Action": "command", "ForceField": "field"}


def generate(schema: Schema) -> str:
    scene = copy.deepcopy(OUTLINE)
    writer = Writer()
    keys: list[tuple[str, str, Type]] = [
        ("world", "The world's settings.", schema["WorldSettings"]),
        ("bodies", "Made in this order.", List(schema["BodyDef"])),
        ("import", "Levels, whose bodies are made after those.", List(schema["Import"])),
        ("prefabs", "What rules, clients and instances can spawn by name.", List(schema["Prefab"])),
        ("instances", "Prefabs that are spawned after the bodies.", List(schema["SpawnPrefab"])),
        ("markers", "Named places for the rules.", List(schema["Marker"])),
        ("joints", "Made after the bodies and the instances.", List(schema["JointDef"])),
        ("fields", "Force fields: attractors, springs, drag and water.", List(schema["ForceField"])),
        ("commands", "Each runs at its tick, in file order.", List(schema["Action"])),
    ]
    for key, description, kind in keys:
        scene["properties"][key] = or_null(writer.schema_of(kind)) | {"description": description}
    return layout(scene | {"definitions": writer.definitions}) + "\n"


def or_null(schema: Json) -> Json:
    """A key that is null counts as left out."""
    if "$ref" in schema:
        return {"anyOf": [schema, {"type": "null"}]}
    if "enum" in schema:
        return schema | {"enum": [*schema["enum"], None]}
    return schema | {"type": [*(schema["type"] if isinstance(schema["type"], list) else [schema["type"]]), "null"]}


def description_of(doc: str) -> str:
    """JSON Schema has its own way to say that a key is required."""
    return doc.replace("Required.", "").strip()


class Writer:
    def __init__(self) -> None:
        self.definitions: Json = {}

    def schema_of(self, kind: Type) -> Json:
        match kind:
            case Table() as table:
                return self.define(table.key, lambda: self.record(table, {}))
            case Union() as union:
                envelope = COMMAND_ENVELOPE if union.name == "Action" else {}
                return self.define(DEFINITION_NAMES.get(union.name, union.key), lambda: self.members(union, envelope))
            case List():
                return {"type": "array", "items": self.schema_of(kind.item)}
            case Struct(name="Scale"):
                return {"type": ["number", "array"], "items": {"type": "number"}, "minItems": 3, "maxItems": 3}
            case Struct():
                count = len(kind.fields)
                return self.schema_of(List(kind.fields[0].type)) | {"minItems": count, "maxItems": count}
            case Enum():
                return {"enum": [value.key for value in kind.values]}
            case Primitive() if kind.alias in REFERENCES:
                return {"type": ["string", "integer"], "minimum": 0}
            case Primitive() if kind.name in UNSIGNED:
                return {"type": "integer", "minimum": 0, "maximum": UNSIGNED[kind.name]}
            case Primitive() if kind.name in REALS:
                return {"type": "number"}
            case Primitive(name="bool"):
                return {"type": "boolean"}
            case Primitive(name="string"):
                return {"type": "string"}
        raise SchemaError(f"a scene cannot hold the type {kind.name}: its whole numbers are unsigned")

    def define(self, name: str, make: Callable[[], Json]) -> Json:
        if name not in self.definitions:
            self.definitions[name] = None  # Reserved first, since a compound shape holds shapes.
            self.definitions[name] = make()
        return {"$ref": f"#/definitions/{name}"}

    def record(self, table: Table, outer: Json) -> Json:
        """`outer` has the keys that lie beside the table's own."""
        record = copy.deepcopy(outer)
        record |= {"description": description_of(table.doc), "type": "object", "additionalProperties": False}
        for field in table.own_fields:
            key = self.key(field) | WIDER_KEYS.get((table.name, field.name), {})
            record.setdefault("properties", {})[field.name] = key
            if field.mandatory:
                record.setdefault("required", []).append(field.name)
        return self.members(table.inline_union, record) if table.inline_union else record

    def members(self, union: Union, outer: Json) -> Json:
        choices = []
        for member in union.members:
            tagged = copy.deepcopy(outer)
            tag = {"description": description_of(member.doc), "const": member.key}
            tagged.setdefault("properties", {})["type"] = tag
            tagged.setdefault("required", []).append("type")
            choices.append(self.record(member, tagged))
        return {"anyOf": choices}

    def key(self, field: Field) -> Json:
        key: Json = {"description": description_of(field.doc)}
        value = self.schema_of(field.type)
        if field.mandatory:
            # Draft 7 ignores whatever lies beside a "$ref".
            return key | ({"allOf": [value]} if "$ref" in value else value)
        key |= or_null(value)
        if field.default is not None:
            key["default"] = snake_case(str(field.default)) if isinstance(field.type, Enum) else field.default
        return key


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def layout(value: object, indent: str = "", of_keys: bool = False) -> str:
    """Indented JSON in which each key of a scene has one line."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [
            f"{inner}{compact(key)}: {compact(item) if of_keys else layout(item, inner, key == 'properties')}"
            for key, item in value.items()
        ]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + layout(item, inner) for item in value) + f"\n{indent}]"
    return compact(value)
