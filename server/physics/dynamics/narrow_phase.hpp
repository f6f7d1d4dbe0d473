#pragma once

#include <span>

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

/// Brings the manifolds of active contacts up to date, drops pairs that have parted, and wakes what is about to be hit.
void update_contacts(WorldState& world, Workers& workers);

/// Recomputes the manifolds of some active contacts, for a collision step that begins at the bodies' present poses.
/// With `sweep_bounces`, it leaves out the manifolds of future bounces.
void collide_again(WorldState& world, Workers& workers, std::span<const Index> contacts, double duration,
                   bool sweep_bounces);

/// Whether a body may pass through something in one step unless it is swept.
inline bool is_fast(const Shape& shape, float travel) { return travel > 0.5F * shape.inner_radius; }

}  // namespace tumble::physics
