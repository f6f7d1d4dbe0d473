#pragma once

#include <cstdint>
#include <vector>

#include "tumble/physics/dynamics/islands.hpp"
#include "tumble/physics/dynamics/path.hpp"
#include "tumble/physics/dynamics/world_state.hpp"
#include "tumble/physics/support/shares.hpp"

namespace tumble::physics {

/// What an island needs of the solver. Islands that need the same are solved together, and only they pay for it.
struct Demand {
    static constexpr int max_effort = 4;

    std::uint8_t effort = 0;  ///< How many times to double the substeps.
    bool bounces = false;
    bool jointed = false;

    bool operator==(const Demand&) const = default;
};

/// This step's constraints between awake bodies, which it knows by their place in the awake list.
class ConstraintGraph {
public:
    /// It holds all that the serial stages need, so that they never wait for the constraint's own memory.
    template <class Constraint>
    struct Edge {
        Constraint* constraint;
        Index a, b;         ///< None for a body that is not awake.
        Index mover;        ///< One of them that is dynamic.
        Index owner;        ///< Its contact or joint.
        float load;         ///< N
        std::uint8_t kind;  ///< For the solver.
        bool ties = false;  ///< Both bodies are dynamic.
        bool bounces = false;
        bool ahead = false;
    };

    /// Also finds the islands, and marks the paths that contacts have left to sweeps.
    void build(WorldState& world, Workers& workers, Islands& islands, std::vector<Path>& paths);

    [[nodiscard]] const std::vector<Edge<Manifold>>& contacts() const { return contacts_; }
    [[nodiscard]] const std::vector<Edge<Linkage>>& joints() const { return joints_; }
    /// Each that some island has, once.
    [[nodiscard]] const std::vector<Demand>& demands() const { return demands_; }
    /// Nothing for a body with no constraint, or one that is not dynamic.
    [[nodiscard]] std::optional<Demand> demand_of(Index body) const {
        return nodes_[body].bound ? std::optional(nodes_[body].demand) : std::nullopt;
    }

private:
    struct Node {
        float mass = 0;
        Index root = no_index;
        float heaviest = 0;  ///< Of the island, in its root. Likewise the next.
        float total_mass = 0;
        float frailty = 1;  ///< How much more a given sag shows on it than on a body half a metre thick.
        Demand demand;
        std::uint8_t last_effort = 0;
        bool bound = false;
    };

    struct Found {
        void clear() { contacts.clear(), left_to_sweep.clear(), unloaded.clear(); }

        std::vector<Edge<Manifold>> contacts;
        std::vector<Index> left_to_sweep;  ///< Bodies.
        std::vector<Index> unloaded;       ///< Contacts that need a preload.
    };

    void add_contacts(WorldState& world, Workers& workers, std::vector<Path>& paths);
    void find_edges(WorldState& world, Index index, Found& found) const;
    void add_joints(WorldState& world, Workers& workers);
    template <class Constraint>
    void tie_islands(const std::vector<Edge<Constraint>>& edges, Islands& islands);
    void find_demands(const WorldState& world, Islands& islands);
    void demand_effort(Index body, float borne_mass, float column_factor);
    void raise_effort(const Node& node, float strain);

    std::vector<Node> nodes_;
    std::vector<Edge<Manifold>> contacts_;
    std::vector<Edge<Linkage>> joints_;
    Shares<Found> contact_shares_;
    Shares<std::vector<Edge<Linkage>>> joint_shares_;
    std::vector<Demand> demands_;
};

}  // namespace tumble::physics
