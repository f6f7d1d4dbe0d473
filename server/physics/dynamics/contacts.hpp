#pragma once

#include <span>

#include "server/physics/dynamics/world_state.hpp"

// The graph of contacts between bodies.
namespace tumble::physics {

void add_contact(WorldState& world, BodyPair pair);
/// Reports ContactEnd if the bodies were touching.
void remove_contact(WorldState& world, Index index);
/// Removes a body's contacts, but lets those that touch count as touching until the next step has looked again. So a
/// body that stays where it is gets no ContactEnd and no new ContactBegin.
void suspend_contacts_of(WorldState& world, Index slot);
void mark_stale(WorldState& world, Index index);
void clear_manifolds(WorldState& world, Contact& contact);

/// Calls `visit(contact, other_body)` for each of a body's contacts. `visit` may remove the contact that it is given.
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

/// Reads the first manifold, which should be prefetched already. If the contact has none, it harmlessly reads another
/// contact's.
inline void prefetch_second_manifold(const WorldState& world, const Contact& contact) {
    const Pool<Manifold>& manifolds = world.manifolds;
    if (manifolds.extent() > 0) prefetch(manifolds.or_first(manifolds.or_first(contact.first_manifold).next));
}

/// Calls `visit(index)` for each listed contact, and prefetches the manifolds ahead of it.
template <class Visit>
void for_listed_contacts(const WorldState& world, std::span<const Index> listed, Visit&& visit) {
    constexpr std::size_t prefetch_distance = 12;
    for (std::size_t i = 0, end = listed.size(); i < end; ++i) {
        if (i + 2 * prefetch_distance < end) prefetch(world.contacts[listed[i + 2 * prefetch_distance]]);
        if (i + prefetch_distance < end) prefetch_first_manifold(world, world.contacts[listed[i + prefetch_distance]]);
        if (i + prefetch_distance / 3 < end)
            prefetch_second_manifold(world, world.contacts[listed[i + prefetch_distance / 3]]);
        visit(listed[i]);
    }
}

/// `no_index` if the pair has none, or if neither body is dynamic. A pushable character's contacts with such bodies are
/// only for the solver, and never count as touching.
Index find_contact(const WorldState& world, BodyPair pair);

}  // namespace tumble::physics
