"""A real Prometheus, with the shipped config, watches a server under load and answers the dashboard's queries."""

import json
import math
import re
import socket
import subprocess
from urllib.parse import urlencode

import yaml
from programs import DOCKER, PROGRAMS, Case, fetch

WINDOW = 4  # Seconds.
BOTS = 5  # On each transport.


def dashboard_queries():
    """By the panel's title and the legend, with Grafana's variables filled in."""
    panels = json.loads((DOCKER / "grafana-dashboard.json").read_text())["panels"]
    return {
        (panel["title"], target["legendFormat"]): target["expr"]
        .replace("$instance", ".*")
        .replace("$__rate_interval", f"{WINDOW}s")
        for panel in panels
        for target in panel["targets"]
    }


class Monitoring(Case):
    def start_prometheus(self, server):
        config = yaml.safe_load((DOCKER / "prometheus.yml").read_text())
        config["global"] |= {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config["scrape_configs"][0]["static_configs"][0]["targets"] = [f"127.0.0.1:{server.http_port}"]
        config["rule_files"] = [str(DOCKER / name) for name in config["rule_files"]]
        (self.folder / "prometheus.yml").write_text(yaml.dump(config))
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.port = unused.getsockname()[1]
        log = self.folder / "prometheus.log"
        flags = [f"--config.file={self.folder}/prometheus.yml", f"--storage.tsdb.path={self.folder}/data"]
        with log.open("w") as errors:
            process = self.start(["prometheus", f"--web.listen-address=127.0.0.1:{self.port}", *flags], stderr=errors)
        self.until(lambda: "ready to receive" in log.read_text() or process.poll() is not None)
        self.assertIsNone(process.poll(), log.read_text())

    def ask(self, path, **parameters):
        status, text = fetch(self.port, f"/api/v1/{path}?{urlencode(parameters)}")
        self.assertEqual(status, 200, text)
        return json.loads(text)["data"]

    def values(self, query):
        return [float(series["value"][1]) for series in self.ask("query", query=query)["result"]]

    def test_every_query_of_the_dashboard_has_an_answer(self):
        server = self.serve()
        for flags in (["--transport=udp", "--latency=100", "--loss=0.1"], ["--transport=tcp"]):
            command = [PROGRAMS / "tumble-bots", server.address, f"--bots={BOTS}", "--seconds=600", *flags]
            self.start(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.until(lambda: server.players() == 2 * BOTS)
        self.start_prometheus(server)
        self.until(lambda: sum(self.values("sum_over_time(up[10m])")) > WINDOW)

        answers = {name: self.values(query) for name, query in dashboard_queries().items()}
        for name, values in answers.items():
            self.assertTrue(values and all(map(math.isfinite, values)), f"{name} gave {values}")
        self.assertEqual(answers["Servers", "ready"], [1])
        self.assertCountEqual(answers["Players", "{{transport}}"], [BOTS, BOTS, 0])
        self.assertEqual(answers["Bodies and contacts", "bodies"], [server.metric("bodies")])
        self.assertGreater(answers["Round trip", "p99"][0], 0.1)
        for name in (("Datagrams lost", "lost"), ("Tick time", "median"), ("Commands and refusals", "carried out")):
            self.assertGreater(answers[name][0], 0, name)

        rules = self.ask("rules")["groups"][0]["rules"]
        self.assertEqual({rule["health"] for rule in rules}, {"ok"})
        used = re.findall(r"tumble_\w+", " ".join(rule["query"] for rule in rules))
        self.assertEqual([name for name in used if not self.values(name)], [])

        checked = subprocess.run(
            ["promtool", "check", "metrics"], input=server.get("/metrics")[1], capture_output=True, text=True
        )
        self.assertEqual((checked.returncode, checked.stdout, checked.stderr), (0, "", ""))

    def test_the_manual_lists_every_metric(self):
        manual = (DOCKER.parent / "docs" / "operations.md").read_text()
        names = re.findall(r"^# TYPE tumble_(\w+)", self.serve().get("/metrics")[1], re.MULTILINE)
        self.assertGreater(len(names), 20)
        self.assertEqual([name for name in names if f"`{name}" not in manual], [])
