"""Unzips the addon into a fresh project outside the checkout, and has Godot play against real servers.

With FREEZE=VERSION, it also writes the public API to tests/compat/VERSION/samples/godot/api.txt.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

TESTS = Path(__file__).resolve().parent
FOOTBALL = TESTS.parents[2] / "server/scenes/football.json"
COMPAT = TESTS.parents[2] / "tests/compat"
NAMES = ["bodies", "driving", "level", "joins", "link", "football", "compat"]
TIMEOUT_SECONDS = 300

# A script that lacks a type, or that Godot would warn of, fails to load.
STRICT = "\n[debug]\n" + "".join(
    f"gdscript/warnings/{setting}\n"
    for setting in [
        "exclude_addons=false",
        "directory_rules={}",
        "untyped_declaration=2",
        "unused_variable=2",
        "unused_parameter=2",
        "shadowed_variable=2",
        "shadowed_variable_base_class=2",
        "confusable_local_declaration=2",
    ]
)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class Project:
    def __init__(self, folder: Path, godot: str, addon: Path) -> None:
        self.folder, self.godot = folder, godot
        shutil.unpack_archive(addon, folder)
        shutil.copytree(TESTS, folder / "tests", ignore=shutil.ignore_patterns("scenes", "*.py"))
        (folder / "project.godot").write_text((TESTS.parent / "project.godot").read_text() + STRICT)
        # Godot crashes if it quits too soon after it first meets any extension (godotengine/godot#111048).
        self.run("--import", "--frame-delay", "1000")

    def run(self, *arguments: str | Path, window: bool = False, token: str = "") -> str:
        """Godot goes on after an error in a script, so any error that it prints fails the run."""
        windowed = ["xvfb-run", "--auto-servernum", self.godot, "--audio-driver", "Dummy", "--resolution", "960x540"]
        start = windowed if window else [self.godot, "--headless"]
        home = {f"XDG_{kind}_HOME": str(self.folder.parent / "home") for kind in ("CACHE", "CONFIG", "DATA")}
        output = ""
        with subprocess.Popen(
            ["timeout", str(TIMEOUT_SECONDS), *start, "--no-header", "--path", self.folder, *arguments],
            env=os.environ | home | {"TUMBLE_TOKEN": token},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as godot:
            for line in godot.stdout or []:
                if "ERROR:" in line and "ERROR:" not in output:
                    threading.Timer(2, godot.terminate).start()  # By then it has printed where the error was.
                output += line
        if godot.returncode != 0 or "ERROR:" in output:
            sys.exit(f"{output}\nGodot failed, with status {godot.returncode}")
        return output

    def test(self, script: str, address: str, screenshot: Path | None = None, token: str = "") -> None:
        arguments = [address, str(screenshot)] if screenshot else [address]
        print(f"==> {script}", flush=True)
        output = self.run("--script", script, "--", *arguments, window=bool(screenshot), token=token)
        print(output, end="", flush=True)
        if "passed" not in output.splitlines():
            sys.exit(f"{script} did not finish")


@contextmanager
def serving(tumble: Path, *flags: str | Path) -> Iterator[str]:
    command: list[str | Path] = [tumble, "serve", "--port", "0", "--http-port", "0", "--log-level", "error", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            ready = server.stdout.readline() or sys.exit("the server did not start")
            yield f"127.0.0.1:{json.loads(ready)['port']}"
        finally:
            server.terminate()


def check_releases(project: Project, tumble: Path) -> None:
    """Each release's list of public names may only grow, and its sample must still run."""
    offered = set(project.run("--script", "tests/list_api.gd").splitlines()) - {""}
    if frozen := os.environ.get("FREEZE"):
        (COMPAT / frozen / "samples/godot/api.txt").write_text("".join(line + "\n" for line in sorted(offered)))
    for folder in sorted(COMPAT.glob("*/samples/godot")):
        release = folder.parents[1].name
        if not (folder / "api.txt").exists():
            sys.exit(f"{folder} has no api.txt: run FREEZE={release} ./dev godot")
        if gone := set((folder / "api.txt").read_text().splitlines()) - offered:
            sys.exit(f"{release} promised these, which are gone or changed:\n" + "\n".join(sorted(gone)))
        shutil.copytree(folder, project.folder / release, dirs_exist_ok=True)
        with serving(tumble, "--scene", folder / "scene.json") as address:
            project.test(f"{release}/sample.gd", address)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("addon", type=Path, help="the zip")
    parser.add_argument("--godot", required=True)
    parser.add_argument("--tumble", type=Path, required=True, help="the server")
    parser.add_argument("--screenshots", type=Path, metavar="FOLDER", help="gets football.png and bodies.png")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    options = parser.parse_args()
    if options.screenshots:
        options.screenshots.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        project = Project(folder / "a game", options.godot, options.addon)
        scenes = Path(shutil.copytree(TESTS / "scenes", folder / "scenes"))
        project.run("--script", "tests/export_level.gd", "--", scenes / "level.glb")
        print(output_of(options.tumble, "check", scenes / "level.json"), end="")
        key = folder / "tumble.key"
        key.touch(mode=0o600)
        key.write_text(output_of(options.tumble, "keygen"))

        for name in options.only:
            if name == "compat":
                check_releases(project, options.tumble)
                continue
            keyed = name == "football"
            yard = ["--scene", scenes / "yard.json", "--scenes", scenes]
            flags = ["--scene", FOOTBALL, "--key-file", key] if keyed else yard
            with serving(options.tumble, *map(str, flags)) as address:
                mint = [options.tumble, "token", "--key-file", key, "--server", address, "--name", "Ada"]
                drawn = options.screenshots and name in ("bodies", "football")
                screenshot = options.screenshots.resolve() / f"{name}.png" if drawn else None
                project.test(f"tests/test_{name}.gd", address, screenshot, output_of(*mint) if keyed else "")


if __name__ == "__main__":
    main()
