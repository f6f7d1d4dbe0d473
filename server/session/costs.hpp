#pragma once

#include "protocol/session/messages.hpp"
#include "server/world/settings.hpp"

// What requests cost against a client's rate limit. docs/server.md has the table.
namespace tumble::server {

/// Roughly the processor time that one unit stands for.
inline constexpr Duration time_per_cost = std::chrono::microseconds(10);

/// Fails if the request holds a shape that is over a limit.
Result<double> cost_of(const Payload& request, const Limits& limits);

/// The extra cost of joining a world with that many bodies.
constexpr double cost_of_bodies(std::size_t count) { return static_cast<double>(count) / 16; }

}  // namespace tumble::server
