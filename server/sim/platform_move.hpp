#pragma once

#include <optional>

#include "protocol/message/command.hpp"

namespace tumble::server {

/// What a `move_to` or a `set` says of a body's motion.
struct PlatformMove {
    BodyId body = BodyId::None;
    std::optional<Vec3> position, velocity, angular_velocity;
    std::optional<Quat> rotation;
    std::uint32_t ticks = 0;  ///< Of a `move_to`. 0 for a `set`.
    bool operator==(const PlatformMove&) const = default;

    [[nodiscard]] Command command() const {
        if (ticks > 0) return MoveTo{body, position, rotation, ticks};
        return Set{body, position, rotation, velocity, angular_velocity};
    }
};

}  // namespace tumble::server
