"""Tests the soak itself. A tiny leniency turns rounding into failures, so these hold however good the engine is."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

STRICT = ("--leniency", "0.000001")


def soak(*arguments):
    command = [os.environ["TUMBLE_PHYSICS_SOAK"], "--threads", "1", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def scene_in(path):
    return json.loads(re.sub(r"(?m)^//.*$", "", path.read_text()))


def ticks_and_hash(path):
    ticks, digest = re.search(r"--ticks (\d+) ends with the hash (\w+)", path.read_text()).groups()
    return int(ticks), digest


class Program(unittest.TestCase):
    def failures(self, *arguments):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        run = soak(*arguments, *STRICT, "--out", folder)
        self.assertEqual(run.returncode, 1, run.stderr)
        paths = sorted(Path(folder).iterdir())
        self.assertTrue(paths)
        return paths

    def assert_reproduced(self, path):
        ticks, digest = ticks_and_hash(path)
        tumble = Path(os.environ["TUMBLE_PROGRAMS"], "tumble")
        command = [tumble, "simulate", path, "--ticks", str(ticks), "--every", "0", "--no-events"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual(json.loads(run.stdout.splitlines()[-1])["hash"], digest, path.name)

    def test_simulate_reproduces_each_scene_to_the_bit(self):
        paths = self.failures("28", "--no-shrink") + self.failures("10", "--family", "linkage", "--no-shrink")
        for path in {path.stem.split("-")[-1]: path for path in paths}.values():
            self.assert_reproduced(path)

    def test_shrinking_leaves_shorter_scenes_with_fewer_bodies(self):
        arguments = ("4", "--family", "linkage", "--law", "joint_separation")
        whole, shrunk = self.failures(*arguments, "--no-shrink"), self.failures(*arguments)
        self.assertEqual([path.name for path in shrunk], [path.name for path in whole])
        for measure in (lambda path: len(scene_in(path)["bodies"]), lambda path: ticks_and_hash(path)[0]):
            self.assertLess(sum(map(measure, shrunk)), sum(map(measure, whole)))
        for path in shrunk:
            self.assertIn("joint_separation is broken", path.read_text())
            self.assert_reproduced(path)

    def test_the_report_is_the_same_on_any_number_of_threads(self):
        arguments = ("9", "--no-shrink", "--verbose", *STRICT)
        report = soak(*arguments).stdout
        self.assertRegex(report, r"seed \d+, \w+: \w+ is broken from tick \d+")
        self.assertEqual(soak(*arguments, "--threads", "3").stdout, report)

    def test_a_bad_argument_is_named(self):
        for arguments in (["ten"], ["--family", "nothing"], ["--out"], ["--fast"]):
            run = soak(*arguments)
            self.assertEqual(run.returncode, 2)
            self.assertIn(arguments[-1], run.stderr)
