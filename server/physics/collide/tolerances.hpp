#pragma once

#include <algorithm>

namespace tumble::physics {

/// A gap under this is a touch, m.
constexpr float touch_gap = 0.001F;

/// Distances that suit a pair of shapes, in metres. They shrink with the thinner one.
struct Tolerances {
    explicit Tolerances(float inner_radius)
        : margin(std::clamp(0.1F * inner_radius, 2 * touch_gap, 0.02F)),
          graze(std::min(0.02F * inner_radius, 0.001F)),
          reuse(std::min(0.005F * inner_radius, 0.002F)),
          deep(std::min(margin, 0.25F * inner_radius)) {}

    float margin;  ///< Points this near get a contact, in case something pushes them together.
    float graze;   ///< Passing this far through an edge is no hit.
    float reuse;   ///< A manifold usually serves until the pair has moved this far.
    float deep;    ///< No load explains more overlap than this, and it is too little to pass through anything.
};

}  // namespace tumble::physics
