#pragma once

#include "tests/host/game_bodies.hpp"

namespace tumble::test {

inline constexpr LinkConditions lossy_link{.round_trip = 150ms, .loss = 0.05};

}  // namespace tumble::test
