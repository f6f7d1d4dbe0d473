#pragma once

#include <algorithm>
#include <optional>

#include "protocol/message/input.hpp"

namespace tumble::server {

/// The input of a player with no connection. Its presses and its jump act once, and the rest until it is set again.
struct HeldInput {
    std::optional<PlayerInput> next;  ///< Empty until it is first set.

    /// Keeps a press or a jump that has not acted yet.
    void set(PlayerInput given) {
        if (next) {
            given.input.pressed |= next->input.pressed;
            given.input.jump = std::max(given.input.jump, next->input.jump);
        }
        next = given;
    }

    /// The input of one tick.
    std::optional<PlayerInput> take() {
        const std::optional<PlayerInput> due = next;
        if (next) {
            next->input.pressed = 0;
            next->input.jump = 0;
            ++next->moment;
        }
        return due;
    }
};

}  // namespace tumble::server
