"""Builds the model from the .fbs files, and refuses what the generated code could not honour."""

import re
from pathlib import Path

from .model import (
    ALIASES,
    REALS,
    REFERENCES,
    Default,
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
)
from .reflection import Node, compile_schemas


def read_schema(folder: Path) -> Schema:
    files = sorted(folder.glob("*.fbs"))
    if not files:
        raise SchemaError(f"{folder} has no .fbs files")
    # flatc sorts definitions by name, so the order of their declarations comes from the text.
    declaration = re.compile(r"^\s*(?:table|struct|enum|union)\s+(\w+)", re.MULTILINE)
    file_of = {name: file.stem for file in files for name in declaration.findall(file.read_text(encoding="utf-8"))}
    definitions = Reader(compile_schemas(files), file_of).read()
    schema = {name: definitions[name] for name in file_of if name in definitions}
    check_traits(schema)
    return schema


def fields_of(owner: Node) -> list[Node]:
    """In the order of their slots, without the type tag that flatc puts before each union."""
    fields = sorted(owner.children("fields", "Field"), key=lambda field: field.integer("id", "Uint16"))
    return [field for field in fields if field.child("type", "Type").base_type() != "tag"]


class Reader:
    def __init__(self, compiled: Node, file_of: dict[str, str]):
        self.objects = compiled.children("objects", "Object")
        self.enums = compiled.children("enums", "Enum")
        # Every definition exists before any is filled in, since they refer to each other.
        self.definitions: Schema = {}
        for node in self.objects:
            if "row" not in node.attributes:
                object_kind = Struct if node.flag("is_struct") else Table
                self.definitions[node.name] = object_kind(node.name, file_of[node.name], node.doc)
        for node in self.enums:
            enum_kind = Union if node.flag("is_union") else Enum
            self.definitions[node.name] = enum_kind(node.name, file_of[node.name], node.doc)

    def read(self) -> Schema:
        for node in self.enums + self.objects:
            match self.definitions.get(node.name):
                case Enum() as enum:
                    self.fill_enum(enum, node)
                case Union() as union:
                    self.fill_union(union, node)
                case Table() | Struct() as owner:
                    owner.fields = self.read_fields(node)
        return self.definitions

    @staticmethod
    def values_of(node: Node) -> list[Node]:
        values = node.children("values", "EnumVal")
        if [value.integer("value", "Int64") for value in values] != list(range(len(values))):
            raise SchemaError(f"{node.name}: its values must count up without gaps")
        return values

    def fill_enum(self, enum: Enum, node: Node) -> None:
        enum.underlying = node.child("underlying_type", "Type").base_type()
        enum.values = [Definition(value.name, enum.file, value.doc) for value in self.values_of(node)]
        enum.open_ended = "open_ended" in node.attributes

    def fill_union(self, union: Union, node: Node) -> None:
        for value in self.values_of(node)[1:]:
            member = self.definitions.get(value.name)
            if not isinstance(member, Table):
                raise SchemaError(f"{union.name}.{value.name}: a union's member must be a table, under its own name")
            union.members.append(member)

    def read_fields(self, owner: Node) -> list[Field]:
        fields = []
        nodes = fields_of(owner)
        while nodes:
            node = nodes.pop(0)
            try:
                fields.append(self.read_field(node))
                if node.attributes.get("alias") in REFERENCES:
                    second = self.read_field(nodes.pop(0)) if nodes else None
                    if not second or (second.name, second.type) != (f"{node.name}_name", Primitive("string")):
                        raise SchemaError(f"a reference must be followed by `{node.name}_name: string`")
            except SchemaError as error:
                raise SchemaError(f"{owner.name}.{node.name}: {error}") from None
        return fields

    def read_field(self, node: Node) -> Field:
        attributes = node.attributes
        if node.flag("deprecated"):
            raise SchemaError("a released field cannot be deprecated")
        if node.flag("required"):
            raise SchemaError("use the attribute `mandatory` in place of `required`")
        kind = self.type_of(node)
        is_scalar = isinstance(kind, Enum) or (isinstance(kind, Primitive) and kind.name != "string")
        if "nullable" in attributes and is_scalar and attributes.get("alias") not in REFERENCES:
            raise SchemaError("a scalar is made nullable with `= null`")
        nullable = "nullable" in attributes or (is_scalar and node.flag("optional"))
        mandatory = "mandatory" in attributes
        if mandatory and nullable:
            raise SchemaError("cannot be both mandatory and nullable")
        # The TypeScript types go by this word.
        if "Required." in node.doc and not mandatory:
            raise SchemaError('its comment says "Required.", so it needs the attribute `mandatory`')
        initial = attributes.get("initial")
        default = None if nullable else default_of(node, kind) if initial is None else parse_initial(initial, kind)
        return Field(node.name, node.doc, kind, mandatory, nullable, default, initial is not None)

    def type_of(self, field: Node) -> Type:
        node = field.child("type", "Type")
        is_list = node.base_type() == "vector"
        base = node.base_type("element" if is_list else "base_type")
        index = node.integer("index", "Int32", -1)
        alias = field.attributes.get("alias", "")
        if alias and ALIASES.get(alias) != base:
            fitting = ", ".join(name for name, wanted in ALIASES.items() if wanted == base) or "none"
            raise SchemaError(f'"{alias}" is not an alias of {base}, whose aliases are: {fitting}')

        item: Type
        if base == "array" or (is_list and base == "union"):
            raise SchemaError("the codec has no fixed arrays and no lists of unions")
        if base != "object":
            item = self.definitions[self.enums[index].name] if index >= 0 else Primitive(base, alias)
        elif "row" in self.objects[index].attributes:
            item = self.type_of(fields_of(self.objects[index])[0])
        else:
            item = self.definitions[self.objects[index].name]
        return List(item) if is_list else item


def default_of(node: Node, kind: Type) -> Default:
    integer = node.integer("default_integer", "Int64")
    match kind:
        case Enum():
            return kind.values[integer].name
        case Struct(name="Vec3"):
            return [0, 0, 0]
        case Struct(name="Quat"):
            return [0, 0, 0, 1]
        case Primitive(name="string"):
            return ""
        case Primitive(name="bool"):
            return integer != 0
        case Primitive() if kind.name in REALS:
            return plain_number(node.real("default_real"))
        case Primitive() if kind.alias not in REFERENCES:
            return integer % 2**64 if kind.name == "ulong" else integer
    return None


def parse_initial(text: str, kind: Type) -> Default:
    if kind == Primitive("string"):
        return text
    if not (isinstance(kind, Struct) and kind.name == "Vec3"):
        raise SchemaError("only a string or a Vec3 can have `initial`")
    try:
        x, y, z = (plain_number(float(number)) for number in text.split(","))
    except ValueError:
        raise SchemaError(f'`initial` must be three numbers, not "{text}"') from None
    return [x, y, z]


def plain_number(number: float) -> float:
    """Makes 60.0 print as 60."""
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def check_traits(schema: Schema) -> None:
    """BodyTraits repeats keys of BodyDef, since a FlatBuffers table cannot include another's fields."""
    body, traits = schema["BodyDef"], schema["BodyTraits"]
    assert isinstance(body, Table) and isinstance(traits, Table)
    keys = [(key.name, key.type, key.nullable, key.default) for key in body.fields]
    for trait in traits.fields:
        if (trait.name, trait.type, trait.nullable, trait.default) not in keys:
            raise SchemaError(f"BodyTraits.{trait.name}: BodyDef must have a field of the same name, type and default")
