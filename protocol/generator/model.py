"""The schemas as messages, with the attributes of basics.fbs applied and the details of FlatBuffers left behind."""

import re
from dataclasses import dataclass, field

BANNER = "Generated from protocol/schema by ./dev generate. Do not edit."

# The largest value of each unsigned type.
UNSIGNED = {"ubyte": 2**8 - 1, "ushort": 2**16 - 1, "uint": 2**32 - 1, "ulong": 2**64 - 1}
REALS = ("float", "double")

# The values of the attribute `alias`. An id is 0 for "none", or for the server.
IDS = ("BodyId", "JointId", "PlayerId")
REFERENCES = ("BodyRef", "JointRef")
ALIASES = dict.fromkeys((*IDS, *REFERENCES, "Tick"), "ulong") | {"RequestId": "uint", "ShapeId": "uint"}


class SchemaError(Exception):
    """A schema says something that cannot be generated."""


def snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


@dataclass(eq=False)
class Definition:
    name: str
    file: str  # "body" for body.fbs
    doc: str

    @property
    def key(self) -> str:
        """Its name in JSON and Lua."""
        return snake_case(self.name)


@dataclass(frozen=True)
class Primitive:
    """A number, a boolean or a string."""

    name: str  # As in a schema: "ulong"
    alias: str = ""


@dataclass(frozen=True)
class List:
    item: "Type"


Type = Primitive | List | Definition
Default = bool | int | float | str | list[float] | None


@dataclass
class Field:
    name: str
    doc: str
    type: Type
    mandatory: bool
    nullable: bool
    # An enum's is the name of a value. None for a nullable field, and for a type without a literal, such as a table.
    default: Default
    has_initial: bool


@dataclass(eq=False)
class Table(Definition):
    fields: list[Field] = field(default_factory=list)

    @property
    def inline_union(self) -> "Union | None":
        """The union in a field called `type`. In JSON and Lua its keys lie among the table's own."""
        return next((f.type for f in self.fields if f.name == "type" and isinstance(f.type, Union)), None)

    @property
    def own_fields(self) -> list[Field]:
        """The fields apart from the inline union."""
        return [f for f in self.fields if f.type is not self.inline_union]


@dataclass(eq=False)
class Struct(Definition):
    """A fixed count of numbers, which is an array in JSON and Lua."""

    fields: list[Field] = field(default_factory=list)


@dataclass(eq=False)
class Enum(Definition):
    underlying: str = "ubyte"
    values: list[Definition] = field(default_factory=list)  # They count up from 0.
    open_ended: bool = False


@dataclass(eq=False)
class Union(Definition):
    members: list[Table] = field(default_factory=list)


# By name. Those of one file are in the order of their declarations.
Schema = dict[str, Definition]
