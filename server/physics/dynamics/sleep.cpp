#include "server/physics/dynamics/sleep.hpp"

#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/vehicle/parking.hpp"

namespace tumble::physics {
namespace {

constexpr float time_to_sleep = 0.5F;  // s

void join_awake_list(WorldState& world, Index slot) {
    world.activity[slot].awake_index = static_cast<Index>(world.awake.size());
    world.awake.push_back(slot);
    world.bodies[slot].still_time = 0;
    world.mark_changed(slot);
}

bool is_still(const Body& body, const Shape& shape) {
    if (!body.is_dynamic()) return body.velocity == DVec3{} && body.spin == Vec3{};
    // A body in free flight sleeps only at a standstill, since nothing else would have stopped it.
    const float limit = body.flying && !body.afloat ? 1e-5F : std::min(0.03F, 0.3F * shape.outer_radius);
    const double spare = limit - length(body.velocity);
    if (spare <= 0 || length(body.spin) * shape.outer_radius < spare) return spare > 0;
    return shape.point_speed(unrotate(body.rotation, body.spin)) < spare;
}

}  // namespace

void wake(WorldState& world, Index slot) {
    world.bodies[slot].still_time = 0;
    if (world.activity[slot].awake() || !world.bodies[slot].can_move()) return;
    std::size_t next = world.awake.size();
    join_awake_list(world, slot);
    for (; next < world.awake.size(); ++next) {
        for_contacts_of(world, world.awake[next], [&](Index contact, Index other) {
            mark_stale(world, contact);
            if (world.contacts[contact].touching && world.activity[other].asleep()) join_awake_list(world, other);
        });
        for_joints_of(world, world.awake[next], [&](Index, Index other) {
            if (other != no_index && world.activity[other].asleep()) join_awake_list(world, other);
        });
        if (!world.vehicles.all.empty())
            for_sleepers_on_wheels(world, world.awake[next], [&](Index other) { join_awake_list(world, other); });
    }
}

void disturb_neighbours(WorldState& world, Index slot) {
    for_joints_of(world, slot, [&](Index, Index other) {
        if (other != no_index) wake(world, other);
    });
    for_contacts_of(world, slot, [&](Index index, Index other) {
        mark_stale(world, index);
        const Contact& contact = world.contacts[index];
        if (world.activity[other].dynamic && (contact.touching || contact.first_manifold != no_index))
            wake(world, other);
    });
}

void leave_awake_list(WorldState& world, Index slot) {
    Activity& activity = world.activity[slot];
    if (!activity.awake()) return;
    world.activity[world.awake.back()].awake_index = activity.awake_index;
    world.awake[activity.awake_index] = world.awake.back();
    world.awake.pop_back();
    activity = {.dynamic = activity.dynamic, .box_changed = activity.box_changed};
}

void fall_asleep(WorldState& world, DisjointSets& islands) {
    thread_local std::vector<bool> restless;
    restless.assign(world.awake.size(), false);
    for (Index i = 0; i < world.awake.size(); ++i) {
        Body& body = world.bodies[world.awake[i]];
        if (body.is_dynamic() && !world.settings.sleep) {
            restless[islands.root(i)] = true;
            continue;
        }
        const bool busy = body.wheeled && body.is_dynamic() && are_wheels_busy(world.vehicles.of(world.awake[i]));
        const bool still = !busy && is_still(body, world.shape(world.awake[i]));
        body.still_time = still ? body.still_time + static_cast<float>(world.tick_length()) : 0;
        if (!still || (body.is_dynamic() && body.still_time < time_to_sleep)) restless[islands.root(i)] = true;
    }

    // Iterate backward, since removal swaps the list's last body into the freed place.
    for (auto i = static_cast<Index>(world.awake.size()); i-- > 0;) {
        if (restless[islands.root(i)]) continue;
        Body& body = world.bodies[world.awake[i]];
        body.velocity = {}, body.spin = {};
        if (body.wheeled) park(world, world.awake[i]);
        leave_awake_list(world, world.awake[i]);
    }
}

}  // namespace tumble::physics
