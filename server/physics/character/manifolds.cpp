#include "server/physics/character/manifolds.hpp"

#include <algorithm>
#include <span>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/coupling.hpp"
#include "server/physics/character/ground.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// The single contact point between a character and its carrier. `up` is opposite to the character's weight in the
/// solver, so standing on a slope needs no friction.
Manifold foot_manifold(const WorldState& world, const Contact& contact, const CharacterState& character, Vec3 up,
                       float friction) {
    const DVec3 origin = world.bodies[character.body].center;
    Manifold manifold;
    manifold.normal = contact.a == character.body ? -up : up;
    manifold.friction = friction;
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
    return is_heavy_carrier(world, character, other);
}

/// The solver looks one substep past the end of a step, but a character stops exactly where it planned to. This widens
/// the separations to match. Otherwise a character would hit whatever it walks up to with unlimited force.
void allow_for_stopping(const WorldState& world, const Contact& contact, const CharacterState& character,
                        std::span<Manifold> manifolds) {
    const Vec3 own = narrow(world.bodies[character.body].velocity) - (character.grounded ? character.drift : Vec3{});
    const Vec3 ahead = own * static_cast<float>(world.tick_length() / world.min_substeps());
    for (Manifold& manifold : manifolds) {
        const Vec3 outward = character.body == contact.a ? manifold.normal : -manifold.normal;
        const float slack = std::max(dot(ahead, outward), 0.0F);
        for (std::size_t i = 0; i < manifold.size(); ++i) manifold.separations[i] += slack;
    }
}

/// Whether all the points of a manifold are low enough for a standing character to step over.
bool is_step(const WorldState& world, const CharacterState& character, const Manifold& manifold, bool is_a) {
    const Vec3 foot = (is_a ? manifold.center_a : manifold.center_b) + character.ground_point;
    const Vec3 up = up_of(world, character);
    const auto is_low = [&](Vec3 point) { return dot(point - foot, up) < character.settings.step_height + 0.01F; };
    return character.coupling.standing &&
           std::ranges::all_of(std::span(manifold.points).first(manifold.size()), is_low);
}

/// Widens a coupled character's manifold to let its planned move pass, which may round a corner or climb a step where
/// the solver goes straight.
void allow_planned_move(const WorldState& world, const Contact& contact, const CharacterState& character,
                        Manifold& manifold) {
    const bool is_a = character.body == contact.a;
    const Index slot = is_a ? contact.b : contact.a;
    const Body& other = world.bodies[slot];
    const Vec3 inward = is_a ? -manifold.normal : manifold.normal;
    const Vec3 arm = manifold.points[0] - (is_a ? manifold.center_b : manifold.center_a);
    const float other_speed = dot(narrow(other.velocity) + cross(other.spin, arm), inward);
    // The plan has yielded to what is not movable, and has assumed that the rest comes no nearer.
    float closing = (other.is_dynamic() ? std::min(other_speed, 0.0F) : other_speed) -
                    dot(narrow(character.coupling.planned_velocity), inward);
    // In a crush the solver finds its own way, so a wall must not open where the plan went round its corner.
    const bool crushed = character.coupling.bumped || character.pressed;
    if (crushed && other_speed <= 0 && !is_step(world, character, manifold, is_a)) closing = 0;
    const auto tick = static_cast<float>(world.tick_length());
    const float needed = std::max(closing, 0.0F) * (tick + tick / static_cast<float>(world.min_substeps()));
    const float skin = other.is_dynamic() ? 0 : CharacterQueries::skin;
    for (std::size_t i = 0; i < manifold.size(); ++i) {
        float& separation = manifold.separations[i];
        separation = separation < 0 ? separation + needed : std::max(separation - skin, needed);
    }
}

/// Gives two pushable characters that are near each other a manifold at their nearest points. The narrow phase would
/// leave it out if they were to pass each other, but a crowd seldom lets them move as they planned.
void keep_apart(const WorldState& world, const Contact& contact, FixedVector<Manifold, 8>& manifolds) {
    const Body &a = world.bodies[contact.a], &b = world.bodies[contact.b];
    const float distance = 2 * jostle_distance(world);
    const Separation separation = exact_separation(world.placed(contact.a, a.center).part(0),
                                                   world.placed(contact.b, a.center).part(0), {}, distance);
    if (separation.distance > distance || (world.flat() && separation.normal.z != 0)) return;
    Manifold manifold;
    manifold.normal = separation.normal;
    manifold.center_b = narrow(b.center - a.center);
    manifold.point_count = 1;
    manifold.points[0] = *separation.point;
    manifold.separations[0] = manifold.min_separation = separation.distance;
    if (!manifolds.empty()) manifold.approach = manifolds[0].approach;
    manifolds.clear();
    manifolds.push_back(manifold);
}

