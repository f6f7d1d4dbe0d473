#include "behaviour.hpp"

#include <cmath>

namespace tumble::bots {
namespace {

constexpr std::size_t bodies_per_bot = 3;

/// A random shove that also brakes, so that speeds stay modest however many bots share a body.
Command push_one(const ReplicaBody& body, Random& random) {
    const Vec3 velocity = body.state().velocity;
    const auto shove = [&](double speed) { return body.info.mass * (between(random, -3, 3) - 0.3 * speed); };
    const double hop = std::abs(velocity.y) < 0.1 ? body.info.mass * between(random, 2, 6) : 0;
    return Impulse{.body = body.info.id, .impulse = {shove(velocity.x), hop, shove(velocity.z)}};
}

Command spawn_one(Random& random) {
    const double size = between(random, 0.2, 0.5);
    const std::array<Shape, 3> shapes{Sphere{size}, Box{{size, size, size}},
                                      Capsule{{0, -size, 0}, {0, size, 0}, size / 2}};
    return Spawn{{
        .shape = shapes[random() % shapes.size()],
        .position = {between(random, -12, 12), between(random, 4, 10), between(random, -12, 12)},
        .mass = 5,
        .restitution = 0.3,
    }};
}

}  // namespace

std::optional<Command> next_command(Behaviour behaviour, const Client& client, Random& random) {
    if (behaviour == Behaviour::Watch) return {};
    if (behaviour == Behaviour::Push) {
        const auto shared = [](const BodyInfo& info) { return info.owner == PlayerId::Server; };
        if (const ReplicaBody* body = any_body(client.replica(), random, shared)) return push_one(*body, random);
    }
    std::size_t owned = 0;
    const ReplicaBody* own = any_body(client.replica(), random, [&](const BodyInfo& info) {
        owned += info.owner == client.player() ? 1 : 0;
        return info.owner == client.player();
    });
    if (own == nullptr) return spawn_one(random);
    if (behaviour == Behaviour::Push || random() % 3 != 0) return push_one(*own, random);
    return owned < bodies_per_bot ? spawn_one(random) : Despawn{own->info.id};
}

}  // namespace tumble::bots
