#include "server/physics/character/manifolds.hpp"

#include <algorithm>
#include <span>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/obstacles.hpp"

namespace tumble::physics {
namespace {

/// The single contact point between a rider and its carrier. Its normal is up, so standing on a slope needs no
/// friction.
Manifold foot_manifold(const WorldState& world, const Contact& contact, const CharacterState& character) {
    const DVec3 origin = world.bodies[character.body].center;
    const Vec3 up = up_of(world, character);
    Manifold manifold;
    manifold.normal = contact.a == character.body ? -up : up;
    manifold.friction = character.grip;
    manifold.center_a = narrow(world.bodies[contact.a].center - origin);
    manifold.center_b = narrow(world.bodies[contact.b].center - origin);
    manifold.point_count = 1;
    manifold.points[0] = character.ground_point;
    return manifold;
}

/// Whether the character itself keeps clear of a body, so that the solver must not treat the character as an obstacle
/// to it.
bool follows(const WorldState& world, const CharacterState& character, Index other) {
    if (character.pinned || !world.activity[character.body].awake()) return false;
    if (character.grounded) return world.id(other) == character.ground || world.id(other) == character.carrier;
    return world.id(other) == character.carrier && world.bodies[other].mass >= character.settings.mass;
}

/// The solver looks one substep past the end of a step, but a character stops exactly where it planned to. This widens
/// the separations to match. Otherwise a character would hit whatever it walks up to with unlimited force.
void allow_for_stopping(const WorldState& world, const Contact& contact, const CharacterState& character,
                        std::span<Manifold> manifolds) {
    const Vec3 own = narrow(world.bodies[character.body].velocity) - (character.grounded ? character.drift : Vec3{});
    const Vec3 ahead = own * static_cast<float>(world.tick_length() / world.min_substeps());
    for (Manifold& manifold : manifolds) {
        const Vec3 outward = character.body == contact.a ? manifold.normal : -manifold.normal;
        const float leeway = std::max(dot(ahead, outward), 0.0F);
        for (std::size_t i = 0; i < manifold.size(); ++i) manifold.separations[i] += leeway;
    }
}

}  // namespace

void adapt_to_characters(const WorldState& world, Contact& contact, FixedVector<Manifold, 8>& manifolds) {
    for (const Index slot : {contact.a, contact.b}) {
        const Body& body = world.bodies[slot];
        const bool may_be_character = body.motion != Motion::Static && body.sqrt_inverse_inertia == Vec3{};
        const CharacterState* character = may_be_character ? find_character(world, slot) : nullptr;
        if (character == nullptr) continue;
        const Index other = slot == contact.a ? contact.b : contact.a;
        const bool bears_on = body.is_dynamic() && world.id(other) == character->carrier;
        if (bears_on || follows(world, *character, other)) {
            manifolds.clear();
            if (bears_on) manifolds.push_back(foot_manifold(world, contact, *character));
            contact.valid_for = 0;
        } else if (!body.is_dynamic()) {
            allow_for_stopping(world, contact, *character, manifolds);
        }
    }
}

}  // namespace tumble::physics
