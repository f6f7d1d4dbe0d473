#include <limits>

#include "server/physics/character/saving.hpp"
#include "server/physics/dynamics/definition.hpp"
#include "server/physics/joints/saving.hpp"
#include "server/physics/saved_world.hpp"
#include "server/physics/saving/age_order.hpp"
#include "server/physics/saving/cache.hpp"
#include "server/physics/vehicle/vehicles.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {
namespace {

SavedBody save_body(const WorldState& world, BodyId id) {
    SavedBody saved{id, definition_of(world, id.slot)};
    saved.def.position = world.bodies[id.slot].center;
    save_character(world, saved);
    saved.vehicle = state_of_vehicle(world, id.slot);
    return saved;
}

void save_joints(const WorldState& world, SavedWorld& saved) {
    std::vector<Index> living;
    for (Index slot = 0; slot < world.joints.size(); ++slot) {
        if (world.joints[slot].alive) living.push_back(slot);
    }
    const auto older = [&](Index slot) { return std::array{world.joints[slot].a.next, world.joints[slot].b.next}; };
    for (const Index slot : in_order_of_age(living, world.joints.size(), older)) {
        saved.joints.push_back(save_joint(world, slot));
    }
}

/// The last ids of the empty slots: first the retired slots, and then the free ones.
template <class Id, class Item>
std::vector<Id> vacancies(const std::vector<Item>& slots, const std::vector<Index>& free) {
    constexpr std::uint32_t last_generation = std::numeric_limits<std::uint32_t>::max();
    std::vector<Id> ids;
    for (Index slot = 0; slot < slots.size(); ++slot) {
        if (!slots[slot].alive && slots[slot].generation == last_generation) ids.push_back({slot, last_generation});
    }
    for (const Index slot : free) ids.push_back({slot, slots[slot].generation});
    return ids;
}

void save_pairs(const WorldState& world, SavedWorld& saved) {
    const auto ids = [&](BodyPair pair) { return SavedWorld::Pair{world.id(pair.a), world.id(pair.b)}; };
    std::vector<BodyPair> touches = world.swept_touches;
    for (Index index = 0; index < world.contacts.extent(); ++index) {
        const Contact& contact = world.contacts[index];
        if (contact.a != no_index && contact.touching) touches.push_back({contact.a, contact.b});
    }
    std::ranges::sort(touches);
    for (const BodyPair pair : touches) saved.touches.push_back(ids(pair));
    for (const BodyPair pair : world.in_triggers) saved.in_triggers.push_back(ids(pair));
}

}  // namespace

SavedWorld World::save() const {
    const WorldState& world = *state_;
    SavedWorld saved{.settings = world.settings,
                     .tick = world.tick,
                     .births = world.births,
                     .vacant_bodies = vacancies<BodyId>(world.bodies, world.free_slots),
                     .vacant_joints = vacancies<JointId>(world.joints, world.free_joints),
                     .drag = world.drag,
                     .cache = write_cache(world)};
    for (const BodyId body : bodies()) saved.bodies.push_back(save_body(world, body));
    save_joints(world, saved);
    for (const Push& push : world.pushes) {
        saved.pushes.push_back({world.id(push.body), push.force, push.torque, push.point, push.ticks});
    }
    for (const Journey& journey : world.journeys) {
        saved.journeys.push_back({world.id(journey.body), journey.position, journey.rotation, journey.ticks});
    }
    saved.fields = fields();
    save_pairs(world, saved);
    return saved;
}

}  // namespace tumble::physics
