"""The shipped manifests give the server settings that it takes, and agree with it and with each other."""

import re
import subprocess
import tomllib

import yaml
from programs import DOCKER, Case, run


def load(name):
    return yaml.safe_load((DOCKER / name).read_text())


class Manifests(Case):
    def config_of(self, variables):
        """Every path moves into the test's folder, where each secret is a key."""
        for name, value in variables.items():
            if name.endswith(("_FILE", "_DIR")):
                variables[name] = self.folder / value.rsplit("/")[-1]
            if name.endswith("_FILE"):
                variables[name].write_text(run("tumble", "keygen").stdout)
        ended = run("tumble", "check", **variables)
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))
        return tomllib.loads(ended.stdout)

    def test_the_fleet(self):
        fleet = load("agones/fleet.yaml")
        game_server = fleet["spec"]["template"]["spec"]
        pod = game_server["template"]["spec"]
        config = self.config_of({variable["name"]: variable["value"] for variable in pod["containers"][0]["env"]})
        self.assertEqual(game_server["ports"][0]["containerPort"], config["port"])
        self.assertEqual(game_server["counters"]["rooms"]["capacity"], config["limits"]["worlds"])
        self.assertEqual(game_server["lists"]["players"]["capacity"], config["limits"]["clients"])
        self.assertGreater(pod["terminationGracePeriodSeconds"], config["drain_seconds"] + config["stall_seconds"])

        name = fleet["metadata"]["name"]
        self.assertEqual(load("agones/autoscaler.yaml")["spec"]["fleetName"], name)
        for selector in load("agones/allocation.yaml")["spec"]["selectors"]:
            self.assertEqual(selector["matchLabels"], {"agones.dev/fleet": name})
            self.assertEqual(selector["counters"]["rooms"], {"minAvailable": 1}, "a draining server must not match")

    def test_the_unit(self):
        unit = (DOCKER.parent / "packaging" / "tumble.service").read_text()
        config = self.config_of(dict(re.findall(r"^Environment=(\w+)=(.*)", unit, re.MULTILINE)))
        timeout = int(re.search(r"^TimeoutStopSec=(\d+)", unit, re.MULTILINE)[1])
        self.assertGreater(timeout, config["drain_seconds"] + config["stall_seconds"])

    def test_the_compose_file(self):
        service = load("compose.yaml")["services"]["server"]
        config = self.config_of(service["environment"])
        grace = int(service["stop_grace_period"].removesuffix("s"))
        self.assertGreater(grace, config["drain_seconds"] + config["stall_seconds"])
        targets = load("prometheus.yml")["scrape_configs"][0]["static_configs"][0]["targets"]
        self.assertEqual(targets, [f"server:{config['http_port']}"])
        checked = subprocess.run(["promtool", "check", "config", DOCKER / "prometheus.yml"], capture_output=True)
        self.assertEqual(checked.returncode, 0, checked.stderr)
