#include "server/physics/dynamics/pairs.hpp"

#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/coupling.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/support/job_results.hpp"

namespace tumble::physics {
namespace {

void record_new_box(WorldState& world, Index slot) {
    if (world.activity[slot].box_changed || world.bodies[slot].trigger) return;
    world.activity[slot].box_changed = true;
    world.box_changed.push_back(slot);
}

/// A pair is new if its boxes overlap now and did not when pairs were last found, so no table of pairs is needed.
void add_new_pairs_of(const WorldState& world, Index slot, bool any_pushable, std::vector<BodyPair>& found) {
    const Body& body = world.bodies[slot];
    const auto consider = [&](Index other) {
        if (other <= slot && world.activity[other].box_changed) return;
        const Body& second = world.bodies[other];
        if (overlaps(body.paired_box, second.paired_box) || !layers_meet(body, second)) return;
        found.push_back(world.by_age(slot, other));
    };
    world.tree(Tree::Dynamic).query(body.box, consider);
    if (body.is_dynamic() || (any_pushable && is_pushable(world, slot))) {
        world.tree(Tree::Static).query(body.box, consider);
        world.tree(Tree::Kinematic).query(body.box, consider);
    } else if (any_pushable) {
        world.tree(Tree::Kinematic).query(body.box, [&](Index other) {
            if (is_pushable(world, other)) consider(other);
        });
    }
}

}  // namespace

Bounds bounds_of(const WorldState& world, Index slot) {
    const DVec3 center = world.bodies[slot].center;
    return moved(world.placed(slot, center).bounds(), center);
}

bool plan_motion(WorldState& world, Index slot) {
    Body& body = world.bodies[slot];
    Activity& activity = world.activity[slot];
    const Shape& shape = world.shape(slot);
    const double tick = world.tick_length();
    const DVec3 fall = world.settings.gravity * (body.flying ? body.gravity_scale * tick / 2 : 0);
    activity.expected_move = narrow((body.velocity + fall) * tick);
    const float outline_speed = world.outline_speed(slot, body.rotation, body.spin);
    activity.turning = std::min(outline_speed * static_cast<float>(tick), 2 * shape.turn_radius);

    // A dynamic body that moves farther than this is covered by sweeps. A kinematic one is not, so its box spans its
    // whole move.
    const float farthest =
        std::max(2 * shape.outer_radius, body.bullet ? 0 : max_speculative_speed * static_cast<float>(tick));
    const Vec3 ahead = body.is_dynamic() ? limit_length(activity.expected_move, farthest) : activity.expected_move;
    const float margin = Tolerances(shape.inner_radius).margin + std::min(activity.turning, shape.turn_radius);
    const float jostle = body.motion == Motion::Kinematic && is_pushable(world, slot) ? jostle_distance(world) : 0;
    const Bounds near = grown(bounds_of(world, slot), margin + jostle);

    const float room = body.motion == Motion::Static ? 0 : std::min(0.1F * shape.outer_radius, 0.05F);
    const Bounds roomy =
        swept(grown(near, room),
              ahead * (length_squared(ahead) > 0.04F * shape.outer_radius * shape.outer_radius ? 2.5F : 4));
    if (encloses(body.box, swept(near, ahead)) && half_area(body.box) < 2 * half_area(roomy)) return false;
    body.box = roomy;
    return true;
}

void move_in_tree(WorldState& world, Index slot) {
    world.tree(world.bodies[slot].tree()).move(slot, world.bodies[slot].box);
    record_new_box(world, slot);
}

void add_to_tree(WorldState& world, Index slot) {
    plan_motion(world, slot);
    world.tree(world.bodies[slot].tree()).insert(slot, world.bodies[slot].box);
    record_new_box(world, slot);
}

void find_pairs_again(WorldState& world, Index slot) {
    suspend_contacts_of(world, slot);
    world.bodies[slot].paired_box = {};
    record_new_box(world, slot);
}

void find_new_pairs(WorldState& world, Workers& workers) {
    // A slot that was freed and used again may be listed twice.
    std::erase_if(world.box_changed, [&](Index slot) { return !world.activity[slot].box_changed; });
    std::ranges::sort(world.box_changed);
    world.box_changed.erase(std::unique(world.box_changed.begin(), world.box_changed.end()), world.box_changed.end());

    const bool any_pushable = std::ranges::any_of(
        world.characters, [](const CharacterState& character) { return character.settings.pushable; });
    thread_local JobResults<std::vector<BodyPair>> results;
    const auto found = results.fill(workers, world.box_changed.size(), 64, [&](auto begin, auto end, auto& pairs) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto known = static_cast<std::ptrdiff_t>(pairs.size());
            add_new_pairs_of(world, world.box_changed[i], any_pushable, pairs);
            std::sort(pairs.begin() + known, pairs.end());
        }
    });
    for (const std::vector<BodyPair>& pairs : found) {
        for (const BodyPair pair : pairs) add_contact(world, pair);
    }
    charge_afterward(world, [&](const auto& charge) {
        for (const std::vector<BodyPair>& pairs : found) {
            for (const BodyPair pair : pairs) charge(pair.a, pair.b, work_of::new_contact);
        }
    });
    for (const Index slot : world.box_changed) world.bodies[slot].paired_box = world.bodies[slot].box;
}

}  // namespace tumble::physics
