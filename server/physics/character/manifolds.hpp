#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {

/// Whether a contact needs manifolds. A pushable character's contact with a body that is not dynamic does only while
/// the character is coupled.
bool is_solved(const WorldState& world, const Contact& contact);

/// Whether a contact is between a pushable character and either another one or a body that is not dynamic.
bool is_jostled(const WorldState& world, const Contact& contact);

/// Adjusts the new manifolds of a contact that involves a character, before the solver gets them. It reads no other
/// contact, so it can run in parallel.
void adapt_to_characters(const WorldState& world, Contact& contact, FixedVector<Manifold, 8>& manifolds);

}  // namespace tumble::physics
