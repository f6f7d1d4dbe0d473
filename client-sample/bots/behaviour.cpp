#include "client-sample/bots/behaviour.hpp"

#include <cmath>

namespace tumble::bots {
namespace {

constexpr std::size_t bodies_per_bot = 3;

/// A random shove that also brakes, so that speeds stay modest however many bots share a body.
Command push_one(const ReplicaBody& body, bool decodes, Random& random) {
    const Vec3 velocity = decodes ? body.state().velocity : Vec3{};
    const auto shove = [&](double speed) { return body.info.mass * (between(random, -3, 3) - 0.3 * speed); };
    const double hop = decodes && std::abs(velocity.y) < 0.1 ? body.info.mass * between(random, 2, 6) : 0;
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

void PushableBodies::add(const BodyInfo& body, PlayerId player) {
    if (body.motion != Motion::Dynamic) return;
    if (body.owner == PlayerId::Server) shared.push_back(body.id);
    if (body.owner == player) own.push_back(body.id);
}

void PushableBodies::update(const BodyInfo& body, PlayerId player) {
    std::erase(shared, body.id);
    std::erase(own, body.id);
    add(body, player);
}

void PushableBodies::remove(const BodyInfo& body) {
    std::erase(body.owner == PlayerId::Server ? shared : own, body.id);
}

std::optional<Command> next_command(Behaviour behaviour, const Replica& replica, const PushableBodies& pushable,
                                    bool decodes, Random& random) {
    if (behaviour == Behaviour::Watch) return {};
    const auto push = [&](const std::vector<BodyId>& ids) {
        return push_one(any_of(ids, replica, random), decodes, random);
    };
    if (behaviour == Behaviour::Push && !pushable.shared.empty()) return push(pushable.shared);
    if (pushable.own.empty()) return spawn_one(random);
    if (behaviour == Behaviour::Push || random() % 3 != 0) return push(pushable.own);
    return pushable.own.size() < bodies_per_bot ? spawn_one(random) : Despawn{pushable.own.front()};
}

}  // namespace tumble::bots
