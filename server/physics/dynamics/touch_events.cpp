#include "server/physics/dynamics/touch_events.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/support/shares.hpp"

namespace tumble::physics {
namespace {

void report_begin(WorldState& world, const Strike& strike) {
    world.coming_events.push_back({EventKind::ContactBegin, world.id(strike.bodies.a), world.id(strike.bodies.b),
                                   strike.point + DVec3{}, strike.normal + Vec3{}, strike.speed, strike.impulse});
}

/// Leaves one strike for each pair, in order: its first, with the impulse of all.
void merge_strikes(std::vector<Strike>& strikes) {
    std::ranges::sort(strikes, {}, [](const Strike& strike) { return std::pair(strike.bodies, strike.order); });
    std::size_t kept = 0;
    for (const Strike& strike : strikes) {
        if (kept > 0 && strikes[kept - 1].bodies == strike.bodies) {
            strikes[kept - 1].impulse += strike.impulse;
        } else {
            strikes[kept++] = strike;
        }
    }
    strikes.resize(kept);
}

bool is_struck(const std::vector<Strike>& strikes, BodyPair bodies) {
    return std::ranges::binary_search(strikes, bodies, {}, &Strike::bodies);
}

bool touches(const Manifold& manifold) {
    return manifold.impulse > 0 || (manifold.least_gap < touch_gap && !manifold.ahead);
}

Strike strike_of(const WorldState& world, const Contact& contact) {
    const Manifold* hardest = nullptr;
    float impulse = 0;
    for_manifolds_of(world, contact, [&](const Manifold& manifold) {
        impulse += manifold.impulse;
        if (touches(manifold) && (hardest == nullptr || manifold.impulse > hardest->impulse)) hardest = &manifold;
    });
    // The point is placed by the slower body, which has moved least since the touch.
    const Body &a = world.bodies[contact.a], &b = world.bodies[contact.b];
    const DVec3 origin = length_squared(a.velocity) <= length_squared(b.velocity) ? a.center - widen(hardest->center_a)
                                                                                  : b.center - widen(hardest->center_b);
    return {{contact.a, contact.b}, origin + widen(touch_point(*hardest)), hardest->normal, hardest->approach, impulse};
}

/// A pair that a sweep brought together need not have had a contact. If it has one by now, that takes over.
void report_strikes(WorldState& world, const std::vector<Strike>& strikes) {
    std::erase_if(world.brief_touches, [&](BodyPair bodies) {
        const Index contact = find_contact(world, bodies);
        if (contact != no_index) {
            world.contacts[contact].touching = true;
        } else if (!is_struck(strikes, bodies)) {
            world.report(EventKind::ContactEnd, bodies);
        } else {
            return false;
        }
        return true;
    });
    const std::size_t lasting = world.brief_touches.size();
    for (const Strike& strike : strikes) {
        if (const Index contact = find_contact(world, strike.bodies); contact != no_index) {
            if (!std::exchange(world.contacts[contact].touching, true)) report_begin(world, strike);
        } else if (!std::ranges::binary_search(std::span(world.brief_touches).first(lasting), strike.bodies)) {
            world.brief_touches.push_back(strike.bodies);
            report_begin(world, strike);
        }
    }
    std::ranges::sort(world.brief_touches);
}

bool is_inside(const WorldState& world, BodyPair pair) {
    if (!layers_meet(world.bodies[pair.a], world.bodies[pair.b])) return false;
    const DVec3 origin = world.bodies[world.smaller(pair.a, pair.b)].center;
    return shapes_overlap(world.placed(pair.a, origin), world.placed(pair.b, origin));
}

void find_trigger_pairs(const WorldState& world, Index slot, std::vector<BodyPair>& inside) {
    const Body& body = world.bodies[slot];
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

void note_strike(const WorldState& world, const Contact& contact, std::vector<Strike>& strikes) {
    if (contact.touching) return;
    bool pressed = false;
    for_manifolds_of(world, contact, [&](const Manifold& manifold) { pressed |= manifold.impulse > 0; });
    if (!pressed) return;
    strikes.push_back(strike_of(world, contact));
    strikes.back().order = static_cast<Index>(strikes.size() - 1);
}

void report_touches(WorldState& world, Workers& workers, std::vector<Strike>& strikes) {
    merge_strikes(strikes);
    report_strikes(world, strikes);

    thread_local Shares<std::vector<Index>> shares;
    const auto find_changes = [&](std::size_t begin, std::size_t end, std::vector<Index>& changed) {
        for_listed_contacts(world, std::span(world.active_contacts).subspan(begin, end - begin), [&](Index index) {
            const Contact& contact = world.contacts[index];
            bool touching = false;
            for_manifolds_of(world, contact, [&](const Manifold& manifold) { touching |= touches(manifold); });
            if (touching == contact.touching) return;
            if (touching || !is_struck(strikes, {contact.a, contact.b})) changed.push_back(index);
        });
    };
    for (const std::vector<Index>& changed : shares.fill(workers, world.active_contacts.size(), 1024, find_changes)) {
        for (const Index index : changed) {
            Contact& contact = world.contacts[index];
            contact.touching = !contact.touching;
            if (contact.touching) {
                report_begin(world, strike_of(world, contact));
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
    for (const BodyId body : world.coming_changed) find_trigger_pairs(world, body.slot, inside);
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

void end_touches_of(WorldState& world, Index slot) {
    for_contacts_of(world, slot, [&](Index contact, Index) { remove_contact(world, contact); });
    const auto end_in = [&](std::vector<BodyPair>& pairs, EventKind kind) {
        std::erase_if(pairs, [&](BodyPair pair) {
            if (pair.a != slot && pair.b != slot) return false;
            world.report(kind, pair);
            return true;
        });
    };
    end_in(world.brief_touches, EventKind::ContactEnd);
    end_in(world.in_triggers, EventKind::TriggerExit);
}

}  // namespace tumble::physics
