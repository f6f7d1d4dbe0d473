"""Writes the C# classes of the commands, shapes and answers that cross the C API as JSON."""

import json
from collections.abc import Callable
from dataclasses import replace

from .csharp_abi import ENUMS
from .csharp_text import FOLDER, block, mirror_of, paragraphs, pascal_case, source_file, summary
from .model import REFERENCES, Definition, Enum, Field, List, Primitive, Schema, Struct, Table, Type, Union

# What the client sends and what it receives. Whatever these hold is generated too.
SENT = ("Action", "WorldSettings", "ControlWorld")
RECEIVED = ("Shape", "BodyTraits", "Water", "WorldList", "Statistics", "ClientList", "DebugLines")

# These avoid the names of System and UnityEngine.
NAMES = {
    "Action": "Command",
    "Axes": "AxisLocks",
    "Bounds": "WorldBounds",
    "FileInfo": "ServedFile",
    "Material": "SurfaceMaterial",
    "Motion": "BodyMotion",
    "Point": "Vec3",
    "Range": "Limits",
    "Scale": "Vec3",
}
# A union's member is named after both, as in SphereShape. The suffix is the union's name unless it is here.
SUFFIXES = {"Action": "Command", "ForceField": "Field"}
HANDWRITTEN = ("Vec3", "Quat", *ENUMS.values())
PRIMITIVES = {"ubyte": "byte", "byte": "sbyte", "float": "double"}

# Keys that JSON has no use for: a command cannot name a file, and SetMotor leaves out what is to be kept.
LEFT_OUT = ("Hull.file", "Mesh.file", "SetMotor.keep_speed", "SetMotor.keep_max_force")
# The default of Vehicle.forward depends on the axes.
NULLABLE = ("SetMotor.speed", "SetMotor.max_force", "Vehicle.forward")

# How a field converts between axes, where its type and name do not tell. {0} is its value, and {name} another field's.
MIRRORS = {
    **dict.fromkeys(("Box.half_extents", "Aabb.half_extents"), "{0}"),
    **dict.fromkeys(("BodyDef.inertia", "BodyTraits.inertia", "Set.inertia"), "{0}"),
    **dict.fromkeys(("Hinge.axis", "Ball.axis"), "axes.Spin({0})"),
    **dict.fromkeys(("Water.min", "Bounds.min"), "axes.Corner({0}, {max})"),
    **dict.fromkeys(("Water.max", "Bounds.max"), "axes.Corner({0}, {min})"),
    **dict.fromkeys(("SetMotor.speed", "SetMotor.target"), "axes.Along({axis}, {0})"),
    "Generic.linear": "axes.Linear({0})",
    "Generic.angular": "axes.Angular({0})",
    "Mesh.triangles": "axes.Winding({0})",
}


def fields_of(owner: Table | Struct) -> list[Field]:
    kept = [field for field in owner.fields if f"{owner.name}.{field.name}" not in LEFT_OUT]
    return [replace(f, nullable=True) if f"{owner.name}.{f.name}" in NULLABLE else f for f in kept]


def item_of(kind: Type) -> Primitive | Definition:
    return item_of(kind.item) if isinstance(kind, List) else kind


def reachable(schema: Schema, roots: tuple[str, ...]) -> set[Definition]:
    found: set[Definition] = set()
    waiting: list[Primitive | Definition] = [schema[name] for name in roots]
    while waiting:
        kind = waiting.pop()
        if isinstance(kind, Definition) and kind not in found:
            found.add(kind)
            if isinstance(kind, Union):
                waiting += kind.members
            elif isinstance(kind, Table):
                waiting += [item_of(field.type) for field in fields_of(kind)]
    return found


def mirror(owner: Table, field: Field, value_of: Callable[[Field], str]) -> Callable[[str], str]:
    """Wraps an expression for the field, or for one item of a list, so that it converts between axes."""
    kind = item_of(field.type).name
    by_type = {"Vec3": mirror_of(field.name), "Point": "Vector", "Quat": "Rotation"}
    template = MIRRORS.get(f"{owner.name}.{field.name}", f"axes.{by_type[kind]}({{0}})" if kind in by_type else "{0}")
    return lambda value: template.format(value, **{other.name: value_of(other) for other in owner.fields})


