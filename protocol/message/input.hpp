#pragma once

#include <cstdint>

#include "protocol/message/basics.hpp"

namespace tumble {

/// What a player does in one tick. Its numbers travel as floats.
struct Input {
    // Held: these repeat until they are replaced, or lapse.
    Vec3 move;               ///< A character's velocity in m/s, or the force on a dynamic body in N.
    Vec3 aim;                ///< The game gives it and the buttons their meaning.
    std::uint32_t held = 0;  ///< One bit for each button that is down.

    // One-shots: these act in one tick.
    std::uint32_t pressed = 0;
    double jump = 0;  ///< m/s upward, for a character on the ground.

    bool operator==(const Input&) const = default;
};

/// One player's input, on its tick.
struct PlayerInput {
    PlayerId player = PlayerId::Server;
    BodyId body = BodyId::None;  ///< The one that it drives, if any.
    Input input;
    double moment = 0;  ///< What the player was drawing, as far back as its delay allows: for a cast on its behalf.
};

}  // namespace tumble
