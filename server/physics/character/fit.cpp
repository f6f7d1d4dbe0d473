#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/ground.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/character/validation.hpp"
#include "server/physics/dynamics/definition.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// A new shape may overlap what is around it by this much, m.
constexpr float fit_tolerance = 0.01F;

/// Whether a character cannot make room for itself in a body. It can shift one whose weight on Earth is within its push
/// force.
bool is_in_the_way(const Body& body, const Character& settings) {
    constexpr float earth_gravity = 9.81F;
    return body.one_way == Vec3{} && (!body.is_dynamic() || body.mass * earth_gravity > settings.push_force);
}

/// The oldest body that a capsule overlaps too deeply, or `no_index`. The capsule is relative to `origin`. An overlap
/// that the character has already may stay.
Index find_blocker(const WorldState& world, Index slot, const BodyDef& def, const Convex& capsule, DVec3 origin) {
    const Body filter{.layer = def.layer, .mask = def.mask, .group = def.group};
    std::optional<Convex> old;
    if (find_character(world, slot) != nullptr) old = world.placed(slot, origin).part(0);
    Index blocker = no_index;
    const auto consider = [&](Index other) {
        const Body& body = world.bodies[other];
        if (other == slot || !layers_meet(filter, body) || !is_in_the_way(body, *def.character)) return;
        if (are_joined(world, slot, other)) return;
        for_pieces_near(world, other, capsule, origin, -fit_tolerance, [&](const Convex& piece, const Separation& now) {
            // Past the radius, a depth no longer tells how much of the capsule is inside.
            const bool no_worse = old && now.distance > -capsule.radius &&
                                  now.distance > exact_separation(piece, *old).distance - 0.01F * fit_tolerance;
            if (!no_worse && (blocker == no_index || body.birth < world.bodies[blocker].birth)) blocker = other;
        });
    };
    for (const Tree tree : {Tree::Static, Tree::Kinematic, Tree::Dynamic})
        world.tree(tree).query(moved(capsule.bounds(), origin), consider);
    return blocker;
}

/// How far a new capsule, which is relative to its body's origin, rises to stand where the body's lowest point is now.
float lift_for(const WorldState& world, Index slot, const BodyDef& def, const Convex& capsule, Vec3 up) {
    const Body& body = world.bodies[slot];
    const Shape& shape = world.shape(slot);
    const DVec3 origin = origin_of(body, shape);
    const CharacterState* character = find_character(world, slot);
    if (character != nullptr && character->grounded && def.position == origin)
        return lift_over(capsule, narrow(body.center - origin) + character->ground_point, up);
    if (!shape.has_mass()) return 0;
    const auto bottom = [&](const Convex& piece) { return dot(piece.support(-up), up) - piece.radius; };
    const PlacedShape placed = world.placed(slot, origin);
    float lowest = far_away;
    for (Index part = 0; part < shape.parts.size(); ++part) lowest = std::min(lowest, bottom(placed.part(part)));
    // A character comes up out of a floor only if the centre of its upper end is above the surface.
    return std::clamp(lowest - bottom(capsule), 0.0F, dot(capsule.support(up), up) - bottom(capsule));
}

}  // namespace

void check_fit(Checks& checks, const WorldState& world, Index slot, const BodyDef& def) {
    const Quat rotation = normalized(def.rotation);
    Convex capsule =
        PlacedShape(*def.shape, rotate(rotation, widen(def.shape->center)), rotation, world.flat()).part(0);
    DVec3 origin = def.position;
    if (world.flat()) origin.z = capsule.center.z = 0;
    Index blocker = find_blocker(world, slot, def, capsule, origin);
    if (blocker == no_index) return;

    Vec3 gravity = narrow(world.settings.gravity) * def.gravity_scale;
    if (world.flat()) gravity.z = 0;
    const Vec3 up = normalized(Vec3{} - gravity);
    if (const float lift = lift_for(world, slot, def, capsule, up); lift > 0) {
        capsule.center += up * lift;
        blocker = find_blocker(world, slot, def, capsule, origin);
        if (blocker == no_index) return;
    }
    const Body& body = world.bodies[blocker];
    std::string_view problem = "does not fit: a kinematic body is in the way";
    if (body.motion == Motion::Static) problem = "does not fit: a static body is in the way";
    if (body.is_dynamic()) problem = "does not fit: a dynamic body that is too heavy to push away is in the way";
    if (find_character(world, blocker) != nullptr) problem = "does not fit: another character is in the way";
    checks.that(false, "shape", problem);
}

}  // namespace tumble::physics
