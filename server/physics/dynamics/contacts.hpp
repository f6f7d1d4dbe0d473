#pragma once

#include "tumble/physics/dynamics/world_state.hpp"

// The graph of contacts between bodies.
namespace tumble::physics {

void add_contact(WorldState& world, BodyPair pair);
/// Reports the end of its touch, if it has one.
void remove_contact(WorldState& world, Index index);
void mark_stale(WorldState& world, Index index);
void clear_manifolds(WorldState& world, Contact& contact);

/// Calls `visit(contact, other_body)` for each of a body's contacts. It may remove the one it is given.
template <class Visit>
void for_contacts_of(const WorldState& world, Index slot, Visit&& visit) {
    for (Index edge = world.bodies[slot].first_edge; edge != no_index;) {
        const Index index = edge / 2;
        const Contact& contact = world.contacts[index];
        edge = contact.edges[edge % 2].next;
        visit(index, contact.a == slot ? contact.b : contact.a);
    }
}

template <class World, class Visit>
void for_manifolds_of(World& world, const Contact& contact, Visit&& visit) {
    for (Index index = contact.first_manifold; index != no_index; index = world.manifolds[index].next) {
        visit(world.manifolds[index]);
    }
}

Index find_contact(const WorldState& world, BodyPair pair);

}  // namespace tumble::physics
