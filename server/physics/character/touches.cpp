#include "server/physics/character/touches.hpp"

#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/ground.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/dynamics/surfaces.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// A touch begins within the first of these distances and ends beyond the second, so that it does not flicker, m.
constexpr float begin_distance = 1.5F * touch_distance, end_distance = 0.01F;

bool has_no_dynamic_body(const WorldState& world, BodyPair bodies) {
    return !world.bodies[bodies.a].is_dynamic() && !world.bodies[bodies.b].is_dynamic();
}

bool stands_on(const WorldState& world, const CharacterState& character, Index other) {
    return character.grounded && character.ground == world.id(other);
}

/// Calls `visit(point, normal)` for the character's ground, if that is `other`, and for each piece of `other` within
/// `distance`. The normal points toward the character.
template <class Visit>
void for_touching_points(const WorldState& world, const CharacterState& character, Index other, float distance,
                         const Visit& visit) {
    const DVec3 origin = world.bodies[character.body].center;
    const Body& body = world.bodies[other];
    if (stands_on(world, character, other)) visit(origin + widen(character.ground_point), character.ground_normal);
    const Convex capsule = world.placed(character.body, origin).part(0);
    for_pieces_near(world, other, capsule, origin, distance, [&](const Convex&, const Separation& separation) {
        if (body.one_way != Vec3{} &&
            (separation.distance < -one_way_depth || !is_solid_toward(body, separation.normal)))
            return;
        visit(origin + widen(*separation.point), separation.normal);
    });
}

/// Calls `visit(other)` for the bodies in a tree that a character may touch.
template <class Visit>
void for_neighbours(const WorldState& world, Index slot, Tree tree, const Visit& visit) {
    world.tree(tree).query(grown(world.bodies[slot].box, end_distance), [&](Index other) {
        if (other != slot && may_collide(world, slot, other)) visit(other);
    });
}

/// These impacts sort after the controller's, which know the speed of the collision.
constexpr Index touch_order = no_index / 4 * 3;

void find_touch(const WorldState& world, const CharacterState& character, Index other, std::vector<Impact>& impacts) {
    const BodyPair pair = world.by_age(other, character.body);
    const bool touched = std::ranges::binary_search(world.swept_touches, pair);
    std::optional<Impact> found;
    const auto note = [&](DVec3 point, Vec3 normal) {
        if (found) return;
        const Vec3 closing = velocity_at(world.bodies[other], point) - narrow(world.bodies[character.body].velocity);
        found = {pair, point, pair.a == other ? normal : -normal, std::max(dot(closing, normal), 0.0F)};
    };
    // A pair that the meter leaves out stays as it was.
    if (touched && (stands_on(world, character, other) || is_left_out(world, character.body, other))) {
        found = Impact{pair};
    } else {
        run_between_passes(world, character.body, other, work_of::collision, [&] {
            for_touching_points(world, character, other, touched ? end_distance : begin_distance, note);
        });
    }
    if (!found) return;
    found->order = touch_order + character.body;
    impacts.push_back(*found);
}

/// `flip` is for a query about `other`.
void add_points(const WorldState& world, const CharacterState& character, Index other, bool flip,
                std::vector<ContactPoint>& points) {
    const BodyId id = world.id(flip ? character.body : other);
    if (std::ranges::count(points, id, &ContactPoint::body) > 0) return;
    const auto first = static_cast<std::ptrdiff_t>(points.size());
    for_touching_points(world, character, other, begin_distance, [&](DVec3 point, Vec3 toward_character) {
        const Vec3 normal = (flip ? -toward_character : toward_character) + Vec3{};
        const auto is_same = [&](const ContactPoint& known) {
            return dot(known.normal, normal) > 0.99F || length(known.point - point) < end_distance;
        };
        if (std::any_of(points.begin() + first, points.end(), is_same)) return;
        const bool bears = std::ssize(points) == first && stands_on(world, character, other);
        const float weight = -dot(gravity_of(world, character), toward_character) * character.settings.mass;
        points.push_back({id, point, normal, bears ? weight * static_cast<float>(world.tick_length()) : 0});
    });
}

}  // namespace

bool wants_touches(const WorldState& world, BodyPair bodies) {
    const auto wants = [&](Index slot) {
        const CharacterState* character =
            world.bodies[slot].motion == Motion::Kinematic ? find_character(world, slot) : nullptr;
        return character != nullptr && character->settings.contact_events;
    };
    return wants(bodies.a) || wants(bodies.b);
}

void add_character_touches(const WorldState& world, std::vector<Impact>& impacts) {
    std::erase_if(impacts, [&](const Impact& impact) {
        return has_no_dynamic_body(world, impact.bodies) && !wants_touches(world, impact.bodies);
    });
    for (const BodyPair pair : world.swept_touches) {
        const bool unchanged = !world.bodies[pair.a].changed && !world.bodies[pair.b].changed;
        if (unchanged && has_no_dynamic_body(world, pair) && wants_touches(world, pair))
            impacts.push_back({.bodies = pair, .order = no_index});
    }

    std::optional<bool> scenery_changed;
    for (const CharacterState& character : world.characters) {
        if (!character.settings.contact_events || !world.bodies[character.body].enabled) continue;
        if (!scenery_changed) scenery_changed = has_scenery_changed(world);
        const bool changed = world.bodies[character.body].changed;
        const auto look_at = [&](Index other) {
            if (changed || world.bodies[other].changed) find_touch(world, character, other, impacts);
        };
        // The order of a tree's results must not decide which pairs the meter leaves out.
        thread_local std::vector<Index> near;
        near.clear();
        const auto note = [&](Index other) { near.push_back(other); };
        if (changed || *scenery_changed) for_neighbours(world, character.body, Tree::Static, note);
        for_neighbours(world, character.body, Tree::Kinematic, note);
        std::ranges::sort(near);
        std::ranges::for_each(near, look_at);
    }
}

void add_character_contacts(const WorldState& world, Index slot, std::vector<ContactPoint>& points) {
    if (world.characters.empty() || !world.bodies[slot].enabled || world.bodies[slot].trigger) return;
    if (const CharacterState* character = find_character(world, slot)) {
        for (const Tree tree : {Tree::Static, Tree::Kinematic, Tree::Dynamic})
            for_neighbours(world, slot, tree,
                           [&](Index other) { add_points(world, *character, other, false, points); });
        return;
    }
    for_neighbours(world, slot, Tree::Kinematic, [&](Index other) {
        if (const CharacterState* character = find_character(world, other))
            add_points(world, *character, slot, true, points);
    });
}

}  // namespace tumble::physics
