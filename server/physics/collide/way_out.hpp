#pragma once

#include <vector>

#include "server/physics/collide/piece_pairs.hpp"

namespace tumble::physics {

/// Each pair of pieces knows only its own shortest way out of an overlap, which may lead into the next triangle or the
/// next child. Where deep overlaps disagree, this turns them toward the near side for the shapes as wholes, and drops
/// the pairs that would bar the way. It also adds pairs for parts that are buried in a height field.
void agree_on_way_out(const ShapePair& pair, std::vector<PiecePair>& near);

}  // namespace tumble::physics
