#include "server/physics/dynamics/manifolds.hpp"

#include "server/physics/dynamics/surfaces.hpp"

namespace tumble::physics {

void add_support_planes(const WorldState& world, BodyPair bodies, ShapePair& pair) {
    const Body &a = world.bodies[bodies.a], &b = world.bodies[bodies.b];
    if (a.is_dynamic() == b.is_dynamic()) return;
    const Index fixed = a.is_dynamic() ? bodies.b : bodies.a;
    for (const Support& support : (a.is_dynamic() ? a : b).supports) {
        if (support.body == no_index || support.body == fixed) continue;
        pair.support_planes.push_back({a.is_dynamic() ? -support.normal : support.normal, support.separation});
    }
}

bool fill_manifold(const WorldState& world, BodyPair bodies, const ShapeContact& contact, Manifold& manifold) {
    const Body &a = world.bodies[bodies.a], &b = world.bodies[bodies.b];
    manifold.normal = contact.manifold.normal;
    manifold.friction = std::sqrt(a.friction * b.friction);
    manifold.restitution = std::max(a.restitution, b.restitution);
    manifold.center_a = contact.center_a, manifold.center_b = contact.center_b;
    manifold.point_count = static_cast<float>(contact.manifold.points.size());
    manifold.approach = contact.approach, manifold.speculative = contact.speculative;
    float in_plane = 1;
    if (world.flat()) {
        manifold.normal.z = 0;
        in_plane = length(manifold.normal);
        if (in_plane < 0.2F) return false;
        manifold.normal = manifold.normal / in_plane;
    }
    for (std::size_t i = 0; i < contact.manifold.points.size(); ++i) {
        manifold.points[i] = contact.manifold.points[i].position;
        manifold.separations[i] = contact.manifold.points[i].separation / in_plane;
    }
    manifold.min_separation = contact.manifold.min_separation() / in_plane;
    return !(a.special_surface || b.special_surface) || apply_surfaces(world, bodies, manifold);
}

void inherit_forces(const Manifold& old, Manifold& fresh) {
    constexpr float min_turn = 0.02F;  // Radians. Adjacent triangles of a smooth mesh differ by less.
    if (const Vec3 turn = fresh.normal - old.normal; length_squared(turn) > min_turn * min_turn) {
        const Vec3 moved = (fresh.center_b - fresh.center_a) - (old.center_b - old.center_a);
        fresh.curvature = std::sqrt(length_squared(turn) / (length_squared(moved) + 1e-6F));
    }
    if (old.load <= 0) return;
    for (std::size_t from = 0; from < old.size(); ++from) {
        const auto remoteness = [&](std::size_t to) { return length_squared(fresh.points[to] - old.points[from]); };
        std::size_t nearest = 0;
        for (std::size_t to = 1; to < fresh.size(); ++to) nearest = remoteness(to) < remoteness(nearest) ? to : nearest;
        fresh.forces[nearest] += old.forces[from];
    }
    fresh.load += old.load;
    fresh.had_hard_impact |= old.had_hard_impact;
    fresh.friction_force += old.friction_force;
    if (fresh.size() > 1 || fresh.rolling_arm > 0) fresh.twist_torque += old.twist_torque;
    if (fresh.rolling_arm > 0) fresh.rolling_torque += old.rolling_torque;
}

Vec3 contact_point(const Manifold& manifold) {
    Vec3 sum;
    float count = 0;
    for (std::size_t i = 0; i < manifold.size(); ++i) {
        if (manifold.separations[i] <= manifold.min_separation + touch_distance) sum += manifold.points[i], ++count;
    }
    return sum / std::max(count, 1.0F);
}

DVec3 manifold_origin(const WorldState& world, const Contact& contact, const Manifold& manifold) {
    const Body &a = world.bodies[contact.a], &b = world.bodies[contact.b];
    return length_squared(a.velocity) <= length_squared(b.velocity) ? a.center - widen(manifold.center_a)
                                                                    : b.center - widen(manifold.center_b);
}

}  // namespace tumble::physics
