#include "server/physics/dynamics/step.hpp"

#include <algorithm>
#include <iterator>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/riding.hpp"
#include "server/physics/dynamics/contact_events.hpp"
#include "server/physics/dynamics/edits.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/journeys.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/dynamics/motion.hpp"
#include "server/physics/dynamics/narrow_phase.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/dynamics/sweeps.hpp"
#include "server/physics/dynamics/trigger_sweeps.hpp"
#include "server/physics/dynamics/water.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/vehicle/parking.hpp"

namespace tumble::physics {
namespace {

struct StepMemory {
    Movement movement;
    CharacterStep characters;
    std::vector<std::uint8_t> outgrown;
};

/// Records how each awake body moved, and updates the broad phase.
void update_bounds(WorldState& world, Workers& workers, StepMemory& memory) {
    memory.outgrown.resize(world.awake.size());
    workers.for_even_ranges(world.awake.size(), 128, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Index slot = world.awake[i];
            const Path& path = memory.movement.paths.latest[i];
            Body& body = world.bodies[slot];
            Activity& activity = world.activity[slot];
            activity.moved = narrow(body.center - path.origin);
            activity.turned = path.turned + path.turning_until(world, slot, path.until);
            activity.jumped = path.jumped;
            body.force = body.torque = {};
            memory.outgrown[i] = plan_motion(world, slot) ? 1 : 0;
        }
    });
    for (std::size_t i = 0; i < world.awake.size(); ++i) {
        if (memory.outgrown[i] != 0) move_in_tree(world, world.awake[i]);
        world.mark_changed(world.awake[i]);
    }
    charge_afterward(world, [&](const auto& charge) {
        for (const Index slot : world.awake) charge(slot, no_index, work_of::awake_body);
    });
}

void forget_removed(WorldState& world) {
    std::erase_if(world.pending_changed, [&](BodyId body) { return !world.contains(body); });
}

void remove_out_of_bounds(WorldState& world) {
    bool removed = false;
    // Removing a body wakes others, which makes the list longer.
    for (std::size_t i = 0; i < world.pending_changed.size(); ++i) {  // NOLINT(modernize-loop-convert)
        const BodyId id = world.pending_changed[i];
        const Body& body = world.bodies[id.slot];
        if (body.motion == Motion::Static || in_bounds(world, origin_of(body, world.shape(id.slot)))) continue;
        remove_body(world, id.slot);
        world.pending_events.push_back({.kind = EventKind::OutOfBounds, .a = id});
        removed = true;
    }
    if (removed) forget_removed(world);
}

void publish(WorldState& world) {
    for (const BodyId body : world.pending_changed) world.bodies[body.slot].changed = false;
    std::swap(world.changed, world.pending_changed);
    std::swap(world.events, world.pending_events);
    world.pending_changed.clear();
    world.pending_events.clear();
    ++world.tick;
}

}  // namespace

void step_world(WorldState& world, Workers& workers, const StageHook& after_stage) {
    thread_local StepMemory memory;
    const auto end_stage = [&](std::string_view stage) {
        if (after_stage) after_stage(stage);
    };

    forget_removed(world);
    steer_journeys(world);
    update_characters(world, memory.characters);
    apply_pushes(world);
    apply_water(world);
    update_vehicles(world, workers);
    find_new_pairs(world, workers);
    begin_rides(world, memory.characters);
    end_stage("pairs");
    update_contacts(world, workers);
    end_stage("collide");
    Movement& movement = memory.movement;
    DisjointSets& islands = move_bodies(world, workers, movement);
    end_rides(world, memory.characters, movement.paths);
    end_stage("solve");
    sweep(world, workers, movement);
    finish_characters(world, memory.characters, movement.paths);
    sweep_triggers(world, movement);
    end_stage("sweep");
    finish_journeys(world);
    update_bounds(world, workers, memory);
    end_stage("trees");
    std::ranges::copy(memory.characters.impacts, std::back_inserter(movement.impacts));
    report_contacts(world, workers, movement.impacts);
    report_triggers(world, movement.crossed_triggers);
    break_joints(world, movement.broken_joints);
    islands.grow_to(world.awake.size());
    fall_asleep(world, islands);
    remove_out_of_bounds(world);
    publish(world);
    end_stage("events");
}

}  // namespace tumble::physics
