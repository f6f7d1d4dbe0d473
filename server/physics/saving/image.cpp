#include "server/physics/saving/image.hpp"

#include "server/physics/dynamics/world_state.hpp"

namespace tumble::physics {

WorldImage::WorldImage() : world_(std::make_unique<WorldState>()) {}

void WorldImage::make_room_for(const World& world, std::size_t bytes) {
    WorldState& own = *world_.state_;
    const WorldState& other = *world.state_;
    grow_toward(own.bodies, other.bodies, bytes);
    grow_toward(own.activity, other.activity, bytes);
    grow_toward(own.shapes, other.shapes, bytes);
    grow_toward(own.joints, other.joints, bytes);
    grow_toward(own.active_contacts, other.active_contacts, bytes);
    own.contacts.grow_toward(other.contacts, bytes);
    own.manifolds.grow_toward(other.manifolds, bytes);
}

}  // namespace tumble::physics
