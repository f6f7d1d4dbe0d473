#pragma once

#include <span>

#include "server/physics/dynamics/world_state.hpp"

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

inline void prefetch_first_manifold(const WorldState& world, const Contact& contact) {
    if (world.manifolds.extent() > 0) prefetch(world.manifolds.or_first(contact.first_manifold));
}

/// It reads the first, which should have been loaded by now, or some other contact's if there is none.
inline void prefetch_second_manifold(const WorldState& world, const Contact& contact) {
    const Pool<Manifold>& manifolds = world.manifolds;
    if (manifolds.extent() > 0) prefetch(manifolds.or_first(manifolds.or_first(contact.first_manifold).next));
}

/// Calls `visit(index)` for each of some contacts, with its manifolds loaded ahead of time.
template <class Visit>
void for_listed_contacts(const WorldState& world, std::span<const Index> listed, Visit&& visit) {
    constexpr std::size_t lead = 12;
    for (std::size_t i = 0, end = listed.size(); i < end; ++i) {
        if (i + 2 * lead < end) prefetch(world.contacts[listed[i + 2 * lead]]);
        if (i + lead < end) prefetch_first_manifold(world, world.contacts[listed[i + lead]]);
        if (i + lead / 3 < end) prefetch_second_manifold(world, world.contacts[listed[i + lead / 3]]);
        visit(listed[i]);
    }
}

Index find_contact(const WorldState& world, BodyPair pair);

}  // namespace tumble::physics
