#pragma once

#include "tests/physics/soak/laws.hpp"

namespace tumble::physics::soak {

/// Given a scene that breaks a law, finds a shorter and simpler one that is still valid and still breaks it.
Scene shrink(Scene scene, Law law, double leniency);

}  // namespace tumble::physics::soak
