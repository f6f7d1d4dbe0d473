#pragma once

#include "tumble/physics/dynamics/world_state.hpp"
#include "tumble/physics/workers.hpp"

namespace tumble::physics {

/// Brings the manifolds of active contacts up to date, drops pairs that have parted, and wakes what is about to be hit.
void update_contacts(WorldState& world, Workers& workers);

/// Whether a body may pass through something in one step unless it is swept.
inline bool is_fast(const Shape& shape, float travel) { return travel > 0.5F * shape.inner_radius; }

}  // namespace tumble::physics
