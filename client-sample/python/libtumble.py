"""The part of tumble.h that a game needs, through ctypes. TUMBLE_LIBRARY may give the library's path."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_double, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from typing import Any, Self

ABI_MAJOR = 1
NOT_FOUND = 2


class Kind(IntEnum):
    CLOSED = 1
    JOINED = 2
    RESULT = 3
    MESSAGE = 4
    VALUE = 5


class Vec3(ctypes.Structure):
    x: float
    y: float
    z: float
    _fields_ = [(axis, c_double) for axis in "xyz"]


class Quat(ctypes.Structure):
    _fields_ = [(axis, c_double) for axis in "xyzw"]


class Sized(ctypes.Structure):
    """A struct that tells the library its size, and so may leave out the fields at its end."""

    def __init__(self, **fields: object) -> None:
        super().__init__(size=ctypes.sizeof(self), **fields)


class Options(Sized):
    _fields_ = [
        *[(name, c_uint32) for name in ("size", "flags")],
        *[(name, c_double) for name in ("timeout", "interpolation_delay")],
        *[(name, c_char_p) for name in ("token", "ca_file", "name")],
    ]


class Session(Sized):
    player: int
    _fields_ = [("size", c_uint32), ("flags", c_uint32), ("state", c_int32), ("role", c_int32), ("player", c_uint64)]


class Notice(Sized):
    kind: int
    request: int
    code: int
    name: bytes
    text: bytes
    json: bytes
    _fields_ = [
        ("size", c_uint32),
        ("kind", c_int32),
        ("request", c_uint32),
        ("code", c_int32),
        *[(name, c_uint64) for name in ("tick", "body", "other", "joint")],
        *[(name, Vec3) for name in ("point", "normal")],
        *[(name, c_double) for name in ("t", "speed", "impulse")],
        *[(name, c_char_p) for name in ("name", "text", "json")],
    ]


class Input(Sized):
    _fields_ = [
        *[(name, c_uint32) for name in ("size", "held")],
        *[(name, c_uint64) for name in ("pressed", "body")],
        *[(name, Vec3) for name in ("move", "aim")],
        ("jump", c_double),
    ]


class Body(Sized):
    id: int
    owner: int
    position: Vec3
    name: bytes
    tag: bytes
    _fields_ = [
        *[(name, c_uint32) for name in ("size", "flags")],
        *[(name, c_uint64) for name in ("id", "owner")],
        ("motion", c_int64),
        ("mass", c_double),
        ("position", Vec3),
        ("rotation", Quat),
        *[(name, Vec3) for name in ("velocity", "angular_velocity")],
        *[(name, c_char_p) for name in ("name", "tag", "data")],
    ]


class TumbleError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def load() -> ctypes.CDLL:
    """Every function that returns a status raises TumbleError instead."""
    library = ctypes.CDLL(os.environ.get("TUMBLE_LIBRARY", f"libtumble.so.{ABI_MAJOR}"))
    if library.tumble_abi_version() >> 16 != ABI_MAJOR:
        raise OSError("this libtumble has another major version")
    library.tumble_last_error.restype = c_char_p
    library.tumble_destroy.argtypes = [c_void_p]
    library.tumble_destroy.restype = None

    def check(status: Any, *_call: object) -> Any:
        if status != 0:
            raise TumbleError(status, library.tumble_last_error().decode())

    signatures: dict[str, list[Any]] = {
        "connect": [c_char_p, POINTER(Options), POINTER(c_void_p)],
        "close": [c_void_p],
        "get_session": [c_void_p, POINTER(Session)],
        "poll": [c_void_p, c_double, POINTER(c_uint32)],
        "get_notice": [c_void_p, c_uint32, POINTER(Notice)],
        "join": [c_void_p, c_char_p, c_void_p, POINTER(c_uint32)],
        "command": [c_void_p, c_char_p, POINTER(c_uint32)],
        "set_input": [c_void_p, POINTER(Input)],
        "get_bodies": [c_void_p, POINTER(Body), c_uint32, POINTER(c_uint32)],
        "get_value": [c_void_p, c_char_p, POINTER(c_char_p)],
    }
    for name, arguments in signatures.items():
        function = getattr(library, f"tumble_{name}")
        function.argtypes = arguments
        function.errcheck = check
    return library


class Client:
    """The text in a Notice or a Body must be read before the next poll."""

    def __init__(self, address: str, name: str = "", token: str = "") -> None:
        self.library = load()
        self.handle = c_void_p()
        options = Options(name=name.encode(), token=token.encode())
        self.library.tumble_connect(address.encode(), options, byref(self.handle))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.library.tumble_destroy(self.handle)
        self.handle = c_void_p()

    @property
    def player(self) -> int:
        session = Session()
        self.library.tumble_get_session(self.handle, session)
        return session.player

    def close(self) -> None:
        self.library.tumble_close(self.handle)

    def join(self, world: str = "main") -> int:
        request = c_uint32()
        self.library.tumble_join(self.handle, world.encode(), None, request)
        return request.value

    def command(self, json: str) -> int:
        request = c_uint32()
        self.library.tumble_command(self.handle, json.encode(), request)
        return request.value

    def set_input(self, move: Vec3, aim: Vec3, pressed: int = 0) -> None:
        self.library.tumble_set_input(self.handle, Input(move=move, aim=aim, pressed=pressed))

    def poll(self, seconds: float) -> Iterator[Notice]:
        count = c_uint32()
        self.library.tumble_poll(self.handle, seconds, count)
        for index in range(count.value):
            notice = Notice()
            self.library.tumble_get_notice(self.handle, index, notice)
            yield notice

    def bodies(self) -> list[Body]:
        count = c_uint32()
        self.library.tumble_get_bodies(self.handle, None, 0, count)
        bodies = (Body * count.value)(*[Body()][: count.value])
        self.library.tumble_get_bodies(self.handle, bodies, count.value, count)
        return list(bodies)

    def value(self, key: str) -> str | None:
        value = c_char_p()
        try:
            self.library.tumble_get_value(self.handle, key.encode(), value)
        except TumbleError as error:
            if error.status == NOT_FOUND:
                return None
            raise
        return (value.value or b"").decode()
