#include "server/physics/dynamics/island_solver.hpp"

#include <algorithm>
#include <atomic>

#include "server/physics/dynamics/group_solver.hpp"
#include "server/physics/dynamics/island_settings.hpp"
#include "server/physics/dynamics/metering.hpp"

namespace tumble::physics {

void IslandSolver::run(WorldState& world, Workers& workers, const SolveScope& scope, Movement& movement) {
    graph_.build(world, workers, scope, movement.paths);
    solve_groups(world, workers, scope, movement.paths);
    for (const ConstraintGraph::Group& group : graph_.groups()) {
        if (group.settings.collision_steps > 1) continue;
        charge_for(world, scope, group);
        for (const Index index : group.joints) {
            const ConstraintGraph::JointEdge& edge = graph_.joints()[index];
            if (edge.summary.shape.breakable != 0 && edge.constraint->intact == 0)
                movement.broken_joints.push_back(edge.owner);
        }
    }
    workers.for_ranges(scope.bodies.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (const Index index : scope.bodies.subspan(begin, end - begin)) {
            const ConstraintGraph::Node& node = graph_.node(index);
            Path& path = movement.paths[index];
            path.must_sweep |= node.must_sweep;
            if (node.jointed && node.constrained && is_large_island(graph_.node(node.root)))
                path.large_island = node.root;
            if (scope.whole)
                world.activity[world.awake[index]].in_heap =
                    node.constrained && graph_.node(node.root).size > heap_size;
            if (!node.constrained) move_freely(world, world.awake[index], path, scope.duration);
        }
    });
    if (graph_.vehicles().empty()) return;
    charge_afterward(world, [&](const auto& charge) {
        for (VehicleSolver& vehicle : graph_.vehicles()) charge(vehicle.slot(), no_index, vehicle.take_work());
    });
}

/// The threads share each group that has a very large island, and take the others whole.
void IslandSolver::solve_groups(WorldState& world, Workers& workers, const SolveScope& scope, Paths& paths) {
    constexpr Index shared_island = 200;
    constexpr std::size_t constraints_per_job = 24;
    const auto solve = [&](const ConstraintGraph::Group& group, Workers& own) {
        thread_local GroupSolver solver;
        solver.run({world, own, scope, paths, graph_}, group);
    };
    small_groups_.clear();
    std::size_t constraints = 0;
    for (const ConstraintGraph::Group& group : graph_.groups()) {
        if (group.settings.collision_steps > 1) continue;
        if (group.largest_island >= shared_island || graph_.groups().size() == 1) {
            solve(group, workers);
        } else {
            small_groups_.push_back(&group);
            constraints += group.contacts.size() + group.joints.size() + group.vehicles.size();
        }
    }
    const std::size_t jobs = std::min({workers.threads(), small_groups_.size(), constraints / constraints_per_job + 1});
    // The costliest go first, so that no thread is left with a long one at the end.
    if (jobs > 1) {
        std::ranges::sort(small_groups_, std::greater{}, [](const ConstraintGraph::Group* group) {
            return (group->contacts.size() + 4 * group->joints.size() + 8 * group->exact_contacts.size())
                   << group->settings.substep_level;
        });
    }
    std::atomic<std::size_t> next = 0;
    workers.for_ranges(jobs, 1, [&](std::size_t, std::size_t) {
        Workers alone;
        for (std::size_t i = next++; i < small_groups_.size(); i = next++) solve(*small_groups_[i], alone);
    });
}

void IslandSolver::charge_for(const WorldState& world, const SolveScope& scope,
                              const ConstraintGraph::Group& group) const {
    const auto substeps = static_cast<Work>(substeps_for(scope, group.settings));
    charge_afterward(world, [&](const auto& charge) {
        for (const Index edge : group.contacts) {
            const Contact& contact = world.contacts[graph_.contacts()[edge].owner];
            charge(contact.a, contact.b, substeps * work_of::manifold_substep);
        }
        for (const Index edge : group.joints) {
            constexpr Index large_articulation = 100;
            const ConstraintGraph::JointEdge& link = graph_.joints()[edge];
            const bool lone = graph_.node(graph_.node(link.dynamic_body).root).joints > large_articulation;
            const Joint& joint = world.joints[link.owner];
            charge(joint.a.body, joint.b.body,
                   substeps * (lone ? work_of::lone_joint_substep : work_of::joint_substep));
        }
    });
}

}  // namespace tumble::physics
