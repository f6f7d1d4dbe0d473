"""The API, the logs, the variables and the drain of one real server."""

import json
import shutil
import signal
import socket
import tomllib
from datetime import UTC, datetime

from programs import API_TOKEN, UNKNOWN_HOST, UPGRADE, Case, fetch, run


class Serving(Case):
    def test_the_api_makes_worlds_of_the_servers_scene(self):
        scene = self.folder / "one.json"
        scene.write_text('{"bodies": [{"shape": {"type": "sphere", "radius": 1}}], "world": {"tick_rate": 20}}')
        token = self.folder / "token"
        token.write_text(API_TOKEN + "\n")
        server = self.serve(f"--scene={scene}", "--log-level=debug", TUMBLE_API_TOKEN_FILE=token)

        status, world = server.api("POST", body={"name": "match"})
        self.assertEqual((status, world["bodies"], world["tick_rate"]), (201, 1, 20))
        self.join(server, "--world=match")
        listed = server.api("GET")[1]["worlds"]
        self.assertEqual([(world["name"], world["players"]) for world in listed], [("main", 0), ("match", 1)])
        self.assertEqual(server.get("/api/v1/worlds")[0], 401)
        self.assertEqual(fetch(server.http_port, "/api/v1/worlds", "POST", None, {"Content-Length": 20_000})[0], 413)
        self.assertEqual(server.api("DELETE", "/match")[0], 200)
        self.assertEqual(server.api("GET", "/match"), (404, {"error": 'no world named "match"'}))

        server.process.terminate()
        self.assertEqual(server.wait(), 0)
        self.assertIn('deletes world "match"', server.log())
        self.assertNotIn(API_TOKEN, server.log())

    def test_a_world_from_the_api_runs_the_scenes_rules_and_their_errors_are_counted(self):
        (self.folder / "faulty.lua").write_text("function rules.tick(tick) if tick < 50 then error('no') end end")
        scene = self.folder / "faulty.json"
        scene.write_text('{"rules": "faulty.lua"}')
        server = self.serve(f"--scene={scene}", TUMBLE_API_TOKEN=API_TOKEN)
        server.api("POST", body={"name": "match"})
        self.until(lambda: all(world["tick"] > 50 for world in server.api("GET")[1]["worlds"]))
        self.assertEqual(server.metric("rule_errors_total"), 2 * 50)

    def test_checkpoints_and_their_failures_are_counted(self):
        data = self.folder / "data"
        server = self.serve(f"--data-dir={data}", TUMBLE_STORAGE_CHECKPOINT_SECONDS=0.05)
        self.join(server)
        self.until(lambda: server.metric("checkpoints_total") > 1)
        self.assertEqual(server.metric("checkpoint_failures_total"), 0)
        data.rename(self.folder / "gone")
        data.write_text("a file where the folder was")
        self.until(lambda: server.metric("checkpoint_failures_total") > 0)
        self.assertEqual(server.get("/healthz")[0], 200)
        server.process.terminate()
        self.assertEqual(server.wait(), 1)

    def test_a_scene_that_a_checkpoint_overrides_is_logged_with_the_remedy(self):
        scene, data = self.folder / "scene.json", self.folder / "data"

        def serve_at(tick_rate):
            """Returns the world's tick rate, and the levels of the lines that give the remedy."""
            scene.write_text(json.dumps({"world": {"tick_rate": tick_rate}}))
            server = self.serve(f"--scene={scene}", f"--data-dir={data}", TUMBLE_API_TOKEN=API_TOKEN)
            served = server.api("GET", "/main")[1]["tick_rate"]
            server.process.terminate()
            self.assertEqual(server.wait(), 0)
            lines = [line for line in server.log().splitlines() if line.endswith(f"delete {data}/worlds/main")]
            return served, [line.split()[1] for line in lines]

        self.assertEqual(serve_at(20), (20, []))
        self.assertEqual(serve_at(20), (20, ["info"]))
        self.assertEqual(serve_at(30), (20, ["warning"]))
        shutil.rmtree(data / "worlds" / "main")
        self.assertEqual(serve_at(30), (30, []))

    def test_a_declared_proxy_does_not_make_its_clients_private(self):
        server = self.serve("--proxies=127.0.0.1")
        private = ["10.0.0.1", "10.0.0.1:80", "[fd00::1]:80"]
        others = ["192.0.2.1", "10.0.0.1, 192.0.2.1", "203.0.113.9:51234", "[2001:db8::1]:80", "10.0.0.1, unknown"]
        for client in private + others:
            status = fetch(server.http_port, "/metrics", headers={"X-Forwarded-For": client})[0]
            self.assertEqual(status, 200 if client in private else 403, client)

    def test_a_client_that_the_proxy_does_not_name_is_in_no_network(self):
        server = self.serve("--proxies=127.0.0.1", TUMBLE_PRIVATE_NETWORKS="0.0.0.0/0")
        self.assertEqual(fetch(server.http_port, "/metrics", headers={"X-Forwarded-For": "unknown"})[0], 403)

    def test_a_public_address_that_cannot_be_found_does_not_end_the_server(self):
        key = self.folder / "key"
        key.write_text(run("tumble", "keygen").stdout)
        server = self.serve(f"--key-file={key}", TUMBLE_PUBLIC_ADDRESS=UNKNOWN_HOST)
        self.assertEqual(server.get("/readyz"), (503, "no public address has been found yet\n"))
        self.assertEqual(server.get("/healthz"), (200, "ok\n"))
        self.until(lambda: "cannot find the host" in server.log())

        server = self.serve(f"--key-file={key}", TUMBLE_PUBLIC_ADDRESS=f"{UNKNOWN_HOST},localhost")
        self.assertEqual(server.get("/readyz"), (200, "ok\n"))
        token = run("tumble", "token", f"--key-file={key}", f"--server={server.address}").stdout.strip()
        self.join(server, f"--token={token}")

        self.assertEqual(run("tumble", "check", TUMBLE_PUBLIC_ADDRESS=UNKNOWN_HOST).returncode, 2)
        malformed = run("tumble", "serve", "--port=0", "--http-port=0", "--public-address=localhost:x")
        self.assertIn("the port must be", malformed.stderr)
        self.assertEqual(malformed.returncode, 2)

    def test_check_prints_the_config_in_effect(self):
        file = self.folder / "server.toml"
        file.write_text(f'threads = 3\nsnapshot_rate = 10\napi.token = "{API_TOKEN}"')
        ended = run("tumble", "check", file, TUMBLE_THREADS=5, TUMBLE_PORT="tcp://10.0.0.1:1", TUMBLE_THREDS=7)
        config = tomllib.loads(ended.stdout)
        self.assertEqual((config["threads"], config["snapshot_rate"], config["port"]), (5, 10, 7777))
        self.assertIn('the nearest is "TUMBLE_THREADS"', ended.stderr)
        self.assertNotIn(API_TOKEN, ended.stdout + ended.stderr)

        refused = run("tumble", "check", TUMBLE_LOG_FORMAT="xml")
        self.assertEqual(refused.stderr, 'tumble: TUMBLE_LOG_FORMAT: must be "text" or "json"\n')
        self.assertEqual(refused.returncode, 2)

    def test_json_logs_rotate(self):
        file = self.folder / "logs" / "tumble.log"
        settings = {"TUMBLE_LOG_FILE": file, "TUMBLE_LOG_ROTATE_BYTES": 1024, "TUMBLE_LOG_OLD_FILES": 2}
        server = self.serve("--log-format=json", TUMBLE_API_TOKEN=API_TOKEN, TZ="XXX-9", **settings)
        for number in range(30):
            server.api("POST", body={"name": f"match-{number}", "world": {}})
        server.process.terminate()
        self.assertEqual((server.wait(), server.log()), (0, ""))

        files = [file.with_name(name) for name in ("tumble.2.log", "tumble.1.log", "tumble.log")]
        self.assertCountEqual(file.parent.iterdir(), files)
        self.assertLessEqual(max(file.stat().st_size for file in files), 1024)
        lines = [json.loads(line) for file in files for line in file.read_text().splitlines()]
        self.assertIn('the API made world "match-29" for 127.0.0.1', [line["message"] for line in lines])
        self.assertEqual((lines[-1]["level"], lines[-1]["message"][:8]), ("info", "stopping"))
        self.assertLess(abs((datetime.now(UTC) - datetime.fromisoformat(lines[-1]["time"])).total_seconds()), 3600)

    def test_a_log_file_that_cannot_be_opened_gets_one_line(self):
        ended = run("tumble", "serve", "--port=0", "--http-port=0", TUMBLE_LOG_FILE=self.folder)
        self.assertRegex(ended.stderr, r"\Atumble: log.file: .*Is a directory\n\Z")
        self.assertEqual(ended.returncode, 2)

    def test_a_websocket_is_logged_and_counted_as_one(self):
        server = self.serve()
        with socket.create_connection(("127.0.0.1", server.http_port)) as stream:
            stream.sendall(UPGRADE)
            self.assertIn(b" 101 ", stream.recv(4096))
            stream.sendall(b"\x82\x84" + bytes(8))  # A masked binary message of four zeros, which is no Hello.
            self.until(lambda: "websocket 127.0.0.1:" in server.log())
        self.assertGreater(server.metric('received_bytes_total{transport="websocket"}'), 0)
        self.assertEqual(server.metric('received_bytes_total{transport="tcp"}'), 0)

    def test_the_drain_ends_when_its_time_is_up_or_on_sigint(self):
        for seconds, signals in ((1, [signal.SIGTERM]), (600, [signal.SIGTERM, signal.SIGINT])):
            server = self.serve(f"--drain-seconds={seconds}")
            player = self.join(server)
            for number in signals:
                server.process.send_signal(number)
                self.until(lambda server=server: "draining" in server.log())
            self.assertEqual(server.wait(), 0)
            self.assertIn("server stopping", player.stderr.read())
