"""Writes the definitions from which the Lua language server (LuaLS) completes and checks a script."""

import json
import re
from pathlib import Path

from .model import (
    BANNER,
    IDS,
    REALS,
    REFERENCES,
    Definition,
    Enum,
    Field,
    List,
    Primitive,
    Schema,
    Struct,
    Table,
    Type,
    Union,
)

# The parts of the API that no schema describes.
HAND_WRITTEN = [Path(__file__).with_name(name) for name in ("lua_api.lua", "lua_test_api.lua")]

PRIMITIVES = {"bool": "boolean", "string": "string"} | dict.fromkeys(REALS, "number")
VECTORS = ("Vec3", "Quat")

# Fields that the server replaces with something richer before a script sees them.
RECEIVED_TYPES = {"Event.a": "tumble.EventBody", "Event.b": "tumble.EventBody", "Mesh.triangle_materials": "integer"}

# Fields that take more from a script than on the wire.
SENT_TYPES = {"SetMotor.target": "number|tumble.Quat"}


def generate(schema: Schema) -> str:
    api = "\n".join(file.read_text(encoding="utf-8") for file in HAND_WRITTEN)
    commands = schema["Action"]
    assert isinstance(commands, Union)
    sent, received = Writer(received=False), Writer(received=True)
    sent.type_text(commands)
    for name in ("Action", "CommandResult", "Event", "Marker", "VehicleState"):
        received.type_text(schema[name])
    # A few commands take their arguments in order, and so are written by hand.
    declared = re.findall(r"^function world\.(\w+)", api, re.MULTILINE)
    functions = [command_function(command) for command in commands.members if command.key not in declared]
    blocks = [f"---@meta\n-- {BANNER}", api.strip(), *functions, *sent.blocks.values(), *received.blocks.values()]
    return "\n\n".join(blocks) + "\n"


def comment(doc: str) -> list[str]:
    return [f"---{doc}"] if doc else []


def is_counted(kind: List) -> bool:
    """Whether a script receives only the list's length, as it does for points, triangles and rows of heights."""
    return isinstance(kind.item, List | Struct) and not (isinstance(kind.item, Struct) and kind.item.name in VECTORS)


def command_function(command: Table) -> str:
    lines = [
        *comment(command.doc),
        f"---@param keys tumble.{command.name}",
        "---@param player? tumble.PlayerRef The player to issue it for. The server if left out.",
        "---@return tumble.received.CommandResult",
        f"function world.{command.key}(keys, player) end",
    ]
    return "\n".join(lines)


class Writer:
    """Declares each type that it is asked for, either as a script writes it or as a script receives it.

    A received table has its defaults filled in, vectors with methods, and counts in place of a shape's long lists.
    """

    def __init__(self, received: bool):
        self.received = received
        self.prefix = "tumble.received." if received else "tumble."
        self.blocks: dict[str, str] = {}

    def type_text(self, kind: Type) -> str:
        if isinstance(kind, Primitive):
            return "integer|string" if kind.alias in REFERENCES else PRIMITIVES.get(kind.name, "integer")
        if isinstance(kind, List):
            return "integer" if self.received and is_counted(kind) else f"{self.type_text(kind.item)}[]"
        if kind.name == "Vec3":
            return "tumble.Vector" if self.received else "tumble.Vec3"
        if kind.name == "Quat":
            return "tumble.Quaternion" if self.received else "tumble.Quat"
        if kind.name == "Scale" and not self.received:
            return "number|number[]"
        if isinstance(kind, Struct):
            return f"{self.type_text(kind.fields[0].type)}[]"
        if kind.name not in self.blocks:
            self.blocks[kind.name] = ""  # Reserved first, since a compound shape holds shapes.
            self.blocks[kind.name] = "\n".join([*comment(kind.doc), *self.declaration(kind)])
        return self.prefix + kind.name

    def declaration(self, definition: Definition) -> list[str]:
        name = self.prefix + definition.name
        if isinstance(definition, Enum):
            values = [f'---| "{value.key}"' + (value.doc and f" # {value.doc}") for value in definition.values]
            return [f"---@alias {name}", *values]
        if isinstance(definition, Union):
            return self.tagged_union(name, definition, [])
        assert isinstance(definition, Table)
        fields = [self.field_line(definition, field) for field in definition.own_fields]
        if not definition.inline_union:
            return [f"---@class {name}", *fields]
        union = self.tagged_union(name, definition.inline_union, [f"{name}Keys"])
        return [*union, "", f"---@class {name}Keys", *fields]

    def tagged_union(self, name: str, union: Union, bases: list[str]) -> list[str]:
        """A member is its table with a `type` added."""
        lines = [f"---@alias {name}", *(f"---| {name}.{member.name}" for member in union.members)]
        for member in union.members:
            parents = ", ".join([*bases, self.type_text(member)])
            lines += ["", f"---@class {name}.{member.name}: {parents}", f'---@field type "{member.key}"']
        return lines

    def field_line(self, table: Table, field: Field) -> str:
        kind = self.type_text(field.type)
        doc = field.doc
        if self.received:
            kind = RECEIVED_TYPES.get(f"{table.name}.{field.name}", kind)
            optional = field.nullable or (isinstance(field.type, Primitive) and field.type.alias in IDS)
        else:
            kind = SENT_TYPES.get(f"{table.name}.{field.name}", kind)
            optional = not field.mandatory
            if field.default and isinstance(field.default, int | float):
                doc += f" Default: {json.dumps(field.default)}."
        return f"---@field {field.name}{'?' if optional else ''} {kind}" + (doc and f" # {doc.strip()}")
