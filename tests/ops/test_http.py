"""What HTTP, WebSocket and TLS ask of a server: its answers to headers, and how it closes."""

import http.client
import signal
import socket
import ssl
import subprocess

from programs import API_TOKEN, PATIENCE, UPGRADE, Case

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
NO_HELLO = b"\x82\x84" + bytes(8)  # A masked binary message of four zeros.
CLOSE = 8


def read_head(reader):
    """Returns a response's status line, and skips its headers."""
    status = reader.readline()
    http.client.parse_headers(reader)
    return status.decode().strip()


def read_close_code(reader):
    """Skips WebSocket frames up to the one that closes."""
    while True:
        first, size = reader.read(2)
        payload = reader.read(int.from_bytes(reader.read(2)) if size == 126 else size)
        if first & 15 == CLOSE:
            return int.from_bytes(payload[:2])


class Http(Case):
    def setUp(self):
        super().setUp()
        certificate, key = self.folder / "tls.pem", self.folder / "tls.key"
        request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=DNS:localhost"
        subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
        # A client that says nothing must stay until the test ends its connection.
        patient = {"TUMBLE_LIMITS_HANDSHAKE_SECONDS": 60, "TUMBLE_LIMITS_TIMEOUT_SECONDS": 60}
        self.server = self.serve(
            f"--tls-certificate={certificate}", f"--tls-key={key}", TUMBLE_API_TOKEN=API_TOKEN, **patient
        )
        self.tls = ssl.create_default_context(cafile=certificate)
        self.tls.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF

    def connect(self, request, secure=False, port=None):
        """Returns the socket and a reader. Over TLS, an end without close_notify raises an error."""
        stream = self.enterContext(socket.create_connection(("127.0.0.1", port or self.server.http_port), PATIENCE))
        if secure:
            stream = self.tls.wrap_socket(stream, server_hostname="localhost", suppress_ragged_eofs=False)
            self.enterContext(stream)
        stream.sendall(request)
        return stream, self.enterContext(stream.makefile("rb"))

    def websocket(self, secure):
        stream, reader = self.connect(UPGRADE, secure)
        self.assertIn(" 101 ", read_head(reader))
        return stream, reader

    def end_websocket(self, stream, reader, code):
        self.assertEqual(read_close_code(reader), code)
        stream.sendall(b"\x88\x82" + bytes(4) + code.to_bytes(2))
        self.assertEqual(reader.read(), b"")
        stream.shutdown(socket.SHUT_WR)

    def get_page(self, *headers):
        lines = b"".join(f"{header}\r\n".encode() for header in headers)
        stream, _ = self.connect(b"GET / HTTP/1.1\r\nHost: localhost\r\n" + lines + b"\r\n")
        response = self.enterContext(http.client.HTTPResponse(stream))
        response.begin()
        if response.status == 404:
            self.skipTest("the server was built without the viewer")
        return response

    def test_gzip_follows_the_weights(self):
        zipped = ["gzip", "GZIP;Q=0.5", "x-gzip", "*", "br;q=0, gzip", "identity;q=0.1, gzip ; q=0.2", "gzip, *;q=0"]
        plain = ["", "br", "gzip;q=0", "gzip; q=0.000, br", "*;q=0", "*, gzip;q=0", "gzip;q=0.5, identity", "gzip;q=x"]
        for value in zipped + plain:
            encoding = self.get_page(f"Accept-Encoding: {value}").getheader("Content-Encoding")
            self.assertEqual(encoding, "gzip" if value in zipped else None, value)
        self.assertIsNone(
            self.get_page("Accept-Encoding: *", "Accept-Encoding: gzip;q=0").getheader("Content-Encoding")
        )

    def test_any_of_a_list_of_tags_may_match(self):
        tag = self.get_page().getheader("ETag")
        for value, status in ((f'"a", {tag}', 304), (tag.removeprefix("W/"), 304), ("*", 304), ('"a"', 200)):
            self.assertEqual(self.get_page(f"If-None-Match: {value}").status, status, value)

    def test_a_client_that_waits_is_asked_for_its_body(self):
        def head(version, size):
            return (
                f"POST /api/v1/worlds HTTP/{version}\r\nHost: localhost\r\nAuthorization: Bearer {API_TOKEN}\r\n"
                f"Expect: 100-Continue\r\nContent-Length: {size}\r\n\r\n"
            ).encode()

        body = b'{"name": "a", "world": {}}'
        stream, reader = self.connect(head("1.1", len(body)))
        self.assertEqual(read_head(reader), "HTTP/1.1 100 Continue")
        stream.sendall(body)
        self.assertIn(" 201 ", read_head(reader))
        # No interim answer comes for a body that is too large or empty, or in HTTP/1.0.
        for request, status in (
            (head("1.1", 20_000), 413),
            (head("1.1", 0), 400),
            (head("1.0", len(body)) + body, 409),
        ):
            self.assertIn(f" {status} ", read_head(self.connect(request)[1]))

    def test_https_ends_with_close_notify(self):
        _, reader = self.connect(HEALTH + b"Connection: close\r\n\r\n", secure=True)
        self.assertTrue(reader.read().endswith(b"ok\n"))
        # The body that the server does not want must not reset the connection.
        _, reader = self.connect(b"POST / HTTP/1.1\r\nContent-Length: 200000\r\n\r\n" + bytes(200_000), secure=True)
        self.assertIn(b" 413 ", reader.read())

    def test_a_clients_close_notify_is_answered(self):
        for port in (self.server.http_port, self.server.ready["port"]):
            stream, _ = self.connect(b"", secure=True, port=port)
            self.assertEqual(stream.unwrap().recv(1), b"")

    def test_an_idle_https_connection_ends_with_close_notify(self):
        _, reader = self.connect(HEALTH + b"\r\n", secure=True)
        self.assertTrue(reader.read().endswith(b"ok\n"))

    def test_a_websocket_that_is_sent_away_closes_normally(self):
        for secure in (False, True):
            stream, reader = self.websocket(secure)
            stream.sendall(NO_HELLO)
            self.end_websocket(stream, reader, 1000)

    def test_a_stopping_server_closes_every_stream_in_good_order(self):
        _, game = self.connect(b"", secure=True, port=self.server.ready["port"])
        _, idle = self.connect(HEALTH + b"\r\n", secure=True)
        self.assertIn(" 200 ", read_head(idle))
        # These two never answer the closing handshake, and must not keep the server from ending.
        _, plain = self.websocket(secure=False)
        _, secure = self.websocket(secure=True)
        self.server.process.send_signal(signal.SIGTERM)
        self.assertEqual((read_close_code(plain), read_close_code(secure)), (1001, 1001))
        self.assertEqual(idle.read(), b"ok\n")
        self.assertIn(b"SIGTERM", game.read())
        self.assertEqual(self.server.wait(), 0)
