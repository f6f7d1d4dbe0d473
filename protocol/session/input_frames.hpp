#pragma once

#include "protocol/message/input.hpp"
#include "protocol/session/messages.hpp"

namespace tumble {

/// Held input ends after this long with no new frame, and a one-shot that is later than this is dropped.
inline constexpr double input_lapse_seconds = 0.5;

inline bool has_one_shot(const InputFrame& frame) { return frame.pressed != 0 || frame.jump != 0; }

inline Input input_of(const InputFrame& frame) {
    const auto widened = [](const Point& p) { return Vec3{p[0], p[1], p[2]}; };
    return {widened(frame.move), widened(frame.aim), frame.held, frame.pressed, frame.jump};
}

}  // namespace tumble
