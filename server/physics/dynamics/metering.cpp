#include "server/physics/dynamics/metering.hpp"

#include <tuple>

namespace tumble::physics {

Index charged_body(const WorldState& world, Index a, Index b) {
    if (b == no_index || !world.meter->is_billed(b)) return a;
    if (!world.meter->is_billed(a)) return b;
    const auto rank = [&](Index slot) {
        return std::tuple(world.activity[slot].dynamic, world.shape(slot).parts.size(), world.bodies[slot].birth);
    };
    return rank(a) > rank(b) ? a : b;
}

void note_left_out(const WorldState& world, Index charged, Index a, Index b) {
    const auto parts = [&](Index slot) {
        return slot == no_index ? 1 : std::max<std::size_t>(world.shape(slot).parts.size(), 1);
    };
    world.meter->note_left_out(charged, work_of::collision * parts(a) * parts(b));
}

}  // namespace tumble::physics
