"""All that the sample client and a server said over TCP: one message a line, in base64, after who sent it."""

import base64
import contextlib
import socket
import threading

from programs import PATIENCE
from wire import Connection, Stream

# A placeholder for the admin secret, which a server makes anew at each start.
SECRET_MARK = b"?"


def read(file):
    lines = (line.split() for line in file.read_text().splitlines())
    return [(sender, base64.b64decode(text)) for sender, text in lines]


def write(file, conversation):
    file.write_text("".join(f"{sender} {base64.b64encode(message).decode()}\n" for sender, message in conversation))


@contextlib.contextmanager
def accept_sample(case, release, admin_secret):
    """Starts the release's client, and yields its connection. The client must exit with status 0."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        client = case.start([release.programs / "client", f"127.0.0.1:{listener.getsockname()[1]}", admin_secret])
        with Stream(listener.accept()[0]) as stream:
            yield stream
    case.assertEqual(client.wait(PATIENCE), 0)


def record(case, release, server):
    conversation = []
    secret = server.admin_secret.encode()

    def relay(sender, source, sink):
        with contextlib.suppress(ConnectionError):
            for message in source:
                conversation.append((sender, message.replace(secret, SECRET_MARK * len(secret))))
                sink.send(message)

    with accept_sample(case, release, server.admin_secret) as client, Connection(server.address, None) as upstream:
        requests = threading.Thread(target=relay, args=("client", client, upstream))
        requests.start()
        relay("server", upstream, client)
        client.socket.shutdown(socket.SHUT_WR)
        requests.join()
    return conversation
