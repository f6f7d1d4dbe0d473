"""A program against each API. Each checks what it is told, and the script's errors show in the server's log."""

import os
import shutil
import unittest
from pathlib import Path

from programs import PROGRAMS, run
from releases import NODE_MODULES, CompatCase, each_release, output_of, play_bot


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

    @each_release
    def test_lua_tests(self, release):
        for file in release.samples.glob("*_test.lua"):
            output_of(PROGRAMS / "tumble", "test", file)

    @each_release
    def test_lua_bots(self, release):
        for script in release.samples.glob("bot.lua"):
            server = self.serve_scene(release.scene)
            ended = play_bot(server, script)
            self.assertEqual(ended.returncode, 0, ended.stdout + ended.stderr)
            self.assert_no_error_logged(server)

    @unittest.skipUnless(NODE_MODULES, "the TypeScript client was not built")
    @each_release
    def test_typescript(self, release):
        packages, project = Path(NODE_MODULES), self.folder / release.name
        (project / "node_modules").mkdir(parents=True)
        (project / "node_modules" / "tumble-client").symlink_to(packages / "tumble-client")
        sources = [shutil.copy(file, project) for file in release.samples.glob("*.mts")]
        flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"]
        output_of(packages / ".bin" / "tsc", *flags, *sources, cwd=project)

        def play(program, server, *words):
            output_of("node", project / program, f"ws://127.0.0.1:{server.http_port}", *words)
            self.assert_no_error_logged(server)

        server = self.serve_scene(release.scene)
        self.assertEqual(server.get("/")[0], 200)
        play("client.mjs", server, server.admin_secret)
        if (project / "predict.mjs").exists() and "TUMBLE_WASM" in os.environ:
            play("predict.mjs", self.serve_scene(release.scene))
        if (project / "tokens.mjs").exists():
            server = self.serve_scene(release.scene, "--key-file", release.samples / "sample.key")
            token = {"TUMBLE_TOKEN": output_of("node", project / "tokens.mjs", server.address).strip()}
            request = '{"type": "message", "topic": "hello"}\n'
            heard = output_of(PROGRAMS / "tumble-client", server.address, "--json", variables=token, input=request)
            self.assertIn("12/gold/red", heard)  # The rules welcome a player with its account and claims.
