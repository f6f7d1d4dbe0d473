#include "server/physics/dynamics/contacts.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

Contact::Edge& edge_at(WorldState& world, Index edge) { return world.contacts[edge / 2].edges[edge % 2]; }

void link_edge(WorldState& world, Index slot, Index edge) {
    Index& first = world.bodies[slot].first_edge;
    edge_at(world, edge) = {no_index, first};
    if (first != no_index) edge_at(world, first).previous = edge;
    first = edge;
}

void unlink_edge(WorldState& world, Index slot, Index edge) {
    const auto [previous, next] = edge_at(world, edge);
    (previous == no_index ? world.bodies[slot].first_edge : edge_at(world, previous).next) = next;
    if (next != no_index) edge_at(world, next).previous = previous;
}

}  // namespace

void add_contact(WorldState& world, BodyPair pair) {
    const Index index = world.contacts.add({.a = pair.a, .b = pair.b, .joined = are_joined(world, pair.a, pair.b)});
    link_edge(world, pair.a, 2 * index);
    link_edge(world, pair.b, 2 * index + 1);
    mark_stale(world, index);
}

void remove_contact(WorldState& world, Index index) {
    Contact& contact = world.contacts[index];
    if (contact.touching) world.report(EventKind::ContactEnd, {contact.a, contact.b});
    clear_manifolds(world, contact);
    unlink_edge(world, contact.a, 2 * index);
    unlink_edge(world, contact.b, 2 * index + 1);
    contact.a = no_index;
    // A contact in the active list keeps its index until the next step takes it off that list.
    if (!contact.listed) world.contacts.remove(index);
}

void suspend_contacts_of(WorldState& world, Index slot) {
    for_contacts_of(world, slot, [&](Index index, Index) {
        Contact& contact = world.contacts[index];
        if (std::exchange(contact.touching, false)) world.swept_touches.push_back({contact.a, contact.b});
        remove_contact(world, index);
    });
    std::ranges::sort(world.swept_touches);
}

void mark_stale(WorldState& world, Index index) {
    Contact& contact = world.contacts[index];
    contact.stale = true;
    if (!contact.listed) world.active_contacts.push_back(index);
    contact.listed = true;
}

void clear_manifolds(WorldState& world, Contact& contact) {
    for (; contact.first_manifold != no_index; contact.first_manifold = world.manifolds[contact.first_manifold].next) {
        world.manifolds.remove(contact.first_manifold);
    }
}

Index find_contact(const WorldState& world, BodyPair pair) {
    if (!world.bodies[pair.a].is_dynamic() && !world.bodies[pair.b].is_dynamic()) return no_index;
    // The ground may have thousands of contacts, so look from the side that is likely to have few.
    const Index near = world.smaller(pair.a, pair.b), far = near == pair.a ? pair.b : pair.a;
    Index found = no_index;
    for_contacts_of(world, near, [&](Index contact, Index other) {
        if (other == far) found = contact;
    });
    return found;
}

}  // namespace tumble::physics
