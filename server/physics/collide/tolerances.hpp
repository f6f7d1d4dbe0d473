#pragma once

#include <algorithm>

namespace tumble::physics {

/// Shapes with a separation under this count as touching, m.
constexpr float touch_distance = 0.001F;

/// Distance tolerances for a pair of shapes, in metres. They shrink with the thinner shape.
struct Tolerances {
    explicit Tolerances(float inner_radius)
        : margin(std::clamp(0.1F * inner_radius, 2 * touch_distance, 0.02F)),
          graze(std::min(0.02F * inner_radius, 0.001F)),
          reuse(std::min(0.005F * inner_radius, 0.002F)),
          deep(std::min(margin, 0.25F * inner_radius)) {}

    float margin;  ///< The speculative margin: points this near get a contact before they touch.
    float graze;   ///< Cutting this far through an edge is not a hit.
    float reuse;   ///< A manifold is normally reused until the pair has moved this far.
    float deep;    ///< More overlap than a load can cause, yet too little to pass through anything.
};

}  // namespace tumble::physics
