"""Writes the C# that follows from tumble.h: its imports and structs, and their public forms."""

import re

from .c_header import Constant, Function, Header, Variable
from .csharp_text import FOLDER, block, mirror_of, paragraphs, pascal_case, source_file, summary

SOURCE = "sdk/c/include/tumble.h"

TYPES = {
    "void": "void",
    "char": "byte",
    "double": "double",
    "int32_t": "int",
    "int64_t": "long",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    "TumbleId": "ulong",
    "TumbleRequest": "uint",
    "TumbleStatus": "Status",
    "TumbleVec3": "Vec3",
    "TumbleQuat": "Quat",
}

# By the prefix of their constants. The header's other enums are flags, each of which becomes a bool.
ENUMS = {
    "TUMBLE_": "Status",
    "TUMBLE_STATE_": "ConnectionState",
    "TUMBLE_ROLE_": "Role",
    "TUMBLE_NOTICE_": "NoticeKind",
    "TUMBLE_CHANGE_": "BodyChange",
    "TUMBLE_EVENT_": "EventStatus",
    "TUMBLE_CLOSE_": "CloseReason",
    "TUMBLE_MOTION_": "BodyMotion",
    "TUMBLE_JOINT_": "JointKind",
    "TUMBLE_MEMORY_": "MemoryKind",
}

# The structs that a program fills in, and those that it reads: each one's declaration and comment.
GIVEN = {
    "TumbleOptions": ("sealed partial class ConnectOptions", "How to connect. Zero is every number's default."),
    "TumbleJoin": ("sealed class JoinOptions", "What to receive of a world, and whether to predict."),
    "TumbleMatch": ("sealed class MatchOptions", "A world to create from one of the server's scenes."),
    "TumbleInput": ("struct InputState", "What the player does. In Unity's axes, +z is a vehicle's throttle."),
}
READ = {
    "TumbleSession": ("Session", "The connection and its clocks, as of the last poll."),
    "TumbleBody": ("Body", "A body as it is to be drawn now: predicted and smoothed, or else interpolated."),
    "TumbleVehicle": ("VehicleState", "What a vehicle's engine is doing."),
    "TumbleWheel": ("WheelState", "A wheel as it is to be drawn now."),
    "TumbleJoint": ("JointInfo", "What it takes to draw a joint. Anchors and axes are in each body's own frame."),
    "TumbleMemoryEntry": ("MemoryEntry", "A value that the control script keeps for the driven body."),
}


def prefix_of(constants: list[Constant]) -> str:
    first = "_".join(constants[0].name.split("_")[:2]) + "_"
    return first if all(constant.name.startswith(first) for constant in constants) else "TUMBLE_"


def type_of(c_type: str) -> str:
    if c_type.startswith("TumbleClient"):
        return "out ClientHandle" if c_type.endswith("**") else "ClientHandle"
    base = c_type.rstrip("*")
    return TYPES.get(base, base) + c_type.removeprefix(base)


def scalars_of(field: Variable) -> list[str]:
    """An array becomes one field for each item."""
    name = pascal_case(field.name)
    return [f"{'Axis' if name == 'Axes' else name}{i}" for i in range(field.count)] or [name]


def import_of(function: Function) -> list[str]:
    # A SafeHandle cannot be passed while it is being released.
    released = function.name == "tumble_destroy"
    parameters = ", ".join(f"{'IntPtr' if released else type_of(p.type)} {p.name}" for p in function.parameters)
    return [
        "[DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]",
        f"public static extern {type_of(function.result)} {function.name}({parameters});",
    ]


def native_struct(name: str, fields: list[Variable]) -> list[str]:
    lines = [f"public {type_of(field.type)} {scalar};" for field in fields for scalar in scalars_of(field)]
    return ["[StructLayout(LayoutKind.Sequential)]", *block(f"internal unsafe struct {name}", lines)]


