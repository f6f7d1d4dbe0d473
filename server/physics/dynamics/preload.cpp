#include "server/physics/dynamics/preload.hpp"

#include <algorithm>

namespace tumble::physics {
namespace {

struct Bearing {
    double depth;  ///< The upper body's position along gravity.
    Index upper, lower;
    Index manifold;

    auto operator<=>(const Bearing&) const = default;
};

}  // namespace

bool preload(WorldState& world, std::span<const Index> contacts) {
    constexpr float level = 0.99F;  // The cosine of the steepest slope that counts. Friction is not guessed.
    const DVec3 down = normalized(world.settings.gravity);
    thread_local std::vector<Bearing> bearings;
    bearings.clear();
    for (const Index index : contacts) {
        const Contact& contact = world.contacts[index];
        const float facing = dot(world.manifolds[contact.first_manifold].normal, narrow(down));
        const Index upper = facing > 0 ? contact.a : contact.b, lower = facing > 0 ? contact.b : contact.a;
        if (std::abs(facing) < level || !world.activity[upper].dynamic) continue;
        bearings.push_back({dot(world.bodies[upper].center, down), upper, lower, contact.first_manifold});
    }
    if (bearings.empty()) return false;
    std::ranges::sort(bearings);

    thread_local std::vector<float> carried;  // The weight on each body, N, indexed like the awake list.
    carried.assign(world.awake.size(), 0);
    for (auto first = bearings.begin(); first != bearings.end();) {
        const auto last =
            std::find_if(first, bearings.end(), [&](const Bearing& next) { return next.upper != first->upper; });
        const Body& body = world.bodies[first->upper];
        const float weight = body.mass * body.gravity_scale * static_cast<float>(length(world.settings.gravity));
        const float share = std::max(weight + carried[world.activity[first->upper].awake_index], 0.0F) /
                            static_cast<float>(last - first);
        for (; first != last; ++first) {
            Manifold& manifold = world.manifolds[first->manifold];
            std::fill_n(manifold.forces.begin(), manifold.size(), share / manifold.point_count);
            manifold.load = share;
            if (world.activity[first->lower].dynamic) carried[world.activity[first->lower].awake_index] += share;
        }
    }
    return true;
}

}  // namespace tumble::physics
