#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/support/disjoint_sets.hpp"
#include "server/physics/support/job_results.hpp"
#include "server/physics/vehicle/vehicle_solver.hpp"

namespace tumble::physics {

/// The bodies and contacts to solve, and the part of the step to solve them for.
struct SolveScope {
    std::span<const Index> bodies;  ///< Indices into the awake list.
    std::span<const Index> contacts;
    float start = 0;  ///< Seconds from the start of the step.
    double duration = 0;
    bool whole = false;  ///< It covers every awake body and the whole step.
};

/// The solver settings that an island needs. Islands with equal settings are solved together, so a costly setting slows
/// only them.
struct IslandSettings {
    static constexpr int max_substep_level = 4;

    std::uint8_t collision_steps = 1;  ///< How many parts the step is divided into, each with new manifolds.
    std::uint8_t substep_level = 0;    ///< How many times to double the substeps.
    bool bounces = false;
    bool turning = false;  ///< Rotations are integrated in each substep, not only at the end.
    bool carried = false;  ///< Friction follows supports that rotate, such as a turntable.

    bool operator==(const IslandSettings&) const = default;
};

/// The contacts, joints and wheels between the bodies of a scope. Bodies are identified by their indices in the awake
/// list.
class ConstraintGraph {
public:
    /// A constraint between two bodies. It copies what the serial stages read, so that they never load the constraint
    /// itself.
    template <class Constraint>
    struct Edge {
        Constraint* constraint;
        Index a, b;          ///< `no_index` for a body that is not awake.
        Index dynamic_body;  ///< One of `a` and `b` that is dynamic.
        Index owner;         ///< The index of its contact or joint.
        /// The normal force, N. For joints, this and the members below are unused, except `both_dynamic`.
        float load = 0;
        float approach = 0;         ///< The approach speed, m/s.
        std::uint8_t kind = 0;      ///< The manifold's kind().
        bool both_dynamic = false;  ///< The edge joins its two bodies into one island.
        bool bounces = false;
        bool speculative = false;
        bool had_hard_impact = false;
    };

    struct Node {
        float mass = 0;
        float sag_factor = 1;  ///< How much more visible a given sag is on this body than on one half a metre thick.
        Index root = no_index;

        Index group = no_index;

        // `heaviest`, `total_mass`, `size`, `joints` and `settings` describe the whole island, and are valid in its
        // root.
        float heaviest = 0;
        float total_mass = 0;
        Index size = 0;
        Index joints = 0;
        IslandSettings settings;

        std::uint8_t last_substep_level = 0;
        bool in_scope = false;
        bool constrained = false;  ///< It is dynamic, and has a constraint.
        bool jointed = false;
        bool wheeled = false;
        bool must_sweep = false;  ///< One of its contacts left an impact for continuous collision to handle.
    };

    struct Group {
        IslandSettings settings;
        std::vector<Index> bodies;
        std::vector<Index> contacts, joints;  ///< Indices into the graph's lists of edges.
        std::vector<Index> vehicles;
    };

    /// Builds the edges, finds the islands and chooses each island's settings.
    void build(WorldState& world, Workers& workers, const SolveScope& scope, const Paths& paths);

    [[nodiscard]] const std::vector<Edge<Manifold>>& contacts() const { return contacts_; }
    [[nodiscard]] const std::vector<Edge<JointConstraint>>& joints() const { return joints_; }
    std::span<VehicleSolver> vehicles() { return std::span(vehicles_).first(vehicle_count_); }
    /// A body's index in the awake list if it is dynamic and in the scope, and otherwise `no_index`.
    [[nodiscard]] Index solved_body(const WorldState& world, Index slot) const {
        const Activity& activity = world.activity[slot];
        return activity.dynamic && activity.awake() && nodes_[activity.awake_index].in_scope ? activity.awake_index
                                                                                             : no_index;
    }
    [[nodiscard]] const Node& node(Index body) const { return nodes_[body]; }
    /// The bodies that constraints tie together.
    DisjointSets& islands() { return islands_; }
    /// The manifolds whose normal impulses are to be solved exactly.
    [[nodiscard]] std::span<Manifold* const> exact_contacts() const { return exact_; }
    /// The islands, grouped by equal settings.
    [[nodiscard]] std::span<const Group> groups() const { return std::span(groups_).first(group_count_); }

private:
    struct Found {
        void clear() { contacts.clear(), left_to_sweep.clear(), unloaded.clear(); }

        std::vector<Edge<Manifold>> contacts;
        std::vector<Index> left_to_sweep;  ///< Bodies with an impact that is left to continuous collision.
        std::vector<Index> unloaded;       ///< Contacts that need a preload.
    };

    void add_nodes(const WorldState& world, Workers& workers, const SolveScope& scope);
    void add_contacts(WorldState& world, Workers& workers, const SolveScope& scope);
    void find_edges(WorldState& world, Index index, Found& found) const;
    void add_joints(WorldState& world, Workers& workers, const SolveScope& scope);
    void add_vehicles(WorldState& world, Workers& workers, const SolveScope& scope, const Paths& paths);
    template <class Constraint>
    void tie_islands(const std::vector<Edge<Constraint>>& edges);
    void measure_islands(const SolveScope& scope);
    void make_groups(const WorldState& world, const SolveScope& scope);

    std::vector<Node> nodes_;
    std::vector<Index> members_;  ///< The bodies of the last partial scope.
    DisjointSets islands_;
    std::vector<Edge<Manifold>> contacts_;
    std::vector<Edge<JointConstraint>> joints_;
    std::vector<VehicleSolver> vehicles_;  ///< Entries past `vehicle_count_` are kept only for their memory.
    std::size_t vehicle_count_ = 0;
    std::vector<VehicleMotion*> driven_;
    std::vector<Manifold*> exact_;
    JobResults<Found> contact_results_;
    JobResults<std::vector<Edge<JointConstraint>>> joint_results_;
    std::vector<Group> groups_;  ///< Entries past `group_count_` are kept only for their memory.
    std::size_t group_count_ = 0;
};

}  // namespace tumble::physics
