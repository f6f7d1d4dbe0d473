#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/support/disjoint_sets.hpp"
#include "server/physics/support/shares.hpp"

namespace tumble::physics {

/// What to move, and through which part of a step.
struct Scope {
    std::span<const Index> bodies;  ///< By their places in the awake list.
    std::span<const Index> contacts;
    float start = 0;  ///< s
    double duration = 0;
    bool whole = false;  ///< It is every awake body, for all of the step.
};

/// What an island needs of the solver. Islands that need the same are solved together, and only they pay for it.
struct Demand {
    static constexpr int max_effort = 4;

    std::uint8_t slices = 1;  ///< How many parts to take the step in, each with new manifolds.
    std::uint8_t effort = 0;  ///< How many times to double the substeps.
    bool bounces = false;
    bool turning = false;  ///< Its bodies turn in each substep.
    bool carried = false;  ///< Friction follows supports that turn.

    bool operator==(const Demand&) const = default;
};

/// The constraints between the bodies of a scope, which it knows by their places in the awake list.
class ConstraintGraph {
public:
    /// It holds all that the serial stages need, so that they never wait for the constraint's own memory.
    template <class Constraint>
    struct Edge {
        Constraint* constraint;
        Index a, b;             ///< None for a body that is not awake.
        Index mover;            ///< One of them that is dynamic.
        Index owner;            ///< Its contact or joint.
        float load = 0;         ///< N. It and all but `ties` are a manifold's.
        float approach = 0;     ///< m/s
        std::uint8_t kind = 0;  ///< For the solver.
        bool ties = false;      ///< Both bodies are dynamic.
        bool bounces = false;
        bool ahead = false;
        bool shaken = false;
    };

    struct Node {
        float mass = 0;
        float frailty = 1;  ///< How much more a given sag shows on it than on a body half a metre thick.
        Index root = no_index;

        Index group = no_index;

        // These four are the island's, in its root.
        float heaviest = 0;
        float total_mass = 0;
        Index size = 0;
        Demand demand;

        std::uint8_t last_effort = 0;
        bool in_scope = false;
        bool bound = false;  ///< It is dynamic, and has a constraint.
        bool jointed = false;
        bool must_sweep = false;  ///< A contact has left an impact on it to the sweeps.
    };

    struct Group {
        Demand demand;
        std::vector<Index> bodies;
        std::vector<Index> contacts, joints;  ///< Places in the lists of edges.
    };

    /// Also finds the islands and what each demands.
    void build(WorldState& world, Workers& workers, const Scope& scope);

    [[nodiscard]] const std::vector<Edge<Manifold>>& contacts() const { return contacts_; }
    [[nodiscard]] const std::vector<Edge<Linkage>>& joints() const { return joints_; }
    [[nodiscard]] const Node& node(Index body) const { return nodes_[body]; }
    /// The bodies that constraints tie together.
    DisjointSets& islands() { return islands_; }
    /// The manifolds whose normal impulses are to be solved exactly.
    [[nodiscard]] std::span<Manifold* const> exact_contacts() const { return exact_; }
    /// The islands that demand the same, in one group for each demand.
    [[nodiscard]] std::span<const Group> groups() const { return std::span(groups_).first(group_count_); }

private:
    struct Found {
        void clear() { contacts.clear(), left_to_sweep.clear(), unloaded.clear(); }

        std::vector<Edge<Manifold>> contacts;
        std::vector<Index> left_to_sweep;  ///< Bodies.
        std::vector<Index> unloaded;       ///< Contacts that need a preload.
    };

    void add_nodes(const WorldState& world, Workers& workers, const Scope& scope);
    void add_contacts(WorldState& world, Workers& workers, const Scope& scope);
    void find_edges(WorldState& world, Index index, Found& found) const;
    void add_joints(WorldState& world, Workers& workers, const Scope& scope);
    template <class Constraint>
    void tie_islands(const std::vector<Edge<Constraint>>& edges);
    void measure_islands(const Scope& scope);
    void make_groups(const Scope& scope);

    std::vector<Node> nodes_;
    std::vector<Index> members_;  ///< Of the last scope, if that was not whole.
    DisjointSets islands_;
    std::vector<Edge<Manifold>> contacts_;
    std::vector<Edge<Linkage>> joints_;
    std::vector<Manifold*> exact_;
    Shares<Found> contact_shares_;
    Shares<std::vector<Edge<Linkage>>> joint_shares_;
    std::vector<Group> groups_;  ///< Those past the count only keep their memory.
    std::size_t group_count_ = 0;
};

}  // namespace tumble::physics
