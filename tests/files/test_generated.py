"""The generator in protocol/generator, and the files that it has written."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from programs import PATIENCE, Case, run

SOURCE = Path(__file__).resolve().parents[2]

# Each line is a schema file, a text in it, what replaces that text, and the error that this must cause.
MISTAKES = [
    ("field", "strength: double (mandatory)", "strength: double (nullable)", "Attractor.strength: a scalar is made"),
    ("field", "anchor: Vec3 (mandatory)", "anchor: Vec3 (required)", "Spring.anchor: use the attribute `mandatory`"),
    ("field", "body_name: string;", "", "Spring.body: a reference must be followed by `body_name: string`"),
    ("field", '"BodyRef"', '"Body"', 'Spring.body: "Body" is not an alias of ulong'),
    ("field", "damping: double;", "damping: double (deprecated);", "Spring.damping: a released field cannot be"),
    ("field", "damping: double;", "damping: int;", "a scene cannot hold the type int"),
    ("shape", "radius: double (mandatory)", "radius: double", '.radius: its comment says "Required."'),
    ("shape", '"0, 1, 0"', '"0, 1"', "Plane.normal: `initial` must be three numbers"),
    ("shape", "c: uint;", "c: float;", "Triangle: a struct becomes a std::array"),
    ("body", "friction: double = 0.6;\n  restitution", "friction: double;\n  restitution", "BodyTraits.friction: "),
]


def generate(*flags):
    command = [sys.executable, "-B", "-m", "protocol.generator", *flags]
    return subprocess.run(command, cwd=SOURCE, capture_output=True, text=True, timeout=PATIENCE)


class Generated(Case):
    def copy_schemas(self):
        shutil.copytree(SOURCE / "protocol/schema", self.folder / "protocol/schema", dirs_exist_ok=True)

    def edit(self, name, old, new):
        file = self.folder / f"protocol/schema/{name}.fbs"
        self.assertIn(old, file.read_text())
        file.write_text(file.read_text().replace(old, new))

    def test_the_committed_files_are_up_to_date(self):
        ended = generate("--check")
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))

    def test_a_new_command_makes_files_stale_and_then_appears_in_each(self):
        self.copy_schemas()
        self.assertEqual(generate("--root", self.folder).returncode, 0)
        table = """
            /// Nudges a body.
            table TinyNudge {
              /// The body to nudge.
              body: ulong (alias: "BodyRef", mandatory);
              body_name: string;
              /// How far, m.
              distance: double = 1.5e-15;
            }
            """
        self.edit("command", "/// Removes a joint.", table + "/// Removes a joint.")
        union = re.search(r"union Action \{[^}]*", (SOURCE / "protocol/schema/command.fbs").read_text())[0]
        self.edit("command", union, union + "TinyNudge")

        expected = {
            "docs/reference.md": "| `distance` | number | `1.5e-15` | How far, m. |",
            "protocol/message/command_messages.hpp": "double distance = 1.5e-15;  ///< How far, m.",
            "protocol/message/descriptions.hpp": 'record("tiny_nudge",\n    required("body", &TinyNudge::body),',
            "sdk/dotnet/src/Generated/Command.g.cs": "public TinyNudgeCommand(Reference body)",
            "server/schema/scene.schema.json": '"How far, m.","type":["number","null"],"default":1.5e-15}',
            "server/schema/tumble.d.lua": "function world.tiny_nudge(keys, player) end",
        }
        checked = generate("--check", "--root", self.folder)
        self.assertEqual(checked.returncode, 1)
        self.assertCountEqual(re.findall(r"(\S+) is out of date", checked.stderr), expected)
        self.assertCountEqual(re.findall(r"wrote (\S+)", generate("--root", self.folder).stdout), expected)
        for path, text in expected.items():
            self.assertIn(text, (self.folder / path).read_text(), path)

    def test_a_mistake_in_a_schema_is_named_and_nothing_is_written(self):
        for name, old, new, error in MISTAKES:
            with self.subTest(error):
                self.copy_schemas()
                self.edit(name, old, new)
                ended = generate("--root", self.folder)
                self.assertEqual((ended.returncode, ended.stdout), (1, ""))
                self.assertIn(error, ended.stderr)

    def test_the_lua_definitions_name_what_a_script_finds(self):
        definitions = (SOURCE / "server/schema/tumble.d.lua").read_text()

        def fields_of(name):
            return re.findall(r"@field (\w+)", re.search(rf"@class {name}\b.*?\n\n", definitions, re.S)[0])

        # The script loads only if the server knows each of these functions of `rules`.
        script = "".join(f"function rules.{name}() end\n" for name in fields_of("tumble.Rules"))
        script += """
            function rules.start()
              local body = world.body(world.spawn{shape = {type = "sphere", radius = 1}})
              for topic, names in pairs{world = world, json = json, body = body} do
                for name in pairs(names) do world.broadcast(topic, name) end
              end
            end
            """
        (self.folder / "probe.lua").write_text(script)
        (self.folder / "probe.json").write_text('{"rules": "probe.lua"}')
        ended = run("tumble", "simulate", self.folder / "probe.json", "--ticks", 1)
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))
        messages = [line for line in map(json.loads, ended.stdout.splitlines()) if line["type"] == "message"]

        def found(topic):
            return [message["data"] for message in messages if message["topic"] == topic]

        only_in_control_scripts = {"world": ["emit"], "json": []}
        for table, others in only_in_control_scripts.items():
            self.assertCountEqual(found(table) + others, re.findall(rf"^function {table}\.(\w+)", definitions, re.M))
        declared = {*fields_of("tumble.Body"), *fields_of("tumble.EventBody"), *fields_of("tumble.received.BodyDef")}
        self.assertLessEqual(set(found("body")), declared)
        always_there = re.findall(r"@field (\w+) ", re.search(r"@class tumble.Body\b.*?\n\n", definitions, re.S)[0])
        self.assertLessEqual(set(always_there), set(found("body")))
