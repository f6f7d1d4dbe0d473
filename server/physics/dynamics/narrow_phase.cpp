#include "tumble/physics/dynamics/narrow_phase.hpp"

#include <algorithm>
#include <mutex>

#include "tumble/physics/character/characters.hpp"
#include "tumble/physics/dynamics/contacts.hpp"
#include "tumble/physics/dynamics/flight.hpp"
#include "tumble/physics/dynamics/manifolds.hpp"
#include "tumble/physics/dynamics/sleep.hpp"

namespace tumble::physics {
namespace {

using ManifoldList = FixedVector<Manifold, 8>;

/// Contacts that need more or fewer manifolds than they have. Threads only list them, since the order in which the pool
/// gives out indices must not depend on timing.
struct Resized {
    struct Entry {
        Index contact;
        std::size_t first, count;
    };

    std::mutex mutex;
    std::vector<Entry> entries;
    std::vector<Manifold> manifolds;
};

Trajectory expected_path(const WorldState& world, Index slot, Vec3 center) {
    const Body& body = world.bodies[slot];
    const bool falls = body.flying && world.activity[slot].awake();
    return {center, narrow(body.velocity), falls ? mean_acceleration(world, slot) : Vec3{}, body.spin};
}

ShapePair pair_for(const WorldState& world, const Contact& contact) {
    const DVec3 origin = world.bodies[world.smaller(contact.a, contact.b)].center;
    ShapePair pair(world.placed(contact.a, origin), world.placed(contact.b, origin));
    pair.path_a = expected_path(world, contact.a, pair.a.center());
    pair.path_b = expected_path(world, contact.b, pair.b.center());
    pair.duration = static_cast<float>(world.tick_length());
    if (contact.first_manifold != no_index) pair.hint = world.manifolds[contact.first_manifold].normal;
    add_guards(world, {contact.a, contact.b}, pair);
    return pair;
}

/// The solver stops a body at a surface and keeps it there until the step ends. A sweep is for where that would show.
bool needs_sweep(const WorldState& world, const Contact& contact, const Manifold& manifold) {
    if (manifold.approach <= 0 || manifold.load > 0) return false;
    const Body &a = world.bodies[contact.a], &b = world.bodies[contact.b];
    if (a.bullet || b.bullet) return manifold.ahead || bounces(world, manifold);
    if (a.is_dynamic() && b.is_dynamic()) return false;
    const Index mover = a.is_dynamic() ? contact.a : contact.b;
    if (world.bodies[mover].first_joint != no_index) return false;  // A sweep would leave the joints out.
    const bool fast = is_fast(world.shape(mover), length(world.activity[mover].ahead));
    return bounces(world, manifold) || (manifold.ahead && fast && world.bodies[mover].flying);
}

ManifoldList fresh_manifolds(const WorldState& world, Contact& contact) {
    Touches touches;
    if (!contact.joined) find_touches(pair_for(world, contact), touches);
    contact.valid_for = contact.joined ? far_away : touches.valid_for;

    ManifoldList fresh;
    for (const Touch& touch : touches.list) {
        if (const auto manifold = make_manifold(world, {contact.a, contact.b}, touch)) fresh.push_back(*manifold);
    }
    if (fresh.empty()) return fresh;
    if (!world.characters.empty()) allow_for_stopping(world, {contact.a, contact.b}, fresh);
    for_manifolds_of(world, contact, [&](const Manifold& old) {
        const auto alike = [&](const Manifold& manifold) { return dot(manifold.normal, old.normal); };
        Manifold& heir = *std::ranges::max_element(fresh, {}, alike);
        if (alike(heir) > 0.9F) inherit_forces(old, heir);
    });
    for (std::size_t i = fresh.size(); i-- > 0;) {
        if (!needs_sweep(world, contact, fresh[i])) continue;
        contact.left_to_sweep = contact.stale = true;
        fresh[i] = fresh.pop_back();
    }
    return fresh;
}

void collide(WorldState& world, Index index, Resized& resized) {
    Contact& contact = world.contacts[index];
    contact.stale = contact.left_to_sweep = false;
    const ManifoldList fresh = fresh_manifolds(world, contact);

    std::size_t count = 0;
    for_manifolds_of(world, contact, [&](Manifold& manifold) {
        const Index next = manifold.next;
        if (count < fresh.size()) manifold = fresh[count];
        manifold.next = next;
        ++count;
    });
    if (count == fresh.size()) return;
    const std::scoped_lock lock(resized.mutex);
    resized.entries.push_back({index, resized.manifolds.size(), fresh.size()});
    resized.manifolds.insert(resized.manifolds.end(), fresh.begin(), fresh.end());
}

void commit(WorldState& world, Resized& resized) {
    std::ranges::sort(resized.entries, {}, &Resized::Entry::contact);
    for (const Resized::Entry& entry : resized.entries) {
        Contact& contact = world.contacts[entry.contact];
        clear_manifolds(world, contact);
        for (std::size_t i = entry.count; i-- > 0;) {
            Manifold& manifold = resized.manifolds[entry.first + i];
            manifold.next = contact.first_manifold;
            contact.first_manifold = world.manifolds.add(manifold);
        }
    }
    resized.entries.clear();
    resized.manifolds.clear();
}

/// Most pairs are either well apart or at rest, and are passed over on a running bound of how far they have moved.
/// The solver keeps the gaps of reused manifolds current. Box3D calls this contact recycling.
bool needs_look(Contact& contact, const Activity& a, const Activity& b) {
    if (contact.stale || (contact.first_manifold != no_index && (a.jumped || b.jumped))) return true;
    contact.valid_for -= length(a.moved - b.moved) + a.turned + b.turned;
    const float left = contact.valid_for - a.turning - b.turning;
    return left <= 0 || length_squared(a.ahead - b.ahead) >= left * left;
}

/// Goes through the active list from `first`, taking off it what is gone or asleep.
void select_contacts(WorldState& world, std::size_t first, std::vector<Index>& to_collide,
                     std::vector<Index>& on_sleepers) {
    std::size_t kept = first;
    for (const Index index : std::span(world.active_contacts).subspan(first)) {
        Contact& contact = world.contacts[index];
        if (contact.a != no_index && (world.activity[contact.a].reboxed || world.activity[contact.b].reboxed) &&
            !overlaps(world.bodies[contact.a].box, world.bodies[contact.b].box)) {
            remove_contact(world, index);
        }
        if (contact.a == no_index) {
            world.contacts.remove(index);
            continue;
        }
        const Activity &a = world.activity[contact.a], &b = world.activity[contact.b];
        if (!a.awake() && !b.awake() && !contact.stale) {
            contact.listed = false;
            continue;
        }
        world.active_contacts[kept++] = index;
        if (needs_look(contact, a, b)) to_collide.push_back(index);
        if (a.asleep() || b.asleep()) on_sleepers.push_back(index);
    }
    world.active_contacts.resize(kept);
}

void wake_if_touched(WorldState& world, const Contact& contact) {
    bool touched = false;
    for_manifolds_of(world, contact, [&](const Manifold& manifold) {
        touched = touched || manifold.least_gap < touch_gap || manifold.approach > 0;
    });
    for (const Index slot : {contact.a, contact.b}) {
        if ((touched || contact.touching) && world.activity[slot].asleep()) wake(world, slot);
    }
}

}  // namespace

void update_contacts(WorldState& world, Workers& workers) {
    struct Lists {
        std::vector<Index> to_collide, on_sleepers;
        Resized resized;
    };
    thread_local Lists kept_lists;
    Lists& lists = kept_lists;

    // Waking adds contacts to the list, and those may wake more.
    for (std::size_t done = 0; done < world.active_contacts.size();) {
        lists.to_collide.clear();
        lists.on_sleepers.clear();
        select_contacts(world, done, lists.to_collide, lists.on_sleepers);
        done = world.active_contacts.size();
        workers.for_ranges(lists.to_collide.size(), 64, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) collide(world, lists.to_collide[i], lists.resized);
        });
        commit(world, lists.resized);
        for (const Index index : lists.on_sleepers) wake_if_touched(world, world.contacts[index]);
    }
    for (const Index slot : world.reboxed) world.activity[slot].reboxed = false;
    world.reboxed.clear();
}

}  // namespace tumble::physics
