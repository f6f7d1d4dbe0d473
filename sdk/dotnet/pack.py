#!/usr/bin/env python3
"""Builds the NuGet package and the archive for Unity's package manager. It needs dotnet on PATH, and no network."""

import argparse
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
UNITY_NAME = "com.tumble.client"


@dataclass(frozen=True)
class Platform:
    """Each is for x86-64. Both runtimes find `library` by the name "tumble"."""

    library: str
    magic: bytes
    nuget_runtime: str
    unity_system: str
    unity_target: str


PLATFORMS = {
    "linux": Platform("libtumble.so", b"\x7fELF", "linux-x64", "Linux", "Linux64"),
    "windows": Platform("tumble.dll", b"MZ", "win-x64", "Windows", "Win64"),
}

# Unity loads the library in the editor and in players of its own system, and nowhere else.
PLUGIN_META = """\
PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: {system}
  - first:
      Standalone: {target}
    second:
      enabled: 1
      settings:
        CPU: x86_64
"""


def project_version() -> str:
    found = re.search(r"project\(Tumble VERSION (\S+)", (HERE.parents[1] / "CMakeLists.txt").read_text())
    return found[1] if found else sys.exit("pack: CMakeLists.txt states no version")


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


def pack_nuget(work: Path, out: Path, version: str, libraries: dict[Platform, bytes], extra: dict[str, bytes]) -> Path:
    native = {f"runtimes/{p.nuget_runtime}/native/{p.library}": library for p, library in libraries.items()}
    write_files(work / "packed", native | extra)
    # The only source is a folder without packages, since nothing is to be fetched.
    flags: list[str | Path] = [
        "--source",
        work / "packed",
        "--artifacts-path",
        work / "artifacts",
        "--output",
        out,
        "--verbosity",
        "quiet",
    ]
    properties = [f"-p:Version={version}", f"-p:PackedFiles={work / 'packed'}"]
    subprocess.run(["dotnet", "pack", HERE / "src", "--disable-build-servers", *flags, *properties], check=True)
    return out / f"Tumble.Client.{version}.nupkg"


def meta_of(path: Path, name: str) -> str:
    """Unity ignores a package's file that has no .meta. Its GUID follows from its name, so upgrades keep it."""
    head = f"fileFormatVersion: 2\nguid: {uuid.uuid5(uuid.NAMESPACE_URL, f'{UNITY_NAME}/{name}').hex}\n"
    for platform in PLATFORMS.values():
        if path.name == platform.library:
            return head + PLUGIN_META.format(system=platform.unity_system, target=platform.unity_target)
    return head + ("folderAsset: yes\n" if path.is_dir() else "")


def pack_unity(work: Path, out: Path, version: str, libraries: dict[Platform, bytes], extra: dict[str, bytes]) -> Path:
    manifest = {
        "name": UNITY_NAME,
        "version": version,
        "displayName": "Tumble",
        "description": "A client of the Tumble physics server, with prediction",
        "unity": "2021.3",
    }
    assembly = {"name": "Tumble.Client", "allowUnsafeCode": True, "noEngineReferences": True}
    files = extra | {
        "package.json": json.dumps(manifest, indent=2).encode(),
        "README.md": (HERE / "README.md").read_bytes(),
        "Runtime/Tumble.Client.asmdef": json.dumps(assembly, indent=2).encode(),
    }
    for source in (HERE / "src").rglob("*.cs"):
        name = source.relative_to(HERE / "src")
        if name.parts[0] not in ("bin", "obj"):
            # An assembly definition has no setting for nullable annotations.
            text = source.read_bytes()
            files[f"Runtime/{name.as_posix()}"] = text if b"#nullable enable" in text else b"#nullable enable\n" + text
    files |= {f"Runtime/Plugins/{p.unity_system}/x86_64/{p.library}": library for p, library in libraries.items()}

    package = work / "package"
    write_files(package, files)
    for path in list(package.rglob("*")):
        path.with_name(f"{path.name}.meta").write_text(meta_of(path, path.relative_to(package).as_posix()))
    archive = out / f"{UNITY_NAME}-{version}.tgz"
    with tarfile.open(archive, "w:gz", compresslevel=6, format=tarfile.USTAR_FORMAT) as tar:
        tar.add(package, "package")
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--linux", type=Path, metavar="FILE.so", help="libtumble for Linux on x86-64")
    parser.add_argument("--windows", type=Path, metavar="FILE.dll", help="libtumble for Windows on x86-64")
    parser.add_argument("--notices", type=Path, metavar="FILE", help="the notices of their third-party code")
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="where the two packages go")
    options = parser.parse_args()
    try:
        libraries = {}
        for name, platform in PLATFORMS.items():
            if path := getattr(options, name):
                libraries[platform] = path.read_bytes()
                if not libraries[platform].startswith(platform.magic):
                    parser.error(f"--{name}: {path} is not a library for {platform.unity_system}")
        if not libraries:
            parser.error("give --linux, --windows or both")
        extra = {"THIRD-PARTY-NOTICES.txt": options.notices.read_bytes()} if options.notices else {}
        options.output.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as work:
            for pack in (pack_nuget, pack_unity):
                print(pack(Path(work), options.output.resolve(), project_version(), libraries, extra))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"pack: {error}")


if __name__ == "__main__":
    main()
