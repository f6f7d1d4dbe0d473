#pragma once

#include <vector>

#include "server/physics/collide/piece_pairs.hpp"

namespace tumble::physics {

/// Each pair of pieces knows only its own axis of least penetration, which may push it into the next triangle or child.
/// Where deep overlaps disagree, this redirects them along one direction that separates the whole shapes, and drops the
/// pairs that would block it. It also adds pairs for parts that are buried in a height field.
/// `complete` is false if `near` is only a sample of the pieces that are near.
void unify_depenetration(const ShapePair& pair, std::vector<PiecePair>& near, bool complete);

}  // namespace tumble::physics
