#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "server/physics/query.hpp"

namespace tumble::physics {

class World;
struct BoxCast;

/// Where a world's bodies were in its last ticks, so that a cast can look back (QueryFilter::past).
/// It holds only what moved: a body at rest costs no time, and no memory beyond its last pose.
class History {
public:
    /// With more moves than this in its ticks, it keeps fewer ticks.
    static constexpr std::size_t max_moves = std::size_t{1} << 20;

    History() = default;
    /// Starts at the world's present state, and will reach that many ticks back.
    History(const World& world, std::size_t ticks);

    /// Call it after every step.
    void record(const World& world);

    /// The nearest fractional tick that it holds.
    [[nodiscard]] double clamp(double moment) const;

private:
    friend class QueryTargets;

    // For the world's queries. `moment` is one that it holds.

    /// Whether a living body was there at that moment, and has not moved since.
    [[nodiscard]] bool stayed(BodyId body, double moment) const;

    /// Visits the bodies that have moved since, and may then have been on the path. The position is their centre's.
    void moved_along(const BoxCast& path, double moment, const std::function<void(BodyId, const Pose&)>& visit) const;

    /// Of one body in one step.
    struct Move {
        BodyId body;
        Pose from;
        Vec3 shift;
        Quat turned_to;
        float reach = 0;  ///< From `from`, of all that it covered.
    };

    /// A move that follows a rest.
    struct Start {
        std::uint32_t move = 0;
        std::uint64_t still_since = 0;
    };

    struct Step {
        std::vector<Move> moves;
        std::vector<Start> starts;
    };

    struct Latest {
        Pose pose;
        std::uint64_t since = 0;
        std::uint32_t generation = 0;
    };

    /// The one from that tick to the next.
    [[nodiscard]] const Step& step_from(std::uint64_t tick) const { return steps_[tick % steps_.size()]; }
    void forget_oldest(bool free_memory);

    std::vector<Latest> latest_;  ///< By slot.
    std::vector<Step> steps_;     ///< A ring.
    std::uint64_t oldest_ = 0;
    std::uint64_t newest_ = 0;
    std::size_t move_count_ = 0;
};

}  // namespace tumble::physics
