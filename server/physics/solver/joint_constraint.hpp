#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include "server/physics/math/rotation.hpp"

namespace tumble::physics {

/// `Socket` is a ball joint with limits.
enum class JointForm : std::uint8_t { Ball, Socket, Fixed, Hinge, Slider, Distance };

/// How many degrees of freedom a joint removes.
constexpr std::size_t locked_rows(JointForm form) {
    switch (form) {
        case JointForm::Fixed: return 6;
        case JointForm::Hinge:
        case JointForm::Slider: return 5;
        case JointForm::Distance: return 0;
        default: return 3;
    }
}

/// How many of a joint's remaining degrees of freedom can have a limit or a drive.
constexpr std::size_t freedom_count(JointForm form) {
    if (form == JointForm::Ball || form == JointForm::Fixed) return 0;
    return form == JointForm::Socket ? 2 : 1;
}

/// A joint as the solver sees it, in the world's axes, with the forces it bore in the last step.
/// The solver reads and writes it four floats at a time, in the groups shown.
struct JointConstraint {
    static constexpr float unlimited = 1e9F;
    static constexpr float unbreakable = 1e30F;
    static constexpr std::size_t max_rows = 7;  ///< A hinge or a slider with a limit and a motor has this many.

    /// A degree of freedom: an angle or a length.
    struct Freedom {
        float low = -unlimited, high = unlimited;
        float speed = 0, max_force = 0;  ///< The motor's settings.

        float stiffness = 0, damping = 0, rest = 0;  ///< The spring's settings. A spring uses the motor's row.
        float unused = 0;

        float value = 0;  ///< The angle or length. The solver updates it at the end of its step.
        float limit_force = 0, drive_force = 0;
        float unused_too = 0;

        /// What the cache holds.
        static auto numbers(auto& v) { return std::tie(v.limit_force, v.drive_force); }

        [[nodiscard]] bool has_limit() const { return low > -unlimited || high < unlimited; }
        [[nodiscard]] bool has_drive() const { return max_force > 0; }
    };

    Vec3 arm_a;  ///< From the centre of mass to the anchor.
    float unused_a = 0;
    Vec3 arm_b;
    float unused_b = 0;
    Vec3 offset;                        ///< From b's anchor to a's.
    float break_impulse = unbreakable;  ///< The largest impulse that it can transmit in one tick, N s.

    Quat frame_a;  ///< Equal to `frame_b` when the joint is made, with X along the joint's axis.
    Quat frame_b;

    std::array<float, 8> lock_forces{};  ///< One for each locked degree of freedom. At most six are used.

    Vec3 transmitted_impulse;  ///< The impulse on a so far in this tick, N s. It is kept only if the joint can break.
    float intact = 1;          ///< 0 once it has broken.

    std::array<Freedom, 2> freedoms;
    JointForm form = JointForm::Ball;

    void forget_forces() {
        lock_forces = {};
        transmitted_impulse = {};
        for (Freedom& freedom : freedoms) freedom.value = freedom.limit_force = freedom.drive_force = 0;
    }
};

}  // namespace tumble::physics
