#include "behaviour.hpp"

#include <cmath>

namespace tumble::bots {
namespace {

constexpr std::size_t bodies_per_bot = 3;

using Bodies = std::vector<const ReplicaBody*>;

Bodies dynamic_bodies(const Client& client, PlayerId owner) {
    Bodies bodies = client.replica().bodies();
    std::erase_if(bodies, [&](const ReplicaBody* body) {
        return body->info.motion != Motion::Dynamic || body->info.owner != owner;
    });
    return bodies;
}

/// A random shove that also brakes, so that speeds stay modest however many bots share a body.
Command push_one(const Bodies& bodies, Random& random) {
    const ReplicaBody& body = *bodies[random() % bodies.size()];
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
        if (const Bodies shared = dynamic_bodies(client, PlayerId::Server); !shared.empty())
            return push_one(shared, random);
    }
    const Bodies own = dynamic_bodies(client, client.player());
    if (own.empty()) return spawn_one(random);
    if (behaviour == Behaviour::Push || random() % 3 != 0) return push_one(own, random);
    return own.size() < bodies_per_bot ? spawn_one(random) : Despawn{own.front()->info.id};
}

}  // namespace tumble::bots
