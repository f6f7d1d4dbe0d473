"""Reads the declarations of sdk/c/include/tumble.h, for generating bindings."""

import re
from dataclasses import dataclass

from .model import SchemaError

COMMENT = r"/\*(?:(?!\*/).)*\*/"


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    doc: str


@dataclass(frozen=True)
class Variable:
    """A struct's field or a function's parameter."""

    name: str
    type: str  # Without `const`: "char*"
    count: int = 0  # The length of an array, or 0.
    doc: str = ""


@dataclass(frozen=True)
class Function:
    name: str
    result: str
    parameters: list[Variable]


@dataclass(frozen=True)
class Header:
    abi_version: int
    enums: list[list[Constant]]
    structs: dict[str, list[Variable]]
    functions: list[Function]


def prose(comment: str) -> str:
    return " ".join(comment.removeprefix("/*").removesuffix("*/").split())


def plain_type(text: str) -> str:
    return text.replace("const ", "").strip()


def constants_of(body: str) -> list[Constant]:
    pattern = rf"{COMMENT}|(\w+) = (\d+),? *({COMMENT})?"
    found = re.findall(pattern, body, re.DOTALL)
    return [Constant(name, int(value), prose(doc)) for name, value, doc in found if name]


def fields_of(body: str) -> list[Variable]:
    """A comment belongs to the field on its line or below it, unless it starts with "These" and so is a group's."""
    fields = []
    pattern = rf"\s*({COMMENT})?\s*((?:const )?\w+\*?) ([\w, ]+)(?:\[(\d+)\])?; *({COMMENT})?"
    for above, kind, names, count, beside in re.findall(pattern, body, re.DOTALL):
        doc = prose(beside) or ("" if prose(above).startswith("These") else prose(above))
        fields += [Variable(name, plain_type(kind), int(count or 0), doc) for name in names.split(", ")]
    return fields


def function_of(result: str, name: str, parameters: str) -> Function:
    pairs = [] if parameters == "void" else [text.strip().rsplit(" ", 1) for text in parameters.split(",")]
    return Function(name, plain_type(result), [Variable(word, plain_type(kind)) for kind, word in pairs])


def read_header(text: str) -> Header:
    version = re.search(r"#define TUMBLE_ABI_VERSION (\w+)", text)
    if not version:
        raise SchemaError("tumble.h does not define TUMBLE_ABI_VERSION")
    enums = re.findall(r"^enum \{(.*?)\};", text, re.DOTALL | re.MULTILINE)
    structs = re.findall(r"^typedef struct (\w+) \{(.*?)^\}", text, re.DOTALL | re.MULTILINE)
    functions = re.findall(r"^TUMBLE_API (.+?) (tumble_\w+)\(([^)]*)\);", text, re.MULTILINE)
    return Header(
        int(version[1], 16),
        [constants_of(body) for body in enums],
        {name: fields_of(body) for name, body in structs},
        [function_of(*function) for function in functions],
    )