/// Adapts the manifolds of a pushable character that is in the solver. True if it stands on the other body.
bool adapt_to_coupled(const WorldState& world, const Contact& contact, const CharacterState& character,
                      FixedVector<Manifold, 8>& manifolds) {
    const Coupling& plan = character.coupling;
    const Index other = character.body == contact.a ? contact.b : contact.a;
    const bool carries = plan.standing && other == character.carrier.slot;
    if (plan.standing && !carries && other == character.ground.slot) manifolds.clear();
    const bool dynamic = world.bodies[other].is_dynamic(), is_character = find_character(world, other) != nullptr;
    if (character.body == contact.a && dynamic && !contact.joined && is_pushable(world, other))
        keep_apart(world, contact, manifolds);
    const Vec3 up = character.body == contact.a ? -up_of(world, character) : up_of(world, character);
    const auto min_up_cosine = static_cast<float>(sine_cosine(character.settings.max_slope).cosine);
    for (std::size_t i = manifolds.size(); i-- > 0;) {
        Manifold& manifold = manifolds[i];
        if (plan.standing && (carries || !dynamic) && dot(manifold.normal, up) >= min_up_cosine) {
            manifold = manifolds.pop_back();
            continue;
        }
        if (!dynamic || is_character || carries) manifold.friction = manifold.restitution = 0;
        const bool landing = !plan.standing && character.grounded && other == character.ground.slot;
        if (!dynamic || !(plan.bumped || plan.pushed_by_kinematic || is_character || landing))
            allow_planned_move(world, contact, character, manifold);
    }
    if (!carries) return false;
    if (manifolds.full()) manifolds.pop_back();
    Manifold foot = foot_manifold(world, contact, character, plan.normal, plan.friction);
    const Vec3 belt = belt_velocity_at(world, character, ground_of(character));
    foot.belt_velocity = character.body == contact.a ? belt : -belt;
    foot.special_surface = belt != Vec3{};
    manifolds.push_back(foot);
    return true;
}

}  // namespace

bool is_solved(const WorldState& world, const Contact& contact) {
    const auto moves = [&](Index slot) {
        const Body& body = world.bodies[slot];
        if (!body.is_dynamic() || body.sqrt_inverse_inertia != Vec3{}) return body.is_dynamic();
        const CharacterState* character = find_character(world, slot);
        return character == nullptr || character->coupling.active;
    };
    return moves(contact.a) || moves(contact.b);
}

bool is_jostled(const WorldState& world, const Contact& contact) {
    const bool a = is_pushable(world, contact.a), b = is_pushable(world, contact.b);
    return a != b && !world.bodies[a ? contact.b : contact.a].is_dynamic();
}

void adapt_to_characters(const WorldState& world, Contact& contact, FixedVector<Manifold, 8>& manifolds) {
    for (const Index slot : {contact.a, contact.b}) {
        const Body& body = world.bodies[slot];
        const bool may_be_character = body.motion != Motion::Static && body.sqrt_inverse_inertia == Vec3{};
        const CharacterState* character = may_be_character ? find_character(world, slot) : nullptr;
        if (character == nullptr) continue;
        if (character->coupling.active) {
            contact.valid_for = 0;
            if (adapt_to_coupled(world, contact, *character, manifolds)) return;
            continue;
        }
        const Index other = slot == contact.a ? contact.b : contact.a;
        const bool bears_on = body.is_dynamic() && world.id(other) == character->carrier;
        if (bears_on || follows(world, *character, other)) {
            manifolds.clear();
            if (bears_on)
                manifolds.push_back(
                    foot_manifold(world, contact, *character, up_of(world, *character), character->foot_friction));
            contact.valid_for = 0;
        } else if (!body.is_dynamic()) {
            allow_for_stopping(world, contact, *character, manifolds);
        }
    }
}

}  // namespace tumble::physics
