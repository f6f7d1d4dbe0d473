#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {

/// Turns the fresh manifolds of a contact that has a character into those that the solver is to have. It reads no other
/// contact, so threads may call it at once.
void adapt_to_characters(const WorldState& world, Contact& contact, FixedVector<Manifold, 8>& manifolds);

}  // namespace tumble::physics
