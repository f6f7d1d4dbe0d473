#pragma once

#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

#include "server/physics/math/rotation.hpp"

namespace tumble::physics {

/// `Socket` is a ball joint with limits or a motor.
enum class JointForm : std::uint8_t { Ball, Socket, Fixed, Hinge, Slider, Distance, Generic };

/// Sets of a generic joint's axes, with a bit for each in the order of GenericAxis.
constexpr unsigned linear_axes = 0b000'111, angular_axes = 0b111'000;

/// The three axes of a set of Euler angles. The outer one is fixed in b, and the inner one in a.
struct EulerAxes {
    /// Stands for the middle axis of a joint that does not use Euler angles.
    static constexpr std::uint8_t none = 3;

    constexpr explicit EulerAxes(int middle_axis)
        : outer(middle_axis == 1 ? 0 : 1),
          middle(middle_axis),
          inner(middle_axis == 2 ? 0 : 2),
          handedness(middle_axis == 0 ? -1.0F : 1.0F) {}

    int outer, middle, inner;
    float handedness;  ///< 1 if the three are in cyclic order, and otherwise -1.
};

/// A joint as the solver sees it, in the world's axes, with the forces it bore in the last step.
/// The solver reads and writes it four floats at a time, in the groups shown.
struct JointConstraint {
    static constexpr float unlimited = 1e9F;
    static constexpr float unbreakable = 1e30F;
    static constexpr std::size_t max_rows = 12;  ///< A generic joint with six limits and six motors has this many.
    /// A ball joint's freedoms are its swing and its twist. From this one on, three more hold its motor, one for each
    /// axis of b's frame.
    static constexpr std::size_t ball_motor = 2;

    /// A degree of freedom: an angle or a length.
    struct Freedom {
        float low = -unlimited, high = unlimited;
        float speed = 0, max_force = 0;  ///< The motor's settings.

        float stiffness = 0, damping = 0, rest = 0;  ///< The spring's settings. A spring uses the motor's row.
        float has_target = 0;                        ///< 1 if `rest` is set. At 0, `stiffness` has no effect.

        float value = 0;  ///< The angle or length. The solver updates these four at the end of its step.
        float limit_force = 0, drive_force = 0;
        float rate = 0;  ///< The rate of `value`. It is kept only for a servo.

        /// What the cache holds.
        static auto numbers(auto& v) { return std::tie(v.limit_force, v.drive_force); }

        [[nodiscard]] bool has_limit() const { return low > -unlimited || high < unlimited; }
        /// A servo with neither stiffness nor damping is limp.
        [[nodiscard]] bool has_drive() const { return max_force > 0 && (has_target == 0 || is_soft()); }
        /// Whether its drive is a spring or a damper, and not a motor that holds its speed rigidly.
        [[nodiscard]] bool is_soft() const { return stiffness * has_target + damping > 0; }
    };

    /// What only a generic joint or a powered ball joint needs. It is kept apart so that other joints stay small.
    struct Extension {
        std::array<Freedom, 4> freedoms;
        Quat target;  ///< Where a ball joint's motor turns a's frame to, in b's frame.

        /// What the cache holds.
        static auto numbers(auto& v) { return std::tie(v.freedoms); }
    };

    Vec3 arm_a;                                 ///< From the centre of mass to the anchor.
    float break_angular_impulse = unbreakable;  ///< The largest that it can transmit in one tick, N m s.
    Vec3 arm_b;
    float unused = 0;
    Vec3 offset;                        ///< From b's anchor to a's.
    float break_impulse = unbreakable;  ///< The largest impulse that it can transmit in one tick, N s.

    Quat frame_a;  ///< Equal to `frame_b` when the joint is made, with X along the joint's axis.
    Quat frame_b;

    std::array<float, 8> lock_forces{};  ///< One for each locked degree of freedom. At most six are used.

    Vec3 transmitted_impulse;          ///< The impulse on a so far in this tick, N s.
    float intact = 1;                  ///< 0 once it has broken.
    Vec3 transmitted_angular_impulse;  ///< Likewise, about a's anchor, N m s.
    float unused_too = 0;

    std::array<Freedom, 2> freedoms;  ///< The first two. See `freedom`.
    JointForm form = JointForm::Ball;
    std::uint8_t locked_axes = 0;                ///< Of a generic joint.
    std::uint8_t middle_axis = EulerAxes::none;  ///< Of a generic joint's Euler angles.
    std::vector<Extension> extension;            ///< One at most.

    /// How many of its degrees of freedom can have a limit or a drive. A generic joint's are its six axes.
    [[nodiscard]] std::size_t freedom_count() const {
        switch (form) {
            case JointForm::Ball:
            case JointForm::Fixed: return 0;
            case JointForm::Socket: return extension.empty() ? ball_motor : ball_motor + 3;
            case JointForm::Generic: return 6;
            default: return 1;
        }
    }

    Freedom& freedom(std::size_t i) { return i < 2 ? freedoms[i] : extension[0].freedoms[i - 2]; }
    [[nodiscard]] const Freedom& freedom(std::size_t i) const {
        return i < 2 ? freedoms[i] : extension[0].freedoms[i - 2];
    }

    [[nodiscard]] bool has_ball_motor() const { return form == JointForm::Socket && !extension.empty(); }
    [[nodiscard]] bool is_locked(std::size_t axis) const { return (locked_axes >> axis & 1U) != 0; }

    /// Makes the next solve start from no force.
    void forget_warm_start() {
        lock_forces = {};
        for (std::size_t i = 0; i < freedom_count(); ++i) freedom(i).limit_force = freedom(i).drive_force = 0;
    }

    void forget_forces() {
        forget_warm_start();
        transmitted_impulse = transmitted_angular_impulse = {};
        for (std::size_t i = 0; i < freedom_count(); ++i) freedom(i).value = freedom(i).rate = 0;
    }
};

}  // namespace tumble::physics
