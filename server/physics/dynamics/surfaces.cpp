#include "server/physics/dynamics/surfaces.hpp"

#include "server/physics/collide/separation.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/contacts.hpp"

namespace tumble::physics {
namespace {

/// The material of the piece that is nearest to a point, which is relative to the shape's centre and in its axes.
Material material_near(const Shape& shape, Vec3 point, float distance) {
    const Convex probe{.center = point};
    float nearest = far_away;
    Material found;
    const auto consider = [&](const Convex& piece, std::size_t material) {
        // Where pieces meet, the first material wins, whatever the order of the search.
        const float apart = std::abs(exact_separation(probe, piece).distance) + 1e-6F * static_cast<float>(material);
        if (apart < nearest) nearest = apart, found = shape.materials[material];
    };
    const Bounds box = bounds_around(point, splat(distance));
    if (shape.surface) {
        shape.surface->query_materials(box, [&](const Surface::Triangle& triangle, std::size_t material) {
            consider(make_triangle(triangle[0], triangle[1], triangle[2]), material);
        });
    } else if (shape.is_convex()) {
        found = shape.materials[shape.parts[0].material];
    } else {
        shape.part_tree.query(box, [&](Index part) { consider(shape.parts[part], shape.parts[part].material); });
    }
    return found;
}

/// `offset` is from the centre of mass, in the world's axes.
SurfacePoint surface_near(const WorldState& world, Index slot, DVec3 offset) {
    constexpr float search_distance = 0.03F;  // m
    const Body& body = world.bodies[slot];
    if (!body.special_surface) return {body.friction, body.restitution};
    const Shape& shape = world.shape(slot);
    const Material material = shape.materials.empty()
                                  ? Material{}
                                  : material_near(shape, narrow(unrotate(body.rotation, offset)), search_distance);
    return {material.friction.value_or(body.friction), material.restitution.value_or(body.restitution),
            rotate(body.rotation, body.surface_velocity)};
}

/// A body that is already part way through a one-way body goes on through it.
bool passes_through(const WorldState& world, BodyPair bodies, const Manifold& manifold) {
    const Body &a = world.bodies[bodies.a], &b = world.bodies[bodies.b];
    if (a.one_way == Vec3{} && b.one_way == Vec3{}) return false;
    if (!is_solid_toward(a, manifold.normal) || !is_solid_toward(b, -manifold.normal)) return true;
    constexpr float max_landing_depth = 0.02F;  // m
    if (manifold.min_separation > -max_landing_depth) return false;
    const Index contact = find_contact(world, bodies);
    return contact == no_index || world.contacts[contact].first_manifold == no_index;
}

/// The radius that the smaller of the dynamic bodies rolls on.
float rolling_radius(const WorldState& world, BodyPair bodies, const Manifold& manifold) {
    float least = far_away;
    for (const auto& [slot, center] :
         {std::pair(bodies.a, manifold.center_a), std::pair(bodies.b, manifold.center_b)}) {
        if (!world.bodies[slot].is_dynamic()) continue;
        const Shape& shape = world.shape(slot);
        const bool round = shape.is_convex() && shape.rolls;
        least = std::min(least, round ? shape.parts[0].rolling_radius()
                                      : std::abs(dot(manifold.points[0] - center, manifold.normal)));
    }
    return least < far_away ? least : 0;
}

}  // namespace

SurfacePoint surface_at(const WorldState& world, Index slot, DVec3 point) {
    return surface_near(world, slot, point - world.bodies[slot].center);
}

bool apply_surfaces(const WorldState& world, BodyPair bodies, Manifold& manifold) {
    if (passes_through(world, bodies, manifold)) return false;
    float friction = 0, restitution = 0;
    for (std::size_t i = 0; i < manifold.size(); ++i) {
        const Vec3 point = manifold.points[i], half_gap = manifold.normal * (manifold.separations[i] / 2);
        const SurfacePoint on_a = surface_near(world, bodies.a, widen(point - half_gap - manifold.center_a));
        const SurfacePoint on_b = surface_near(world, bodies.b, widen(point + half_gap - manifold.center_b));
        friction += std::sqrt(on_a.friction * on_b.friction);
        restitution += std::max(on_a.restitution, on_b.restitution);
        manifold.belt_velocity = on_b.belt_velocity - on_a.belt_velocity;
    }
    manifold.friction = friction / manifold.point_count, manifold.restitution = restitution / manifold.point_count;
    const float resistance =
        std::max(world.bodies[bodies.a].rolling_resistance, world.bodies[bodies.b].rolling_resistance);
    if (resistance > 0) manifold.rolling_arm = resistance * rolling_radius(world, bodies, manifold);
    manifold.special_surface = manifold.rolling_arm > 0 || manifold.belt_velocity != Vec3{};
    return true;
}

}  // namespace tumble::physics