class Writer:
    def __init__(self, header: Header):
        self.enums = {prefix_of(constants): constants for constants in header.enums}

    def doc(self, text: str) -> list[str]:
        """Says the header's comment with the names of C#."""

        def rename(word: re.Match[str]) -> str:
            prefix = max((prefix for prefix in self.enums if word[0].startswith(prefix)), key=len)
            return f"`{word[0].removeprefix(prefix)}`"

        text = re.sub(r"TUMBLE_\w+_\.\.\.", "", text).replace(" ()", "").strip()
        return summary(re.sub(r"tumble_(\w+)\(\)", r"`\1`", re.sub(r"TUMBLE_\w+", rename, text)))

    def constants(self, prefix: str) -> list[tuple[str, Constant]]:
        return [(pascal_case(constant.name.removeprefix(prefix)), constant) for constant in self.enums[prefix]]

    def flags(self, field: Variable) -> list[tuple[str, Constant]]:
        return self.constants(field.doc.removesuffix("...")) if field.name == "flags" else []

    def enum(self, prefix: str, name: str) -> list[str]:
        lines = [line for key, c in self.constants(prefix) for line in [*self.doc(c.doc), f"{key} = {c.value},"]]
        access = "internal" if name in ("NoticeKind", "Status") else "public"
        return block(f"{access} enum {name}", lines)

    def given(self, native: str, fields: list[Variable]) -> list[str]:
        members, values = [], [f"Size = (uint)sizeof({native}),"]
        for field in fields[1:]:
            if flags := self.flags(field):
                members += [[*self.doc(flag.doc), f"public bool {name} {{ get; set; }}"] for name, flag in flags]
                values += ["Flags = 0", *(f"    | ({name} ? {flag.value}u : 0)" for name, flag in flags)]
                values[-1] += ","
                continue
            for name in scalars_of(field):
                kind, value = type_of(field.type), name
                if kind == "byte*":
                    kind, value = "string?", f"texts.Add({name}, nameof({name}))"
                elif kind == "Vec3":
                    value = f"axes.{mirror_of(field.name)}({name})"
                members.append([*self.doc(field.doc), f"public {kind} {name} {{ get; set; }}"])
                values.append(f"{name} = {value},")
        types = {field.type for field in fields}
        needs = [need for kind, need in (("TumbleVec3", "Axes axes"), ("char*", "NativeTexts texts")) if kind in types]
        convert = block(f"internal unsafe {native} ToNative({', '.join(needs)}) => new {native}", values)
        convert[-1] += ";"
        declaration, doc = GIVEN[native]
        return [*summary(doc), *block(f"public {declaration}", paragraphs([*members, convert]))]

    def read_field(self, field: Variable) -> tuple[str, str]:
        """Its public type, and how its value follows from the native struct."""
        kind, value = type_of(field.type), f"native.{pascal_case(field.name)}"
        if enum := ENUMS.get(field.doc.removesuffix("...")):
            return enum, f"({enum}){value}"
        if kind == "byte*":
            return "string", f"texts.Get({value})"
        if field.name in ("axis_a", "axis_b"):
            return kind, f"axes.JointAxis((JointKind)native.Kind, {value})"
        if kind in ("Vec3", "Quat"):
            return kind, f"axes.{'Rotation' if kind == 'Quat' else mirror_of(field.name)}({value})"
        return kind, value

    def read(self, native: str, fields: list[Variable]) -> list[str]:
        members, values = [], []
        for field in fields[1:]:
            if flags := self.flags(field):
                members.append(["private readonly uint _flags;"])
                values.append("_flags = native.Flags;")
                members += [[*self.doc(c.doc), f"public bool {key} => (_flags & {c.value}) != 0;"] for key, c in flags]
                continue
            kind, value = self.read_field(field)
            members.append([*self.doc(field.doc), f"public {kind} {pascal_case(field.name)} {{ get; }}"])
            values.append(f"{pascal_case(field.name)} = {value};")
        name, doc = READ[native]
        constructor = block(f"internal unsafe {name}(in {native} native, Axes axes, TextCache texts)", values)
        return [*summary(doc), *block(f"public readonly struct {name}", paragraphs([*members, constructor]))]


def generate(header: Header) -> dict[str, str]:
    writer = Writer(header)
    constants = [f"public const uint AbiVersion = {header.abi_version:#x};", 'private const string Library = "tumble";']
    imports = block(
        "internal static unsafe partial class Native", paragraphs([constants, *map(import_of, header.functions)])
    )
    structs = [native_struct(name, fields) for name, fields in header.structs.items() if name not in TYPES]
    files: dict[str, tuple[list[str], list[list[str]]]] = {
        "Native": (["System", "System.Runtime.InteropServices"], [imports, *structs]),
        "Constants": ([], [writer.enum(prefix, name) for prefix, name in ENUMS.items()]),
        "Options": ([], [writer.given(name, header.structs[name]) for name in GIVEN]),
        "State": ([], [writer.read(name, header.structs[name]) for name in READ]),
    }
    return {f"{FOLDER}/{name}.g.cs": source_file(SOURCE, *contents) for name, contents in files.items()}
