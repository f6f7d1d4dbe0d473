#include "server/physics/dynamics/contact_events.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/touches.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/support/job_results.hpp"

namespace tumble::physics {
namespace {

void report_begin(WorldState& world, const Impact& impact) {
    world.pending_events.push_back({EventKind::ContactBegin, world.id(impact.bodies.a), world.id(impact.bodies.b),
                                    impact.point + DVec3{}, impact.normal + Vec3{}, impact.speed, impact.impulse});
}

/// Sorts the impacts and keeps each pair's first, with the summed impulse of all of that pair's.
void merge_impacts(std::vector<Impact>& impacts) {
    std::ranges::sort(impacts, {}, [](const Impact& impact) { return std::pair(impact.bodies, impact.order); });
    std::size_t kept = 0;
    for (const Impact& impact : impacts) {
        if (kept > 0 && impacts[kept - 1].bodies == impact.bodies) {
            impacts[kept - 1].impulse += impact.impulse;
        } else {
            impacts[kept++] = impact;
        }
    }
    impacts.resize(kept);
}

bool has_impact(const std::vector<Impact>& impacts, BodyPair bodies) {
    return std::ranges::binary_search(impacts, bodies, {}, &Impact::bodies);
}

bool touches(const Manifold& manifold) {
    return manifold.impulse > 0 || (manifold.min_separation < touch_distance && !manifold.speculative);
}

Impact impact_of(const WorldState& world, const Contact& contact) {
    const Manifold* hardest = nullptr;
    float impulse = 0;
    for_manifolds_of(world, contact, [&](const Manifold& manifold) {
        impulse += manifold.impulse;
        if (touches(manifold) && (hardest == nullptr || manifold.impulse > hardest->impulse)) hardest = &manifold;
    });
    const DVec3 origin = manifold_origin(world, contact, *hardest);
    return {
        {contact.a, contact.b}, origin + widen(contact_point(*hardest)), hardest->normal, hardest->approach, impulse};
}

/// A pair that collided in a sweep may have no Contact, and is then tracked in `swept_touches` until it gets one or
/// separates.
void report_impacts(WorldState& world, const std::vector<Impact>& impacts) {
    std::erase_if(world.swept_touches, [&](BodyPair bodies) {
        const Index contact = find_contact(world, bodies);
        if (contact != no_index) {
            world.contacts[contact].touching = true;
        } else if (!has_impact(impacts, bodies)) {
            world.report(EventKind::ContactEnd, bodies);
        } else {
            return false;
        }
        return true;
    });
    const std::size_t lasting = world.swept_touches.size();
    for (const Impact& impact : impacts) {
        if (const Index contact = find_contact(world, impact.bodies); contact != no_index) {
            if (!std::exchange(world.contacts[contact].touching, true)) report_begin(world, impact);
        } else if (!std::ranges::binary_search(std::span(world.swept_touches).first(lasting), impact.bodies)) {
            world.swept_touches.push_back(impact.bodies);
            report_begin(world, impact);
        }
    }
    std::ranges::sort(world.swept_touches);
}

bool is_inside(const WorldState& world, BodyPair pair) {
    if (!layers_meet(world.bodies[pair.a], world.bodies[pair.b])) return false;
    std::optional<bool> inside;
    run_for_pair(world, pair.a, pair.b, work_of::collision, [&] {
        const DVec3 origin = world.bodies[world.smaller(pair.a, pair.b)].center;
        inside = shapes_overlap(world.placed(pair.a, origin), world.placed(pair.b, origin));
    });
    // A pair that is left out stays as it was.
    return inside ? *inside : std::ranges::binary_search(world.in_triggers, pair);
}

void find_trigger_pairs(const WorldState& world, Index slot, std::vector<BodyPair>& inside) {
    const Body& body = world.bodies[slot];
    if (!body.enabled) return;
    if (body.trigger) {
        for (const Tree tree : {Tree::Dynamic, Tree::Kinematic}) {
            world.tree(tree).query(body.box, [&](Index other) {
                if (!world.bodies[other].changed && is_inside(world, {slot, other})) inside.push_back({slot, other});
            });
        }
    } else if (body.motion != Motion::Static) {
        world.tree(Tree::Trigger).query(body.box, [&](Index trigger) {
            if (is_inside(world, {trigger, slot})) inside.push_back({trigger, slot});
        });
    }
}

}  // namespace

void record_impact(const WorldState& world, const Contact& contact, std::vector<Impact>& impacts) {
    if (contact.touching) return;
    bool pressed = false;
    for_manifolds_of(world, contact, [&](const Manifold& manifold) { pressed |= manifold.impulse > 0; });
    if (!pressed) return;
    impacts.push_back(impact_of(world, contact));
    impacts.back().order = static_cast<Index>(impacts.size() - 1);
}

void report_contacts(WorldState& world, Workers& workers, std::vector<Impact>& impacts) {
    if (!world.characters.empty()) add_character_touches(world, impacts);
    merge_impacts(impacts);
    report_impacts(world, impacts);

    thread_local JobResults<std::vector<Index>> results;
    const auto find_changes = [&](std::size_t begin, std::size_t end, std::vector<Index>& changed) {
        for_listed_contacts(world, std::span(world.active_contacts).subspan(begin, end - begin), [&](Index index) {
            const Contact& contact = world.contacts[index];
            bool touching = false;
            for_manifolds_of(world, contact, [&](const Manifold& manifold) { touching |= touches(manifold); });
            if (touching == contact.touching) return;
            if (!world.activity[contact.a].dynamic && !world.activity[contact.b].dynamic) return;
            if (touching || !has_impact(impacts, {contact.a, contact.b})) changed.push_back(index);
        });
    };
    for (const std::vector<Index>& changed : results.fill(workers, world.active_contacts.size(), 1024, find_changes)) {
        for (const Index index : changed) {
            Contact& contact = world.contacts[index];
            contact.touching = !contact.touching;
            if (contact.touching) {
                report_begin(world, impact_of(world, contact));
            } else {
                world.report(EventKind::ContactEnd, {contact.a, contact.b});
            }
        }
    }
}

void report_triggers(WorldState& world, std::vector<BodyPair>& crossed) {
    if (world.tree(Tree::Trigger).empty()) return;
    thread_local std::vector<BodyPair> inside;
    inside.clear();
    for (const BodyPair pair : world.in_triggers) {
        if (!world.bodies[pair.a].changed && !world.bodies[pair.b].changed) inside.push_back(pair);
    }
    run_pass(world, [&, known = inside.size()] {
        inside.resize(known);
        for (const BodyId body : world.pending_changed) find_trigger_pairs(world, body.slot, inside);
    });
    std::ranges::sort(inside);

    crossed.insert(crossed.end(), inside.begin(), inside.end());
    crossed.insert(crossed.end(), world.in_triggers.begin(), world.in_triggers.end());
    std::ranges::sort(crossed);
    crossed.erase(std::unique(crossed.begin(), crossed.end()), crossed.end());
    for (const BodyPair pair : crossed) {
        if (!std::ranges::binary_search(world.in_triggers, pair)) world.report(EventKind::TriggerEnter, pair);
        if (!std::ranges::binary_search(inside, pair)) world.report(EventKind::TriggerExit, pair);
    }
    world.in_triggers = inside;
}

void end_contacts_of(WorldState& world, Index slot) {
    for_contacts_of(world, slot, [&](Index contact, Index) { remove_contact(world, contact); });
    const auto end_in = [&](std::vector<BodyPair>& pairs, EventKind kind) {
        std::erase_if(pairs, [&](BodyPair pair) {
            if (pair.a != slot && pair.b != slot) return false;
            world.report(kind, pair);
            return true;
        });
    };
    end_in(world.swept_touches, EventKind::ContactEnd);
    end_in(world.in_triggers, EventKind::TriggerExit);
}

}  // namespace tumble::physics
