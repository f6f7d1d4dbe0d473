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
    static constexpr std::uint8_t by_force = 1, by_torque = 2;
    static constexpr std::uint16_t drive_bits = 0xAAAA;
    static constexpr std::uint16_t limit_bit(std::size_t freedom) { return 1U << (2 * freedom); }
    static constexpr std::uint16_t drive_bit(std::size_t freedom) { return 2U << (2 * freedom); }

    /// Numbered within the articulation in order of first appearance. An immovable body gets a new number each time.
    std::array<Index, 2> bodies{};
    std::array<bool, 2> movable{};
    JointForm form = JointForm::Ball;
    std::uint8_t points = 0;  ///< Above 0 for a manifold, in which case the members that describe a joint are unused.
    std::uint16_t free_rows = 0;  ///< A bit for each limit and drive that it has. Their rows follow the locked ones.
    std::uint8_t locks = 0;       ///< How many degrees of freedom it removes.
    std::uint8_t freedom_count = 0;
    std::uint8_t servos = 0;  ///< A bit for each freedom whose drive is soft. A distance joint's spring has none.
    std::uint8_t locked_axes = 0, middle_axis = 0;  ///< As in JointConstraint.
    std::uint8_t breakable = 0;                     ///< A sum of `by_force` and `by_torque`.

    [[nodiscard]] Index locked() const { return locks; }
    /// Whether its first three rows hold the anchors together along the world's axes.
    [[nodiscard]] bool pinned() const {
        if (form == JointForm::Generic) return (locked_axes & linear_axes) == linear_axes;
        return form != JointForm::Slider && form != JointForm::Distance;
    }
    /// Whether its last three rows are a ball joint's motor.
    [[nodiscard]] bool has_ball_motor() const { return form == JointForm::Socket && servos != 0; }
    [[nodiscard]] Index rows() const;
};

/// What a row's linear part is. The first three hold two anchors together along one of the world's axes.
enum class RowKind : std::uint8_t { PinX, PinY, PinZ, Travel, Turn };

/// How to solve the equations of an articulation: a sparse L D L^T factorisation of J M^-1 J^T, in an order that keeps
/// it sparse. On a tree the work is linear in the number of joints (Baraff, 1996). Loops add some fill.
struct Plan {
    /// A link with more rows than this is eliminated in two parts.
    static constexpr Index max_node_size = 7;

    struct Link : LinkShape {
        Index first_row = 0, row_count = 0;
        Index first_freedom = 0, first_servo = 0;
        std::uint16_t travel_rows = 0;      ///< A bit for each of a joint's rows that is a length, and not an angle.
        std::uint16_t servo_rows = 0;       ///< A bit for each row that is a soft drive.
        std::uint16_t strict_rows = 0;      ///< A bit for each row that enters and leaves the active set without delay.
        std::uint8_t tracked_freedoms = 0;  ///< A bit for each freedom that has a row, or whose turns are counted.
        /// The stiffness that its servos may integrate explicitly, as a share of what a lone spring may.
        float explicit_share = 1;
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

    /// The angular part of a block of the matrix: two links that share a body, or a link with itself.
    struct Coupling {
        Side later, earlier;
        Index body;
        Index first_entry;
    };

    /// The linear part of one entry of such a block, where that is not always zero.
    struct LinearCoupling {
        Index later_row, earlier_row;
        Index body, entry;
        bool opposed;  ///< The body is a of one row, and b of the other.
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
    std::vector<LinearCoupling> linear_couplings;
    std::vector<RowKind> row_kinds;
    std::vector<Spoke> spokes;
    Index row_count = 0, freedom_count = 0, servo_count = 0;
    Index unknown_count = 0;  ///< The rows come first.
    Index entry_count = 0;
    bool has_bounds = false;  ///< Some row can leave the active set.
    bool has_contacts = false;
    bool needs_doubles = false;  ///< Some link ties a hub to the world or to another hub.
};

/// Empty if loops would make the factorisation too expensive.
std::optional<Plan> make_plan(std::span<const LinkShape> links);

}  // namespace tumble::physics
