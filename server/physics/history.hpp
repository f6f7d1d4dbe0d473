#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "server/physics/query.hpp"

namespace tumble::physics {

class World;
struct BoxCast;

/// The poses and shapes of a world's bodies over its last ticks, for casts into the past (QueryFilter::past). Only
/// moves are stored: a body at rest costs no time, and no memory beyond its last pose.
class History {
public:
    /// The most moves that are stored. Beyond this, the oldest ticks are dropped.
    static constexpr std::size_t max_moves = std::size_t{1} << 20;

    History() = default;
    /// Starts at the world's present state, and keeps up to `ticks` ticks of the past.
    History(const World& world, std::size_t ticks);

    /// Call it after every step.
    void record(const World& world);

    /// The stored fractional tick that is nearest to `moment`.
    [[nodiscard]] double clamp(double moment) const;

private:
    friend class QueryTargets;

    // `stayed` and `moved_along` serve the world's queries. Their `moment` must be within the stored ticks.

    /// A body's shape, and the pose of its centre of mass.
    struct Placement {
        Pose pose;
        const Shape* shape = nullptr;
    };

    /// Empty unless a living body existed at `moment` and no step has changed it since.
    [[nodiscard]] std::optional<Placement> stayed(BodyId body, double moment) const;

    /// Visits the bodies that have moved since `moment` and may have been on the path then.
    void moved_along(const BoxCast& path, double moment,
                     const std::function<void(BodyId, const Placement&)>& visit) const;

    /// One body's move in one step.
    struct Move {
        BodyId body;
        Pose from;
        const Shape* shape = nullptr;
        Vec3 shift;
        Quat turned_to;
        float bounding_radius = 0;  ///< Around `from`. It encloses the body throughout the move.
    };

    /// The first move of a body after it was at rest.
    struct Start {
        std::uint32_t move = 0;
        std::uint64_t still_since = 0;
    };

    struct Step {
        std::vector<Move> moves;
        std::vector<Start> starts;
        std::vector<ShapeRef> retired;  ///< The shapes that bodies lost after this step, which the moves up to it use.
    };

    struct Latest {
        Pose pose;
        ShapeRef shape;
        std::uint64_t since = 0;
        std::uint32_t generation = 0;
    };

    /// The step from `tick` to the next tick.
    [[nodiscard]] const Step& step_from(std::uint64_t tick) const { return steps_[tick % steps_.size()]; }
    void forget_oldest(bool free_memory);

    std::vector<Latest> latest_;  ///< Indexed by body slot.
    std::vector<Step> steps_;     ///< A ring buffer.
    std::uint64_t oldest_ = 0;
    std::uint64_t newest_ = 0;
    std::size_t move_count_ = 0;
};

}  // namespace tumble::physics
