#pragma once

#include "tests/physics/soak/builder.hpp"

namespace tumble::physics::soak {

enum class Topology : std::uint8_t { Chain, Tree, Hub, Loop, Bridge };

struct LinkageSpec {
    Topology topology = Topology::Chain;
    int links = 2;
    DVec3 start;          ///< Where the first link is.
    bool pinned = false;  ///< The first link is joined to the world. A bridge always is, at both ends.
    bool motors = false;
    bool lossless = false;  ///< It has no limits, ropes, sliders or dampers, all of which take energy.
    float speed = 0;        ///< The most that it moves as a whole, m/s.
    float spin = 0;         ///< The most that it turns as a whole, rad/s.
};

/// Adds bodies and random joints between them, with velocities that agree with the joints. A link that would overlap
/// something is left out.
void add_linkage(Builder& builder, const LinkageSpec& spec);

}  // namespace tumble::physics::soak
