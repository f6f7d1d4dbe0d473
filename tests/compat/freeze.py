"""Writes RELEASE/frozen from the programs as they are built now. Run it with `./dev build freeze_release`."""

import contextlib
import json
import shutil
import signal
import sys

import conversation
import files
import names
from programs import PROGRAMS
from releases import C_HEADER, NODE_MODULES, SCHEMAS, SOURCE, CompatCase, Release, output_of
from wire import Connection


def write_json(file, document):
    """A line for each item of a list, to keep the file short and its differences readable."""

    def entry(key, value):
        items = isinstance(value, list) and ",\n    ".join(json.dumps(item, ensure_ascii=False) for item in value)
        return f'  "{key}": ' + (f"[\n    {items}\n  ]" if items else json.dumps(value, ensure_ascii=False))

    file.write_text("{\n" + ",\n".join(entry(*item) for item in document.items()) + "\n}\n")


def freeze_declarations(case, release):
    shutil.copytree(SCHEMAS, release.schemas, ignore=lambda _, all: [name for name in all if not name.endswith(".fbs")])
    shutil.copy(C_HEADER, release.frozen)
    (release.frozen / "defaults.toml").write_text(output_of(PROGRAMS / "tumble", "check"))
    write_json(release.frozen / "scene.json", files.scene_summary(release.scene))


def freeze_names(case, release):
    offered = names.offered_to_all(case) | names.offered_with(case, release)
    (release.frozen / "names.txt").write_text("".join(line + "\n" for line in sorted(offered)))


def freeze_conversation(case, release):
    server = case.serve_scene(release.scene)
    conversation.write(release.frozen / "conversation.txt", conversation.record(case, release, server))


def freeze_storage(case, release):
    data = case.folder / "data"
    # A checkpoint holds the absolute paths of its scene's files, which should not be those of this machine.
    with contextlib.chdir(release.samples):
        server = case.serve_scene("/proc/self/cwd/scene.json", "--data-dir", data, TUMBLE_STORAGE_KEYFRAME_SECONDS=1)

    def spawn(name):
        body = {"name": name, "shape_type": "Sphere", "shape": {"radius": 0.5}, "position": {"x": 0, "y": 9, "z": 0}}
        connection.ask("Command", action_type="Spawn", action={"body": body})

    with Connection(server.address, release.schemas) as connection:
        welcome = connection.ask("Hello", version=2**32 - 1, identity="regular", admin_secret=server.admin_secret)
        connection.ask("JoinWorld")
        spawn("early")
        case.until(lambda: any(len(files.keyframe_ticks(file)) > 1 for file in data.glob("recordings/main/*")))
        connection.ask("Custom", topic="remember", data="before the restart")
        spawn("late")
        connection.ask("ControlWorld", action="Pause")
        write_json(release.frozen / "world.json", {"player": welcome["player"]} | connection.look())
        server.process.send_signal(signal.SIGINT)
        list(connection)
    case.assertEqual(server.wait(), 0)

    world = release.frozen / "data" / "worlds" / "main"
    world.mkdir(parents=True)
    checkpoint = shutil.copy(max(data.glob("worlds/main/*.checkpoint")), world)
    shutil.copy(data / "ledger", release.frozen / "data")
    recording = shutil.copy(max(data.glob("recordings/main/*")), release.frozen / "main.recording")
    write_json(release.frozen / "recording.json", files.recording_summary(recording))
    with open(checkpoint, "rb") as file:
        storage = files.FILE_HEADER.unpack(file.read(files.FILE_HEADER.size))[1]
    write_json(release.frozen / "versions.json", {"protocol": welcome["version"], "storage": storage})


def check_no_local_paths(case, release):
    said = b"".join(message for _, message in conversation.read(release.frozen / "conversation.txt"))
    contents = {file: file.read_bytes() for file in release.frozen.rglob("*") if file.is_file()}
    for file, content in (contents | {"the conversation": said}).items():
        for folder in SOURCE, PROGRAMS, case.folder:
            case.assertFalse(f"{folder}/".encode() in content, f"{file} names {folder}")


def main(name):
    release = Release(name)
    if not release.samples.is_dir():
        sys.exit(f"{release.samples} is missing: start it as a copy of the last release's")
    if release.frozen.exists():
        sys.exit(f"{release.frozen} exists. Delete it only if {name} has not been released")
    if not NODE_MODULES:
        sys.exit("the TypeScript client was not built, so its exports cannot be frozen")
    case = CompatCase()
    case.setUp()
    try:
        for part in freeze_declarations, freeze_conversation, freeze_storage, freeze_names, check_no_local_paths:
            part(case, release)
    except BaseException:
        shutil.rmtree(release.frozen, ignore_errors=True)
        raise
    finally:
        case.doCleanups()


if __name__ == "__main__":
    main(sys.argv[1])
