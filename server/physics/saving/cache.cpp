#include "server/physics/saving/cache.hpp"

#include "server/physics/character/characters.hpp"
#include "server/physics/character/saving.hpp"
#include "server/physics/dynamics/constraint_graph.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/saving/age_order.hpp"
#include "server/physics/saving/number_streams.hpp"

namespace tumble::physics {
namespace {

constexpr Index max_manifolds = 8;  // For each contact.

/// Serialises the part of the cache whose size follows from the world's bodies, joints, characters and vehicles.
template <class Stream, class State>
void pass_members(Stream& stream, State& world) {
    for (Index slot = 0; slot < world.bodies.size(); ++slot) {
        if (world.bodies[slot].alive) pass(stream, world.bodies[slot], world.activity[slot]);
    }
    for (auto& joint : world.joints) {
        if (joint.alive) pass(stream, joint);
    }
    pass(stream, world.characters, world.vehicles);
}

void write_contacts(NumberWriter& out, const WorldState& world) {
    std::vector<Index> living;
    for (Index index = 0; index < world.contacts.extent(); ++index) {
        if (world.contacts[index].a != no_index) living.push_back(index);
    }
    const auto older = [&](Index index) {
        const auto contact_of = [](Contact::Edge edge) { return edge.next == no_index ? no_index : edge.next / 2; };
        return std::array{contact_of(world.contacts[index].edges[0]), contact_of(world.contacts[index].edges[1])};
    };
    std::vector<Index> numbers(world.contacts.extent(), no_index);
    Index written = 0;
    out.number(static_cast<Index>(living.size()));
    for (const Index index : in_order_of_age(living, numbers.size(), older)) {
        const Contact& contact = world.contacts[index];
        numbers[index] = written++;
        Index manifolds = 0;
        for_manifolds_of(world, contact, [&](const Manifold&) { ++manifolds; });
        pass(out, contact.a, contact.b, contact, manifolds);
        for_manifolds_of(world, contact, [&](const Manifold& manifold) { pass(out, manifold); });
    }
    std::vector<Index> active;
    for (const Index index : world.active_contacts) {
        if (numbers[index] != no_index) active.push_back(numbers[index]);
    }
    out.list(active);
}

bool is_living(const WorldState& world, Index slot) { return slot < world.bodies.size() && world.bodies[slot].alive; }

bool may_have_contact(const WorldState& world, BodyPair pair) {
    if (!is_living(world, pair.a) || !is_living(world, pair.b)) return false;
    const Body &a = world.bodies[pair.a], &b = world.bodies[pair.b];
    return a.birth < b.birth && (is_movable(world, pair.a) || is_movable(world, pair.b)) && !a.trigger && !b.trigger &&
           a.enabled && b.enabled;
}

void read_manifolds(NumberReader& in, WorldState& world, Contact& contact) {
    Index last = no_index, count = 0;
    in.list([&] {
        Manifold manifold;
        pass(in, manifold);
        in.require(++count <= max_manifolds && manifold.point_count >= 1 &&
                   manifold.point_count <= Manifold::max_points && length_squared(manifold.normal) < 2);
        const Index index = world.manifolds.add(manifold);
        (last == no_index ? contact.first_manifold : world.manifolds[last].next) = index;
        last = index;
    });
}

void read_contacts(NumberReader& in, WorldState& world) {
    std::vector<BodyPair> pairs;
    in.list([&] {
        BodyPair& pair = pairs.emplace_back();
        pass(in, pair.a, pair.b);
        if (!in.require(may_have_contact(world, pair))) return;
        add_contact(world, pair);
        Contact& contact = world.contacts[world.contacts.extent() - 1];
        contact.listed = false;
        pass(in, contact);
        read_manifolds(in, world, contact);
        // Manifolds without a dynamic body must be dropped before the solver can see them.
        const bool has_dynamic_body = world.bodies[pair.a].is_dynamic() || world.bodies[pair.b].is_dynamic();
        in.require(has_dynamic_body || contact.stale || (contact.first_manifold == no_index && !contact.left_to_sweep));
    });
    std::ranges::sort(pairs);
    in.require(std::ranges::adjacent_find(pairs) == pairs.end());

    world.active_contacts.clear();
    in.list([&] {
        const auto index = in.take<Index>();
        if (!in.require(index < world.contacts.extent() && !world.contacts[index].listed)) return;
        world.contacts[index].listed = true;
        world.active_contacts.push_back(index);
    });
}

/// Building the world woke every body and listed it as changed.
void read_body_lists(NumberReader& in, WorldState& world) {
    world.awake.clear(), world.pending_changed.clear(), world.box_changed.clear();
    for (Index slot = 0; slot < world.bodies.size(); ++slot) {
        Body& body = world.bodies[slot];
        body.changed = false;
        world.activity[slot].awake_index = no_index;
        in.require(body.enabled || !world.activity[slot].box_changed);
        if (world.activity[slot].box_changed) world.box_changed.push_back(slot);
        in.require(body.substep_level <= IslandSettings::max_substep_level);
    }
    in.list([&] {
        const auto slot = in.take<Index>();
        const bool moves = is_living(world, slot) && world.bodies[slot].can_move();
        if (!in.require(moves && !world.activity[slot].awake())) return;
        world.activity[slot].awake_index = static_cast<Index>(world.awake.size());
        world.awake.push_back(slot);
    });
    in.list([&] {
        if (const auto slot = in.take<Index>(); in.require(is_living(world, slot))) world.mark_changed(slot);
    });
}

}  // namespace

std::vector<std::uint8_t> write_cache(const WorldState& world) {
    NumberWriter out;
    pass_members(out, world);
    out.list(world.awake);
    std::vector<Index> changed;
    for (const BodyId body : world.pending_changed) {
        if (world.contains(body)) changed.push_back(body.slot);
    }
    out.list(changed);
    write_contacts(out, world);
    return std::move(out.bytes);
}

bool read_cache(WorldState& world, std::span<const std::uint8_t> bytes) {
    NumberReader in{bytes};
    pass_members(in, world);
    for (const CharacterState& character : world.characters) in.require(is_plausible(character));
    read_body_lists(in, world);
    read_contacts(in, world);
    for (Index slot = 0; slot < world.bodies.size() && in.sound; ++slot) {
        const Body& body = world.bodies[slot];
        if (!body.alive || !body.enabled) continue;
        const bool sized =
            min_component(body.box.half_size()) >= 0 && encloses(bounds_around({}, splat(4 * far_away)), body.box);
        if (in.require(sized)) world.tree(body.tree()).move(slot, body.box);
    }
    return in.require(in.bytes.empty());
}

}  // namespace tumble::physics
