#pragma once

#include <cstddef>

#include "server/physics/world.hpp"

namespace tumble::physics {

/// A reusable copy of a world, for another thread to save.
class WorldImage {
public:
    WorldImage();

    /// Touches up to `bytes` more of the memory that take() will need, because the first use of a page costs several
    /// times more than later ones. The image is invalid until the next take().
    void make_room_for(const World& world, std::size_t bytes);
    void take(const World& world) { world_ = world; }

    /// Valid from take() until make_room_for().
    [[nodiscard]] const World& world() const { return world_; }

private:
    World world_;
};

}  // namespace tumble::physics
