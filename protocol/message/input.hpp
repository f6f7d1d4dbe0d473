#pragma once

#include <array>
#include <cstdint>

#include "protocol/message/basics.hpp"

namespace tumble {

/// What a player does in one tick. Its numbers travel as floats.
struct Input {
    // Held: these repeat every tick until they are replaced or time out.
    Vec3 move;               ///< A character's velocity in m/s, or the force on a dynamic body in N.
    Vec3 aim;                ///< The game decides what the aim and the buttons mean.
    std::uint32_t held = 0;  ///< One bit for each button that is down.

    // One-shots: these act in one tick.
    std::uint32_t pressed = 0;
    double jump = 0;  ///< m/s upward, for a character on the ground.

    /// Held. Analogue axes from -1 to 1, such as triggers or a second stick. The game decides what they mean.
    std::array<double, 4> axes{};

    bool operator==(const Input&) const = default;
};

/// One player's input for one tick, as the rules receive it.
struct PlayerInput {
    PlayerId player = PlayerId::Server;
    BodyId body = BodyId::None;  ///< The body that the input drives, if any.
    Input input;
    double moment = 0;  ///< The tick that the player was drawing, within its rewind window, for lag compensation.
};

}  // namespace tumble
