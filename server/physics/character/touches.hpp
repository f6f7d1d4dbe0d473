#pragma once

#include <vector>

#include "server/physics/dynamics/contact_events.hpp"

// A character's contact events with static and kinematic bodies and with other characters. Such a pair is one of the
// world's `swept_touches` for as long as it has an Impact in every step.
namespace tumble::physics {

/// Whether either body is a character with `contact_events`.
bool wants_touches(const WorldState& world, BodyPair bodies);

/// Of the pairs without a dynamic body, drops the impacts that nobody wants, and adds one for each pair that touches.
void add_character_touches(const WorldState& world, std::vector<Impact>& impacts);

}  // namespace tumble::physics
