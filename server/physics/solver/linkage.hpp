#pragma once

#include <array>
#include <cstdint>

#include "tumble/physics/math/rotation.hpp"

namespace tumble::physics {

/// Joints of one form run in the same SIMD batches. A socket is a ball joint with limits.
enum class JointForm : std::uint8_t { Ball, Socket, Fixed, Hinge, Slider, Distance };
constexpr std::size_t joint_form_count = 6;

/// A joint as the solver sees it, in the world's axes, with the forces it bore in the last step.
/// The solver reads and writes it four floats at a time, in the groups shown.
struct Linkage {
    static constexpr float unlimited = 1e9F;

    /// A way in which the joint can move: an angle or a length.
    struct Freedom {
        float low = -unlimited, high = unlimited;
        float speed = 0, max_force = 0;  ///< Of its motor.

        float stiffness = 0, damping = 0, rest = 0;  ///< Of its spring, which takes the motor's place.
        float unused = 0;

        float value = 0;  ///< The solver leaves it as it is at the end of its step.
        float limit_force = 0, drive_force = 0;
        float unused_too = 0;
    };

    Vec3 arm_a;  ///< From the centre of mass to the anchor.
    float unused_a = 0;
    Vec3 arm_b;
    float unused_b = 0;
    Vec3 offset;  ///< From b's anchor to a's.
    float unused_c = 0;

    Quat frame_a;  ///< The two are equal when the joint is made, with X along its axis.
    Quat frame_b;

    std::array<float, 8> lock_forces{};  ///< The first six, for each way in which the joint cannot move.

    Vec3 across{0, 1, 0};  ///< A hinge's second axis, which follows the first but does not spin about it.
    float load = 0;        ///< The mean force between the bodies in the last step, N.

    std::array<Freedom, 2> freedoms;
    JointForm form = JointForm::Ball;

    [[nodiscard]] std::uint8_t kind() const { return static_cast<std::uint8_t>(form); }

    void forget_forces() {
        lock_forces = {};
        across = {0, 1, 0};
        load = 0;
        for (Freedom& freedom : freedoms) freedom.value = freedom.limit_force = freedom.drive_force = 0;
    }
};

}  // namespace tumble::physics
