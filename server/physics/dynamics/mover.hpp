#pragma once

#include <vector>

#include "server/physics/dynamics/constraint_graph.hpp"
#include "server/physics/dynamics/motion.hpp"
#include "server/physics/solver/solver.hpp"

namespace tumble::physics {

/// Takes the bodies of a scope through the solver or through free flight, and ends a stretch of each one's path.
/// It keeps only memory from one use to the next.
class Mover {
public:
    /// Leaves the islands that demand slices where they are.
    void run(WorldState& world, Workers& workers, const Scope& scope, Movement& movement);

    ConstraintGraph& graph() { return graph_; }

private:
    template <class Job>
    void for_each(std::span<const Index> bodies, const Job& job);
    template <class Visit>
    void for_edges(const ConstraintGraph::Group& group, const Visit& visit) const;

    Body& body_at(Index awake_index) { return world_->bodies[world_->awake[awake_index]]; }
    [[nodiscard]] Index solver_index(Index body) const {
        return body == no_index ? Solver::fixed_body : solver_indices_[body];
    }

    void move_freely(Index index);
    void solve(const ConstraintGraph::Group& group);
    void enrol(Index body);
    void load_body(Index index);
    void add(const ConstraintGraph::Edge<Manifold>& edge);
    void add(const ConstraintGraph::Edge<Linkage>& edge);
    void mark_acted_on(std::span<const Index> contacts);
    void note_result(const ConstraintGraph::Edge<Linkage>& edge);
    void note_result(const ConstraintGraph::Edge<Manifold>& edge);
    void store_body(Index index, Demand demand);

    WorldState* world_ = nullptr;
    Workers* workers_ = nullptr;
    Movement* movement_ = nullptr;
    Scope scope_;

    ConstraintGraph graph_;
    Solver solver_;
    std::vector<Index> members_;          ///< The solver's bodies after the fixed one: dynamic, then kinematic.
    std::vector<Index> solver_indices_;   ///< By place in the awake list, and none between solves.
    std::vector<std::uint8_t> acted_on_;  ///< By solver index.
};

}  // namespace tumble::physics
