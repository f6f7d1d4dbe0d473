#include <limits>

#include "server/physics/character/saving.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/edits.hpp"
#include "server/physics/dynamics/fields.hpp"
#include "server/physics/joints/saving.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/saved_world.hpp"
#include "server/physics/saving/cache.hpp"
#include "server/physics/saving/leeway.hpp"
#include "server/physics/validation.hpp"
#include "server/physics/vehicle/vehicles.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {
namespace {

/// Calls `add` on each item, and names the first that it refuses.
template <class Item, class Add>
Result<void> restore_each(std::string_view field, const std::vector<Item>& items, Add add) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (const Result<void> added = add(items[i]); !added) {
            return refuse(element_path(field, i) + '.' + added.error().field, added.error().problem);
        }
    }
    return {};
}

/// Sizes the slots, and sets each generation so that adding the living items gives them their saved ids. Returns the
/// free slots.
template <class Item, class Saved, class Id>
Result<std::vector<Index>> lay_out(std::string_view field, std::vector<Item>& slots, const std::vector<Saved>& living,
                                   const std::vector<Id>& vacant) {
    slots.resize(living.size() + vacant.size());
    std::vector<bool> taken(slots.size());
    bool fits = true;
    const auto take = [&](Id id, std::uint32_t generation) {
        fits = fits && id.slot < slots.size() && id.generation > 0 && !taken[id.slot];
        if (fits) taken[id.slot] = true, slots[id.slot].generation = generation;
    };
    std::vector<Index> free;
    for (const Saved& item : living) take(item.id, item.id.generation - 1);
    for (const Id id : vacant) {
        take(id, id.generation);
        if (id.generation < std::numeric_limits<std::uint32_t>::max()) free.push_back(id.slot);
    }
    if (!fits) return refuse(std::string(field), "must, with the vacant ids, have each slot once");
    return free;
}

Result<void> restore_body(WorldState& world, const SavedBody& saved) {
    const BodyDef& exact = saved.def;
    Checks checks;
    checks.that(exact.shape != nullptr, "shape", "is missing")
        .vector("center", exact.position, leeway * limits::max_position)
        .rotation("rotation", exact.rotation)
        .vector("velocity", exact.velocity, leeway * limits::max_speed)
        .vector("angular_velocity", exact.angular_velocity, leeway * limits::max_spin)
        .range("mass", exact.mass.value_or(1), limits::min_mass / leeway, leeway * limits::max_mass);
    if (checks.failed()) return checks.error();

    BodyDef tame = exact;
    tame.position = world.settings.bounds_min;
    tame.velocity = exact.velocity / leeway;
    tame.angular_velocity = exact.angular_velocity / static_cast<float>(leeway);
    if (exact.mass) tame.mass = std::clamp<float>(*exact.mass, limits::min_mass, limits::max_mass);
    if (checks = check_body(world, tame); checks.failed()) return checks.error();

    BodyDef def = exact;
    def.position = origin_of({.center = exact.position, .rotation = exact.rotation}, *shape_of(exact));
    world.free_slots = {saved.id.slot};
    Body& body = world.bodies[physics::add_body(world, def)];
    // add_body rounded these values, so set them again exactly.
    body.center = exact.position, body.rotation = exact.rotation;
    body.velocity = exact.velocity, body.spin = exact.angular_velocity;
    if (Result<void> done = restore_character(world, saved); !done) return done;
    return saved.vehicle ? restore_vehicle(world, saved.id.slot, *saved.vehicle) : Result<void>{};
}

Result<void> restore_in_slot(WorldState& world, const SavedJoint& joint) {
    world.free_joints = {joint.id.slot};
    return restore_joint(world, joint).map([](Index /*slot*/) {});
}

Result<void> restore_push(WorldState& world, const SavedPush& push) {
    Checks checks = check_push(world, push.body, "force", push.force, {}, push.ticks);
    checks.vector("torque", push.torque, limits::max_force).vector("point", push.point, leeway * limits::max_position);
    if (checks.failed()) return checks.error();
    world.pushes.push_back({push.body.slot, push.force, push.torque, push.point, push.ticks});
    return {};
}

