#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/solver/articulations.hpp"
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
    /// Below `substep_level` if only a part of the island needs that, and then the level of the rest.
    std::uint8_t coarse_level = 0;
    std::uint8_t substep_span = 1;  ///< How many of the usual substeps are taken as one.
    bool joints_only = false;       ///< It has no contacts, no wheels and no loops.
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
    struct Edge {
        Index a, b;                 ///< `no_index` for a body that is not awake.
        Index dynamic_body;         ///< One of `a` and `b` that is dynamic.
        Index owner;                ///< The index of its contact or joint.
        bool both_dynamic = false;  ///< The edge joins its two bodies into one island.
    };

    struct ContactEdge : Edge {
        std::uint8_t kind = 0;  ///< The manifold's kind().
        bool bounces = false;
        bool speculative = false;
        bool had_hard_impact = false;
        Manifold* constraint = nullptr;
        float load = 0;      ///< The normal force, N.
        float approach = 0;  ///< The approach speed, m/s.
    };

    struct JointEdge : Edge {
        JointConstraint* constraint = nullptr;
        JointSummary summary;
        float strain = 0, span_strain = 0;  ///< See measure_strain().

        [[nodiscard]] bool has_drive() const { return (summary.shape.free_rows & LinkShape::drive_bits) != 0; }
    };

    struct Node {
        float mass = 0;
        float sag_factor = 1;  ///< How much more visible a given sag is on this body than on one half a metre thick.
        Index root = no_index;

        Index group = no_index;

        // `heaviest`, `total_mass`, `size`, the counts of joints and `settings` describe the whole island, and are
        // valid in its root.
        float heaviest = 0;
        float total_mass = 0;
        Index size = 0;
        Index joints = 0, ball_joints = 0;
        IslandSettings settings;
        float load = 0;         ///< The largest normal force of its contacts, N.
        float span_strain = 0;  ///< In a root, the highest of its joints.
        bool touches = false;   ///< It has a contact or wheels. For a root, any body of its island has.
        bool driven = false;    ///< In a root: one of its joints has a motor or a spring.
        bool has_exact_contacts = false;

        std::uint8_t last_substep_level = 0;
        std::uint8_t substep_level = 0;  ///< What this body itself needs.
        bool in_scope = false;
        bool constrained = false;  ///< It is dynamic, and has a constraint.
        bool jointed = false;
        bool wheeled = false;
        bool must_sweep = false;  ///< One of its contacts left an impact for continuous collision to handle.
    };

    /// Islands that are solved together. They have equal settings, and are few enough to stay in the cache.
    struct Group {
        IslandSettings settings;
        std::vector<Index> bodies;
        std::vector<Index> contacts, joints;  ///< Indices into the graph's lists of edges.
        std::vector<Index> vehicles;
        std::vector<const Manifold*> exact_contacts;  ///< Their normal impulses are to be solved exactly.
        Index islands = 0, largest_island = 0;
    };

    /// A manifold whose normal impulses are to be solved exactly, and a body of its island.
    struct ExactContact {
        const Manifold* manifold;
        Index body;
    };

    /// Builds the edges, finds the islands and chooses each island's settings.
    void build(WorldState& world, Workers& workers, const SolveScope& scope, const Paths& paths);

    [[nodiscard]] const std::vector<ContactEdge>& contacts() const { return contacts_; }
    [[nodiscard]] const std::vector<JointEdge>& joints() const { return joints_; }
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
    [[nodiscard]] std::span<const Group> groups() const { return std::span(groups_).first(group_count_); }

private:
    struct Found {
        void clear() { contacts.clear(), left_to_sweep.clear(), unloaded.clear(); }

        std::vector<ContactEdge> contacts;
        std::vector<Index> left_to_sweep;  ///< Bodies with an impact that is left to continuous collision.
        std::vector<Index> unloaded;       ///< Contacts that need a preload.
    };

    void add_nodes(const WorldState& world, Workers& workers, const SolveScope& scope);
    void add_contacts(WorldState& world, Workers& workers, const SolveScope& scope);
    void find_edges(WorldState& world, Index index, Found& found) const;
    void add_joints(WorldState& world, Workers& workers, const SolveScope& scope);
    void add_vehicles(WorldState& world, Workers& workers, const SolveScope& scope, const Paths& paths);
    void tie_islands();
    void tie(const Edge& edge);
    void measure_islands(const SolveScope& scope);
    void make_groups(const WorldState& world, const SolveScope& scope);
    Index group_for(const Node& root);

    /// A group that can take more islands. Jointed islands of one size are likely to be built alike, and so to share
    /// SIMD lanes.
    struct OpenGroup {
        struct Key {
            IslandSettings settings;
            Index size, joints;
            bool has_exact_contacts;

            bool operator==(const Key&) const = default;
        };

        Key key;
        Index group, bodies;
    };

    std::vector<Node> nodes_;
    std::vector<Index> members_;  ///< The bodies of the last partial scope.
    DisjointSets islands_;
    std::vector<ContactEdge> contacts_;
    std::vector<JointEdge> joints_;
    std::vector<VehicleSolver> vehicles_;  ///< Entries past `vehicle_count_` are kept only for their memory.
    std::size_t vehicle_count_ = 0;
    std::vector<VehicleMotion*> driven_;
    std::vector<ExactContact> exact_;
    JobResults<Found> contact_results_;
    JobResults<std::vector<JointEdge>> joint_results_;
    std::vector<Group> groups_;  ///< Entries past `group_count_` are kept only for their memory.
    std::size_t group_count_ = 0;
    std::vector<OpenGroup> open_groups_;
};

}  // namespace tumble::physics
