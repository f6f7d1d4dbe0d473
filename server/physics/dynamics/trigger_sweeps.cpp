#include "server/physics/dynamics/trigger_sweeps.hpp"

#include <algorithm>

#include "server/physics/dynamics/metering.hpp"

namespace tumble::physics {
namespace {

bool meet(const SweptWorld& swept, BodyPair bodies, float until) {
    for (float time = swept.known_since(bodies.a, bodies.b); time < until;) {
        ShapePair pair = swept.pair_at(bodies, time);
        pair.duration = std::min(pair.duration, until - time);
        if (shapes_overlap(pair.a, pair.b) || first_impact(pair, 0, 0)) return true;
        time = swept.segment_end(bodies.a, bodies.b, time);
    }
    return false;
}

}  // namespace

void sweep_triggers(SweptWorld& swept, Index slot, float until) {
    const WorldState& world = swept.world;
    const Body& body = world.bodies[slot];
    const Path* path = swept.path_of(slot);
    if (!body.bullet || path == nullptr) return;
    std::vector<BodyPair>& crossed = swept.movement.crossed_triggers;
    const auto cross = [&](Index other) {
        const BodyPair bodies = body.trigger ? BodyPair{slot, other} : BodyPair{other, slot};
        run_for_pair(world, slot, other, work_of::sweep, [&] {
            if (layers_meet(world.bodies[other], body) && meet(swept, bodies, until)) crossed.push_back(bodies);
        });
    };
    const BoxCast cast(swept.loose_bounds_at(slot, path->last_impact_time),
                       swept.move_after(slot, path->last_impact_time));
    run_pass(world, [&, known = crossed.size()] {
        crossed.resize(known);
        if (!body.trigger) return world.tree(Tree::Trigger).cast(cast, cross);
        world.tree(Tree::Kinematic).cast(cast, cross);
        world.tree(Tree::Dynamic).cast(cast, cross);
    });
}

void sweep_triggers(WorldState& world, Movement& movement) {
    if (world.tree(Tree::Trigger).empty()) return;
    SweptWorld swept(world, movement);
    for (const Index slot : world.awake) sweep_triggers(swept, slot, swept.tick);
}

}  // namespace tumble::physics
