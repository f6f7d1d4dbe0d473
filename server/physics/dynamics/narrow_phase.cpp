#include "server/physics/dynamics/narrow_phase.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/coupling.hpp"
#include "server/physics/character/manifolds.hpp"
#include "server/physics/character/riding.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/support/job_results.hpp"

namespace tumble::physics {
namespace {

using ManifoldList = FixedVector<Manifold, 8>;

/// Changes that worker threads collect and one thread then applies, so that their order does not depend on timing.
struct DeferredChanges {
    struct Resized {
        Index contact;
        std::size_t first, count;  ///< A range in `manifolds`.
    };

    void clear() { dropped.clear(), resized.clear(), manifolds.clear(), on_sleepers.clear(); }

    std::vector<Index> dropped;    ///< Contacts that were removed, have separated or are asleep.
    std::vector<Resized> resized;  ///< Contacts whose number of manifolds changed.
    std::vector<Manifold> manifolds;
    std::vector<Index> on_sleepers;
};

Trajectory expected_path(const WorldState& world, Index slot, Vec3 center, double duration) {
    const Body& body = world.bodies[slot];
    const bool falls = body.flying && world.activity[slot].awake();
    return {center, narrow(body.velocity), falls ? mean_acceleration(world, slot, duration) : Vec3{}, body.spin};
}

/// Whether every impact of a pair would be left to continuous collision, as needs_sweep() decides.
bool sweeps_all_impacts(const WorldState& world, const Contact& contact) {
    const Body &a = world.bodies[contact.a], &b = world.bodies[contact.b];
    const auto is_plain = [&](const Body& body, Index slot) {
        return !body.special_surface &&
               (body.motion == Motion::Static || (body.flying && world.activity[slot].awake()));
    };
    if (std::max(a.restitution, b.restitution) == 0 && !a.bullet && !b.bullet) return false;
    const double least = 2 * world.settings.bounce_threshold;
    return is_plain(a, contact.a) && is_plain(b, contact.b) && a.first_joint == no_index && b.first_joint == no_index &&
           length_squared(a.velocity - b.velocity) > std::max(least * least, 4.0);
}

/// Whether the bounding spheres of two bodies stay apart. `reach` is the sum of their radii.
bool spheres_stay_apart(const Trajectory& a, const Trajectory& b, float reach, float duration) {
    const Vec3 offset = b.center - a.center, move = b.move_by(duration) - a.move_by(duration);
    if (length_squared(offset) <= reach * reach) return false;
    const float share = std::clamp(-dot(offset, move) / (length_squared(move) + 1e-20F), 0.0F, 1.0F);
    reach += length(b.acceleration - a.acceleration) * duration * duration / 8;
    return length_squared(offset + move * share) > reach * reach;
}

void collide_pair(const WorldState& world, const Contact& contact, double duration, bool may_leave_impacts,
                  ShapeContacts& found) {
    const DVec3 origin = world.bodies[world.smaller(contact.a, contact.b)].center;
    const Trajectory path_a =
        expected_path(world, contact.a, narrow(world.bodies[contact.a].center - origin), duration);
    const Trajectory path_b =
        expected_path(world, contact.b, narrow(world.bodies[contact.b].center - origin), duration);
    const Shape &a = world.shape(contact.a), &b = world.shape(contact.b);
    Tolerances tolerances(std::min(a.inner_radius, b.inner_radius));
    if (!world.characters.empty() && is_jostled(world, contact)) tolerances.margin += jostle_distance(world);
    const float reach = a.outer_radius + b.outer_radius + tolerances.margin;
    const bool is_bounded = !a.only_static && !b.only_static;
    if (contact.first_manifold == no_index && is_bounded &&
        spheres_stay_apart(path_a, path_b, reach, static_cast<float>(duration))) {
        found.valid_for = length(path_b.center - path_a.center) - reach, found.witness = contact.witness;
        return;
    }

    ShapePair pair(world.placed(contact.a, origin), world.placed(contact.b, origin));
    pair.path_a = path_a, pair.path_b = path_b, pair.tolerances = tolerances;
    pair.duration = static_cast<float>(duration);
    if (contact.first_manifold != no_index) pair.hint = world.manifolds[contact.first_manifold].normal;
    pair.witness = contact.witness;
    const Activity &first = world.activity[contact.a], &second = world.activity[contact.b];
    pair.in_heap = first.in_heap || second.in_heap;
    pair.leaves_impacts = may_leave_impacts && sweeps_all_impacts(world, contact);
    add_support_planes(world, {contact.a, contact.b}, pair);
    collide_shapes(pair, found);
}

/// Whether an impact should be left to continuous collision. The solver stops a body at a surface until the step ends,
/// so a sweep is needed wherever that pause would be visible.
bool needs_sweep(const WorldState& world, const Contact& contact, const Manifold& manifold) {
    // Only the solver pushes overlap out, so an overlap that was left to sweeps could grow in each step.
    if (manifold.approach <= 0 || manifold.load > 0 || manifold.min_separation < -2 * touch_distance) return false;
    const Body &a = world.bodies[contact.a], &b = world.bodies[contact.b];
    // Sweeping a jointed or piled body is expensive, because its neighbours would have to be rolled back too.
    const auto is_free = [](const Body& body) {
        return !body.is_dynamic() || (body.first_joint == no_index && !body.leans);
    };
    const auto is_bullet = [&](Index slot) {
        return world.bodies[slot].bullet && world.bodies[slot].is_dynamic() && !is_pushable(world, slot);
    };
    if (is_bullet(contact.a) || is_bullet(contact.b)) return manifold.speculative || bounces(world, manifold);
    if (!is_free(a) || !is_free(b)) return false;
    for (const Index slot : {contact.a, contact.b}) {
        if (world.activity[slot].dynamic && (is_ridden(world, slot) || find_character(world, slot) != nullptr))
            return false;
    }
    if (a.is_dynamic() && b.is_dynamic()) return bounces(world, manifold);
    const Index dynamic_body = a.is_dynamic() ? contact.a : contact.b;
    const bool fast = is_fast(world.shape(dynamic_body), length(world.activity[dynamic_body].expected_move));
    return bounces(world, manifold) || (manifold.speculative && fast && world.bodies[dynamic_body].flying);
}

ManifoldList fresh_manifolds(const WorldState& world, Contact& contact, double duration, bool may_leave_impacts) {
    if (!world.characters.empty() && !is_solved(world, contact)) {
        contact.valid_for = far_away;
        return {};
    }
    ShapeContacts contacts;
    if (!contact.joined) {
        run_for_pair(world, contact.a, contact.b, work_of::collision,
                     [&] { collide_pair(world, contact, duration, may_leave_impacts, contacts); });
    }
    contact.valid_for = contact.joined ? far_away : contacts.valid_for;
    contact.witness = contacts.witness;
    if (contacts.left_impact) contact.left_to_sweep = contact.stale = true;

    ManifoldList fresh;
    for (const ShapeContact& found : contacts.list) {
        static constexpr Manifold blank;
        fresh.push_back(blank);
        if (!fill_manifold(world, {contact.a, contact.b}, found, fresh[fresh.size() - 1])) fresh.pop_back();
    }
    if (!world.characters.empty()) adapt_to_characters(world, contact, fresh);
    if (fresh.empty()) return fresh;
    for_manifolds_of(world, contact, [&](const Manifold& old) {
        const auto alike = [&](const Manifold& manifold) { return dot(manifold.normal, old.normal); };
        Manifold& successor = *std::ranges::max_element(fresh, {}, alike);
        if (alike(successor) > 0.9F) inherit_forces(old, successor);
    });
    return fresh;
}

void store_manifolds(WorldState& world, Index index, const ManifoldList& fresh, DeferredChanges& changes) {
    const Contact& contact = world.contacts[index];
    std::size_t count = 0;
    for_manifolds_of(world, contact, [&](Manifold& manifold) {
        const Index next = manifold.next;
        if (count < fresh.size()) manifold = fresh[count];
        manifold.next = next;
        ++count;
    });
    if (count == fresh.size()) return;
    changes.resized.push_back({index, changes.manifolds.size(), fresh.size()});
    changes.manifolds.insert(changes.manifolds.end(), fresh.begin(), fresh.end());
}

void collide(WorldState& world, Index index, DeferredChanges& changes) {
    Contact& contact = world.contacts[index];
    contact.stale = contact.left_to_sweep = false;
    ManifoldList fresh = fresh_manifolds(world, contact, world.tick_length(), true);
    for (std::size_t i = fresh.size(); i-- > 0;) {
        if (!needs_sweep(world, contact, fresh[i])) continue;
        contact.left_to_sweep = contact.stale = true;
        fresh[i] = fresh.pop_back();
    }
    store_manifolds(world, index, fresh, changes);
}

void replace_manifolds(WorldState& world, Contact& contact, std::span<Manifold> manifolds) {
    clear_manifolds(world, contact);
    for (std::size_t i = manifolds.size(); i-- > 0;) {
        manifolds[i].next = contact.first_manifold;
        contact.first_manifold = world.manifolds.add(manifolds[i]);
    }
}

void resize_contacts(WorldState& world, std::span<DeferredChanges> all) {
    for (DeferredChanges& changes : all) {
        for (const auto& [index, first, count] : changes.resized) {
            replace_manifolds(world, world.contacts[index], std::span(changes.manifolds).subspan(first, count));
        }
    }
}

/// Whether a contact's manifolds must be recomputed. Most pairs are well apart or at rest, and are skipped using a
/// running bound on how far they have moved. The solver keeps the separations of reused manifolds current. Box3D calls
/// this contact recycling.
bool needs_update(Contact& contact, const Activity& a, const Activity& b) {
    if (contact.stale || (contact.first_manifold != no_index && (a.jumped || b.jumped))) return true;
    contact.valid_for -= length(a.moved - b.moved) + a.turned + b.turned;
    const float left = contact.valid_for - a.turning - b.turning;
    return left <= 0 || length_squared(a.expected_move - b.expected_move) >= left * left;
}

bool has_parted(const WorldState& world, const Contact& contact) {
    return (world.activity[contact.a].box_changed || world.activity[contact.b].box_changed) &&
           !overlaps(world.bodies[contact.a].box, world.bodies[contact.b].box);
}

/// Walking the list costs little for each contact, so one in eight is charged for all.
void charge_for_listing(const WorldState& world, const Contact& contact) {
    constexpr Index sampled = 8;
    if (world.meter == nullptr || (contact.a + contact.b) % sampled != 0) return;
    world.meter->charge(charged_body(world, contact.a, contact.b), sampled * work_of::listed_contact);
}

/// Runs a pass that updates some contacts, and then discards the manifolds of those whose payers are cut off.
template <class Update>
void run_collision_pass(WorldState& world, const auto& contacts, const Update& update) {
    if (world.meter != nullptr) world.meter->begin_pass();
    update();
    if (world.meter == nullptr || world.meter->cut_off_count() == 0) return;
    for (const Index index : contacts) {
        Contact& contact = world.contacts[index];
        if (contact.a == no_index || !is_left_out(world, contact.a, contact.b)) continue;
        clear_manifolds(world, contact);
        contact.valid_for = 0, contact.stale = true, contact.left_to_sweep = false, contact.witness = {};
    }
}

/// Updates a range of the active list, and overwrites the entry of each dropped contact with `no_index`.
void update_range(WorldState& world, std::span<Index> active, DeferredChanges& changes) {
    // Contacts that need an update are batched, to give their bodies and manifolds time to prefetch.
    FixedVector<Index, 16> waiting;
    const auto collide_waiting = [&] {
        for (const Index index : waiting) {
            // Read only this contact's own manifolds, since other threads are writing theirs.
            const Contact& contact = world.contacts[index];
            if (contact.first_manifold != no_index) prefetch_second_manifold(world, contact);
        }
        for (const Index index : waiting) collide(world, index, changes);
        waiting.clear();
    };
    for (Index& index : active) {
        constexpr std::ptrdiff_t prefetch_distance = 12;
        if (&active.back() - &index >= prefetch_distance) prefetch(world.contacts[(&index)[prefetch_distance]]);
        Contact& contact = world.contacts[index];
        if (contact.a == no_index || has_parted(world, contact) ||
            (!contact.stale && !world.activity[contact.a].awake() && !world.activity[contact.b].awake())) {
            changes.dropped.push_back(std::exchange(index, no_index));
            continue;
        }
        const Activity &a = world.activity[contact.a], &b = world.activity[contact.b];
        if (a.asleep() || b.asleep()) changes.on_sleepers.push_back(index);
        charge_for_listing(world, contact);
        if (!needs_update(contact, a, b)) continue;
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
        touched = touched || manifold.min_separation < touch_distance || manifold.approach > 0;
    });
    for (const Index slot : {contact.a, contact.b}) {
        if ((touched || contact.touching) && world.activity[slot].asleep()) wake(world, slot);
    }
}

}  // namespace

