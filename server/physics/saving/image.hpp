#pragma once

#include <cstddef>

#include "server/physics/world.hpp"

namespace tumble::physics {

/// A copy of a world that is taken again and again, for another thread to save.
class WorldImage {
public:
    WorldImage();

    /// Memory costs several times more at its first use than later. This uses up to `bytes` more of what take() would
    /// need now, which spoils the image until then.
    void make_room_for(const World& world, std::size_t bytes);
    void take(const World& world) { world_ = world; }

    /// Valid from take() until make_room_for().
    [[nodiscard]] const World& world() const { return world_; }

private:
    World world_;
};

}  // namespace tumble::physics
