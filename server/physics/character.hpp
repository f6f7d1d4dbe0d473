#pragma once

namespace tumble::physics {

/// Makes a capsule a character: a kinematic body that falls, walks as World::move_character asks, and stops at what is
/// in its way. Up is against gravity, or +Y without any.
struct Character {
    float step_height = 0.3F;       ///< The highest ledge that it walks onto, m.
    float max_slope = 0.78539816F;  ///< The steepest ground that it stands on, radians.
    float push_force = 500;         ///< The largest force with which it pushes a dynamic body, N.
    float mass = 80;                ///< The mass that it puts on a dynamic body that it stands on, kg.
};

}  // namespace tumble::physics
