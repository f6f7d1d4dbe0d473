"""Writes the manual's reference tables: every key that a scene file can hold, with its type, default and meaning."""

import json
import re
import textwrap
from dataclasses import dataclass

from .model import (
    BANNER,
    REALS,
    REFERENCES,
    Definition,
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

INTRODUCTION = f"""<!-- {BANNER} -->

# Scene reference

These tables list the keys of world settings, bodies, shapes, joints, fields, commands and queries, as a
[scene file](scenes.md) writes them. [Scenes](scenes.md#limits) gives the ranges of the values.

Units are SI, angles are radians, and the axes are right-handed with Y up. A *vector* is `[x, y, z]`, and a *rotation*
is a unit quaternion `[x, y, z, w]`. An *integer* is never negative. A key whose default is
blank may be left out."""


@dataclass(frozen=True)
class Section:
    """A part of the page. It also holds each table that is reached from its roots and is in no earlier section."""

    title: str
    text: str
    roots: list[Definition]
    subject: Definition | None = None  # The type that the section describes, and which needs no other heading.


# The types that are written as arrays.
STRUCTS = {
    "Vec3": "vector",
    "Point": "vector",
    "Quat": "rotation",
    "Scale": "number or vector",
    "Axes": "`[x, y, z]` of booleans",
    "Range": "`[low, high]`",
    "Triangle": "`[a, b, c]`",
}

# Keys that a scene has no use for, since its reader sets them from the other keys.
WIRE_ONLY = {"SetMotor.target_rotation", "SetMotor.keep_speed", "SetMotor.keep_max_force"}

# Keys that differ between a scene and the wire.
SCENE_TYPES = {"SetMotor.target": "number or rotation"}
SCENE_DEFAULTS = {"SetMotor.speed": "", "SetMotor.max_force": ""}


def sections_of(schema: Schema) -> list[Section]:
    def about(name: str, title: str, text: str) -> Section:
        subject = schema[name]
        return Section(title, text, list(subject.members) if isinstance(subject, Union) else [subject], subject)

    actions = schema["Action"]
    assert isinstance(actions, Union)
    return [
        about("WorldSettings", "World settings", "These are the keys of a scene's `world`."),
        about("BodyDef", "Bodies", "These are the keys of each item of `bodies`. [Bodies](bodies.md) is the guide."),
        about("Shape", "Shapes", 'A shape has one of these as its `type`, as in `{"type": "sphere", "radius": 0.5}`.'),
        about("Character", "Characters", "These are the keys of `character`. [Characters](character.md) is the guide."),
        about("Vehicle", "Vehicles", "These are the keys of `vehicle`. [Vehicles](vehicles.md) is the guide."),
        about(
            "JointDef", "Joints", "A joint has these keys and those of its `type`. [Joints](joints.md) is the guide."
        ),
        about("ForceField", "Fields", "Each item of `fields` is a force, and has one of these as its `type`."),
        Section(
            "Commands",
            "A command has one of these as its `type`. A scene may add a [`tick` and an `id`](scenes.md#commands).",
            [action for action in actions.members if action.file != "query"],
        ),
        Section(
            "Queries",
            "A query is a command that changes nothing. [Queries](queries.md) is the guide, and describes the results.",
            [action for action in actions.members if action.file == "query"],
        ),
        about("Import", "Imports", "These are the keys of each item of `import`. [Levels](levels.md) is the guide."),
        about("Prefab", "Prefabs", "These are the keys of each item of [`prefabs`](scenes.md#prefabs)."),
        about("Marker", "Markers", "These are the keys of each item of `markers`, a named place for the rules."),
    ]


def generate(schema: Schema) -> str:
    sections = sections_of(schema)
    writer = Writer(schema, sections)
    contents = paragraph(", ".join(link(section.title, section.title) for section in sections))
    page = "\n\n".join([INTRODUCTION, contents, *(block for section in sections for block in writer.section(section))])
    anchors = [anchor(heading) for heading in re.findall(r"^#+ (.*)", page, re.MULTILINE)]
    if repeated := sorted({name for name in anchors if anchors.count(name) > 1}):
        raise SchemaError(f"the reference would have two headings for each of: {', '.join(repeated)}")
    return page + "\n"


def anchor(heading: str) -> str:
    return heading.strip("`").lower().replace(" ", "-")


def singular(noun: str) -> str:
    return re.sub("ies$", "y", noun).removesuffix("s")


def link(text: str, heading: str) -> str:
    return f"[{text}](#{anchor(heading)})"


def paragraph(text: str) -> str:
    return textwrap.fill(text, 120, break_long_words=False, break_on_hyphens=False)


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def default_text(field: Field) -> str:
    if field.mandatory:
        return "required"
    if field.default is None or field.default == "":
        return ""
    return f"`{snake_case(str(field.default)) if isinstance(field.type, Enum) else json.dumps(field.default)}`"


class Writer:
    def __init__(self, schema: Schema, sections: list[Section]):
        self.schema = schema
        self.subjects = {section.subject: section.title for section in sections if section.subject}
        # A scene names these tables by their `type`.
        self.members = {member for kind in schema.values() if isinstance(kind, Union) for member in kind.members}
        self.placed = {root for section in sections for root in section.roots} | set(self.subjects)
        self.pending: list[Definition] = []

    def section(self, section: Section) -> list[str]:
        blocks = [f"## {section.title}", paragraph(section.text)]
        self.pending = list(section.roots)
        if not isinstance(section.subject, Table):
            blocks.append(paragraph(self.choices(section.roots)))
        while self.pending:
            definition = self.pending.pop(0)
            if definition is not section.subject:
                blocks += [f"### {self.heading(definition)}", paragraph(self.meaning(definition.doc))]
            blocks += self.values(definition) if isinstance(definition, Enum) else self.keys(definition)
        return [block for block in blocks if block]

    def heading(self, definition: Definition) -> str:
        if definition in self.members:
            return f"`{definition.key}`"
        return self.subjects.get(definition) or definition.key.replace("_", " ").capitalize()

    def choices(self, members: list[Definition]) -> str:
        return ", ".join(link(self.heading(member), self.heading(member)) for member in members)

    def values(self, enum: Enum) -> list[str]:
        rows = [row(f"`{value.key}`", self.meaning(value.doc)) for value in enum.values]
        return ["\n".join([row("value", "meaning"), "|---|---|", *rows])]

    def keys(self, table: Definition) -> list[str]:
        assert isinstance(table, Table)
        fields = [field for field in table.own_fields if f"{table.name}.{field.name}" not in WIRE_ONLY]
        repeated = self.body_keys(fields) if table.name == "Set" else []
        rows = [row("key", "type", "default", "meaning"), "|---|---|---|---|"]
        if union := table.inline_union:
            self.pending += union.members
            rows.append(row("`type`", self.choices(list(union.members)), "required", self.meaning(union.doc)))
        rows += [self.key(table, field) for field in fields if field not in repeated]
        names = ", ".join(f"`{field.name}`" for field in repeated)
        return ["\n".join(rows), names and paragraph(f"It also takes these keys of a [body](#bodies): {names}.")]

    def body_keys(self, fields: list[Field]) -> list[Field]:
        """Those of the fields that the table of a body's keys already explains."""
        body = self.schema["BodyDef"]
        assert isinstance(body, Table)
        return [field for field in fields if any((key.name, key.doc) == (field.name, field.doc) for key in body.fields)]

    def key(self, table: Table, field: Field) -> str:
        name = f"{table.name}.{field.name}"
        kind = SCENE_TYPES.get(name) or self.type_text(field.type)
        return row(f"`{field.name}`", kind, SCENE_DEFAULTS.get(name, default_text(field)), self.meaning(field.doc))

    def type_text(self, kind: Type) -> str:
        match kind:
            case List():
                return f"list of {self.type_text(kind.item)}"
            case Primitive() if kind.alias in REFERENCES:
                return "name or id"
            case Primitive() if kind.name in REALS:
                return "number"
            case Primitive():
                return {"bool": "boolean", "string": "string"}.get(kind.name, "integer")
            case Struct() if kind.name in STRUCTS:
                return STRUCTS[kind.name]
            case Struct():
                raise SchemaError(f"{kind.name}: add the way that a scene writes it to STRUCTS in reference.py")
            case Enum() if not any(value.doc for value in kind.values):
                return " or ".join(", ".join(f"`{value.key}`" for value in kind.values).rsplit(", ", 1))
        assert isinstance(kind, Definition)
        if kind not in self.placed:
            self.placed.add(kind)
            self.pending.append(kind)
        heading = self.heading(kind)
        return link(singular(heading.lower()) if kind in self.subjects else heading.lower(), heading)

    def meaning(self, doc: str) -> str:
        """A schema's comment in a scene's words, without what the column of defaults says."""

        def command_name(word: re.Match[str]) -> str:
            return f"`{snake_case(word[0])}`" if self.schema.get(word[0]) in self.members else word[0]

        text = re.sub(r"Required\.|\([-\d., ]+\) if left out\.", "", doc).strip().replace("^2", "²").replace("^3", "³")
        # A capital within a sentence marks the name of a command, as in "until the next Move".
        return re.sub(r"(?<=[a-z] )[A-Z][a-z]\w+", command_name, text)
