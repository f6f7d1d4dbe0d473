#pragma once

#include "protocol/message/command.hpp"

namespace tumble::server {

inline constexpr double default_history_seconds = 0.5;

/// The `moment` of a command, const or not. Null unless it is a cast.
template <class AnyCommand>
auto* moment_of(AnyCommand& command) {
    auto* ray = std::get_if<RayCast>(&command);
    auto* cast = std::get_if<ShapeCast>(&command);
    if (ray != nullptr) return &ray->moment;
    return cast != nullptr ? &cast->moment : nullptr;
}

}  // namespace tumble::server
