"""The .fbs files only grow."""

import json
import tempfile
from pathlib import Path

from releases import FLATC, HERE, SCHEMAS, CompatCase, each_release, output_of
from wire import Connection

BASE_TYPES = "none tag bool byte ubyte short ushort int uint long ulong float double string vector object union array"

# An old client ends its connection at an unknown value of these types.
SENT_BY_SERVERS = ["BroadPhase", "CloseReason", "EventKind", "Integrator", "JointKind", "Motion", "Role", "Shape"]


def compile_schemas(folder):
    with tempfile.TemporaryDirectory() as out:
        output_of(FLATC, "--binary", "--schema", "-o", out, *folder.glob("*.fbs"))
        as_json = ["--json", "--strict-json", "--defaults-json", "--raw-binary", HERE / "compiled_schema.fbs"]
        output_of(FLATC, "-o", out, *as_json, "--", *Path(out).glob("*.bfbs"))
        return {file.stem: json.loads(file.read_text()) for file in Path(out).glob("*.json")}


def type_name(schema, type):
    words = [BASE_TYPES.split()[base] for base in (type["base"], type["element"]) if base]
    if type["index"] >= 0:
        words.append(schema["objects" if "object" in words else "enums"][type["index"]]["name"])
    return " of ".join(words) + (f"[{type['length']}]" if type["length"] else "")


def object_facts(schema, owner):
    if owner["is_struct"]:
        yield f"struct {owner['name']} has {owner['size']} bytes, aligned to {owner['alignment']}"
    else:
        yield f"table {owner['name']} requires {[field['name'] for field in owner['fields'] if field['required']]}"
    for field in owner["fields"]:
        default = "null" if field["optional"] else field["default_integer"] or field["default_real"]
        if not field["deprecated"]:
            kind = type_name(schema, field["type"])
            yield f"field {owner['name']}.{field['name']}: {kind} = {default}, at {field['offset']}"


def facts(folder):
    """One line for each thing that a reader, a writer or generated code depends on."""
    lines = set()
    for file, schema in compile_schemas(folder).items():
        if "root" in schema:
            lines.add(f"root of {file}.fbs is {schema['root']['name']}, marked {schema['identifier']}")
        for owner in schema["objects"]:
            lines.update(object_facts(schema, owner))
        for enum in schema["enums"]:
            lines.add(f"enum {enum['name']}: {BASE_TYPES.split()[enum['underlying']['base']]}")
            lines.update(f"value {enum['name']}.{value['name']} = {value['number']}" for value in enum["values"])
    return {line.replace("tumble.wire.", "") for line in lines}


class Schemas(CompatCase):
    @each_release
    def test_flatc_finds_that_they_conform(self, release):
        for old in release.schemas.glob("*.fbs"):
            output_of(FLATC, "--conform", old, SCHEMAS / old.name)

    @each_release
    def test_every_name_place_type_and_default_stays(self, release):
        self.assert_kept(facts(release.schemas), facts(SCHEMAS))

    @each_release
    def test_a_new_value_that_servers_send_comes_with_a_new_protocol_version(self, release):
        with Connection(self.serve().address, release.schemas) as connection:
            newest = connection.ask("Hello", version=2**32 - 1)["version"]
        if newest == release.read("versions.json")["protocol"]:
            prefixes = tuple(f"value {name}." for name in SENT_BY_SERVERS)
            added = [line for line in facts(SCHEMAS) - facts(release.schemas) if line.startswith(prefixes)]
            self.assertEqual(added, [], "see Versions in docs/protocol.md")
