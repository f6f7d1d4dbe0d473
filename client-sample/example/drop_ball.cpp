// Drops a ball into a running server's world, kicks it, and follows it until it hits something.
// Usage: drop-ball [HOST:PORT]

#include <chrono>
#include <iostream>

#include <tumble/client.hpp>

using namespace std::chrono_literals;
using namespace tumble;

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): running out of memory may end an example
    Network network;
    const auto connected = network.connect(argc > 1 ? argv[1] : "localhost:7777");
    if (!connected) {
        std::cerr << connected.error().message << '\n';
        return 2;
    }
    Client& client = **connected;

    // Requests can be made at once. They wait for the connection, and arrive in order.
    client.join();
    const RequestId spawn = client.send(Spawn{{.shape = Sphere{0.5}, .position = {0, 5, 0}, .mass = 2}});

    BodyId ball = BodyId::None;
    bool landed = false;
    client.on.result = [&](RequestId request, const CommandResult& result) {
        if (!result.ok()) {
            std::cerr << "refused: " << result.error << '\n';
            client.close();
        } else if (request == spawn) {
            ball = result.body;
            client.send(Impulse{.body = ball, .impulse = {6, 0, 0}});
        }
    };
    client.on.event = [&](const Event& event) {
        if (event.kind != EventKind::ContactBegin || event.b != ball) return;
        std::cout << "hit " << client.replica().find(event.a)->info.name << " at " << event.speed << " m/s\n";
        landed = true;
        client.close();
    };

    // A game would do this once a frame.
    while (client.state() != Client::State::Closed) {
        network.run_for(100ms);
        if (const ReplicaBody* body = client.replica().find(ball)) {
            const Vec3 at = body->state_at(client.draw_tick()).position;
            std::cout << "ball at " << at.x << ' ' << at.y << ' ' << at.z << '\n';
        }
    }
    if (!landed) std::cerr << describe(client.goodbye()) << '\n';
    return landed ? 0 : 1;
}
