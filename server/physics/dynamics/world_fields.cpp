#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/dynamics/edits.hpp"
#include "server/physics/dynamics/fields.hpp"
#include "server/physics/query/ray.hpp"
#include "server/physics/validation.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {
namespace {

/// Whether a static body lies between two points.
bool is_sheltered(const WorldState& world, DVec3 from, DVec3 to, std::uint32_t mask) {
    // A blast on a surface must not be sheltered by that surface.
    constexpr double clearance = 0.02;  // m
    const DVec3 start = from + limit_length((to - from) / 2, clearance);
    bool sheltered = false;
    world.tree(Tree::Static).cast(BoxCast({narrow(start), narrow(start)}, narrow(to - start)), [&](Index slot) {
        const Body& wall = world.bodies[slot];
        if (sheltered || (wall.mask & mask) == 0) return;
        sheltered =
            cast_ray({start, to - start}, PosedShape{world.shape(slot), wall.center, wall.rotation}).has_value();
    });
    return sheltered;
}

}  // namespace

Result<void> World::add_field(const Field& field) {
    if (const Checks checks = check_field(*state_, field); checks.failed()) return checks.error();
    physics::add_field(*state_, field);
    return {};
}

Result<void> World::remove_field(std::string_view name) {
    if (!has_field(*state_, name)) return refuse("field", "is not in the world");
    physics::remove_field(*state_, name);
    return {};
}

void World::remove_fields() { physics::remove_fields(*state_); }
std::vector<Field> World::fields() const { return fields_of(*state_); }

Result<void> World::explode(const Explosion& explosion) {
    if (const Checks checks = check_explosion(explosion); checks.failed()) return checks.error();
    WorldState& world = *state_;
    std::vector<Index> near;
    const Bounds box = moved(bounds_around({}, splat(static_cast<float>(explosion.radius))), explosion.position);
    for (const Tree kind : {Tree::Dynamic, Tree::Kinematic, Tree::Trigger}) {
        world.tree(kind).query(box, [&](Index slot) { near.push_back(slot); });
    }
    std::ranges::sort(near);
    for (const Index slot : near) {
        const Body& body = world.bodies[slot];
        const DVec3 away = body.center - explosion.position;
        const double strength = 1 - length(away) / explosion.radius;
        if (strength <= 0 || (body.layer & explosion.mask) == 0) continue;
        if (!body.is_dynamic() && find_character(world, slot) == nullptr) continue;
        if (explosion.cover && is_sheltered(world, explosion.position, body.center, body.layer)) continue;
        physics::apply_impulse(world, slot, narrow(normalized(away) * (explosion.impulse * strength)), body.center);
    }
    return {};
}

}  // namespace tumble::physics