void update_contacts(WorldState& world, Workers& workers) {
    thread_local JobResults<DeferredChanges> results;
    std::vector<Index>& active = world.active_contacts;

    // Waking adds contacts to the list, and those may wake more.
    for (std::size_t done = 0; done < active.size();) {
        std::span<DeferredChanges> all;
        run_collision_pass(world, active, [&] {
            all = results.fill(workers, active.size() - done, 64, [&](auto begin, auto end, DeferredChanges& changes) {
                update_range(world, std::span(active).subspan(done + begin, end - begin), changes);
            });
            std::erase(active, no_index);
            done = active.size();
            for (const DeferredChanges& changes : all) {
                for (const Index index : changes.dropped) drop(world, index);
            }
            resize_contacts(world, all);
        });
        const std::size_t awake = world.awake.size();
        for (const DeferredChanges& changes : all) {
            for (const Index index : changes.on_sleepers) wake_if_touched(world, world.contacts[index]);
        }
        if (world.awake.size() > awake) couple_characters(world);
    }
    for (const Index slot : world.box_changed) world.activity[slot].box_changed = false;
    world.box_changed.clear();
}

void collide_again(WorldState& world, Workers& workers, std::span<const Index> contacts, double duration,
                   bool sweep_bounces) {
    thread_local JobResults<DeferredChanges> results;
    const auto update = [&](auto begin, auto end, DeferredChanges& changes) {
        for (const Index index : contacts.subspan(begin, end - begin)) {
            Contact& contact = world.contacts[index];
            ManifoldList fresh = fresh_manifolds(world, contact, duration, false);
            for (std::size_t i = fresh.size(); sweep_bounces && i-- > 0;) {
                if (fresh[i].speculative && bounces(world, fresh[i]) && needs_sweep(world, contact, fresh[i]))
                    fresh[i] = fresh.pop_back();
            }
            store_manifolds(world, index, fresh, changes);
            contact.stale = true;
        }
    };
    run_collision_pass(world, contacts,
                       [&] { resize_contacts(world, results.fill(workers, contacts.size(), 16, update)); });
}

}  // namespace tumble::physics
