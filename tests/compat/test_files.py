"""The files that users stored with each release still open."""

import contextlib
import shutil
import tomllib

import files
from programs import PROGRAMS, run
from releases import CompatCase, each_release, output_of
from wire import Connection


def variables_of(table, prefix="TUMBLE"):
    for key, value in table.items():
        name = f"{prefix}_{key.upper()}"
        if isinstance(value, dict):
            yield from variables_of(value, name)
        elif isinstance(value, bool):
            yield name, str(value).lower()
        elif name != "TUMBLE_VERSION":
            yield name, ",".join(value) if isinstance(value, list) else value


class Files(CompatCase):
    @each_release
    def test_a_scene_loads_as_it_did(self, release):
        self.assert_same(release.read("scene.json"), files.scene_summary(release.scene))

    @each_release
    def test_a_config_means_what_it_did(self, release):
        now = output_of(PROGRAMS / "tumble", "check", "config.toml", cwd=release.samples)
        old = tomllib.loads((release.samples / "config.toml").read_text())
        old.pop("version", None)
        self.assert_same(old, tomllib.loads(now))

    @each_release
    def test_every_key_is_taken_from_a_file_and_from_a_variable(self, release):
        file = release.frozen / "defaults.toml"
        old = tomllib.loads(file.read_text())
        old.pop("version", None)
        for checked in run("tumble", "check", file), run("tumble", "check", **dict(variables_of(old))):
            self.assertEqual(checked.returncode, 0, checked.stderr)
            self.assertNotIn("TUMBLE_", checked.stderr)
            self.assert_same(old, tomllib.loads(checked.stdout))

    @each_release
    def test_a_data_folder_is_restored_whole_and_goes_on(self, release):
        data = shutil.copytree(release.frozen / "data", self.folder / release.name)
        with contextlib.chdir(release.samples):  # Where its checkpoint looks for the files that it serves.
            server = self.serve("--data-dir", data)
        version = release.read("versions.json")["protocol"]
        with Connection(server.address, release.schemas) as connection:
            welcome = connection.ask("Hello", version=version, identity="regular", admin_secret=server.admin_secret)
            world = release.read("world.json")
            self.assert_same(world, {"player": welcome["player"]} | connection.look())
            for file in world.get("files", []):
                if file["name"].endswith(".gltf"):
                    self.assertEqual(
                        server.get(f"/files/{file['hash']}"), (200, (release.samples / file["name"]).read_text())
                    )
            connection.ask("ControlWorld", action="Resume")
            later = server.metric("ticks_total") + 30
            self.until(lambda: server.metric("ticks_total") >= later)
            # The script refuses this unless it has resumed with its state, and finds its world as it should be by now.
            connection.ask("Custom", topic="recall", data="before the restart")
        with Connection(server.address, release.schemas) as stranger:
            self.assertGreater(stranger.ask("Hello", version=1)["player"], welcome["player"])

    @each_release
    def test_a_recording_plays_from_its_keyframes(self, release):
        self.assert_same(release.read("recording.json"), files.recording_summary(release.frozen / "main.recording"))
