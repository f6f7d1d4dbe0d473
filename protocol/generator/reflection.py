"""Compiles schemas with flatc, and reads the result, which is laid out by FlatBuffers' own reflection.fbs."""

import subprocess
import tempfile
from pathlib import Path

import flatbuffers

BASE_TYPES = "none tag bool byte ubyte short ushort int uint long ulong float double string vector object union array"

# The tables of reflection.fbs, with their fields in order, as far as they are read here.
FIELDS = {
    "Schema": "objects enums",
    "Object": "name fields is_struct minalign bytesize attributes documentation",
    "Field": "name type id offset default_integer default_real deprecated required key attributes documentation "
    "optional",
    "Enum": "name values is_union underlying_type attributes documentation",
    "EnumVal": "name value object union_type documentation",
    "Type": "base_type element index",
    "KeyValue": "key value",
}


class Node:
    """One table of a compiled schema."""

    def __init__(self, kind: str, data: bytes, pointer: int):
        self._fields = FIELDS[kind].split()
        self._data = data
        self._table = flatbuffers.Table(data, flatbuffers.Table(data, 0).Indirect(pointer))

    def _slot(self, field: str) -> int:
        return 4 + 2 * self._fields.index(field)

    def _offset(self, field: str) -> int:
        return int(self._table.Offset(self._slot(field)))

    def _items(self, field: str) -> list[int]:
        offset = self._offset(field)
        return [self._table.Vector(offset) + 4 * i for i in range(self._table.VectorLen(offset))] if offset else []

    def integer(self, field: str, width: str, default: int = 0) -> int:
        """`width` is "Int8", "Uint16" and so on."""
        return int(self._table.GetSlot(self._slot(field), default, getattr(flatbuffers.number_types, width + "Flags")))

    def flag(self, field: str) -> bool:
        return self.integer(field, "Uint8") != 0

    def real(self, field: str) -> float:
        return float(self._table.GetSlot(self._slot(field), 0.0, flatbuffers.number_types.Float64Flags))

    def text(self, field: str) -> str:
        offset = self._offset(field)
        return str(self._table.String(self._table.Pos + offset), "utf-8") if offset else ""

    def child(self, field: str, kind: str) -> "Node":
        return Node(kind, self._data, self._table.Pos + self._offset(field))

    def children(self, field: str, kind: str) -> list["Node"]:
        return [Node(kind, self._data, pointer) for pointer in self._items(field)]

    def base_type(self, field: str = "base_type") -> str:
        return BASE_TYPES.split()[self.integer(field, "Int8")]

    @property
    def name(self) -> str:
        """Without its namespace."""
        return self.text("name").rpartition(".")[2]

    @property
    def doc(self) -> str:
        """Its /// comment, as one line."""
        return " ".join(str(self._table.String(pointer), "utf-8").strip() for pointer in self._items("documentation"))

    @property
    def attributes(self) -> dict[str, str]:
        return {pair.text("key"): pair.text("value") for pair in self.children("attributes", "KeyValue")}


def compile_schemas(files: list[Path]) -> Node:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "all.fbs")
        root.write_text("".join(f'include "{file.name}";\n' for file in files))
        flags = ["--binary", "--schema", "--bfbs-comments", "-I", str(files[0].parent), "-o", folder]
        subprocess.run(["flatc", *flags, str(root)], check=True)
        return Node("Schema", root.with_suffix(".bfbs").read_bytes(), 0)
