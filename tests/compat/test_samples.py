"""A program against each API. Each checks what it is told, and the script's errors show in the server's log."""

import os
import shutil
import unittest
from pathlib import Path

from programs import run
from releases import CompatCase, each_release, output_of


class Samples(CompatCase):
    def play(self, release, program):
        server = self.serve_scene(release.scene)
        output_of(release.programs / program, server.address, server.admin_secret)
        self.assert_no_error_logged(server)

    @each_release
    def test_physics(self, release):
        output_of(release.programs / "physics")

    @each_release
    def test_client(self, release):
        self.play(release, "client")

    @each_release
    def test_predict(self, release):
        self.play(release, "predict")

    @each_release
    def test_server(self, release):
        output_of(release.programs / "server", release.samples / "config.toml")

    @each_release
    def test_c_from_source(self, release):
        self.play(release, "c")

    @each_release
    def test_c_as_an_old_binary(self, release):
        self.play(release, "c_binary")

    @each_release
    def test_lua(self, release):
        ended = run("tumble", "simulate", release.scene, "--ticks", 30, "--every", 0)
        self.assertEqual((ended.returncode, ended.stderr), (0, "tick 0: started\n"))
        self.assertIn('"key":"heard","value":"contact_begin"', ended.stdout)

    @unittest.skipUnless("TUMBLE_NODE_MODULES" in os.environ, "the TypeScript client was not built")
    @each_release
    def test_typescript(self, release):
        packages, project = Path(os.environ["TUMBLE_NODE_MODULES"]), self.folder / release.name
        (project / "node_modules").mkdir(parents=True)
        (project / "node_modules" / "tumble-client").symlink_to(packages / "tumble-client")
        shutil.copy(release.samples / "client.mts", project)
        flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"]
        output_of(packages / ".bin" / "tsc", *flags, "client.mts", cwd=project)
        server = self.serve_scene(release.scene)
        self.assertEqual(server.get("/")[0], 200)
        output_of("node", project / "client.mjs", f"ws://127.0.0.1:{server.http_port}", server.admin_secret)
        self.assert_no_error_logged(server)
