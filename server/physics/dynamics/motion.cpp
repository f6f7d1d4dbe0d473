#include "server/physics/dynamics/motion.hpp"

#include <algorithm>
#include <numeric>

#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/island_solver.hpp"
#include "server/physics/dynamics/narrow_phase.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// Moves a few bodies through part of a step, in several collision steps that each begin with new manifolds.
class CollisionStepper {
public:
    void run(WorldState& world, Workers& workers, std::span<const Index> bodies, float start, int collision_steps,
             bool sweep_bounces, Movement& movement) {
        gather(world, bodies);
        ++movement.paths.stepper_runs;
        for (const Index body : bodies) {
            movement.paths[body].stepper_run = movement.paths.stepper_runs;
            ++movement.paths[body].stepper_runs;
        }
        const double duration = std::max(world.tick_length() - start, 1e-4 * world.tick_length()) / collision_steps;
        for (int collision_step = 0; collision_step < collision_steps; ++collision_step) {
            for (const Index body : bodies) {
                if (collision_step > 0) movement.paths.extend(world, body, world.bodies[world.awake[body]]);
            }
            const float time = movement.paths[bodies[0]].since;
            for (const Kinematic& kinematic : kinematics_) {
                const Path& path = movement.paths[world.activity[kinematic.slot].awake_index];
                world.bodies[kinematic.slot].center = path.center + path.velocity * (time - path.since);
                world.bodies[kinematic.slot].rotation = path.rotation_at(time);
            }
            due_.clear();
            for (const Index index : contacts_) {
                const bool begins_step = start == 0 && collision_step == 0 && movement.paths[bodies[0]].version == 1;
                if (is_due(world, world.contacts[index], movement.paths, begins_step, time, duration))
                    due_.push_back(index);
            }
            collide_again(world, workers, due_, duration, sweep_bounces);
            island_solver_.run(world, workers, {bodies, contacts_, time, duration}, movement);
            for (const Index contact : contacts_) record_impact(world, world.contacts[contact], movement.impacts);
        }
        for (const Kinematic& kinematic : kinematics_) {
            world.bodies[kinematic.slot].center = kinematic.center;
            world.bodies[kinematic.slot].rotation = kinematic.rotation;
        }
    }

private:
    /// A kinematic body's pose at the end of the step, to be restored afterward.
    struct Kinematic {
        Index slot;
        DVec3 center;
        Quat rotation;
    };

    /// Whether a contact needs new manifolds for a collision step. At the start of the step, those with still ground
    /// will do unless they are from a time of impact. A pair that was well apart needs none until it may be near.
    static bool is_due(const WorldState& world, const Contact& contact, Paths& paths, bool begins_step, float time,
                       double duration) {
        if (contact.stale) return true;
        if (begins_step && !(world.activity[contact.a].awake() && world.activity[contact.b].awake())) {
            bool speculative = false;
            for_manifolds_of(world, contact, [&](const Manifold& manifold) { speculative |= manifold.speculative; });
            return speculative;
        }
        if (contact.first_manifold != no_index) return true;
        DVec3 moved, ahead;
        float turning = 0;
        for (const Index slot : {contact.a, contact.b}) {
            if (!world.activity[slot].awake()) continue;
            const Body& body = world.bodies[slot];
            const Path& path = paths[world.activity[slot].awake_index];
            const double sign = slot == contact.a ? 1 : -1;
            moved += (body.center - path.origin) * sign;
            ahead += (body.velocity + world.settings.gravity * duration) * (duration * sign);
            const float until_end = time + static_cast<float>(duration) - path.since;
            turning += path.turned + world.outline_speed(slot, body.rotation, body.spin) * until_end;
        }
        return length(narrow(moved)) + length(narrow(ahead)) + turning >= contact.valid_for;
    }

    /// Finds the contacts that the bodies have with each other and with static or kinematic bodies.
    void gather(WorldState& world, std::span<const Index> bodies) {
        contacts_.clear(), kinematics_.clear();
        listed_.resize(std::max(listed_.size(), world.awake.size()));
        for (const Index body : bodies) listed_[body] = true;
        const auto add_kinematic = [&](Index slot) {
            if (slot == no_index || world.activity[slot].dynamic || !world.activity[slot].awake()) return;
            if (listed_[world.activity[slot].awake_index]) return;
            listed_[world.activity[slot].awake_index] = true;
            kinematics_.push_back({slot, world.bodies[slot].center, world.bodies[slot].rotation});
        };
        for (const Index body : bodies) {
            const Index slot = world.awake[body];
            for_joints_of(world, slot, [&](Index, Index other) { add_kinematic(other); });
            for_contacts_of(world, slot, [&](Index index, Index other) {
                const Contact& contact = world.contacts[index];
                const Activity& second = world.activity[other];
                if (second.dynamic && (other < slot || !second.awake() || !listed_[second.awake_index])) return;
                if (contact.joined) return;
                contacts_.push_back(index);
                add_kinematic(other);
            });
        }
        for (const Index body : bodies) listed_[body] = false;
        for (const Kinematic& kinematic : kinematics_) listed_[world.activity[kinematic.slot].awake_index] = false;
    }

    IslandSolver island_solver_;
    std::vector<Index> contacts_, due_;
    std::vector<Kinematic> kinematics_;
    std::vector<bool> listed_;  ///< Indexed like the awake list. All false between uses.
};

CollisionStepper& own_stepper() {
    thread_local CollisionStepper stepper;
    return stepper;
}

}  // namespace

DisjointSets& move_bodies(WorldState& world, Workers& workers, Movement& movement) {
    thread_local IslandSolver island_solver;
    thread_local std::vector<Index> everyone;
    reserve_with_slack(everyone, world.awake.size());
    everyone.resize(world.awake.size());
    std::iota(everyone.begin(), everyone.end(), 0);

    Paths& paths = movement.paths;
    paths.latest.resize(world.awake.size());
    paths.earlier.clear();
    paths.stepper_runs = 0;
    movement.impacts.clear(), movement.broken_joints.clear(), movement.crossed_triggers.clear();
    workers.for_ranges(world.awake.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) paths.latest[i].begin_step(world.bodies[world.awake[i]]);
    });
    island_solver.run(world, workers, {everyone, world.active_contacts, 0, world.tick_length(), true}, movement);

    for (const ConstraintGraph::Group& group : island_solver.graph().groups()) {
        if (group.settings.collision_steps > 1)
            own_stepper().run(world, workers, group.bodies, 0, group.settings.collision_steps, false, movement);
    }
    return island_solver.graph().islands();
}

void move_bodies_from(WorldState& world, std::span<const Index> bodies, float time, int collision_steps,
                      bool sweep_bounces, Movement& movement) {
    Workers alone;
    own_stepper().run(world, alone, bodies, time, collision_steps, sweep_bounces, movement);
}

}  // namespace tumble::physics
