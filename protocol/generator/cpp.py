"""Writes the C++ structs and enums, and the field lists through which JSON, Lua and FlatBuffers read and write them."""

import json
import re

from .cpp_layout import ALSO_COMPARABLE, HAND_WRITTEN, LAYERS, MEMBER_FUNCTIONS, NAMES, Header, Layer
from .model import (
    BANNER,
    IDS,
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

PRIMITIVES = {
    "byte": "std::int8_t",
    "ubyte": "std::uint8_t",
    "short": "std::int16_t",
    "ushort": "std::uint16_t",
    "int": "std::int32_t",
    "uint": "std::uint32_t",
    "long": "std::int64_t",
    "ulong": "std::uint64_t",
    "string": "std::string",
}

# The standard header that each pattern of code needs.
STANDARD_HEADERS = {name: f"std::{name}" for name in ("array", "optional", "string", "variant", "vector")} | {
    "cstdint": r"std::u?int\d",
    "type_traits": "std::is_same_v",
}

COLUMN_LIMIT = 120


def generate(schema: Schema) -> dict[str, str]:
    """The unformatted text of each header, by its path."""
    files = {}
    for layer in LAYERS:
        described = []
        for header in layer.headers:
            definitions = in_dependency_order([d for d in schema.values() if header_of(d) is header], header)
            files[header.path] = structs_header(layer, header, definitions)
            described += definitions
        files[layer.descriptions] = descriptions_header(layer, described)
    return files


def header_of(definition: Definition) -> Header | None:
    headers = [header for layer in LAYERS for header in layer.headers]
    found = [header for header in headers if definition.name in header.names.split()]
    found += [header for header in headers if definition.file in header.files.split()]
    if not found and definition.name not in HAND_WRITTEN:
        raise SchemaError(f"{definition.name}: give {definition.file}.fbs a header in protocol/generator/cpp_layout.py")
    return found[0] if found else None


def name_of(definition: Definition) -> str:
    return NAMES.get(definition.name, definition.name)


def member_of(table: Table, field: Field) -> str:
    return NAMES.get(f"{table.name}.{field.name}", field.name)


def type_text(kind: Type, list_template: str = "std::vector", scope: str = "") -> str:
    """`scope` goes in front of the types of storage, which have a namespace of their own."""
    match kind:
        case Primitive():
            return kind.alias or PRIMITIVES.get(kind.name, kind.name)
        case List():
            return f"{list_template}<{type_text(kind.item, scope=scope)}>"
    return (scope if kind.file == "storage" else "") + name_of(kind)


def field_type_text(field: Field, list_template: str = "std::vector", scope: str = "") -> str:
    text = type_text(field.type, list_template, scope)
    return f"std::optional<{text}>" if field.nullable else text


def initializer(field: Field) -> str:
    kind, default = field.type, field.default
    if field.has_initial:
        return "{" + json.dumps(default).removeprefix("[").removesuffix("]") + "}"
    if isinstance(kind, Struct) and not field.nullable and kind.name not in HAND_WRITTEN:
        return "{}"
    if isinstance(kind, Enum) and default is not None:
        return f" = {name_of(kind)}::{default}"
    if not isinstance(kind, Primitive) or not isinstance(default, int | float):
        return ""
    if kind.alias in IDS:
        return f" = {kind.alias}::{'Server' if kind.alias == 'PlayerId' else 'None'}"
    if isinstance(default, int) and default >= 2**31 and kind.name in ("uint", "ulong"):
        return " = 0x" + f"{default:_X}".replace("_", "'")
    return f" = {json.dumps(default)}" + ("F" if kind.name == "float" and isinstance(default, float) else "")


def needed_by(definition: Definition, header: Header) -> list[Definition]:
    """The definitions that must be complete before this one. A SharedList of tables needs only a declaration."""
    if isinstance(definition, Union):
        return list(definition.members)
    needed = []
    for field in definition.fields if isinstance(definition, Table) else []:
        kind = field.type
        while isinstance(kind, List):
            kind = kind.item
        if isinstance(kind, Definition) and not (header.shared_lists and field.type == List(kind) and is_table(kind)):
            needed.append(kind)
    return needed


def is_table(kind: Type) -> bool:
    return isinstance(kind, Table)


def in_dependency_order(definitions: list[Definition], header: Header) -> list[Definition]:
    """The schemas' order, except that a definition moves ahead of its first use."""
    ordered: list[Definition] = []

    def place(definition: Definition, users: list[Definition]) -> None:
        if definition in users:
            raise SchemaError(f"{definition.name}: contains itself")
        if definition in definitions and definition not in ordered:
            for needed in needed_by(definition, header):
                place(needed, [*users, definition])
            ordered.append(definition)

    for definition in definitions:
        place(definition, [])
    return ordered


def documented(code: str, doc: str) -> str:
    """Puts the comment after a member if both fit on one line, and otherwise above it."""
    if not doc:
        return code
    trailing = f"{code}  ///< {doc}"
    return trailing if len(trailing) + 4 <= COLUMN_LIMIT else f"/// {doc}\n{code}"


def struct_text(table: Table, header: Header) -> str:
    name = name_of(table)
    list_template = "SharedList" if header.shared_lists else "std::vector"
    lines = [
        documented(f"{field_type_text(field, list_template)} {member_of(table, field)}{initializer(field)};", field.doc)
        for field in table.fields
    ]
    if table.name in MEMBER_FUNCTIONS:
        lines += ["", MEMBER_FUNCTIONS[table.name]]
    if header.comparable or table.name in ALSO_COMPARABLE:
        lines.append(f"bool operator==(const {name}&) const = default;")
    return "\n".join([f"struct {name} {{", *lines, "};"])


def declaration(definition: Definition, header: Header) -> str:
    name = name_of(definition)
    match definition:
        case Table():
            return struct_text(definition, header)
        case Union():
            return f"using {name} = std::variant<{', '.join(map(name_of, definition.members))}>;"
        case Enum():
            if any(value.doc for value in definition.values):
                values = "".join(f"\n{documented(value.name + ',', value.doc)}" for value in definition.values) + "\n"
            else:
                values = ", ".join(value.name for value in definition.values)
            return f"enum class {name} : {PRIMITIVES[definition.underlying]} {{{values}}};"
        case Struct() if len({field.type for field in definition.fields}) == 1:
            return f"using {name} = std::array<{type_text(definition.fields[0].type)}, {len(definition.fields)}>;"
    raise SchemaError(f"{definition.name}: a struct becomes a std::array, so its fields must all have one type")


def structs_header(layer: Layer, header: Header, definitions: list[Definition]) -> str:
    blocks = []
    for index, definition in enumerate(definitions):
        if definition.name in HAND_WRITTEN:
            continue
        if isinstance(definition, Table):
            lists = [field.type for field in definition.fields]
            blocks += [f"struct {name_of(later)};" for later in definitions[index:] if List(later) in lists]
        blocks.append((f"/// {definition.doc}\n" if definition.doc else "") + declaration(definition, header))
    return header_text(header.includes, header.summary, layer.namespace, "\n\n".join(blocks))


def description(definition: Definition, scope: str) -> str:
    name = scope + name_of(definition)
    start = f"template <> inline constexpr auto description<{name}> ="
    if isinstance(definition, Enum) and not definition.open_ended:
        return f"{start}\n    choices({', '.join(json.dumps(snake_case(value.name)) for value in definition.values)});"
    if not isinstance(definition, Table):
        return ""
    text = f'{start} record("{definition.key}"'
    checks = ""
    for field in definition.fields:
        member = f"{name}::{member_of(definition, field)}"
        text += f',\n    {"required" if field.mandatory else "field"}("{field.name}", &{member})'
        if definition.name in HAND_WRITTEN:
            checks += f"\nstatic_assert(std::is_same_v<decltype({member}), {field_type_text(field, scope=scope)}>);"
    return f"{text});{checks}"


def descriptions_header(layer: Layer, definitions: list[Definition]) -> str:
    scope = layer.namespace.removeprefix("tumble").removeprefix("::")
    blocks = [description(definition, scope and f"{scope}::") for definition in definitions]
    body = "\n\n".join(["// clang-format off", *filter(None, blocks), "// clang-format on"])
    return header_text(layer.includes, "The field lists, in the order of the schemas.", "tumble::reflect", body)


def header_text(includes: str, summary: str, namespace: str, body: str) -> str:
    lines = [f"// {BANNER}", "#pragma once", ""]
    lines += [f"#include <{name}>" for name, pattern in STANDARD_HEADERS.items() if re.search(pattern, body)]
    lines += [f'#include "{path}"' for path in includes.split()]
    lines += ["", f"// {summary}"] if summary else [""]
    return "\n".join([*lines, f"namespace {namespace} {{", "", body, "", f"}}  // namespace {namespace}", ""])
