#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "server/physics/solver/joint_constraint.hpp"
#include "server/physics/support/pool.hpp"

namespace tumble::physics {

/// The properties of a joint or a manifold that decide the layout of an articulation's equations.
struct LinkShape {
    static constexpr std::uint8_t limit_bit(std::size_t freedom) { return 1U << (2 * freedom); }
    static constexpr std::uint8_t drive_bit(std::size_t freedom) { return 2U << (2 * freedom); }

    /// Numbered within the articulation in order of first appearance. An immovable body gets a new number each time.
    std::array<Index, 2> bodies{};
    std::array<bool, 2> movable{};
    JointForm form = JointForm::Ball;
    std::uint8_t points = 0;     ///< Above 0 for a manifold, in which case `form` is unused.
    std::uint8_t free_rows = 0;  ///< A bit for each limit and drive that it has. Their rows follow the locked ones.
    bool breakable = false;
    std::uint16_t unused = 0;  ///< Explicit padding, because the struct is hashed as bytes.

    [[nodiscard]] Index locked() const { return points > 0 ? 0 : static_cast<Index>(locked_rows(form)); }
    [[nodiscard]] Index rows() const;
    bool operator==(const LinkShape&) const = default;
};

/// How to solve the equations of an articulation: a sparse L D L^T factorisation of J M^-1 J^T, in an order that keeps
/// it sparse. On a tree the work is linear in the number of joints (Baraff, 1996). Loops add some fill.
struct Plan {
    struct Link : LinkShape {
        Index first_row = 0, row_count = 0;
    };

    /// The unknowns that are eliminated together: a link's rows, or the six velocities of a hub. A hub is a body with
    /// so many links that coupling each with each would be dense.
    struct Node {
        Index first_unknown, size;
        Index first_below, below_count;  ///< In `below`: the later unknowns that it is coupled with.
        /// The start of its panel, which has `size` entries for each of its own and its coupled unknowns.
        Index first_entry;
        Index hub;  ///< The hub's body, or `no_index` for a link.
    };

    /// A range of rows, and which of their two bodies is meant.
    struct Side {
        Index first_row, row_count, side;
    };

    /// A block of the matrix: two links that share a body, or a link with itself.
    struct Coupling {
        Side later, earlier;
        Index body;
        Index first_entry;
    };

    /// The block between a link and its hub.
    struct Spoke {
        Side link;
        Index first_entry, row_stride, axis_stride;
    };

    std::vector<Link> links;
    std::vector<bool> movable;  ///< By body.
    std::vector<Node> nodes;    ///< In the order of elimination.
    std::vector<Index> below;
    std::vector<Index> updates;  ///< For each node in turn, the matrix entry of each pair of its coupled unknowns.
    std::vector<Coupling> couplings;
    std::vector<Spoke> spokes;
    Index row_count = 0;
    Index unknown_count = 0;  ///< The rows come first.
    Index entry_count = 0;
    bool has_bounds = false;  ///< Some row can leave the active set.
    bool has_contacts = false;
};

/// Empty if loops would make the factorisation too expensive.
std::optional<Plan> make_plan(std::span<const LinkShape> links);

}  // namespace tumble::physics
