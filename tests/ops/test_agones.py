"""The server's life under Agones, against a stand-in for the sidecar."""

import socket

from programs import API_TOKEN, PROGRAMS, UNKNOWN_HOST, Case, run
from sidecar import ADD, READ_ROOMS, REMOVE, ROOMS, Sidecar


class Agones(Case):
    def setUp(self):
        super().setUp()
        # This port stands for the node's port, which the cluster would forward.
        public = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        public.bind(("127.0.0.1", 0))
        self.public_address = f"127.0.0.1:{public.getsockname()[1]}"
        self.sidecar = Sidecar(public.getsockname()[1])
        self.addCleanup(self.sidecar.close)
        self.key = self.folder / "key"
        self.key.write_text(run("tumble", "keygen").stdout)

    def tearDown(self):
        self.assertEqual(self.sidecar.faults, [])

    def serve(self, **variables):
        return super().serve(
            f"--key-file={self.key}", AGONES_SDK_HTTP_PORT=self.sidecar.port, TUMBLE_API_TOKEN=API_TOKEN, **variables
        )

    def token(self, client_id, address=None):
        flags = [f"--key-file={self.key}", f"--server={address or self.public_address}", f"--client-id={client_id}"]
        return "--token=" + run("tumble", "token", "--lifetime=600", *flags).stdout.strip()

    def await_state(self, server, state):
        self.until(lambda: f'state is "{state}"' in server.log())

    def count(self, call, status=200):
        return self.sidecar.calls.count((call, status))

    def test_from_a_late_sidecar_to_shutdown(self):
        sidecar = self.sidecar
        server = self.serve(TUMBLE_AGONES_EMPTY_SECONDS=0)
        self.until(lambda: "does not answer" in server.log())
        self.assertEqual(server.get("/readyz"), (503, "starting\n"))
        self.assertEqual(server.get("/healthz"), (200, "ok\n"))

        sidecar.start()
        self.await_state(server, "Ready")
        self.assertEqual(server.get("/readyz"), (200, "ok\n"))
        self.until(lambda: sidecar.rooms == 1 and self.count("POST /health") >= 2)

        # A token must name the address that Agones gave, and not the one that the server listens on.
        self.start_client_that_is_refused(server, self.token(1, server.address))
        sidecar.move_to("Allocated")
        self.await_state(server, "Allocated")
        self.assertEqual(server.api("POST", body={"name": "match"})[0], 201)
        clients = [self.join(server, "--world=match", self.token(client_id)) for client_id in (7, 2**64 - 1)]
        self.until(lambda: sidecar.rooms == 2 and sidecar.players == ["7", str(2**64 - 1)])

        clients[0].stdin.close()
        self.until(lambda: len(sidecar.players) == 1)
        self.assertEqual(self.count("POST /shutdown"), 0)
        clients[1].stdin.close()
        self.await_state(server, "Shutdown")
        self.assertEqual(server.get("/readyz"), (503, "draining\n"))

        server.process.terminate()
        self.assertEqual(server.wait(), 0)
        self.assertEqual((self.count("POST /ready"), self.count("POST /shutdown")), (1, 1))
        self.assertEqual([call for call in sidecar.calls if call[1] != 200], [])

    def start_client_that_is_refused(self, server, token):
        client = self.start([PROGRAMS / "tumble-client", server.address, "--seconds=600", token])
        self.until(lambda: server.metric('refusals_total{reason="token"}') > 0)
        client.kill()

    def test_the_life_cycle_is_tried_again_after_errors(self):
        sidecar = self.sidecar
        calls = ["GET /gameserver", "GET /watch/gameserver", "POST /ready", "POST /health", "POST /shutdown"]
        calls += [READ_ROOMS, ROOMS]
        sidecar.failures.update(calls)
        sidecar.hangups.update(["POST /ready", ROOMS])
        sidecar.start()
        server = self.serve(TUMBLE_AGONES_WAIT_SECONDS=1, TUMBLE_AGONES_EMPTY_SECONDS=0)
        self.await_state(server, "Ready")
        self.until(lambda: sidecar.rooms == 1 and sidecar.watched())

        sidecar.send_line('{"error": {"code": 14, "message": "unavailable"}}')
        self.until(lambda: "unavailable" in server.log())
        # The allocation happens while the watch is broken, and no player comes.
        sidecar.break_watches()
        sidecar.move_to("Allocated")
        self.await_state(server, "Shutdown")
        self.until(lambda: self.count("POST /health") > 0)
        self.assertEqual([self.count(call, 500) for call in calls], [1] * len(calls))
        self.assertIn("no player came", server.log())

    def test_play_goes_on_without_a_counter_and_with_a_list_that_refuses(self):
        sidecar = self.sidecar
        sidecar.rooms = None
        sidecar.players = ["1"]
        sidecar.player_capacity = 2
        sidecar.start()
        server = self.serve()
        self.await_state(server, "Ready")
        clients = []
        for client_id in (1, 2, 3):
            clients.append(self.join(server, self.token(client_id)))
            self.until(lambda: self.count(ADD) + self.count(ADD, 500) == len(clients))
        self.assertEqual((server.players(), sidecar.players), (3, ["1", "2"]))

        for client in clients:
            client.stdin.close()
        self.until(lambda: self.count(REMOVE) + self.count(REMOVE, 500) == 3)
        self.assertEqual((sidecar.players, self.count(ADD, 500)), ([], 2))
        for message in ("already exists", "out of range"):
            self.until(lambda text=message: text in server.log())

    def allocate(self, server, times):
        self.await_state(server, "Ready")
        self.until(self.sidecar.watched)
        for _ in range(times):
            self.assertTrue(self.sidecar.allocate())
        self.await_state(server, "Allocated")

    def test_reserved_rooms_outlast_other_matches(self):
        sidecar = self.sidecar
        sidecar.start()
        server = self.serve(TUMBLE_AGONES_WAIT_SECONDS=600, TUMBLE_AGONES_EMPTY_SECONDS=0)
        self.allocate(server, 3)
        server.api("POST", body={"name": "first", "world": {}})
        player = self.join(server, "--world=first", self.token(1))
        self.until(lambda: sidecar.players == ["1"])
        self.assertEqual(sidecar.rooms, 4)

        player.stdin.close()
        self.until(lambda: sidecar.players == [])
        server.api("DELETE", "/first")
        self.until(lambda: sidecar.rooms != 4)
        self.assertEqual((sidecar.rooms, self.count("POST /shutdown")), (3, 0))

    def test_abandoned_rooms_are_given_up(self):
        self.sidecar.start()
        server = self.serve(TUMBLE_AGONES_WAIT_SECONDS=1, TUMBLE_AGONES_EMPTY_SECONDS=600)
        self.await_state(server, "Ready")
        self.join(server, self.token(1))
        self.allocate(server, 8)
        self.until(lambda: self.sidecar.rooms == 1)

    def test_a_name_that_cannot_be_found_leaves_the_other_addresses(self):
        self.sidecar.address = UNKNOWN_HOST
        self.sidecar.other_addresses = ["127.0.0.1"]
        self.sidecar.start()
        server = self.serve()
        self.await_state(server, "Ready")
        self.until(lambda: "looked up again" in server.log())
        self.join(server, self.token(1))

    def test_a_server_is_not_ready_until_it_has_an_address(self):
        sidecar = self.sidecar
        sidecar.state = "Starting"
        sidecar.address = UNKNOWN_HOST
        sidecar.start()
        server = self.serve()
        self.await_state(server, "Starting")
        sidecar.move_to("Scheduled")
        self.until(lambda: "looked up again" in server.log())
        pings = self.count("POST /health")
        self.until(lambda: self.count("POST /health") > pings)
        self.assertEqual((self.count("POST /ready"), server.get("/readyz")[0]), (0, 503))

        sidecar.address = "localhost"
        sidecar.move_to("Scheduled")
        self.await_state(server, "Ready")
        self.join(server, self.token(1))

    def test_sigterm_lets_the_match_end(self):
        self.sidecar.start()
        server = self.serve(TUMBLE_DRAIN_SECONDS=600)
        self.await_state(server, "Ready")
        self.sidecar.move_to("Allocated")
        player = self.join(server, self.token(1))
        server.process.terminate()
        self.until(lambda: server.get("/readyz")[0] == 503)
        self.assertEqual(run("tumble-client", server.address, self.token(2)).returncode, 1)
        self.until(lambda: self.sidecar.room_capacity == 0)
        self.assertFalse(self.sidecar.allocate())

        pings = self.count("POST /health")
        self.until(lambda: self.count("POST /health") > pings)
        self.assertEqual((player.poll(), self.count("POST /shutdown")), (None, 0))
        player.stdin.close()
        self.assertEqual((server.wait(), player.wait(), self.count("POST /shutdown")), (0, 0, 1))

    def test_a_match_that_outlasts_the_grace_is_saved(self):
        self.sidecar.start()
        settings = {"TUMBLE_DRAIN_SECONDS": 0.5, "TUMBLE_DATA_DIR": self.folder / "data"}
        server = self.serve(**settings)
        self.await_state(server, "Ready")
        server.api("POST", body={"name": "match", "world": {}})
        player = self.join(server, "--world=match", self.token(1))
        print('{"type": "spawn", "body": {"shape": {"type": "sphere", "radius": 1}}}', file=player.stdin, flush=True)
        self.until(lambda: server.api("GET", "/match")[1]["bodies"] == 1)
        server.process.terminate()
        self.assertEqual((server.wait(), self.count("POST /shutdown")), (0, 1))
        self.assertEqual(self.serve(**settings).api("GET", "/match")[1]["bodies"], 1)

    def test_a_sidecar_that_never_comes_does_not_hold_up_the_exit(self):
        server = self.serve()
        server.process.terminate()
        self.assertEqual(server.wait(), 0)
