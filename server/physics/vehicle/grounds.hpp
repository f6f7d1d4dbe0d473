#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/physics/dynamics/path.hpp"
#include "server/physics/vehicle/wheel_cast.hpp"

namespace tumble::physics {

/// A body that a vehicle's wheels may meet. Positions are relative to the chassis's centre of mass as a solve begins.
struct Ground {
    Index slot;
    PlacedShape shape;  ///< `shape`, `rotation`, `velocity` and `spin` are as the solve begins.
    Quat rotation;
    Vec3 velocity, spin;
    bool moves = false, one_way = false;

    Vec3 center;                     ///< In the present substep, if it moves.
    Mat3 turn = diagonal(splat(1));  ///< Its rotation since the solve began.
};

/// Prefetches as much of a list as an ordinary car has.
template <class Item>
void prefetch_items(const std::vector<Item>& items) {
    constexpr std::size_t line = 64, most = 1280;
    const char* const first = reinterpret_cast<const char*>(items.data());
    for (std::size_t byte = 0; byte < std::min(items.size() * sizeof(Item), most); byte += line)
        __builtin_prefetch(first + byte);
}

/// A hit, and the index of the ground that was hit.
struct GroundHit : WheelHit {
    Index ground = no_index;
};

struct WheelCast {
    float lowest = 0;  ///< Ground that the wheel would meet at a lower travel is of no interest.
    float travel = 0;  ///< The wheel's, before the cast.
    Vec3 velocity;     ///< Of the chassis at the wheel.
};

/// The ground around a vehicle's wheels, found once for a solve so that the casts in its substeps are cheap. It keeps
/// no state between uses except allocated memory.
class Grounds {
public:
    /// The part of a step that the wheels are to be moved through.
    struct Interval {
        float start = 0, duration = 0;
        const Paths* paths = nullptr;  ///< Where the awake bodies are at `start`. If null, they are there now.
    };

    /// Places the wheels, and has no ground yet.
    void begin(const WorldState& world, const VehicleMotion& vehicle, const Interval& interval);
    /// Appends the bodies of a tree that are near the wheels and may collide with them.
    void search(Tree tree, std::vector<Index>& slots) const;
    /// Keeps the pieces of the bodies that each wheel may meet. Where there are too many, the first bodies are kept.
    void add(std::span<const Index> slots);
    /// Does all of the above, for every kind of body.
    void find(const WorldState& world, const VehicleMotion& vehicle, const Interval& interval);

    /// The highest ground under a wheel that is now at `pose`.
    [[nodiscard]] GroundHit cast(std::size_t wheel, const WheelPose& pose, const WheelCast& wanted);

    void prefetch_for_casts() const {
        prefetch_items(wheels_), prefetch_items(grounds_), prefetch_items(patches_), prefetch_items(facets_);
    }

    /// A wheel's pose as the solve begins.
    [[nodiscard]] const WheelPose& start_pose(std::size_t wheel) const { return wheels_[wheel].pose; }
    /// Whether a wheel has done all the work that it may do in one solve.
    [[nodiscard]] bool is_spent(std::size_t wheel) const { return wheels_[wheel].work_left == 0; }
    [[nodiscard]] std::span<Ground> bodies() { return grounds_; }
    [[nodiscard]] std::span<const Ground> bodies() const { return grounds_; }

private:
    /// The pieces of one ground that one wheel may meet, in the ground's pose as the solve begins.
    struct Patch {
        Index ground;
        Bounds region;
        Index first_facet, last_facet, first_round, last_round;
        bool complete;  ///< If false, the region holds too many pieces to keep.
        /// Its facets make so even a surface that the wheel touches only the one under its hub.
        bool smooth = false;
        Index under_hub = 0;  ///< The facet that was last found there.
    };

    struct WheelPatches {
        WheelPose pose;
        Vec3 velocity;
        Bounds region;  ///< In world space.
        Index first = 0, last = 0;
        Work work_left = 0;
    };

    [[nodiscard]] Ground ground_at_start(Index slot) const;
    [[nodiscard]] Bounds region_for(const WheelPose& pose, Vec3 velocity) const;
    Index find_terrain(std::span<const Index> slots, NearTriangles& triangles) const;
    void add_patch(WheelPatches& wheel, Index slot, const NearTriangles* triangles);
    [[nodiscard]] bool is_smooth(const Patch& patch, const WheelPose& pose, float speed) const;
    std::optional<WheelHit> cast_on_smooth(Patch& patch, const WheelPose& pose, float travel) const;
    std::optional<WheelHit> cast_exactly(const Patch& patch, const WheelPose& pose, float lowest,
                                         const WorkBudget& budget) const;

    const WorldState* world_ = nullptr;
    Index chassis_ = no_index;
    Interval interval_;
    Bounds own_region_;  ///< Of all the wheels, from the chassis's centre of mass.
    std::vector<WheelPatches> wheels_;
    std::vector<Ground> grounds_;
    std::vector<Patch> patches_;
    std::vector<Facet> facets_;
    std::vector<Convex> rounds_;
};

/// Whether a body's wheels act.
inline bool has_working_wheels(const Body& body) {
    return body.wheeled && body.is_dynamic() && body.enabled && !body.trigger;
}

/// Whether the wheels of `chassis` stand on `other` where they meet it.
bool may_drive_on(const WorldState& world, Index chassis, Index other);

}  // namespace tumble::physics
