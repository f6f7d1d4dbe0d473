#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "protocol/message/input.hpp"
#include "protocol/session/messages.hpp"

namespace tumble {

/// Held input ends after this long with no new frame, and a one-shot that is later than this is dropped.
inline constexpr double input_lapse_seconds = 0.5;

inline bool has_one_shot(const InputFrame& frame) { return frame.pressed != 0 || frame.jump != 0; }

inline Input input_of(const InputFrame& frame) {
    const auto widened = [](const Point& p) { return Vec3{p[0], p[1], p[2]}; };
    const auto& [a, b, c, d] = frame.axes;
    return {widened(frame.move), widened(frame.aim), frame.held, frame.pressed, frame.jump, {a, b, c, d}};
}

inline Input input_of(const DriverInput& driver) {
    return input_of(InputFrame{.move = driver.move, .aim = driver.aim, .held = driver.held, .axes = driver.axes});
}

/// A number that is not finite becomes 0.
inline float to_finite_float(double value) {
    constexpr double most = std::numeric_limits<float>::max();
    return std::isfinite(value) ? static_cast<float>(std::clamp(value, -most, most)) : 0;
}

/// The held part of an input.
inline InputFrame held_frame_of(const Input& input) {
    const auto narrowed = [](Vec3 v) {
        return Point{to_finite_float(v.x), to_finite_float(v.y), to_finite_float(v.z)};
    };
    InputFrame frame{.move = narrowed(input.move), .aim = narrowed(input.aim), .held = input.held};
    std::ranges::transform(input.axes, frame.axes.begin(), to_finite_float);
    return frame;
}

}  // namespace tumble
