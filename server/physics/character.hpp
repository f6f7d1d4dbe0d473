#pragma once

#include <optional>

namespace tumble::physics {

/// Makes a capsule a character: a kinematic body that falls, walks as World::move_character asks, and stops at what is
/// in its way. Up is against gravity, or +Y without any.
struct Character {
    float step_height = 0.3F;       ///< The highest ledge that it walks onto, m.
    float max_slope = 0.78539816F;  ///< The steepest ground that it stands on, radians.
    float push_force = 500;         ///< The largest force with which it pushes a dynamic body, N.
    float mass = 80;                ///< The mass that it puts on a dynamic body that it stands on, kg.
    /// Toward the wanted velocity, m/s^2. By default the change is instant.
    std::optional<float> acceleration;
    std::optional<float> braking;  ///< Like `acceleration`, while the wanted velocity is zero.
    float air_control = 1;         ///< The share of `acceleration` and `braking` that it has in the air.
    bool grip = false;             ///< Caps both at the friction of its ground times gravity.
    /// Bodies, other characters, joints and fields move it as they would move its `mass`. It stays upright.
    bool pushable = false;
    bool contact_events = false;  ///< It has events with static and kinematic bodies and with characters too.
};

}  // namespace tumble::physics
