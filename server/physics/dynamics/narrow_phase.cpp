#include "server/physics/dynamics/narrow_phase.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/manifolds.hpp"
#include "server/physics/character/riding.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/support/shares.hpp"

namespace tumble::physics {
namespace {

using ManifoldList = FixedVector<Manifold, 8>;

/// Changes that threads only list, since their order must not depend on timing.
struct Chores {
    struct Resized {
        Index contact;
        std::size_t first, count;  ///< In `manifolds`.
    };

    void clear() { dropped.clear(), resized.clear(), manifolds.clear(), on_sleepers.clear(); }

    std::vector<Index> dropped;    ///< Gone, parted or asleep.
    std::vector<Resized> resized;  ///< They need more or fewer manifolds than they have.
    std::vector<Manifold> manifolds;
    std::vector<Index> on_sleepers;
};

Trajectory expected_path(const WorldState& world, Index slot, Vec3 center, double duration) {
    const Body& body = world.bodies[slot];
    const bool falls = body.flying && world.activity[slot].awake();
    return {center, narrow(body.velocity), falls ? mean_acceleration(world, slot, duration) : Vec3{}, body.spin};
}

ShapePair pair_for(const WorldState& world, const Contact& contact, double duration) {
    const DVec3 origin = world.bodies[world.smaller(contact.a, contact.b)].center;
    ShapePair pair(world.placed(contact.a, origin), world.placed(contact.b, origin));
    pair.path_a = expected_path(world, contact.a, pair.a.center(), duration);
    pair.path_b = expected_path(world, contact.b, pair.b.center(), duration);
    pair.duration = static_cast<float>(duration);
    if (contact.first_manifold != no_index) pair.hint = world.manifolds[contact.first_manifold].normal;
    add_guards(world, {contact.a, contact.b}, pair);
    return pair;
}

/// The solver stops a body at a surface and keeps it there until the step ends. A sweep is for where that would show.
bool needs_sweep(const WorldState& world, const Contact& contact, const Manifold& manifold) {
    // Only the solver pushes an overlap out, so one that was left to sweeps could grow in each step.
    if (manifold.approach <= 0 || manifold.load > 0 || manifold.least_gap < -2 * touch_gap) return false;
    const Body &a = world.bodies[contact.a], &b = world.bodies[contact.b];
    // Sweeps are dear for an articulation or a heap, which would have to be rolled back.
    const auto is_free = [](const Body& body) {
        return !body.is_dynamic() || (body.first_joint == no_index && !body.leans);
    };
    if ((a.bullet && a.is_dynamic()) || (b.bullet && b.is_dynamic())) return manifold.ahead || bounces(world, manifold);
    if (!is_free(a) || !is_free(b)) return false;
    for (const Index slot : {contact.a, contact.b}) {
        if (world.activity[slot].dynamic && (is_ridden(world, slot) || find_character(world, slot) != nullptr))
            return false;
    }
    if (a.is_dynamic() && b.is_dynamic()) return bounces(world, manifold);
    const Index mover = a.is_dynamic() ? contact.a : contact.b;
    const bool fast = is_fast(world.shape(mover), length(world.activity[mover].ahead));
    return bounces(world, manifold) || (manifold.ahead && fast && world.bodies[mover].flying);
}

ManifoldList fresh_manifolds(const WorldState& world, Contact& contact, double duration) {
    Touches touches;
    if (!contact.joined) find_touches(pair_for(world, contact, duration), touches);
    contact.valid_for = contact.joined ? far_away : touches.valid_for;

    ManifoldList fresh;
    for (const Touch& touch : touches.list) {
        static constexpr Manifold blank;
        fresh.push_back(blank);
        if (!fill_manifold(world, {contact.a, contact.b}, touch, fresh[fresh.size() - 1])) fresh.pop_back();
    }
    if (!world.characters.empty()) adapt_to_characters(world, contact, fresh);
    if (fresh.empty()) return fresh;
    for_manifolds_of(world, contact, [&](const Manifold& old) {
        const auto alike = [&](const Manifold& manifold) { return dot(manifold.normal, old.normal); };
        Manifold& heir = *std::ranges::max_element(fresh, {}, alike);
        if (alike(heir) > 0.9F) inherit_forces(old, heir);
    });
    return fresh;
}

void store_manifolds(WorldState& world, Index index, const ManifoldList& fresh, Chores& chores) {
    const Contact& contact = world.contacts[index];
    std::size_t count = 0;
    for_manifolds_of(world, contact, [&](Manifold& manifold) {
        const Index next = manifold.next;
        if (count < fresh.size()) manifold = fresh[count];
        manifold.next = next;
        ++count;
    });
    if (count == fresh.size()) return;
    chores.resized.push_back({index, chores.manifolds.size(), fresh.size()});
    chores.manifolds.insert(chores.manifolds.end(), fresh.begin(), fresh.end());
}

void collide(WorldState& world, Index index, Chores& chores) {
    Contact& contact = world.contacts[index];
    contact.stale = contact.left_to_sweep = false;
    ManifoldList fresh = fresh_manifolds(world, contact, world.tick_length());
    for (std::size_t i = fresh.size(); i-- > 0;) {
        if (!needs_sweep(world, contact, fresh[i])) continue;
        contact.left_to_sweep = contact.stale = true;
        fresh[i] = fresh.pop_back();
    }
    store_manifolds(world, index, fresh, chores);
}

void replace_manifolds(WorldState& world, Contact& contact, std::span<Manifold> manifolds) {
    clear_manifolds(world, contact);
    for (std::size_t i = manifolds.size(); i-- > 0;) {
        manifolds[i].next = contact.first_manifold;
        contact.first_manifold = world.manifolds.add(manifolds[i]);
    }
}

void resize_contacts(WorldState& world, std::span<Chores> all) {
    for (Chores& chores : all) {
        for (const auto& [index, first, count] : chores.resized) {
            replace_manifolds(world, world.contacts[index], std::span(chores.manifolds).subspan(first, count));
        }
    }
}

/// Most pairs are either well apart or at rest, and are passed over on a running bound of how far they have moved.
/// The solver keeps the gaps of reused manifolds current. Box3D calls this contact recycling.
bool needs_look(Contact& contact, const Activity& a, const Activity& b) {
    if (contact.stale || (contact.first_manifold != no_index && (a.jumped || b.jumped))) return true;
    contact.valid_for -= length(a.moved - b.moved) + a.turned + b.turned;
    const float left = contact.valid_for - a.turning - b.turning;
    return left <= 0 || length_squared(a.ahead - b.ahead) >= left * left;
}

bool has_parted(const WorldState& world, const Contact& contact) {
    return (world.activity[contact.a].reboxed || world.activity[contact.b].reboxed) &&
           !overlaps(world.bodies[contact.a].box, world.bodies[contact.b].box);
}

/// Leaves no index in the place of each contact that it drops.
void review(WorldState& world, std::span<Index> active, Chores& chores) {
    // Those that need a look wait a little, while their bodies and manifolds load.
    FixedVector<Index, 16> waiting;
    const auto collide_waiting = [&] {
        for (const Index index : waiting) {
            // Only its own may be read, since other threads are writing theirs.
            const Contact& contact = world.contacts[index];
            if (contact.first_manifold != no_index) prefetch_second_manifold(world, contact);
        }
        for (const Index index : waiting) collide(world, index, chores);
        waiting.clear();
    };
    for (Index& index : active) {
        constexpr std::ptrdiff_t lead = 12;
        if (&active.back() - &index >= lead) prefetch(world.contacts[(&index)[lead]]);
        Contact& contact = world.contacts[index];
        if (contact.a == no_index || has_parted(world, contact) ||
            (!contact.stale && !world.activity[contact.a].awake() && !world.activity[contact.b].awake())) {
            chores.dropped.push_back(std::exchange(index, no_index));
            continue;
        }
        const Activity &a = world.activity[contact.a], &b = world.activity[contact.b];
        if (a.asleep() || b.asleep()) chores.on_sleepers.push_back(index);
        if (!needs_look(contact, a, b)) continue;
        prefetch_first_manifold(world, contact);
        for (const Index slot : {contact.a, contact.b}) prefetch(world.bodies[slot]), prefetch(world.shapes[slot]);
        waiting.push_back(index);
        if (waiting.full()) collide_waiting();
    }
    collide_waiting();
}

void drop(WorldState& world, Index index) {
    Contact& contact = world.contacts[index];
    contact.listed = false;
    if (contact.a == no_index) {
        world.contacts.remove(index);
    } else if (has_parted(world, contact)) {
        remove_contact(world, index);
    }
}

void wake_if_touched(WorldState& world, const Contact& contact) {
    bool touched = contact.left_to_sweep;
    for_manifolds_of(world, contact, [&](const Manifold& manifold) {
        touched = touched || manifold.least_gap < touch_gap || manifold.approach > 0;
    });
    for (const Index slot : {contact.a, contact.b}) {
        if ((touched || contact.touching) && world.activity[slot].asleep()) wake(world, slot);
    }
}

}  // namespace

void update_contacts(WorldState& world, Workers& workers) {
    thread_local Shares<Chores> shares;
    std::vector<Index>& active = world.active_contacts;

    // Waking adds contacts to the list, and those may wake more.
    for (std::size_t done = 0; done < active.size();) {
        const std::span<Chores> all =
            shares.fill(workers, active.size() - done, 256, [&](auto begin, auto end, Chores& chores) {
                review(world, std::span(active).subspan(done + begin, end - begin), chores);
            });
        std::erase(active, no_index);
        done = active.size();
        for (const Chores& chores : all) {
            for (const Index index : chores.dropped) drop(world, index);
        }
        resize_contacts(world, all);
        for (const Chores& chores : all) {
            for (const Index index : chores.on_sleepers) wake_if_touched(world, world.contacts[index]);
        }
    }
    for (const Index slot : world.reboxed) world.activity[slot].reboxed = false;
    world.reboxed.clear();
}

void collide_again(WorldState& world, Workers& workers, std::span<const Index> contacts, double duration,
                   bool sweep_bounces) {
    thread_local Shares<Chores> shares;
    resize_contacts(world, shares.fill(workers, contacts.size(), 64, [&](auto begin, auto end, Chores& chores) {
        for (const Index index : contacts.subspan(begin, end - begin)) {
            Contact& contact = world.contacts[index];
            ManifoldList fresh = fresh_manifolds(world, contact, duration);
            for (std::size_t i = fresh.size(); sweep_bounces && i-- > 0;) {
                if (fresh[i].ahead && bounces(world, fresh[i]) && needs_sweep(world, contact, fresh[i]))
                    fresh[i] = fresh.pop_back();
            }
            store_manifolds(world, index, fresh, chores);
            contact.stale = true;
        }
    }));
}

}  // namespace tumble::physics
