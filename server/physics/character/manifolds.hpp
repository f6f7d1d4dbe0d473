#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {

/// Adjusts the new manifolds of a contact that involves a character, before the solver gets them. It reads no other
/// contact, so it can run in parallel.
void adapt_to_characters(const WorldState& world, Contact& contact, FixedVector<Manifold, 8>& manifolds);

}  // namespace tumble::physics