def parameter_of(field: Field) -> str:
    name = pascal_case(field.name)
    return name[0].lower() + name[1:]


class Writer:
    def __init__(self, schema: Schema):
        self.sent, self.received = reachable(schema, SENT), reachable(schema, RECEIVED)
        self.used = [definition for definition in schema.values() if definition in self.sent | self.received]
        self.union_of = {member: union for union in self.used if isinstance(union, Union) for member in union.members}

    def name(self, kind: Type) -> str:
        match kind:
            case List():
                return f"List<{self.name(kind.item)}>"
            case Primitive():
                return "Reference" if kind.alias in REFERENCES else PRIMITIVES.get(kind.name, kind.name)
            case Table() if union := self.union_of.get(kind):
                return kind.name + ("Query" if kind.file == "query" else SUFFIXES.get(union.name, union.name))
        return NAMES.get(kind.name, kind.name)

    def default(self, field: Field) -> str:
        name = self.name(field.type)
        match field.type:
            case Enum():
                return f"{name}.{field.default}"
            case Struct(name="Quat"):
                return "Quat.Identity"
            case Struct():
                return f"new {name}({json.dumps(field.default)[1:-1] if field.has_initial else ''})"
            case Primitive():
                return json.dumps(field.default)
        return f"new {name}()"

    def property(self, field: Field) -> list[str]:
        line = f"public {self.name(field.type)}{'?' * field.nullable} {pascal_case(field.name)} {{ get; set; }}"
        if not (field.nullable or field.mandatory or self.default(field) in ("0", "false")):
            line += f" = {self.default(field)};"
        return [*summary(field.doc), line]

    def constructor(self, owner: Table | Struct, fields: list[Field]) -> list[str]:
        parameters = ", ".join(f"{self.name(field.type)} {parameter_of(field)}" for field in fields)
        lines = [f"{pascal_case(field.name)} = {parameter_of(field)};" for field in fields]
        return block(f"public {self.name(owner)}({parameters})", lines) if fields else []

    def write_value(self, kind: Type, value: str, convert: Callable[[str], str], depth: int = 0) -> list[str]:
        match kind:
            case List():
                item = self.write_value(kind.item, f"item{depth}", convert, depth + 1)
                return ["json.BeginArray();", *block(f"foreach (var item{depth} in {value})", item), "json.EndArray();"]
            case Enum():
                return [f"json.Write(EnumKeys.{self.name(kind)}, (int){value});"]
            case Struct() if self.name(kind) not in HANDWRITTEN:
                return [f"{convert(value)}.Write(json);"]
        return [f"json.Write({convert(value)});"]

    def write_field(self, owner: Table, field: Field) -> list[str]:
        name = pascal_case(field.name)
        if field.type is owner.inline_union:
            return [f'json.Key("{field.name}", inline: {name}, axes);']
        is_class = isinstance(field.type, Table | Union | List) or self.name(field.type) == "string"
        value = f"{name}.Value" if field.nullable and not is_class else name
        convert = mirror(owner, field, lambda other: pascal_case(other.name))
        lines = [f'json.Key("{field.name}");', *self.write_value(field.type, value, convert)]
        if isinstance(item_of(field.type), Table | Union):
            lines = [line.replace(");", ", axes);") if "json.Write(" in line else line for line in lines]
        if field.nullable:
            return block(f"if ({name} != null)", lines)
        if field.mandatory or isinstance(field.type, Table | Struct):
            return lines
        given = f"{name}.Count > 0" if isinstance(field.type, List) else f"{name} != {self.default(field)}"
        return block(f"if ({given})", lines)

    def read_value(self, kind: Type, value: str, convert: Callable[[str], str] = str, depth: int = 0) -> str:
        name = self.name(kind)
        match kind:
            case List():
                return f"{value}.List(item{depth} => {self.read_value(kind.item, f'item{depth}', convert, depth + 1)})"
            case Enum():
                return f"({name}){value}.Choice(EnumKeys.{name})"
            case Table() | Union():
                return f"{name}.Read({value}, axes)"
            case Struct():
                return convert(f"{value}.{name}()" if name in HANDWRITTEN else f"{name}.Read({value})")
        if name in ("double", "bool", "string", "ulong"):
            return convert(f"{value}.{name.capitalize()}()")
        return f"({name}){value}.Double()"

    def reader(self, table: Table) -> list[str]:
        def raw(field: Field, convert: Callable[[str], str] = str) -> str:
            return self.read_value(field.type, f'json["{field.name}"]', convert)

        values = [(field, raw(field, mirror(table, field, raw))) for field in fields_of(table)]
        name = self.name(table)
        lines = [f"var read = new {name}({', '.join(value for field, value in values if field.mandatory)});"]
        for field, value in values:
            if not field.mandatory:
                lines.append(f'if (json.Has("{field.name}")) read.{pascal_case(field.name)} = {value};')
        hides = "new " * (self.union_of.get(table) in self.received)
        return block(f"internal static {hides}{name} Read(JsonValue json, Axes axes)", [*lines, "return read;"])

    def table(self, table: Table) -> list[str]:
        fields, union = fields_of(table), self.union_of.get(table)
        members = [self.constructor(table, [field for field in fields if field.mandatory]), *map(self.property, fields)]
        if table in self.sent:
            lines = ['json.Key("type");', f'json.Write("{table.key}");'] if union else []
            lines += [line for field in fields for line in self.write_field(table, field)]
            members.append(block("internal override void WriteKeys(JsonWriter json, Axes axes)", lines))
        if table in self.received:
            members.append(self.reader(table))
        base = f" : {self.name(union)}" if union else " : Sendable" * (table in self.sent)
        return block(f"public sealed class {self.name(table)}{base}", paragraphs(members))

    def union(self, union: Union) -> list[str]:
        name, lines = self.name(union), []
        if union in self.received:
            cases = [f'"{member.key}" => {self.name(member)}.Read(json, axes),' for member in union.members]
            unknown = f'var type => throw new TumbleException($"unknown {union.key}: {{type}}"),'
            head = f'internal static {name} Read(JsonValue json, Axes axes) => json["type"].String() switch'
            lines = block(head, [*cases, unknown])
            lines[-1] += ";"
        return block(f"public abstract class {name} : Sendable", lines)

    def struct(self, struct: Struct) -> list[str]:
        name, names = self.name(struct), [pascal_case(field.name) for field in struct.fields]
        members = [self.constructor(struct, struct.fields)]
        members += [[f"public {self.name(f.type)} {pascal_case(f.name)} {{ get; }}"] for f in struct.fields]
        if struct in self.sent:
            lines = ["json.BeginArray();", *(f"json.Write({each});" for each in names), "json.EndArray();"]
            members.append(block("internal void Write(JsonWriter json)", lines))
        if struct in self.received:
            values = ", ".join(self.read_value(field.type, f"json[{i}]") for i, field in enumerate(struct.fields))
            members.append([f"internal static {name} Read(JsonValue json) => new {name}({values});"])
        return block(f"public readonly struct {name}", paragraphs(members))

    def declare(self, definition: Definition) -> list[str]:
        match definition:
            case Table():
                lines = self.table(definition)
            case Union():
                lines = self.union(definition)
            case Struct():
                lines = self.struct(definition)
            case _:
                assert isinstance(definition, Enum)
                values = [line for value in definition.values for line in [*summary(value.doc), f"{value.name},"]]
                lines = block(f"public enum {self.name(definition)}", values)
        return summary(definition.doc) + lines

    def enum_keys(self) -> list[str]:
        enums = [(self.name(e), json.dumps([v.key for v in e.values])[1:-1]) for e in self.used if isinstance(e, Enum)]
        lines = [f"public static readonly string[] {name} = {{ {keys} }};" for name, keys in enums]
        return [*summary("What JSON calls the values of each enum."), *block("internal static class EnumKeys", lines)]


def generate(schema: Schema) -> dict[str, str]:
    writer = Writer(schema)
    files = {"EnumKeys": [writer.enum_keys()]}
    for definition in writer.used:
        if writer.name(definition) not in HANDWRITTEN:
            files.setdefault(pascal_case(definition.file), []).append(writer.declare(definition))
    usings = ["System.Collections.Generic"]
    return {f"{FOLDER}/{name}.g.cs": source_file("protocol/schema", usings, types) for name, types in files.items()}
