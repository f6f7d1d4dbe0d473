"""Builds the Godot addon as a zip, from a libtumble that is already built."""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SDK = Path(__file__).resolve().parents[1]
ROOT = SDK.parents[1]
HEADER = ROOT / "sdk/c/include/tumble.h"

# What every Linux desktop has, and a process can hold only one copy of.
SYSTEM_LIBRARY = re.compile(r"(ld-linux.*|libc|libm|libdl|librt|libpthread|libgcc_s|libstdc\+\+)\.so")


def run(*command: str | Path, cwd: Path | None = None) -> str:
    try:
        return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"build_addon.py: {error}")


def reflection() -> str:
    """A C++ header that lists the fields of tumble.h's structs, and its constants."""
    source = re.sub(r"/\*.*?\*/", "", HEADER.read_text(), flags=re.S)
    lines = ["#pragma once", "#include <tumble.h>"]
    for struct, body in re.findall(r"typedef struct (\w+) \{\s*uint32_t size;(.*?)\}", source, flags=re.S):
        visits = "".join(f'visit("{name}", record.{name}); ' for name in re.findall(r"(\w+)(?:\[\d+\])?;", body))
        lines.append(f"void for_each_field({struct}& record, auto visit) {{ {visits}}}")
    visits = "".join(f'visit("{name}", TUMBLE_{name}); ' for name in re.findall(r"TUMBLE_(\w+) =", source))
    return "\n".join([*lines, f"void for_each_constant(auto visit) {{ {visits}}}", ""])


def compile_extension(compiler: str, headers: Path, output: Path, *link: str | Path) -> None:
    flags = ["-std=c++20", "-O2", "-Wall", "-Wextra", "-Wshadow", "-shared", "-s", "-fvisibility=hidden"]
    includes = [f"-I{folder}" for folder in (ROOT, HEADER.parent, headers)]
    run(compiler, *flags, *includes, SDK / "native/extension.cpp", "-o", output, *link)


def add_linux(library: Path, headers: Path, folder: Path) -> list[Path]:
    """Gives the extension, and then what it needs.

    The loader shares libraries by name, so each copy gets a name of its own. Otherwise it could stand in for the
    system's OpenSSL, say, in another part of Godot.
    """
    folder.mkdir(parents=True)
    extension = folder / "libtumble_godot.so"
    compile_extension(os.environ.get("CXX", "g++"), headers, extension, "-fPIC", library)
    listing = run("ldd", library)
    if "not found" in listing:
        sys.exit(f"build_addon.py: {library} needs a library that this machine lacks:\n{listing}")
    found = re.findall(r"(\S+) => (.+) \(0x", listing)
    sources = {name: Path(path) for name, path in found if not SYSTEM_LIBRARY.match(name)}
    sources[run("patchelf", "--print-soname", library).strip()] = library
    names = {name: f"libtumble_{name.removeprefix('lib').split('.so')[0]}.so" for name in sources}
    files = [extension, *(Path(shutil.copyfile(sources[name], folder / names[name])) for name in sources)]
    run("strip", "--strip-unneeded", *files)
    for file in files:
        # One change a run: patchelf 0.14 can corrupt a file when it makes several.
        run("patchelf", "--set-soname", file.name, file)
        for needed in run("patchelf", "--print-needed", file).split():
            if needed in names:
                run("patchelf", "--replace-needed", needed, names[needed], file)
        run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", file)
    return files


def add_windows(library: Path, extension: Path | None, headers: Path, folder: Path) -> list[Path]:
    folder.mkdir(parents=True)
    output = folder / "tumble_godot.dll"
    if extension:
        shutil.copyfile(extension, output)
    else:
        compile_extension("x86_64-w64-mingw32-g++-posix", headers, output, "-static", library)
    return [output, Path(shutil.copyfile(library, folder / library.name))]


def manifest(addon: Path, platforms: dict[str, list[Path]]) -> str:
    """The .gdextension file. Godot copies its dependencies beside an exported game."""
    lines = ["[configuration]", 'entry_symbol = "tumble_godot_init"', 'compatibility_minimum = "4.4"', "[libraries]"]
    lines += [f'{tags}.single = "{files[0].relative_to(addon)}"' for tags, files in platforms.items()]
    lines.append("[dependencies]")
    for tags, files in platforms.items():
        entries = ", ".join(f'"{file.relative_to(addon)}": ""' for file in files[1:])
        lines.append(f"{tags} = {{{entries}}}")
    return "\n".join([*lines, ""])


def existing(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text).absolute()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the zip to write")
    parser.add_argument("--godot", required=True, help="a Godot editor, which writes the extension's header")
    parser.add_argument("--linux", type=existing, metavar="libtumble.so", required=True)
    parser.add_argument("--windows", type=existing, metavar="tumble.dll")
    parser.add_argument("--windows-extension", type=existing, metavar="DLL", help="default: compiled with MinGW")
    parser.add_argument("--notices", type=existing, metavar="FILE", help="becomes THIRD-PARTY-NOTICES")
    options = parser.parse_args()
    if options.windows_extension and not options.windows:
        parser.error("--windows-extension needs --windows")

    with tempfile.TemporaryDirectory() as temporary:
        headers = Path(temporary)
        godot = Path(shutil.which(options.godot) or parser.error(f"{options.godot} is not a program")).absolute()
        run(godot, "--headless", "--dump-gdextension-interface", cwd=headers)
        (headers / "tumble_reflection.h").write_text(reflection())

        addon = headers / "zip/addons/tumble"
        shutil.copytree(SDK / "addon", addon)
        shutil.copytree(SDK / "football", addon / "football")
        linux = "linux." + platform.machine().replace("aarch64", "arm64")
        platforms = {linux: add_linux(options.linux, headers, addon / "bin/linux")}
        if options.windows:
            platforms["windows.x86_64"] = add_windows(
                options.windows, options.windows_extension, headers, addon / "bin/windows"
            )
        (addon / "tumble.gdextension").write_text(manifest(addon, platforms))
        if options.notices:
            shutil.copyfile(options.notices, addon / "THIRD-PARTY-NOTICES")
        else:
            print("build_addon.py: without --notices, the zip is not fit to give to others", file=sys.stderr)
        options.output.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(shutil.make_archive(str(headers / "addon"), "zip", headers / "zip"), options.output)


if __name__ == "__main__":
    main()
