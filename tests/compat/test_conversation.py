"""Each side of a recorded conversation is played to today's other side."""

import socket

import conversation
from releases import CompatCase, each_release, key_paths
from wire import Connection, decode, request_of


def outline(schemas, message):
    """An answer's type and fields, without the numbers that depend on the engine."""
    answer = decode(schemas, message)
    facts = key_paths(answer["payload"]) | {"refused" if "error" in answer["payload"] else "accepted"}
    return {f"answer {answer['request']}, a {answer['payload_type']}: {fact}" for fact in facts}


class Conversation(CompatCase):
    @each_release
    def test_the_server_answers_an_old_client_as_it_did(self, release):
        recorded = conversation.read(release.frozen / "conversation.txt")
        server = self.serve_scene(release.scene)
        secret = server.admin_secret.encode()
        answers = []
        with Connection(server.address, release.schemas) as connection:
            for message in (message for sender, message in recorded if sender == "client"):
                connection.send(message.replace(conversation.SECRET_MARK * len(secret), secret))
                if request_of(message):
                    answers.append(connection.wait_for(request_of(message)))
            list(connection)  # The last was a Goodbye, so the server closes.
        old = [message for sender, message in recorded if sender == "server" and request_of(message)]
        self.assert_kept(*({fact for one in both for fact in outline(release.schemas, one)} for both in (old, answers)))
        self.assert_no_error_logged(server)

    @each_release
    def test_the_client_follows_an_old_server_and_its_packed_states(self, release):
        with conversation.accept_sample(self, release, "any secret") as client:
            for sender, message in conversation.read(release.frozen / "conversation.txt"):
                if sender == "server":
                    client.send(message)
                elif request_of(message):
                    client.wait_for(request_of(message))
            next(message for message in client if decode(release.schemas, message)["payload_type"] == "Goodbye")
            client.socket.shutdown(socket.SHUT_WR)
            list(client)

    @each_release
    def test_an_old_hello_gets_its_own_version(self, release):
        version = release.read("versions.json")["protocol"]
        with Connection(self.serve().address, release.schemas) as connection:
            self.assertEqual(connection.ask("Hello", version=version)["version"], version)