Result<void> restore_journey(WorldState& world, const SavedJourney& saved) {
    Checks checks = check_journey(world, saved.body, {saved.position, saved.rotation}, saved.ticks);
    checks.that(world.journeys.empty() || world.journeys.back().body < saved.body.slot, "body", "is out of order");
    if (checks.failed()) return checks.error();
    world.journeys.push_back({saved.body.slot, saved.position, saved.rotation, saved.ticks});
    return {};
}

Result<void> restore_field(WorldState& world, const Field& field) {
    if (const Checks checks = check_field(world, field, true); checks.failed()) return checks.error();
    add_field(world, field);
    return {};
}

Result<void> restore_members(WorldState& world, const SavedWorld& saved) {
    auto free_slots = lay_out("bodies", world.bodies, saved.bodies, saved.vacant_bodies);
    if (!free_slots) return tl::unexpected(free_slots.error());
    auto free_joints = lay_out("joints", world.joints, saved.joints, saved.vacant_joints);
    if (!free_joints) return tl::unexpected(free_joints.error());
    world.activity.resize(world.bodies.size());
    world.shapes.resize(world.bodies.size());

    Result<void> done = restore_each("bodies", saved.bodies, [&](auto& body) { return restore_body(world, body); });
    if (done) done = restore_each("joints", saved.joints, [&](auto& joint) { return restore_in_slot(world, joint); });
    if (done) done = restore_each("pushes", saved.pushes, [&](auto& push) { return restore_push(world, push); });
    if (done) done = restore_each("journeys", saved.journeys, [&](auto& way) { return restore_journey(world, way); });
    if (done) done = restore_each("fields", saved.fields, [&](auto& field) { return restore_field(world, field); });
    if (!done) return done;

    constexpr double most = 0x1p62;
    Checks checks;
    checks.range("tick", static_cast<double>(saved.tick), 0, most)
        .range("births", static_cast<double>(saved.births), static_cast<double>(world.births), most)
        .range("drag", saved.drag, 0, limits::max_force * limits::max_force);
    if (checks.failed()) return checks.error();
    world.tick = saved.tick, world.births = saved.births, world.drag += saved.drag;
    world.free_slots = std::move(*free_slots), world.free_joints = std::move(*free_joints);
    return {};
}

Result<void> restore_pairs(const WorldState& world, std::string_view field, const std::vector<SavedWorld::Pair>& saved,
                           std::vector<BodyPair>& pairs) {
    for (const auto& [a, b] : saved) {
        if (a == b || !world.contains(a) || !world.contains(b)) {
            return refuse(element_path(field, pairs.size()), "must be two of the world's bodies");
        }
        pairs.push_back({a.slot, b.slot});
    }
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    return {};
}

/// Marks the saved pairs as touching in their contacts. A pair with no contact stays in `swept_touches`, as it would
/// after a sweep.
void hand_touches_to_contacts(WorldState& world) {
    std::erase_if(world.swept_touches, [&](BodyPair pair) {
        const Index contact = find_contact(world, pair);
        if (contact != no_index) world.contacts[contact].touching = true;
        return contact != no_index;
    });
}

}  // namespace

Result<World> World::restore(const SavedWorld& saved, bool* exact) {
    Result<World> world = create(saved.settings);
    if (!world) return world;
    WorldState& state = *world->state_;
    Result<void> done = restore_members(state, saved);
    if (done) done = restore_pairs(state, "touches", saved.touches, state.swept_touches);
    if (done) done = restore_pairs(state, "in_triggers", saved.in_triggers, state.in_triggers);
    if (!done) return tl::unexpected(done.error());

    WorldState cached = state;
    const bool fits = read_cache(cached, saved.cache);
    if (fits) state = std::move(cached);
    hand_touches_to_contacts(state);
    if (exact != nullptr) *exact = fits;
    return world;
}

}  // namespace tumble::physics
