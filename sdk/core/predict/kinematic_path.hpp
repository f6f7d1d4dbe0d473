#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "protocol/message/basics.hpp"
#include "server/physics/math/rotation.hpp"

namespace tumble::predict {

/// Carries on the motion of a kinematic body that the rules steer at every tick, such as a platform on a curve.
/// Its velocity alone would take it along the tangent, and is zero after a `move_to` of one tick.
class KinematicPath {
public:
    /// A velocity and an angular velocity.
    using Twist = std::array<physics::DVec3, 2>;

    struct Sample {
        Tick tick = 0;
        physics::DVec3 center;
        physics::Quat rotation;
        Twist twist{};
        bool exact = false;  ///< Packed states are too coarse to give an acceleration.
    };

    void observe(const Sample& sample, double tick_rate);

    /// For the step from that tick. Empty if the body's own velocity is the best guess.
    [[nodiscard]] std::optional<Twist> twist_in(Tick tick) const;

private:
    struct Measure {
        double tick = 0;  ///< The middle of the time that it is the mean over.
        Twist twist{};
        bool from_poses = false;
        bool exact = false;
    };

    [[nodiscard]] std::optional<Measure> measure(const Sample& sample, double tick_rate) const;
    /// The polynomial through those measures of one part of the twist.
    static physics::DVec3 extrapolate(std::span<const Measure> measures, std::size_t part, double tick);

    std::optional<Sample> last_;
    std::vector<Measure> measures_;  ///< The last few, oldest first.
    /// For each part of the twist, how many of the last measures to extrapolate from.
    std::array<std::size_t, 2> used_{};
};

}  // namespace tumble::predict
