"""What `cmake --install` gives is whole, works when moved, and serves another project through find_package."""

import json
import re
import tempfile
import tomllib
from pathlib import Path

from consuming import BUILD, CHECKOUT, UNSAFE_MATH_FLAGS, Consuming, must
from programs import run


class Installed(Consuming):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # By component, which leaves alone the install_manifest.txt of a real installation.
        for component in "runtime", "development":
            must("cmake", "--install", BUILD, "--prefix", folder / "first", "--strip", "--component", component)
        cls.prefix = (folder / "first").rename(folder / "déplacé ici")
        cls.tumble = cls.prefix / "bin/tumble"
        cls.share = cls.prefix / "share/tumble"
        cls.found = f"-DCMAKE_PREFIX_PATH={cls.prefix}"

    def test_nothing_names_the_checkout(self):
        paths = [re.escape(bytes(path)) for path in (CHECKOUT, BUILD)]
        named = re.compile(rb"(?<![\w/.])(%s)/" % b"|".join(paths))
        for file in self.prefix.rglob("*"):
            self.assertTrue(file.resolve().is_relative_to(self.prefix.resolve()), file)
            # Debugging information, which --strip leaves in archives, is there to name the sources.
            if file.is_file() and b".debug_info" not in (content := file.read_bytes()):
                self.assertIsNone(named.search(content), file)

    def test_every_scene_is_there_and_valid(self):
        names = sorted(file.name for file in (self.share / "scenes").iterdir())
        self.assertEqual(names, sorted(file.name for file in (CHECKOUT / "server/scenes").iterdir()))
        for scene in self.share.glob("scenes/*.json"):
            must(self.tumble, "check", scene)
            schema = scene.parent / re.search(r'"\$schema": "(.*?)"', scene.read_text())[1]
            self.assertIn("bodies", json.loads(schema.read_text())["properties"])

    def test_the_schemas_compile(self):
        must("flatc", "--cpp", "-o", self.folder, self.share / "schema/session.fbs", self.share / "schema/storage.fbs")

    def test_the_config_shows_the_defaults(self):
        def effect(text):
            (self.folder / "server.toml").write_text(text)
            ended = run(self.tumble, "check", self.folder / "server.toml")
            self.assertEqual((ended.returncode, ended.stderr), (0, ""))
            return tomllib.loads(ended.stdout)

        shipped = (self.share / "server.toml").read_text()
        uncommented, count = re.subn(r"^#(?=\w)", "", shipped, flags=re.MULTILINE)
        self.assertGreater(count, 0)
        self.assertEqual(effect(shipped), effect(""))
        self.assertEqual(effect(uncommented), effect(""))

    def test_bots_play_a_scene_with_a_script(self):
        scene = self.share / "scenes/football.json"
        server = self.serve_with(self.tumble, "serve", "--config", self.share / "server.toml", "--scene", scene)
        self.assert_bots_play(self.prefix / "bin/tumble-bots", server, "football")

    def test_bots_play_a_game_of_the_gallery(self):
        self.assert_rally_is_played(self.prefix / "bin")

    def test_the_headers_include_only_what_is_installed(self):
        headers = list(self.prefix.glob("include/**/*.h*"))
        self.assertGreater(len(headers), 0)
        included = must("c++", "-std=c++20", "-x", "c++", "-M", "-I", self.prefix / "include", *headers)
        self.assertNotRegex(
            included, "boost/|fast_float/|flatbuffers/|rapidjson/|openssl/|hwy/|tbb/|lua|sodium|spdlog/"
        )

    def test_the_engine_alone_is_exact_whatever_the_flags(self):
        self.build("physics", self.found, UNSAFE_MATH_FLAGS, machine="physics")
        self.assert_the_engine_is_exact()

    def test_the_client_alone(self):
        self.build("client;capi", self.found, machine="client")
        self.assert_the_client_plays(self.serve_with(self.tumble, "serve"))

    def test_a_server_of_ones_own(self):
        self.build("server;predict", self.found)
        self.assert_bots_play(self.prefix / "bin/tumble-bots", self.serve_with(self.built / "server"), "watch")

    def test_what_is_missing_is_named(self):
        for used, cause in ("server", "liblua5.4-dev"), ("engine", '"engine"'):
            status, output = self.configure(used, self.found, machine="client")
            self.assertNotEqual(status, 0)
            self.assertIn(cause, output)

    def test_the_source_of_one_library_needs_only_its_dependencies(self):
        """It is only configured. test_fetched.py builds it."""
        for library in "physics", "client":
            self.built = self.folder / library
            flags = "-DGIT_URL=unused", f"-DFETCHCONTENT_SOURCE_DIR_TUMBLE={CHECKOUT}"
            status, output = self.configure(library, *flags, machine=library)
            self.assertEqual(status, 0, output)
            self.assertIn('component "server" lacks', output)
