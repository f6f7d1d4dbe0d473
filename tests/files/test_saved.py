"""Every kind of text that the programs read, as editors and Windows save it."""

import json
import subprocess

from programs import PATIENCE, PROGRAMS, Case, run

FORMS = {
    "clean": lambda text: text.encode(),
    "marked": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "PowerShell": lambda text: ("\ufeff" + text).replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16LE": lambda text: text.encode("utf-16-le"),
    "UTF-16BE": lambda text: text.encode("utf-16-be"),
    "UTF-32BE": lambda text: text.encode("utf-32-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
}

GAME = {
    "scène.json": """// Le pré
{"$schema": "scene.schema.json", "version": 1.0, "rules": "RÈGLES.LUA", /* à 30 Hz */ "world": {"tick_rate": 30.0,},
 "bodies": [{"name": "pré // vert", "shape": {"type": "mesh", "file": "pré.obj"}},],
 "commands": [{"tick": 1.0, "id": "é", "type": "ray_cast", "from": [1, 4, 1], "to": [1, 0, 1]}]}
""",
    "pré.obj": "v 0 1 0\nv 0 1 4\nv 4 1 4\nv 4 1 0\n# carré\nf -4 -3 -2 -1\n",
    "RÈGLES.LUA": "-- règles\nfunction rules.start() world.set_value('clé', [[été\n]] .. world.tick_rate() // 1) end\n",
    "SERVEUR.TOML": """#設定 Réglages
version = 1.0
scene = "scène.json"
key_file = "clé"
proxies = ["10.0.0.1", "10.0.0.2",]
private_networks = "10.0.0.0/8 , 127.0.0.1"
[limits]
clients = 64.0  # à peu près
[api]
token_file = "jeton"
""",
    "clé": "# la clé\n" + "01" * 32 + "\n",
    "jeton": "a-token-for-these-tests\n",
}


class Saved(Case):
    def each_form(self):
        folder = self.folder / "Mes scènes"
        folder.mkdir()
        for name, save in FORMS.items():
            for file, text in GAME.items():
                (folder / file).write_bytes(save(text))
            yield name, folder, save

    def refusal(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        ended = run("tumble", "check", self.folder / name)
        self.assertEqual(ended.returncode, 2, text)
        prefix = f"tumble: {self.folder / name}: "
        self.assertTrue(ended.stderr.startswith(prefix), ended.stderr)
        return ended.stderr.removeprefix(prefix).strip()

    def test_a_scene_with_its_mesh_and_script(self):
        for form, folder, _ in self.each_form():
            ended = run("tumble", "simulate", folder / "scène.json", "--ticks", 1)
            self.assertEqual(ended.stderr, "", form)
            lines = {line["type"]: line for line in map(json.loads, ended.stdout.splitlines())}
            self.assertEqual([lines["result"][key] for key in ("id", "body", "t")], ["é", "pré // vert", 0.75], form)
            self.assertEqual(lines["value"]["key"], "clé", form)
            self.assertRegex(lines["value"]["value"], r"^été\n30(\.0)?$", form)

    def test_latin_1_in_comments_does_no_harm(self):
        for file, text in GAME.items():
            (self.folder / file).write_text(text)
        for file, comment in [("scène.json", "// é\n"), ("pré.obj", "# é\n"), ("RÈGLES.LUA", "-- é\n")]:
            (self.folder / file).write_bytes(comment.encode("latin-1") + GAME[file].encode())
        ended = run("tumble", "check", self.folder / "scène.json")
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))

    def test_a_config_with_its_secrets(self):
        printed = set()
        for form, folder, _ in self.each_form():
            ended = run("tumble", "check", folder / "SERVEUR.TOML")
            self.assertEqual(ended.stderr, "", form)
            self.assertIn("\nlimits.clients = 64\n", ended.stdout)
            self.assertIn('\nprivate_networks = ["10.0.0.0/8","127.0.0.1"]\n', ended.stdout)
            printed.add(ended.stdout)
        self.assertEqual(len(printed), 1)

    def test_the_console_and_its_token(self):
        (self.folder / "key").write_text(GAME["clé"])
        server = self.serve("--key-file", self.folder / "key")
        for form, folder, save in self.each_form():
            for flags, script, answer in [
                ([], "events off\n\n# é\ndespawn à\n", 'no body named "à"\n'),
                (["--json"], '// é\n{"id": "é", "type": "despawn", "body": "à",}\n', 'no body named \\"à\\"'),
            ]:
                token = run("tumble", "token", "--key-file", folder / "clé", "--server", server.address).stdout
                (folder / "token").write_bytes(save(token))
                command = [PROGRAMS / "tumble-client", "--token-file", folder / "token", *flags]
                ended = subprocess.run(command, input=save(script), capture_output=True, timeout=PATIENCE)
                printed = (ended.stdout + ended.stderr).decode()
                self.assertIn(answer, printed, form)
                self.assertEqual(printed.count("error") + printed.count("refused"), 1, printed)

    def test_the_console_says_why_it_cannot_read_its_input(self):
        command = [PROGRAMS / "tumble-client", self.serve().address]
        ended = subprocess.run(command, input="list".encode("utf-16")[:-1], capture_output=True, timeout=PATIENCE)
        self.assertIn(b"error: byte 8 is not valid UTF-16LE\n", ended.stdout)

    def test_a_certificate_that_is_not_utf8_says_so(self):
        pem = self.folder / "tls.pem"
        pem.write_text("-----BEGIN CERTIFICATE-----\n", encoding="utf-16")
        ended = run("tumble", "check", TUMBLE_TLS_CERTIFICATE=pem, TUMBLE_TLS_KEY=pem)
        self.assertRegex(ended.stderr, "tls.pem: cannot be used .+; it must be text, saved as UTF-8")

    def test_a_mistake_in_a_scene_gets_its_place_and_cause(self):
        for text, message in [
            ('{"rules": "é.lua"}'.encode("cp1252"), "line 1, column 12: this text is not UTF-8"),
            ("{\n “bodies”: []}", "line 2, column 2: expected a key or text in straight double quotes"),
            ('{"world": {"tick_rate": NaN}}'.encode("utf-16"), "line 1, column 25: expected a key or text"),
            (r'{"rules": "C:\game.lua"}', "line 1, column 15: a backslash starts an escape here; write a path with /"),
            ('{"world": {"sleep": true, "sleep": true}}', "world.sleep: is given twice"),
            ('{"world": {"tickrate": 1}}', 'world: unknown key "tickrate"; the nearest is "tick_rate"'),
            ('{"weather": 1, "version": 2}', "version: is 2, but this program reads scenes of version 1"),
        ]:
            self.assertIn(message, self.refusal("a.json", text))

    def test_a_mistake_in_a_config_gets_its_place_and_cause(self):
        for text, pattern in [
            ("port = 1\n# é".encode("cp1252"), "^line 2, column .+ utf-8"),
            ("port = 1\nport = 1", "^line 2, column .+ cannot redefine .* 'port'"),
            ('limits.clients = 1\n"limits.clients" = 2', "^line 2, column 1: limits.clients: is given twice"),
            ("\n[limtis]", '^line 2, column 1: unknown table "limtis"; the nearest is "limits"'),
            (r'scene = "C:\game.json"', "^line 1, column .+; write a path with /"),
            ("bind = localhost", "^line 1, column .+; text goes in straight quotes"),
            ("a = 1\nversion = 2", "^line 2, column 11: version: is 2, but this program reads configs of version 1"),
            ('version = "1"', "^line 1, column 11: version: is not a number"),
        ]:
            self.assertRegex(self.refusal("a.toml", text), pattern)
