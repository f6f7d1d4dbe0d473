"""Runs the Windows build under Wine, against the Linux server and engine. `./dev windows` runs this."""

import hashlib
import os
import re
import ssl
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import PATIENCE, UNKNOWN_HOST, Case, environment, run

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "build-windows/bin"
PROBE = Path(os.environ["TUMBLE_PROBE"]) / "wasm_probe"
FOOTBALL = ROOT / "server/scenes/football.json"
TICKS = 600


def setUpModule():
    prefix = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    # The overrides keep Wine from offering to download its .NET and its browser, and from adding to the user's menus.
    os.environ.update(WINEPREFIX=prefix, WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=")
    os.environ["LC_ALL"] = "C.UTF-8"
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--wait"])
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"])  # Only this prefix's.
    subprocess.run(["wineserver", "--persistent"], check=True)
    subprocess.run(["wine", "wineboot"], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def output_of(*command):
    return subprocess.run([*map(str, command)], check=True, capture_output=True, text=True, timeout=PATIENCE).stdout


def wine(program, *flags, **variables):
    command = ["wine", BUILT / program, *flags]
    return subprocess.run(command, env=environment(variables), capture_output=True, text=True, timeout=PATIENCE)


def add_to_system_roots(certificate):
    """The registry holds a certificate as a list of properties, of which 3 is its SHA-1 hash and 32 is itself."""
    der = ssl.PEM_cert_to_DER_cert(certificate.read_text())
    digest = hashlib.sha1(der).digest()
    blob = b"".join(struct.pack("<III", number, 1, len(data)) + data for number, data in [(3, digest), (32, der)])
    key = rf"HKLM\Software\Microsoft\SystemCertificates\Root\Certificates\{digest.hex().upper()}"
    output_of("wine", "reg", "add", key, "/v", "Blob", "/t", "REG_BINARY", "/d", blob.hex(), "/f")


class Library(unittest.TestCase):
    def setUp(self):
        self.headers = output_of("x86_64-w64-mingw32-objdump", "--private-headers", BUILT / "tumble.dll")

    def test_it_imports_only_what_windows_has(self):
        imported = set(re.findall(r"DLL Name: (\S+)\.dll", self.headers.lower(), flags=re.I))
        self.assertIn("kernel32", imported)
        self.assertLessEqual(imported, {"advapi32", "crypt32", "kernel32", "msvcrt", "mswsock", "user32", "ws2_32"})

    def test_it_exports_the_header_and_no_more(self):
        declared = re.findall(r"^TUMBLE_API [^(]*?(\w+)\(", (ROOT / "sdk/c/include/tumble.h").read_text(), flags=re.M)
        self.assertCountEqual(re.findall(r"^\t\[ *\d+\] (\S+)$", self.headers, flags=re.M), declared)


class Simulation(Case):
    def test_every_tick_of_the_gallery_has_the_hash_of_linux(self):
        tape = self.folder / "tape"
        for scene in [*sorted(FOOTBALL.parent.glob("*.json")), ROOT / "tests/web/scenes/yard.json"]:
            with self.subTest(scene.name):
                expected = output_of(PROBE, "record", scene, TICKS, tape).split()
                played = wine("play_tape.exe", tape)
                self.assertEqual(played.returncode, 0, played.stderr)
                self.assertEqual(len(expected), TICKS)
                self.assertEqual(played.stdout.split(), expected)


class Play(Case):
    def certify(self, name, extension, issuer=None):
        """Gives a new certificate's file. Its key lies beside it."""
        file = self.folder / f"{name}.pem"
        key = ["-newkey", "rsa:2048", "-nodes", "-keyout", file.with_suffix(".key")]
        signer = ["-CA", issuer, "-CAkey", issuer.with_suffix(".key")] if issuer else []
        subject = ["-subj", f"/CN={name} {self.folder.name}", "-addext", extension]
        output_of("openssl", "req", "-x509", *key, *signer, *subject, "-out", file)
        return file

    def strike(self, transport, *, program="striker.exe", host="IP:127.0.0.1", trust=None):
        """Plays with a token, on a server whose certificate is for `host`, from a root by way of an intermediate."""
        root = self.certify("root", "keyUsage=keyCertSign")
        intermediate = self.certify("intermediate", "keyUsage=keyCertSign", root)
        leaf = self.certify("server", f"subjectAltName={host}", intermediate)
        leaf.write_text(leaf.read_text() + intermediate.read_text())
        key = self.folder / "tumble.key"
        key.write_text(run("tumble", "keygen").stdout)
        tls = ["--tls-certificate", leaf, "--tls-key", leaf.with_suffix(".key")]
        server = self.serve("--scene", FOOTBALL, "--key-file", key, *tls)
        terms = ["--server", server.address, "--name", "striker", "--lifetime", 3600]
        variables = {"TUMBLE_TOKEN": run("tumble", "token", "--key-file", key, *terms).stdout.strip()}
        if trust == "file":
            variables["TUMBLE_CA_FILE"] = root.rename(self.folder / "証明書 é.pem")
        elif trust == "system":
            add_to_system_roots(root)
        return wine(program, server.address, transport, **variables)

    def assert_scored_and_predicted(self, played):
        self.assertEqual(played.returncode, 0, played.stderr)
        self.assertIn("Goal for red, kicked by striker\nred 1, blue 0\n", played.stdout)
        self.assertIn("snapshots moved the player by", played.stdout)
        self.assertNotIn("prediction:", played.stdout)

    def assert_refused(self, played, reason):
        self.assertEqual(played.returncode, 1)
        self.assertIn(reason, played.stderr)

    def test_udp(self):
        self.assert_scored_and_predicted(self.strike("udp"))

    def test_tls_with_a_root_that_the_system_trusts(self):
        self.assert_scored_and_predicted(self.strike("tls", trust="system"))

    def test_tls_on_a_thread_with_a_file_whose_name_no_code_page_has(self):
        self.assert_scored_and_predicted(self.strike("tls", program="threaded_striker.exe", trust="file"))

    def test_an_unknown_root_is_refused(self):
        self.assert_refused(self.strike("tls"), "not trusted: unable to get local issuer certificate")

    def test_a_trusted_certificate_for_another_host_is_refused(self):
        self.assert_refused(self.strike("tls", host="DNS:other.invalid", trust="system"), "IP address mismatch")

    def test_an_unknown_host_is_named(self):
        self.assert_refused(wine("striker.exe", UNKNOWN_HOST), "cannot find the host")

    def test_the_cpp_client_predicts(self):
        played = wine("dribble.exe", self.serve("--scene", FOOTBALL).address)
        self.assertEqual(played.returncode, 0, played.stderr)
        self.assertIn("median", played.stdout)


if __name__ == "__main__":
    unittest.main()
